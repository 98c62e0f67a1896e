package audit

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

// WriteSheets writes the workbook or, for a name that ends in .csv, only its sheet of contracts.
func (r *Result) WriteSheets(w io.Writer, name string) error {
	if sheet.Extension(name) == ".csv" {
		return sheet.WriteCSV(w, r.gapsFirst(r.contractsPage()))
	}
	return sheet.WriteXLSX(w, r.summaryPage(), r.flagsPage(), r.contractsPage(), r.groupsPage(), r.waiversPage())
}

func toneOf(flag *procurement.Flag) sheet.Tone {
	if flag.Review != nil {
		return sheet.Blue
	}
	return map[string]sheet.Tone{casefile.High: sheet.Red, casefile.Medium: sheet.Yellow, casefile.Low: sheet.Yellow}[flag.Severity]
}

// FlagTitle names a flag, with its severity, any doubt and any review.
func FlagTitle(flag *procurement.Flag) string {
	title := dossier.FlagTitle(flag.Rule, flag.Severity, flag.Certainty, flag.Reviewed)
	if flag.MayNotBind() {
		return title + ", que pode não alcançar este comprador"
	}
	return title
}

// flagsPage can be filled in and given to `review import`.
func (r *Result) flagsPage() sheet.Page {
	const linked = 5
	type flag = *procurement.Flag
	forTheUser := func(flag) sheet.Cell { return sheet.Cell{} }
	page := table("Alertas", procurement.Pointers(r.Flags), []column[flag]{
		{"Alerta", 26, func(f flag) sheet.Cell { return sheet.Cell{Text: FlagTitle(f), Tone: toneOf(f)} }},
		{"Fornecedores", 32, func(f flag) sheet.Cell { return text(describeParties(f.Suppliers, linked)) }},
		{"O que consta", 70, func(f flag) sheet.Cell { return text(texts.Join(" ", f.Text, reviews.Describe(f.Reviewed))) }},
		{"Causa inocente mais comum", 36, func(f flag) sheet.Cell { return text(f.InnocentCause) }},
		{"Valor", 16, func(f flag) sheet.Cell { return sheet.AmountCell(f.Value) }},
		{"No PNCP", 62, func(f flag) sheet.Cell { return text(addresses(f.Contracts, linked)) }},
		{reviews.DecisionHeading, 21, forTheUser}, {reviews.NoteHeading, 30, forTheUser}, {reviews.UntilHeading, 20, forTheUser},
		{reviews.FlagsHeading, 22, func(f flag) sheet.Cell { return text(f.ID) }},
	})
	page.Wrapped, page.Choices = true, map[string][]string{reviews.DecisionHeading: reviews.Choices()}
	return page
}

func describeParties(parties []casefile.Party, most int) string {
	var described []string
	for _, party := range parties[:min(len(parties), most)] {
		described = append(described, DescribeParty(party))
	}
	if more := len(parties) - most; more > 0 {
		described = append(described, fmt.Sprint("e mais ", more))
	}
	return strings.Join(described, "; ")
}

func addresses(ids []pncp.ID, most int) string {
	var urls []string
	for _, id := range ids[:min(len(ids), most)] {
		urls = append(urls, id.URL())
	}
	if more := len(ids) - most; more > 0 {
		urls = append(urls, fmt.Sprintf("e mais %d; filtre as outras planilhas pelo código do alerta", more))
	}
	return strings.Join(urls, " ")
}

// raisedOn has the flags on each contract or purchase, the most serious first.
type raisedOn map[pncp.ID][]*procurement.Flag

func (r *Result) raisedOn() raisedOn {
	raised := raisedOn{}
	for _, flag := range procurement.Pointers(r.Flags) {
		for _, id := range flag.Contracts {
			raised[id] = append(raised[id], flag)
		}
	}
	return raised
}

// of keeps one winner's flags from the others, with whom it shares the purchase's id.
func (raised raisedOn) of(deal *pncp.Contract) []*procurement.Flag {
	isSupplier := func(party casefile.Party) bool {
		return procurement.SupplierKey(party) == procurement.SupplierKey(deal.Supplier)
	}
	return slices.DeleteFunc(slices.Clone(raised[deal.ID]), func(flag *procurement.Flag) bool { return !slices.ContainsFunc(flag.Suppliers, isSupplier) })
}

func titlesCell(flags []*procurement.Flag) sheet.Cell {
	if len(flags) == 0 {
		return sheet.Cell{}
	}
	var titles []string
	for _, flag := range flags {
		titles = append(titles, FlagTitle(flag))
	}
	return sheet.Cell{Text: strings.Join(texts.Distinct(titles...), " | "), Tone: toneOf(flags[0])}
}

func idsCell(flags []*procurement.Flag) sheet.Cell {
	var ids []string
	for _, flag := range flags {
		ids = append(ids, flag.ID)
	}
	return text(strings.Join(ids, " "))
}

const (
	outcomeHeading = "Verificação"
	remarksHeading = "Observações"
	incomplete     = "INCOMPLETA"
)

// gapsFirst puts a line above the contracts for each gap in PNCP's lists. Without the summary, a part would look like the whole.
func (r *Result) gapsFirst(contracts sheet.Page) sheet.Page {
	page := contracts
	page.Count += len(r.listGaps)
	page.Rows = func(yield func([]sheet.Cell) bool) {
		for _, gap := range r.listGaps {
			line := make([]sheet.Cell, len(page.Header))
			line[slices.Index(page.Header, outcomeHeading)] = text(incomplete)
			line[slices.Index(page.Header, remarksHeading)] = text(DescribeGap(gap))
			if !yield(line) {
				return
			}
		}
		contracts.Rows(yield)
	}
	return page
}

func (r *Result) contractsPage() sheet.Page {
	type deal = *pncp.Contract
	raised := r.raisedOn()
	return table("Contratos", procurement.Pointers(r.Facts.Contracts, r.Facts.Winners), []column[deal]{
		{"Assinatura", 13, func(d deal) sheet.Cell { return sheet.DayCell(d.Day) }},
		{"Fornecedor", 42, func(d deal) sheet.Cell { return text(d.Supplier.Name) }},
		{"CNPJ ou CPF", 20, func(d deal) sheet.Cell { return text(d.Supplier.CNPJ.Formatted() + d.Supplier.Document) }},
		{"Valor inicial", 17, func(d deal) sheet.Cell { return sheet.AmountCell(d.Value) }},
		{outcomeHeading, 22, func(d deal) sheet.Cell { return r.outcomeCell(d, len(raised.of(d)) > 0) }},
		{"Alertas", 56, func(d deal) sheet.Cell { return titlesCell(raised.of(d)) }},
		{remarksHeading, 50, func(d deal) sheet.Cell { return text(r.remarksOn(d)) }},
		{"Objeto", 60, func(d deal) sheet.Cell { return text(d.Object) }},
		{"Comprador", 36, func(d deal) sheet.Cell {
			return text(texts.Join(" ", r.Facts.Buyers[d.Buyer.CNPJ].Name, d.Buyer.CNPJ.Formatted()))
		}},
		{"Identificador no PNCP", 31, func(d deal) sheet.Cell { return text(string(d.ID)) }},
		{"Compra", 31, func(d deal) sheet.Cell { return text(string(d.Purchase)) }},
		{"No PNCP", 58, func(d deal) sheet.Cell { return text(d.ID.URL()) }},
		{"Alertas, por código", 22, func(d deal) sheet.Cell { return idsCell(raised.of(d)) }},
	})
}

// outcomeCell is green only for a deal that was vetted in full, and has nothing against it.
func (r *Result) outcomeCell(deal *pncp.Contract, flagged bool) sheet.Cell {
	switch found := r.checked[deal]; {
	case len(found.Gaps) > 0:
		return sheet.Cell{Text: incomplete, Tone: sheet.Grey}
	case flagged:
		return text("Com alerta")
	case len(found.Notices) > 0:
		return sheet.Cell{Text: "Sem alerta, com aviso", Tone: sheet.Yellow}
	}
	return sheet.Cell{Text: "Sem alerta", Tone: sheet.Green}
}

func (r *Result) remarksOn(deal *pncp.Contract) string {
	var remarks []string
	if deal.ID.IsPurchase() && r.Purchase == "" {
		remarks = append(remarks, "É o resultado de uma dispensa sem contrato no PNCP, e não entra no total.")
	}
	if deal.MayBeReserve {
		remarks = append(remarks, "Não é o primeiro no registro de preços, e o seu valor ficou fora das somas.")
	} else if procurement.Counted(deal.Value) == 0 {
		remarks = append(remarks, "O valor é duvidoso, e ficou fora das somas.")
	}
	if procurement.Inflated(deal) {
		remarks = append(remarks, "O valor global no PNCP, "+deal.GlobalValue.Formatted()+", é duvidoso e não foi usado.")
	}
	found := r.checked[deal]
	for _, gap := range found.Gaps {
		remarks = append(remarks, checkTitle(gap.Check)+": "+gap.Text)
	}
	return strings.Join(append(remarks, found.Notices...), " ")
}

func (r *Result) groupsPage() sheet.Page {
	const named = 20
	type share = procurement.Share
	return table("Grupos", r.Shares, []column[share]{
		{"Valor", 18, func(s share) sheet.Cell { return sheet.AmountCell(s.Value) }},
		{"% do total", 12, func(s share) sheet.Cell { return sheet.CountCell(s.Percent) }},
		{"Contratos", 12, func(s share) sheet.Cell { return sheet.CountCell(s.Contracts) }},
		{"Com valor fora da soma", 24, func(s share) sheet.Cell { return sheet.CountCell(s.Doubtful) }},
		{"Empresas", 12, func(s share) sheet.Cell { return sheet.CountCell(len(s.Suppliers)) }},
		{"Fornecedores com dono ou sócio em comum", 120, func(s share) sheet.Cell { return text(describeParties(s.Suppliers, named)) }},
	})
}

func (r *Result) waiversPage() sheet.Page {
	type waiver = *pncp.Purchase
	raised := r.raisedOn()
	ofTheLimit := func(w waiver) []*procurement.Flag {
		return slices.DeleteFunc(slices.Clone(raised[w.ID]), func(flag *procurement.Flag) bool { return !flag.AboutTheLimit() })
	}
	return table("Dispensas", procurement.Pointers(r.Facts.Waivers), []column[waiver]{
		{"Publicação", 13, func(w waiver) sheet.Cell { return sheet.DayCell(w.Published) }},
		{"Inciso do art. 75", 18, func(w waiver) sheet.Cell { return text(w.Item) }},
		{"Valor", 19, func(w waiver) sheet.Cell { return sheet.AmountCell(w.Awarded) }},
		{"Limite do ano", 16, func(w waiver) sheet.Cell { return sheet.AmountCell(r.Facts.LimitOf(w).Value.Money()) }},
		{"Alertas", 56, func(w waiver) sheet.Cell { return titlesCell(ofTheLimit(w)) }},
		{"Objeto", 60, func(w waiver) sheet.Cell { return text(w.Object) }},
		{"Comprador", 36, func(w waiver) sheet.Cell { return text(r.Facts.Buyers[w.Buyer.CNPJ].Name) }},
		{"Unidade", 11, func(w waiver) sheet.Cell { return text(w.Unit) }},
		{"No PNCP", 58, func(w waiver) sheet.Cell { return text(w.ID.URL()) }},
		{"Alertas, por código", 22, func(w waiver) sheet.Cell { return idsCell(ofTheLimit(w)) }},
	})
}
