package failover

import (
	"context"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// fakeKeeper notes what it is given, and returns id for it.
type fakeKeeper struct {
	id       string
	evidence []casefile.Evidence
	answers  []any
}

func (k *fakeKeeper) Keep(_ context.Context, evidence casefile.Evidence, answer any) string {
	k.evidence = append(k.evidence, evidence)
	k.answers = append(k.answers, answer)
	return k.id
}

func keptFixture(s script) (*fixture, *fakeKeeper) {
	keeper := &fakeKeeper{id: "e1"}
	f := newFixture(s)
	f.Keeper, f.Kind = keeper, casefile.KindCompany
	f.Subject = func(question string) brazil.CNPJ { return brazil.CNPJ(question) }
	return f, keeper
}

func TestEvidenceOfAnswers(t *testing.T) {
	inBubble(t, "a cached answer is kept like a fresh one", func(t *testing.T) {
		f, keeper := keptFixture(script{})
		for range 2 {
			result, _ := f.get(t.Context())
			want(t, "id", result.Provenance().Evidence, "e1")
			advance(time.Minute)
		}
		evidence := casefile.Evidence{
			Kind: casefile.KindCompany, Subject: bakery, Source: "a",
			URL: "https://example.com/a", SHA256: "digest", FetchedAt: f.started, DataDate: "2026-01",
		}
		want(t, "evidence", keeper.evidence, []casefile.Evidence{evidence, evidence})
		want(t, "answers", keeper.answers, []any{"a", "a"})
	})
	inBubble(t, "Exhibit shapes what is kept, and not what is returned", func(t *testing.T) {
		f, keeper := keptFixture(script{})
		f.Exhibit = func(question, value string) (any, []brazil.CNPJ) {
			return "masked " + value, []brazil.CNPJ{brazil.CNPJ(question)}
		}
		result, _ := f.get(t.Context())
		want(t, "value", result.Value, "a")
		want(t, "answers", keeper.answers, []any{"masked a"})
		want(t, "mentions", keeper.evidence[0].Mentions, []brazil.CNPJ{bakery})
	})
	inBubble(t, "a store that fails costs a warning", func(t *testing.T) {
		f, keeper := keptFixture(script{})
		keeper.id = ""
		result, _ := f.get(t.Context())
		want(t, "value", result.Value, "a")
		want(t, "warnings", len(result.Warnings), 1)
	})
}

func TestEvidenceOfFailures(t *testing.T) {
	inBubble(t, "a failure about a company is kept", func(t *testing.T) {
		f, keeper := keptFixture(fails(errDown))
		_, err := f.get(t.Context())
		failure := casefile.Evidence{Kind: casefile.KindCompany + casefile.FailureSuffix, Subject: bakery, FetchedAt: time.Now()}
		want(t, "evidence", keeper.evidence, []casefile.Evidence{failure})
		want(t, "answers", keeper.answers, []any{err.Error()})
	})
	inBubble(t, "a failure without a subject is not", func(t *testing.T) {
		f, keeper := keptFixture(fails(errDown))
		f.Subject = nil
		_, _ = f.get(t.Context())
		want(t, "evidence", keeper.evidence, nil)
	})
	inBubble(t, "a caller that left is no failure", func(t *testing.T) {
		f, keeper := keptFixture(hangs)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, _ = f.get(ctx)
		want(t, "evidence", keeper.evidence, nil)
	})
}
