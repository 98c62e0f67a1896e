package catalog

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// noticePageSize is one of the two sizes that the service allows.
const noticePageSize = 100

// courtNotices asks DJEN, the courts' national gazette. It knows parties by name only, so every
// match is merely probable.
func courtNotices() *source.Source {
	publisher := source.Publisher{Name: "djen", PerMinute: 20, Notes: "By name only, and only from Brazil"}
	return &source.Source{
		ID:         "court_notices",
		Title:      "Comunicações judiciais (DJEN)",
		Summary:    "Cases with a notice to a party of that name, so only probable. Never run on a sole trader's name",
		Publishers: []source.Publisher{publisher},
		ManualURL:  "https://comunica.pje.jus.br/",
		Live: &source.Live{Paged: true, Connect: func(services source.Services) source.Asker {
			service := connect(services, publisher, httpclient.Policy{Timeout: 25 * time.Second})
			return source.Asker{
				Publisher: publisher.Name,
				Ask:       func(ctx context.Context, q source.Question) source.Outcome { return checkCourtNotices(ctx, service, q) },
			}
		}},
	}
}

func checkCourtNotices(ctx context.Context, service *httpclient.Source, q source.Question) source.Outcome {
	company, err := q.Company()
	switch {
	case err != nil || company.RazaoSocial == "":
		return source.Failed(source.ErrNoRecord)
	case company.SoleTrader():
		return source.Outcome{NotApplicable: "O nome de um empresário individual é o de uma pessoa, e não se buscam processos por nome de pessoa."}
	}

	name := company.RazaoSocial
	query := url.Values{"nomeParte": {name}, "pagina": {strconv.Itoa(q.Page + 1)}, "itensPorPagina": {strconv.Itoa(noticePageSize)}}
	outcome := q.Fetch(ctx, service.Name(), name, func(ctx context.Context) (source.Answer, error) {
		request := httpclient.Request{URL: "https://comunicaapi.pje.jus.br/api/v1/comunicacao?" + query.Encode()}
		return askJSON(ctx, service, request, func(reply noticesReply) (source.Answer, error) { return reply.read(name, q.Page) })
	})
	return outcome.Limited("A busca é pelo nome, sem CNPJ: pode trazer homônimos, e não vê processos sem comunicação publicada.")
}

type noticesReply struct {
	Status string
	Count  int
	Items  []notice
}

// notice leaves the text out, because it names private people.
type notice struct {
	Date          string `json:"data_disponibilizacao"`
	Number        string `json:"numero_processo"`
	MaskedNumber  string `json:"numeroprocessocommascara"`
	SiglaTribunal string
	NomeOrgao     string
	NomeClasse    string
	Link          string
	Ativo         *bool
	Destinatarios []addressee
}

type addressee struct{ Nome, Polo string }

// sides words an addressee's Polo.
var sides = map[string]string{"A": "Polo ativo", "P": "Polo passivo", "T": "Terceiro", "D": "Outro destinatário"}

func (r noticesReply) read(name string, page int) (source.Answer, error) {
	if r.Status != "success" || r.Items == nil || (len(r.Items) == 0 && r.Count > page*noticePageSize) {
		return source.Answer{}, source.ErrUnreadable
	}
	answer := source.Answer{More: r.Count > (page+1)*noticePageSize}
	named := false
	for _, item := range r.Items {
		i := slices.IndexFunc(item.Destinatarios, func(a addressee) bool { return brazil.Squeeze(a.Nome) == brazil.Squeeze(name) })
		if i < 0 {
			continue
		}
		named = true
		if withdrawn := item.Ativo != nil && !*item.Ativo; !withdrawn {
			answer.Records = withNotice(answer.Records, item.record(item.Destinatarios[i]))
		}
	}
	if !named && len(r.Items) > 0 {
		answer.Gap = "As comunicações devolvidas são dirigidas a partes com outros nomes, então não confirmam nem descartam nada."
	}
	return answer, nil
}

func (n notice) record(party addressee) casefile.Record {
	return casefile.Record{
		Name:      source.Text(party.Nome),
		Type:      strings.ToUpper(source.Text(n.NomeClasse)),
		Date:      brazil.ParseDate(n.Date),
		Status:    sides[party.Polo],
		Authority: source.Text(n.SiglaTribunal + " " + n.NomeOrgao),
		Process:   source.CaseNumber(cmp.Or(n.MaskedNumber, n.Number)),
		URL:       source.Link(n.Link),
		Certainty: casefile.Probable,
	}
}

// withNotice keeps one record for each case, which is its latest notice.
func withNotice(cases []casefile.Record, notice casefile.Record) []casefile.Record {
	i := slices.IndexFunc(cases, func(r casefile.Record) bool { return r.Process == notice.Process })
	if i < 0 {
		return append(cases, notice)
	}
	if notice.Date > cases[i].Date {
		cases[i] = notice
	}
	return cases
}
