package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
)

// warn adds what the reader should know, and that is neither a flag nor a gap.
func (r *Result) warn(j *job, releases tenure.Releases, more ...string) {
	g, today := j.Gathered, j.Progress.Today
	if !r.Complete {
		r.Warn("No que não foi lido ou verificado, a falta de alertas não significa que nada consta.")
	}
	r.Warn(slices.Concat(g.Warnings, more, j.Warnings)...)
	r.Warn("O PNCP não publica os licitantes derrotados. " +
		"Para compará-los com os vencedores, dê a ata da sessão a cnpj_links (no terminal, `mcp-dadosbr links`).")
	earliest, inflated := today, 0
	for _, deal := range r.Deals() {
		earliest = min(earliest, cmp.Or(deal.Day, today))
		if procurement.Inflated(deal) {
			inflated++
		}
	}
	if earliest < today {
		r.Warn("A data de referência de cada alerta é a da assinatura ou do resultado, mas as listas e o cadastro são os de hoje: "+
			"uma sanção da época pode já ter saído das listas.", releases.Warning(earliest, today))
	}
	if r.Totals.Doubtful > 0 {
		r.Warn(fmt.Sprintf("Ficaram fora das somas %d valor(es) ausentes, de até R$ 1, de R$ 10 bilhões em diante, "+
			"ou de quem pode estar só no cadastro de reserva.", r.Totals.Doubtful))
	}
	if inflated > 0 {
		r.Warn(fmt.Sprintf("Em %d contrato(s), o valor global no PNCP passa de cinco vezes o inicial, o que costuma ser erro de cadastro. Vale o inicial.",
			inflated))
	}
	if g.Unweighed > 0 {
		r.Warn(fmt.Sprintf("Não foram comparadas com o limite %d dispensa(s) por valor, por serem registro de preços ou ainda não terem valor.",
			g.Unweighed))
	}
	for _, waiver := range procurement.Pointers(g.Waivers) {
		r.Warn(r.Facts.LimitOf(waiver).Caveat())
	}
	wholeYears := strings.HasSuffix(string(r.From), "-01-01") && (strings.HasSuffix(string(r.To), "-12-31") || r.To == today)
	if r.Purchase == "" && !wholeYears {
		r.Warn("As somas de um ano só têm a parte dele que está no período; para o ano inteiro, vá de 1º de janeiro a 31 de dezembro.")
	}
}
