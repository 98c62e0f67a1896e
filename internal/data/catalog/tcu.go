package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// TCU is the id of the federal audit court's consolidated certificate.
const TCU = "tcu"

const certificatePage = "https://certidoes-apf.apps.tcu.gov.br/"

func tcu() *source.Source {
	publisher := source.Publisher{
		Name: "tcu", PerMinute: 120,
		Notes: "A certificate is about one establishment, so the head office is asked about too. A first query takes some seconds",
	}
	return &source.Source{
		ID:         TCU,
		Title:      "Certidão consolidada do TCU",
		Summary:    `The consolidated certificate: TCU debarments, CNIA, CEIS and CNEP. "Nada consta" for a CNPJ that the TCU does not know is a gap`,
		Publishers: []source.Publisher{publisher},
		ManualURL:  certificatePage,
		Default:    true,
		Holds:      source.Sanctions,
		Live: &source.Live{Connect: func(services source.Services) source.Asker {
			court := auditCourt{
				certificates: connect(services, publisher, httpclient.Policy{Timeout: 30 * time.Second}),
				debarments:   connect(services, publisher, httpclient.Policy{}),
			}
			return source.Asker{Publisher: publisher.Name, Ask: court.check}
		}},
		Flag: &source.Flag{
			Rule:          "tcu_debarred",
			Title:         "Inidoneidade declarada pelo TCU",
			Severity:      casefile.High,
			When:          "A TCU debarment is in force",
			InnocentCause: "It binds federal tenders only",
			Opening:       "Declarada inidônea pelo TCU.",
			Register:      RegisterUnfit,
			Debars:        true,
		},
	}
}

type auditCourt struct{ certificates, debarments *httpclient.Source }

// check gets the certificates of the establishment, of establishment 0001 and of the head office,
// which are usually one and the same. Only the last has to wait for the company's record.
func (a auditCourt) check(ctx context.Context, q source.Question) source.Outcome {
	var asked []brazil.CNPJ
	var pending []chan source.Outcome
	start := func(cnpj brazil.CNPJ) {
		if cnpj != "" && !slices.Contains(asked, cnpj) {
			asked = append(asked, cnpj)
			pending = append(pending, a.start(ctx, q, cnpj))
		}
	}
	start(q.CNPJ)
	start(brazil.UsualHeadOffice(q.CNPJ.Root()))
	headOffice := q.HeadOffice()
	start(headOffice)

	outcome := <-pending[0]
	parts := []string{outcome.Origin.Evidence}
	for i, cnpj := range asked[1:] {
		other := <-pending[i+1]
		addEstablishment(&outcome, cnpj, other)
		if len(other.Records) > 0 {
			parts = append(parts, other.Origin.Evidence)
		}
	}
	if len(parts) > 1 {
		outcome.Origin.Evidence = q.KeepTogether(ctx, outcome, parts)
	}
	if headOffice == "" && len(outcome.Gaps) == 0 {
		outcome.AddGap(casefile.GapMissingData, "A certidão vale por estabelecimento, e não se sabe qual é a matriz; a certidão dela pode trazer registros.")
	}
	outcome.Warnings = unflaggedRegisters(outcome.Records)
	return outcome
}

func (a auditCourt) start(ctx context.Context, q source.Question, cnpj brazil.CNPJ) chan source.Outcome {
	done := make(chan source.Outcome, 1)
	go func() {
		outcome, err := flight.Guard(func() (source.Outcome, error) {
			return q.Fetch(ctx, a.certificates.Name(), string(cnpj), func(ctx context.Context) (source.Answer, error) {
				return a.certificate(ctx, cnpj)
			}), nil
		})
		if err != nil {
			outcome = source.Failed(err)
		}
		for i, gap := range outcome.Gaps {
			if gap.Code == casefile.GapRefused {
				outcome.Gaps[i].Text += " Emita a certidão no navegador, em " + certificatePage
			}
		}
		done <- outcome
	}()
	return done
}

// addEstablishment adds the certificate of another establishment of the same company.
func addEstablishment(outcome *source.Outcome, cnpj brazil.CNPJ, other source.Outcome) {
	for _, gap := range other.Gaps {
		if !slices.Contains(outcome.Gaps, gap) {
			gap.Party = casefile.Party{CNPJ: cnpj}
			gap.Text = "Sobre o estabelecimento " + cnpj.Formatted() + ": " + gap.Text
			outcome.Gaps = append(outcome.Gaps, gap)
		}
	}
	if len(other.Records) > 0 {
		outcome.Records = slices.Concat(outcome.Records, other.Records)
		outcome.Origin = cmp.Or(outcome.Origin, other.Origin)
	}
}

// firewallPage is what the TCU's firewall sends, with status 200, to a program that it rejects.
var firewallPage = regexp.MustCompile(`(?i)rejeitad|rejected`)

func (a auditCourt) certificate(ctx context.Context, cnpj brazil.CNPJ) (source.Answer, error) {
	request := httpclient.Request{URL: certificatePage + "api/rest/publico/certidoes/" + string(cnpj) + "?seEmitirPDF=false"}
	answer, err := ask(ctx, a.certificates, request, func(response *httpclient.Response) (source.Answer, error) {
		if !json.Valid(response.Body) && firewallPage.Match(response.Body) {
			return source.Answer{}, source.Refusal("its firewall rejected the request")
		}
		var reply certificate
		if err := decode(response, &reply); err != nil {
			return source.Answer{}, err
		}
		return reply.read(cnpj)
	})
	if err != nil || !slices.ContainsFunc(answer.Records, isUnfit) {
		return answer, err
	}

	// The certificate gives a debarment no period. Its own entry stands unless the details have that very case.
	if details, err := a.details(ctx, cnpj); err == nil && len(details.Records) > 0 {
		answer.Records = slices.DeleteFunc(answer.Records, func(entry casefile.Record) bool { return detailed(entry, details.Records) })
		answer.Records = slices.Concat(details.Records, answer.Records)
		answer.Details = &details
	}
	return answer, nil
}

func (a auditCourt) details(ctx context.Context, cnpj brazil.CNPJ) (source.Answer, error) {
	request := httpjson.PostJSON("https://certidoes.apps.tcu.gov.br/api/publico/responsaveis-inidoneos", map[string]brazil.CNPJ{"cnpj": cnpj})
	return askJSON(ctx, a.debarments, request, func(rows []debarment) (answer source.Answer, _ error) {
		for _, row := range rows {
			if record := row.record(); record.CNPJ.Root() == cnpj.Root() {
				answer.Records = append(answer.Records, record)
			}
		}
		return answer, nil
	})
}
