package roster

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
)

var (
	// plainHeading matches a cell that has only the words of headings.
	plainHeading = pattern(`^((C N P J|CNPJS?|CPF|CGC|MF|DOC|DOCUMENTO|INSCRICAO|FEDERAL|FISCAL|TAX|ID|` +
		`COD|CODIGO|N|NO|NR|NUM|NUMERO|D[AEO]S?|OU|NOME|RAZAO|SOCIAL|FANTASIA|` +
		`FORNECEDOR(A|ES)?|EMPRESAS?|CLIENTE|CREDOR|PRESTADOR|NAME|SUPPLIER|VENDOR|COMPANY)( |$))+$`)
	// noNumberNote matches what a supplier's cell says in place of a number, such as "sem CNPJ".
	noNumberNote = pattern(`\b(SEM|NAO|PENDENTE|AGUARDANDO|ISENTO|FALTA|EXTERIOR|INVALIDO|BAIXADO|INFORMAR|DEFINIR|` +
		`DESCONHECID[OA]|ESTRANGEIR[OA]|SIGILOS[OA]|IGNORADO|CONFIRMAR|VERIFICAR|CONSULTAR|VAZIO|NENHUM|NULL|NONE|NAN|UNKNOWN|N ?[ADI]|S ?[NID]|X+)\b`)
	// headingWord is a part of many headings of the suppliers' column, such as niFornecedor or nr_documento.
	headingWord = pattern(`CNPJ|CPF|DOC|CODIGO|IDENTIFICA|INSCRICAO|CHAVE|` +
		`FORNECEDOR|FAVORECIDO|CREDOR|CONTRATAD|EMITENTE|PRESTADOR|BENEFICIARI|VENCEDOR`)
	legalForm = pattern(`\b(LTDA|EIRELI|EPP|ME|MEI|S ?A|INC|LLC|GMBH)$`)
)

func foldedCell(cell sheet.Cell) string { return brazil.Fold(brazil.Shorten(cell.Text, 200)) }

func isHeading(cell sheet.Cell) bool {
	text := foldedCell(cell)
	return len(text) > 2 && plainHeading().MatchString(text)
}

// filled counts the cells of a row that are not blank.
func filled(row sheet.Row) int {
	return len(filter(row.Cells, func(c sheet.Cell) bool { return !c.Blank() }))
}

// findHeader returns the index in rows of a column's header, or -1, and that of its first supplier.
// firstID and secondID are the indexes of the first two rows with an identifier in the column.
// A doubtful row counts as a supplier, because a false supplier shows as invalid and a false header would go unseen.
func findHeader(rows []sheet.Row, index, firstID, secondID int) (header, first int) {
	upTo := func(end int) []sheet.Row { return rows[:min(end, headerRows, len(rows))] }
	above := upTo(firstID)
	var firstDataRow sheet.Row
	if len(above) < len(rows) {
		firstDataRow = rows[len(above)]
	}
	wideTable := filled(firstDataRow) > 1

	// Above a table of several columns, a row of one cell is probably a title.
	wideEnough := func(row sheet.Row) bool { return !wideTable || filled(row) > 1 }
	hasHeading := func(row sheet.Row) bool { return isHeading(row.Cell(index)) }
	surelyHeader := func(row sheet.Row) bool { return hasHeading(row) && wideEnough(row) }
	probablyHeader := func(row sheet.Row) bool { return wideEnough(row) && resemblesHeader(row, index, above) }

	for _, isHeader := range []func(sheet.Row) bool{surelyHeader, probablyHeader, hasHeading} {
		if header := slices.IndexFunc(above, isHeader); header >= 0 {
			// The match may be a title such as "Fornecedores", with the real header right below it.
			for header+1 < len(above) && hasHeading(above[header+1]) {
				header++
			}
			return header, header + 1
		}
	}
	// The first identifier may be the buyer's own CNPJ, in a title with a label. The header is then below it.
	isLabel := func(c sheet.Cell) bool { return strings.Contains(c.Text, ":") || isHeading(c) }
	if slices.ContainsFunc(firstDataRow.Cells, isLabel) {
		if header := slices.IndexFunc(upTo(secondID), hasHeading); header >= 0 {
			return header, header + 1
		}
	}
	if header := slices.IndexFunc(above, func(row sheet.Row) bool { return wideEnough(row) && headsInOtherWords(rows, row, index) }); header >= 0 {
		return header, header + 1
	}
	// There is no header, so only the titles are skipped.
	for wideTable && first < len(above) && len(above[first].Cells) == 1 {
		first++
	}
	return -1, first
}

// resemblesHeader reports whether a row is a header although its cell at index is no plain heading. Either that
// cell mentions CNPJ, or the row has a heading in another column and is wider than all the rows before it.
func resemblesHeader(row sheet.Row, index int, above []sheet.Row) bool {
	cell := row.Cell(index)
	if cell.Blank() || noNumberNote().MatchString(foldedCell(cell)) {
		return false
	}
	if mentionsCNPJ(cell.Text) {
		return true
	}
	opensTable := !slices.ContainsFunc(above, func(other sheet.Row) bool {
		return other.Number < row.Number && filled(other) >= filled(row)
	})
	return opensTable && slices.ContainsFunc(row.Cells, isHeading)
}

// headsInOtherWords reports whether a row is a header by its form alone: it opens the table, fills its
// columns with short labels that no other row has, and has nothing that a supplier's row would.
func headsInOtherWords(rows []sheet.Row, header sheet.Row, index int) bool {
	label := foldedCell(header.Cell(index))
	if label == "" || noNumberNote().MatchString(label) || slices.ContainsFunc(header.Cells, looksLikeData) {
		return false
	}
	// Alone in its row, a name cannot be told from a heading of several words.
	if filled(header) == 1 && strings.Contains(label, " ") && !headingWord().MatchString(label) {
		return false
	}
	for _, row := range rows[:min(len(rows), 2*headerRows)] {
		repeats := row.Number > header.Number && repeatsPartOf(row, header)
		if repeats || (row.Number < header.Number && filled(row) >= filled(header)) {
			return false
		}
	}
	return 2*filled(header) >= width(rows[:min(len(rows), 2*headerRows)])
}

// looksLikeData holds for a number, a date, a long text or a company's name.
func looksLikeData(cell sheet.Cell) bool {
	const longestHeading = 60
	text := foldedCell(cell)
	digits := len(brazil.Digits(text))
	return (digits > 0 && !hasWord(cell)) || digits > len("2026") || len(text) > longestHeading || legalForm().MatchString(text)
}

// repeatsPartOf holds for a row that has some of a header's cells in their places. One that has them all is that header again.
func repeatsPartOf(row, header sheet.Row) bool {
	same := 0
	for index, cell := range header.Cells {
		if !cell.Blank() && cell.Text == row.Cell(index).Text {
			same++
		}
	}
	return same > 0 && same < filled(header)
}

// isSureHeader reports whether the first of the rows can be no supplier's: it has
// a heading's word over the numbers, or a word over another column of numbers or dates.
func isSureHeader(rows []sheet.Row, index int) bool {
	header := rows[0]
	if isHeading(header.Cell(index)) || (filled(header) > 1 && headingWord().MatchString(foldedCell(header.Cell(index)))) {
		return true
	}
	for other, cell := range header.Cells {
		below := rows[1].Cell(other)
		if other != index && hasWord(cell) && !hasWord(below) && brazil.Digits(below.Text) != "" {
			return true
		}
	}
	return false
}
