package audit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
)

// The checks of an audit's own gaps.
const (
	checkBuyers    = "buyers"
	checkContracts = "contracts"
	checkWaivers   = "waivers"
	checkWinners   = "winners"
	checkSuppliers = "suppliers"
)

var checkTitles = map[string]string{
	checkBuyers: "Compradores", checkContracts: "Contratos", checkWaivers: "Dispensas", checkWinners: "Vencedores", checkSuppliers: "Fornecedores",
}

func checkTitle(check string) string { return cmp.Or(checkTitles[check], dossier.Title(check)) }

// DescribeGap words a gap with its check and its party.
func DescribeGap(gap casefile.Gap) string {
	whose := texts.Join(" ", gap.Party.Name, gap.Party.CNPJ.Formatted())
	return texts.Join(", ", checkTitle(gap.Check), whose) + ": " + gap.Text
}

// noteShortfall adds a gap for a list that is not known to be whole. rows names what it lists.
func (g *gathered) noteShortfall(check string, whose casefile.Party, tally pncp.Tally, rows, consequence string) {
	if tally.Whole() {
		return
	}
	text := fmt.Sprintf("Leitura de %d de %d %s; faltam %d.", tally.Read, tally.Expected, rows, tally.Expected-tally.Read)
	if len(tally.Uncounted) > 0 {
		var days []string
		for _, period := range tally.Uncounted {
			days = append(days, texts.Join(" a ", texts.Distinct(period.From.Formatted(), period.To.Formatted())...))
		}
		text = fmt.Sprintf("Leitura de %d %s, sem que se saiba o total: o PNCP não respondeu sobre a publicação de %s.",
			tally.Read, rows, strings.Join(texts.Distinct(days...), " e de "))
	}
	cause := cmp.Or(tally.Failure, source.Failure{Code: casefile.GapInconclusive, Text: "As páginas do PNCP repetem umas linhas e omitem outras."})
	g.Gaps = append(g.Gaps, casefile.Gap{Code: cause.Code, Check: check, Party: whose, Text: texts.Join(" ", text, consequence, cause.Text)})
}

// checked is what there is to say of one deal, besides its flags.
type checked struct {
	gaps    []casefile.Gap
	notices []string
}

var (
	personGap = casefile.Gap{
		Code: casefile.GapMissingData, Check: checkSuppliers, Text: "O fornecedor é pessoa física, e a auditoria não o verifica; consulte-o como pessoa (person).",
	}
	foreignGap = casefile.Gap{Code: casefile.GapMissingData, Check: checkSuppliers, Text: "O fornecedor é estrangeiro ou não tem um CNPJ válido, e não foi verificado."}
	undatedGap = casefile.Gap{Code: casefile.GapMissingData, Check: checkSuppliers, Text: "Falta uma data de assinatura plausível, e o fornecedor não foi verificado nela."}
)

// addGaps puts those of PNCP's lists first.
func (r *Result) addGaps(j *job, suppliers []supplier) {
	r.checked = map[*pncp.Contract]*checked{}
	for i, s := range suppliers {
		for k, deal := range s.deals {
			if found := j.Vetted[i].Answers[k]; len(found.Gaps)+len(found.Notices) > 0 {
				r.checked[deal] = &checked{gaps: found.Gaps, notices: found.Notices}
			}
		}
	}
	deals := procurement.Pointers(r.Facts.Contracts, r.Facts.Winners)
	for _, deal := range deals {
		switch {
		case deal.Supplier.Document != "":
			r.checked[deal] = &checked{gaps: []casefile.Gap{personGap}}
		case deal.Supplier.CNPJ == "":
			r.checked[deal] = &checked{gaps: []casefile.Gap{foreignGap}}
		case deal.Day == "":
			r.checked[deal] = &checked{gaps: []casefile.Gap{undatedGap}}
		}
	}

	r.Gaps = append([]casefile.Gap{}, j.Gathered.Gaps...)
	if len(r.Deals()) == 0 && j.Gathered.tally().Whole() {
		const nothing = "O PNCP não traz contrato de compra no período, nem, para uma só compra, vencedor. Isso não quer dizer que não houve gasto: muito não é publicado nele."
		r.Gaps = append(r.Gaps, casefile.Gap{Code: casefile.GapMissingData, Check: checkContracts, Text: nothing})
	}
	if j.Progress.Stale {
		const stale = "O PNCP não pôde ser lido de novo, e parte dos dados é de uma cópia com mais de três dias."
		r.Gaps = append(r.Gaps, casefile.Gap{Code: casefile.GapStaleCopy, Check: checkContracts, Text: stale})
	}
	r.Gaps = append(r.Gaps, r.gapsOfDeals(deals)...)
}

// gapsOfDeals gives each cause once, with the number of deals that it touches. It names a party only if the cause has no other.
func (r *Result) gapsOfDeals(deals []*pncp.Contract) (gaps []casefile.Gap) {
	places := map[casefile.Gap]int{}
	var counts []int
	for _, deal := range deals {
		for _, gap := range cmp.Or(r.checked[deal], &checked{}).gaps {
			cause := casefile.Gap{Code: gap.Code, Check: gap.Check, Text: gap.Text}
			gap.Party = cmp.Or(gap.Party, deal.Supplier)
			if _, listed := places[cause]; !listed {
				places[cause], gaps, counts = len(gaps), append(gaps, gap), append(counts, 0)
			}
			place := places[cause]
			counts[place]++
			if gaps[place].Party != gap.Party {
				gaps[place].Party = casefile.Party{}
			}
		}
	}
	for i := range gaps {
		gaps[i].Text += fmt.Sprintf(" Vale para %d contrato(s).", counts[i])
	}
	return gaps
}
