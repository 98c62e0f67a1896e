package catalog

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// This file has what the live sources share.

// connect returns a handle on a publisher, at its own pace.
func connect(services source.Services, publisher source.Publisher, policy httpclient.Policy) *httpclient.Source {
	policy.Rate = httpclient.PerMinute(publisher.PerMinute)
	return services.Client.Source(publisher.Name, policy)
}

// askJSON sends a request, decodes its reply into R, and has read turn that into an answer.
func askJSON[R any](ctx context.Context, service *httpclient.Source, request httpclient.Request, read func(R) (source.Answer, error)) (source.Answer, error) {
	return ask(ctx, service, request, func(response *httpclient.Response) (source.Answer, error) {
		var reply R
		if err := decode(response, &reply); err != nil {
			return source.Answer{}, err
		}
		return read(reply)
	})
}

// ask has read judge the reply inside the breaker, so that rubbish counts like an outage.
func ask(ctx context.Context, service *httpclient.Source, request httpclient.Request, read func(*httpclient.Response) (source.Answer, error)) (source.Answer, error) {
	var answer source.Answer
	var readErr error
	request.Read = func(response *httpclient.Response) error {
		answer, readErr = read(response)
		return readErr
	}
	response, err := service.Do(ctx, request)
	if httpclient.KindOf(err) == httpclient.BadReply && readErr != nil {
		err = readErr
	}
	if err != nil {
		return source.Answer{}, err
	}
	answer.URL = response.URL
	answer.SHA256 = fmt.Sprintf("%x", sha256.Sum256(response.Body))
	return answer, nil
}

func decode(response *httpclient.Response, target any) error {
	switch {
	case response.Status == http.StatusUnauthorized:
		return source.Failure{Code: casefile.GapRefused, Text: "A fonte recusou a chave de acesso (HTTP 401)."}
	case response.Status == http.StatusForbidden:
		return source.Failure{Code: casefile.GapRefused, Text: "A fonte recusou o acesso (HTTP 403); algumas só atendem endereços no Brasil."}
	case response.Status != http.StatusOK:
		return source.Failure{Code: casefile.GapUnreadable, Text: fmt.Sprintf("A fonte recusou a consulta (HTTP %d).", response.Status)}
	case httpjson.Decode(response.Body, target) != nil:
		return source.ErrUnreadable
	}
	return nil
}

// searchPage returns the address of a site's search for a CNPJ, as an exact phrase.
func searchPage(prefix string) func(brazil.CNPJ) string {
	return func(cnpj brazil.CNPJ) string { return prefix + url.QueryEscape(`"`+cnpj.Formatted()+`"`) }
}
