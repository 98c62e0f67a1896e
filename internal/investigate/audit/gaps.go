package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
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
		unanswered := texts.Prefixed(": o PNCP não respondeu sobre a publicação de ", strings.Join(texts.Distinct(days...), " e de "))
		text = fmt.Sprintf("Leitura de %d %s, sem que se saiba o total%s.", tally.Read, rows, unanswered)
	}
	cause := cmp.Or(tally.Failure, source.Failure{Code: casefile.GapInconclusive, Text: "O PNCP não entregou todas as linhas que diz ter."})
	g.Gaps = append(g.Gaps, casefile.Gap{Code: cause.Code, Check: check, Party: whose, Text: texts.Join(" ", text, consequence, cause.Text)})
}

func unvetted(why string) answer {
	return answer{Gaps: []casefile.Gap{{Code: casefile.GapMissingData, Check: checkSuppliers, Text: why}}}
}

// addGaps puts those of PNCP's lists first.
func (r *Result) addGaps(j *job, suppliers []supplier) {
	r.checked = map[*pncp.Contract]answer{}
	for i, s := range suppliers {
		for k, deal := range s.deals {
			r.checked[deal] = j.Vetted[i].Answers[k]
		}
	}
	deals := procurement.Pointers(r.Facts.Contracts, r.Facts.Winners)
	for _, deal := range deals {
		switch {
		case deal.Supplier.Document != "":
			r.checked[deal] = unvetted("O fornecedor é pessoa física, e a auditoria não o verifica; consulte-o como pessoa (person).")
		case deal.Supplier.CNPJ == "":
			r.checked[deal] = unvetted("O fornecedor é estrangeiro, ou o PNCP não o traz como empresa com CNPJ válido, e não foi verificado.")
		case deal.Day == "":
			r.checked[deal] = unvetted("Falta uma data de assinatura plausível, e o fornecedor não foi verificado nela.")
		}
	}

	r.listGaps = slices.Concat(j.Gathered.Gaps, r.silentBuyers(j.Gathered))
	if j.Progress.Stale {
		const stale = "O PNCP não pôde ser lido de novo, e parte dos dados é de uma cópia com mais de três dias."
		r.listGaps = append(r.listGaps, casefile.Gap{Code: casefile.GapStaleCopy, Check: checkContracts, Text: stale})
	}
	// The reply has an empty list where there is no gap, and not null.
	r.Gaps = append([]casefile.Gap{}, r.listGaps...)
	r.Gaps = append(r.Gaps, r.gapsOfDeals(deals)...)
}

// silentBuyers has a gap for a city hall, and for any body that the user named, of which PNCP has nothing. Many a town's funds buy nothing.
func (r *Result) silentBuyers(g *gathered) (gaps []casefile.Gap) {
	text := "O PNCP não traz contrato de compra dele no período. Isso não quer dizer que não houve gasto: muito não é publicado ali."
	if r.Purchase != "" {
		text = "O PNCP ainda não traz nenhum vencedor desta compra."
	}
	bought := map[brazil.CNPJ]bool{}
	for _, deal := range r.Deals() {
		bought[deal.Buyer.CNPJ] = true
	}
	for i, b := range g.Buyers {
		// The first is the city hall, or stands for a town whose city hall is unknown.
		isExpected := b.FoundBy == "" || i == 0
		if isExpected && !bought[b.CNPJ] && b.Tally.Whole() {
			gaps = append(gaps, casefile.Gap{Code: casefile.GapMissingData, Check: checkContracts, Party: b.party(), Text: text})
		}
	}
	return gaps
}

// gapsOfDeals gives each cause once, with the number of deals that it touches. It names a party only if the cause has no other.
func (r *Result) gapsOfDeals(deals []*pncp.Contract) (gaps []casefile.Gap) {
	places := map[casefile.Gap]int{}
	var counts []int
	for _, deal := range deals {
		for _, gap := range r.checked[deal].Gaps {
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
