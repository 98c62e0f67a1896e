package failover

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// exchange makes an Exchange of one attempt for each of readErrs. It also returns
// what the source was told of the last reply, which decides its breaker.
func exchange(ctx context.Context, readErrs ...error) (answer Answer[string], toldSource, err error) {
	response := &httpclient.Response{Body: []byte("abc"), URL: "https://example.com/cnpj?key=secret"}
	attempt := 0
	send := func(_ context.Context, request httpclient.Request) (*httpclient.Response, error) {
		for attempt = range readErrs {
			toldSource = request.Read(response)
		}
		return response, toldSource
	}
	answer, err = Exchange(ctx, send, httpclient.Request{}, func(r *httpclient.Response) (Answer[string], error) {
		return Answer[string]{Value: string(r.Body)}, readErrs[attempt]
	})
	return answer, toldSource, err
}

func TestExchangeCitesTheReplyWithoutItsQuery(t *testing.T) {
	answer, _, _ := exchange(t.Context(), nil)
	const digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	want(t, "answer", answer, Answer[string]{Value: "abc", URL: "https://example.com/cnpj", SHA256: digest})
}

func TestExchangeHoldsRubbishAgainstASourceButNotAMiss(t *testing.T) {
	if _, toldSource, err := exchange(t.Context(), errAbsent); toldSource != nil || !errors.Is(err, errAbsent) {
		t.Errorf("a miss gave %v, and the source was told %v", err, toldSource)
	}
	if _, toldSource, err := exchange(t.Context(), errRubbish); toldSource == nil || !errors.Is(err, errRubbish) {
		t.Errorf("rubbish gave %v, and the source was told %v", err, toldSource)
	}
	if _, _, err := exchange(t.Context(), errAbsent, nil); err != nil {
		t.Errorf("the miss of an earlier attempt outlived an answer: %v", err)
	}
}

func TestSelect(t *testing.T) {
	known := newFixture(script{}, script{}, script{}).Providers
	selected, err := Select("provider", []string{"c", "a", "c"}, known)
	want(t, "error", err, nil)
	want(t, "names", namesOf(selected), []string{"c", "a"})

	if _, err := Select("provider", []string{"a", "z"}, known); err == nil || !strings.Contains(err.Error(), "a, b, c") {
		t.Errorf("got %v, want an error that lists the providers", err)
	}
}

func TestAppend(t *testing.T) {
	for base, address := range map[string]string{
		"https://example.com/cnpj":   "https://example.com/cnpj/1",
		"https://example.com/cnpj/":  "https://example.com/cnpj/1",
		"https://example.com/?cnpj=": "https://example.com/?cnpj=1",
	} {
		want(t, base, Append(base, "1"), address)
	}
}

func TestScopeSeparatesSettingsWithoutShowingThem(t *testing.T) {
	want(t, "the scope of the defaults", Scope("", ""), "")
	// Scopes are in the keys of the lasting cache, so their form must not change.
	want(t, "the scope of a setting", Scope("abc"), "ba7816bf8f01:")
}
