package catalog

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	gazettePageSize  = 20
	maxExcerptLength = 600
)

func gazettes() *source.Source {
	publisher := source.Publisher{Name: "queridodiario", PerMinute: 24, Notes: "Some municipalities only"}
	return &source.Source{
		ID:         "gazettes",
		Title:      "Diários oficiais municipais",
		Summary:    "Municipal gazettes that print the CNPJ",
		Publishers: []source.Publisher{publisher},
		ManualURL:  "https://queridodiario.org.br/pesquisa",
		Live: &source.Live{Paged: true, Connect: func(services source.Services) source.Asker {
			service := connect(services, publisher, httpclient.Policy{Timeout: 25 * time.Second})
			return source.Asker{
				Publisher: publisher.Name,
				ManualURL: searchPage("https://queridodiario.org.br/pesquisa?term="),
				Ask:       func(ctx context.Context, q source.Question) source.Outcome { return checkGazettes(ctx, service, q) },
			}
		}},
	}
}

func checkGazettes(ctx context.Context, service *httpclient.Source, q source.Question) source.Outcome {
	query := url.Values{
		// Without the quotes, the pieces of the number would be alternatives.
		"querystring": {`"` + q.CNPJ.Formatted() + `"`},
		"size":        {strconv.Itoa(gazettePageSize)},
		"offset":      {strconv.Itoa(q.Page * gazettePageSize)},
		"sort_by":     {"descending_date"},
	}
	outcome := q.Fetch(ctx, service.Name(), string(q.CNPJ), func(ctx context.Context) (source.Answer, error) {
		request := httpclient.Request{URL: "https://api.queridodiario.org.br/gazettes?" + query.Encode()}
		return askJSON(ctx, service, request, func(reply gazettesReply) (source.Answer, error) { return reply.read(q.CNPJ, q.Page) })
	})
	return outcome.Limited("Só parte dos municípios é coberta, e uma menção não é uma penalidade.")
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

func (r gazettesReply) read(cnpj brazil.CNPJ, page int) (source.Answer, error) {
	if r.Gazettes == nil || (len(r.Gazettes) == 0 && r.Total > page*gazettePageSize) {
		return source.Answer{}, source.ErrUnreadable
	}
	more := r.Total > (page+1)*gazettePageSize && len(r.Gazettes) >= gazettePageSize
	answer := source.Answer{Total: r.Total, More: more}
	confirmed := len(r.Gazettes) == 0
	for _, gazette := range r.Gazettes {
		excerpt := strings.Join(gazette.Excerpts, " … ")
		record := casefile.Record{
			Authority: source.Text(gazette.Territory + "/" + gazette.State),
			Date:      brazil.ParseDate(gazette.Date),
			URL:       source.Link(gazette.URL),
			Text:      brazil.Shorten(brazil.MaskName(brazil.CleanText(excerpt)), maxExcerptLength),
		}
		switch {
		case strings.Contains(brazil.Squeeze(excerpt), string(cnpj)):
			record.CNPJ = cnpj
			confirmed = true
		case len(brazil.FindCNPJs(excerpt)) > 0:
			// The excerpt is about another company, so the source's count is not this one's.
			answer.Total = 0
			continue
		default:
			record.Certainty = casefile.Probable
		}
		answer.Records = append(answer.Records, record)
	}
	if !confirmed {
		return source.Answer{Gap: "Nenhum dos trechos devolvidos mostra o CNPJ, então eles não confirmam nem descartam nada.", More: more}, nil
	}
	return answer, nil
}
