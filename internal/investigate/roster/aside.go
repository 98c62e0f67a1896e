package roster

import (
	"math/big"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
)

// totalLabel has only the words of a total's label, since suppliers are called TOTAL too.
var totalLabel = pattern(`^((VALOR|GRAND) )?(SUB ?)?(TOTAL|TOTAIS|SOMA|SOMATORIO|TOTALIZACAO)( (GERAL|GERAIS|FINAL|PARCIAL|MENSAL|ANUAL|R|RS|\d+|` +
	`D[AEO]S?|POR|EM|N[AO]|A|E|PAGAR|(PAG|EMPENHAD|LIQUIDAD|CONTRATAD|ACUMULAD|BRUT|LIQUID|ANULAD|ENCONTRAD|LISTAD)[OA]S?|` +
	`(REGISTRO|LINHA|CONTRATO|EMPENHO|NOTA|PAGAMENTO|DESPESA|COMPRA|LANCAMENTO|DOCUMENTO|PAGINA|RELATORIO|UNIDADE|ORGAO|SECRETARIA|FAVORECIDO)S?|` +
	`(FORNECEDOR|CREDOR|VALOR|MES)(ES)?|ITEM|ITENS|DIA|ANO|PERIODO|EXERCICIO|` +
	`JANEIRO|FEVEREIRO|MARCO|ABRIL|MAIO|JUNHO|JULHO|AGOSTO|SETEMBRO|OUTUBRO|NOVEMBRO|DEZEMBRO))*$`)

func isTotalLabel(text string) bool {
	return totalLabel().MatchString(foldedCell(sheet.Cell{Text: text}))
}

// hasWord holds for a cell with three letters in a row, which an amount such as R$ 1,00 lacks.
func hasWord(cell sheet.Cell) bool {
	return cell.Kind == sheet.Text && threeLetters().MatchString(cell.Text)
}

var threeLetters = pattern(`\pL{3}`)

// setAside marks the rows that are no supplier's: totals, and the header where a report repeats it on each page.
func (r *Roster) setAside(c column, ownHeadings []string) {
	// An earlier output has our words beside the user's total.
	own := slices.IndexFunc(r.Header.Cells, func(cell sheet.Cell) bool { return slices.Contains(ownHeadings, cell.Text) })
	for i, row := range r.Rows {
		e := &r.Entries[i]
		if e.hasParty() {
			continue
		}
		if own >= 0 {
			row.Cells = row.Cells[:min(own, len(row.Cells))]
		}
		words := filter(row.Cells, hasWord)
		onlyLabels := len(words) > 0 && !slices.ContainsFunc(words, func(cell sheet.Cell) bool { return !isTotalLabel(cell.Text) })
		switch identifier := row.Cell(c.index); {
		case identifierLike().MatchString(identifier.Text), !identifier.Blank() && brazil.Digits(identifier.Text) == identifier.Text:
		case onlyLabels, len(words) == 0 && i == len(r.Rows)-1 && r.endsInASum(row):
			e.Aside, e.Problem = Total, "É uma linha de total, e não um fornecedor."
			e.Input = shown(strings.Join(textsOf(words), " "))
		case !identifier.Blank() && len(row.Cells) > 0 && slices.Equal(textsOf(row.Cells), textsOf(r.Header.Cells[:min(len(row.Cells), len(r.Header.Cells))])):
			e.Aside, e.Problem = Header, "Repete o cabeçalho."
		}
	}
}

func textsOf(cells []sheet.Cell) []string {
	all := make([]string, len(cells))
	for i, cell := range cells {
		all[i] = strings.TrimSpace(cell.Text)
	}
	return all
}

// endsInASum reports whether the last row has, in some column, the sum of two or more rows above it.
func (r *Roster) endsInASum(last sheet.Row) bool {
	for index, cell := range last.Cells {
		if cell.Blank() || len(r.Rows) < 3 {
			continue
		}
		amounts := sheet.Amounts(sheet.Column(r.Rows, index))
		sum := new(big.Rat)
		for _, amount := range amounts[:len(amounts)-1] {
			sum.Add(sum, amount.Rat())
		}
		// Row numbers 1, 2 and 3 add up too, so a sum needs some size.
		if sum.Cmp(big.NewRat(10, 1)) > 0 && sum.Cmp(amounts[len(amounts)-1].Rat()) == 0 {
			return true
		}
	}
	return false
}
