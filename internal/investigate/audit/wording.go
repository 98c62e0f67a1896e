package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

func neverCovered() []string {
	return []string{
		"Licitantes derrotados e seus lances, que o PNCP não publica; quem venceu uma licitação e não tem contrato publicado",
		"Valores pagos, aditivos, rescisões e sobrepreço; compras que não foram publicadas no PNCP",
	}
}

func (c Count) String() string {
	if c.Expected == nil {
		return fmt.Sprintf("%d, de um total DESCONHECIDO", c.Read)
	}
	return fmt.Sprintf("%d de %d", c.Read, *c.Expected)
}

// Title names what was audited.
func (a *Audit) Title() string {
	switch {
	case a.Town != "":
		return a.Town
	case a.Purchase != "":
		return "Compra " + string(a.Purchase)
	case len(a.Buyers) == 1:
		return cmp.Or(a.Buyers[0].Name, a.Buyers[0].CNPJ.Formatted())
	}
	return fmt.Sprintf("%d compradores", len(a.Buyers))
}

func (a *Audit) headline() string {
	read := fmt.Sprintf("Contratos lidos no PNCP: %s. Auditados, por serem compras assinadas de %s a %s: %d, que somam %s.",
		a.Contracts, a.From.Formatted(), a.To.Formatted(), a.Totals.Audited, a.Totals.Value.Formatted())
	if a.Purchase != "" {
		read = fmt.Sprintf("Itens com resultado lidos no PNCP: %s, que somam %s.", a.Contracts, a.Totals.Value.Formatted())
	}
	var counts []string
	open := 0
	for _, severity := range []string{casefile.High, casefile.Medium, casefile.Low, casefile.Note} {
		if count := a.Severities[severity]; count > 0 {
			open += count
			counts = append(counts, fmt.Sprintf("%s: %d", strings.ToLower(dossier.Label(severity)), count))
		}
	}
	if reviewed := len(a.Flags) - open; reviewed > 0 {
		counts = append(counts, fmt.Sprint("já revisados: ", reviewed))
	}
	found := fmt.Sprintf("Alertas: %d (%s).", len(a.Flags), strings.Join(counts, ", "))
	if len(a.Flags) == 0 {
		found = "Nenhum alerta no que foi verificado."
	}
	if !a.Complete {
		found += " A auditoria está INCOMPLETA; veja as lacunas."
	}
	return read + " " + found
}

// Summary returns the audit's figures, each with its label.
func (a *Audit) Summary() [][2]string {
	count := func(label string, n int) [2]string { return [2]string{label, strconv.Itoa(n)} }
	t := a.Totals
	lines := [][2]string{{"Itens com resultado lidos", a.Contracts.String()}, {"Página de origem, que pode ter os lances", a.Origin}}
	if a.Purchase == "" {
		lines = [][2]string{
			{"Assinados de", a.From.Formatted() + " a " + a.To.Formatted()}, {"Contratos lidos no PNCP", a.Contracts.String()},
			count("Auditados", t.Audited), count("Assinados fora do período", t.OtherDays), count("Receitas, comodatos e afins", t.NoPurchase),
			count("Publicados duas vezes", t.Repeated), {"Dispensas lidas no PNCP", a.Waivers.String()}, count("Dispensas comparadas com o limite", t.SmallWaivers),
		}
	}
	lines = append(lines, [2]string{"Valor contratado (não o pago)", t.Value.Formatted()}, count("Valores fora da soma", t.Doubtful),
		count("Empresas fornecedoras", t.Companies), count("Contratos não verificados por inteiro", t.Unchecked),
		[2]string{"PNCP consultado em", brazil.DateOf(a.FetchedAt).Formatted()})
	return slices.DeleteFunc(lines, func(line [2]string) bool { return line[1] == "" })
}

// Describe gives a buyer's name, how many of its contracts were read, and their value.
func (b Buyer) Describe() string {
	return texts.Join("; ", b.Name, "lidos: "+b.Contracts.String(), b.Value.Formatted())
}

var foundByTitles = map[string]string{
	asCityHall:  "prefeitura, segundo o Tesouro",
	byPurchases: "publicou compras no município",
	inRegistry:  "cadastro da Receita",
}

// How says how a town's buyer was found, and is empty for one that the user named.
func (b Buyer) How() string { return foundByTitles[b.FoundBy] }

// DescribeParty gives a supplier's name and its CNPJ or masked CPF.
func DescribeParty(party casefile.Party) string {
	return texts.Join(" ", party.Name, party.CNPJ.Formatted(), party.Document)
}
