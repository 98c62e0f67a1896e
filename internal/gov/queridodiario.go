package gov

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

const gazettePage = 20

// QueridoDiario searches the official gazettes of the municipalities that it covers.
type QueridoDiario struct{ source *httpclient.Source }

// NewQueridoDiario returns the source.
func NewQueridoDiario(client *httpclient.Client) QueridoDiario {
	return QueridoDiario{newSource(client, "queridodiario", 24, 25*time.Second)}
}

type gazettesReply struct {
	Total    int `json:"total_gazettes"`
	Gazettes []struct {
		Territory string `json:"territory_name"`
		State     string `json:"state_code"`
		Date, URL string
		Excerpts  []string
	}
}

// Mentions returns a page, counted from 0, of the gazettes that print the CNPJ, newest first.
func (q QueridoDiario) Mentions(ctx context.Context, cnpj brazil.CNPJ, page int) (Answer, error) {
	query := url.Values{
		// Without the quotes, the pieces of the number would be alternatives.
		"querystring": {`"` + cnpj.Formatted() + `"`},
		"size":        {strconv.Itoa(gazettePage)}, "offset": {strconv.Itoa(page * gazettePage)}, "sort_by": {"descending_date"},
	}
	return ask(ctx, q.source, httpclient.Request{URL: "https://api.queridodiario.org.br/gazettes?" + query.Encode()}, func(reply gazettesReply) (Answer, error) {
		if reply.Gazettes == nil || (len(reply.Gazettes) == 0 && reply.Total > page*gazettePage) {
			return Answer{}, errUnreadable
		}
		answer := Answer{Total: reply.Total, More: reply.Total > (page+1)*gazettePage && len(reply.Gazettes) >= gazettePage}
		confirmed := len(reply.Gazettes) == 0
		for _, gazette := range reply.Gazettes {
			excerpt := strings.Join(gazette.Excerpts, " … ")
			record := casefile.Record{
				Authority: text(gazette.Territory + "/" + gazette.State), Date: brazil.ParseDate(gazette.Date), URL: link(gazette.URL),
				Text: brazil.Shorten(brazil.MaskName(brazil.CleanText(excerpt)), 600), Certainty: casefile.Probable,
			}
			if strings.Contains(brazil.Squeeze(excerpt), string(cnpj)) {
				record.CNPJ, record.Certainty, confirmed = cnpj, "", true
			} else if len(brazil.FindCNPJs(excerpt)) > 0 {
				answer.Total = 0 // The excerpt is about another company, so the source's count is not ours.
				continue
			}
			answer.Records = append(answer.Records, record)
		}
		if !confirmed {
			return Answer{Gap: "Nenhum dos trechos devolvidos mostra o CNPJ, então eles não confirmam nem descartam nada.", More: answer.More}, nil
		}
		return answer, nil
	})
}
