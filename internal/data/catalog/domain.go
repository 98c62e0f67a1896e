package catalog

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

func domain() *source.Source {
	// Above this pace, the service silently leaves the holder's number out of its replies.
	publisher := source.Publisher{
		Name: "rdap", PerMinute: 15,
		Notes: "Registro.br, for `.br` domains. Its notice **forbids commercial use and redistribution**. Tested on synthetic replies only",
	}
	return &source.Source{
		ID:         "domain",
		Title:      "Domínio do e-mail",
		Summary:    "Who holds the domain of the registered e-mail",
		Publishers: []source.Publisher{publisher},
		ManualURL:  "https://registro.br/tecnologia/ferramentas/whois/",
		Live: &source.Live{Connect: func(services source.Services) source.Asker {
			service := connect(services, publisher, httpclient.Policy{Timeout: 10 * time.Second})
			return source.Asker{Publisher: publisher.Name, Ask: registrar{service, make(chan struct{}, 1)}.check}
		}},
	}
}

type registrar struct {
	service *httpclient.Source
	// turn lets one call through at a time, because the service resets parallel ones.
	turn chan struct{}
}

func (r registrar) check(ctx context.Context, q source.Question) source.Outcome {
	company, err := q.Company()
	name, _ := publicsuffix.EffectiveTLDPlusOne(brazil.OwnDomain(company.Email))
	switch {
	case err != nil:
		return source.Failed(source.ErrNoRecord)
	case company.Email == "" && company.SoleTrader():
		return source.Outcome{NotApplicable: "O e-mail de um empresário individual é dado pessoal, e não é consultado."}
	case company.Email == "" && (company.Source == "minhareceita" || company.Source == "brasilapi"):
		return source.Unchecked(casefile.GapMissingData, "A fonte do cadastro ("+company.Source+") omite os e-mails.")
	case name == "":
		return source.Outcome{NotApplicable: "O cadastro não traz um e-mail de domínio próprio."}
	case !strings.HasSuffix(name, ".br"):
		return source.Unchecked(casefile.GapNotFound, "O domínio "+name+" não é .br, e o Registro.br não o conhece.")
	}

	outcome := q.Fetch(ctx, r.service.Name(), name+":"+q.CNPJ.Root(), func(ctx context.Context) (source.Answer, error) {
		return r.registration(ctx, name, q.CNPJ)
	})
	if len(outcome.Records) == 0 {
		return outcome.Limited("O domínio " + name + ", do e-mail do cadastro, não está registrado.")
	}
	return outcome
}

func (r registrar) registration(ctx context.Context, name string, company brazil.CNPJ) (source.Answer, error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return source.Answer{}, ctx.Err()
	}
	request := httpclient.Request{URL: "https://rdap.registro.br/domain/" + name, Header: http.Header{"Accept": {"application/rdap+json"}}}
	return ask(ctx, r.service, request, func(response *httpclient.Response) (source.Answer, error) {
		if httpjson.IsNotFound(response) || (response.Status == http.StatusNotFound && len(response.Body) == 0) {
			return source.Answer{}, nil
		}
		var reply domainReply
		if err := decode(response, &reply); err != nil {
			return source.Answer{}, err
		}
		// A subdomain is answered with its parent's record, whose holder may be anyone.
		if !strings.EqualFold(reply.LDHName, name) {
			return source.Answer{Gap: "O Registro.br respondeu sobre outro domínio, que nada diz sobre " + name + "."}, nil
		}
		return reply.read(name, company), nil
	})
}

// domainReply reads only the holder's number, because the other contacts are people.
type domainReply struct {
	LDHName  string
	Status   []string
	Events   []struct{ EventAction, EventDate string }
	Entities []struct {
		Roles     []string
		PublicIDs []struct{ Type, Identifier string }
	}
}

func (d domainReply) read(name string, company brazil.CNPJ) source.Answer {
	record := casefile.Record{Name: name, Status: source.Text(strings.Join(d.Status, ", "))}
	for _, event := range d.Events {
		switch event.EventAction {
		case "registration":
			record.Start = brazil.ParseDate(event.EventDate)
		case "expiration":
			record.End = brazil.ParseDate(event.EventDate)
		}
	}

	var answer source.Answer
	kind, number := d.holder()
	switch holder := source.CNPJ(number); {
	case kind == "cpf":
		record.Text = "O titular do domínio é uma pessoa física."
	case holder == "":
		answer.Gap = "O Registro.br não informou o titular do domínio; isso não quer dizer que seja outro."
	case holder.Root() == company.Root():
		record.CNPJ, record.Text = holder, "O titular do domínio é a própria empresa."
	default:
		record.CNPJ, record.Text = holder, "O titular do domínio é outro CNPJ; pode ser o contador ou uma empresa do mesmo grupo."
	}
	answer.Records = []casefile.Record{record}
	return answer
}

func (d domainReply) holder() (kind, number string) {
	for _, entity := range d.Entities {
		if slices.Contains(entity.Roles, "registrant") && len(entity.PublicIDs) > 0 {
			return entity.PublicIDs[0].Type, entity.PublicIDs[0].Identifier
		}
	}
	return "", ""
}
