package nextsteps

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/evidence"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// desk is a guide, and the evidence that a test files for it.
type desk struct {
	t     *testing.T
	guide Guide
	kept  *evidence.Store
	filed int
}

func newDesk(t *testing.T) *desk {
	database := store.New(store.Options{Dir: t.TempDir()})
	t.Cleanup(func() { _ = database.Close() })
	guide := Guide{Store: database, Now: time.Now, Offers: func(string) bool { return true }, HasRegistry: func() bool { return false }}
	guide.Defaults = func(context.Context) []*source.Source { return catalog.Defaults() }
	return &desk{t: t, guide: guide, kept: evidence.NewStore(database, slog.New(slog.DiscardHandler))}
}

func (d *desk) keep(kind string, subject brazil.CNPJ, answer any) string {
	d.filed++
	return d.kept.Keep(d.t.Context(), casefile.Evidence{Kind: kind, Subject: subject, URL: fmt.Sprint(d.filed), Mentions: []brazil.CNPJ{subject}}, answer)
}

// vetted files a dossier with the default checks, of which those named failed.
func (d *desk) vetted(company brazil.Company, flags []casefile.Flag, failed ...string) string {
	filed := dossier.Filed{Dossier: casefile.Dossier{
		Company: casefile.CompanyRecord{Company: company}, Flags: flags, Gaps: []casefile.Gap{}, GeneratedAt: time.Now(), Date: brazil.DateOf(time.Now()),
	}}
	for _, name := range source.IDs(catalog.Defaults()) {
		if !slices.Contains(failed, name) {
			filed.Checks = append(filed.Checks, casefile.Check{Check: name, Status: casefile.None})
			filed.Covered = append(filed.Covered, name)
		}
	}
	for _, name := range failed {
		filed.Checks = append(filed.Checks, casefile.Check{Check: name, Status: casefile.NotChecked})
		filed.Gaps = append(filed.Gaps, casefile.Gap{Check: name})
	}
	return d.keep(casefile.KindDossier, company.CNPJ, filed)
}

func (d *desk) steps(named ...brazil.CNPJ) (calls []string) {
	investigation, _ := d.guide.Advise(d.t.Context(), casefile.Inquiry{Named: named, Latest: casefile.Thought{NextThoughtNeeded: true}})
	for _, step := range investigation.NextSteps {
		calls = append(calls, texts.Join(" ", step.Tool, string(step.Arguments.CNPJ), strings.Join(step.Arguments.Checks, ",")))
	}
	return calls
}

func (d *desk) finalWarnings(cited ...string) string {
	_, warnings := d.guide.Advise(d.t.Context(), casefile.Inquiry{Named: []brazil.CNPJ{Bakery}, Cited: cited})
	return strings.Join(warnings, "\n")
}

var (
	bakery   = Company(Bakery, "PADARIA EXEMPLO LTDA")
	holding  = Company(brazil.UsualHeadOffice("70000001"), "HOLDING LTDA")
	debarred = []casefile.Flag{{ID: "fl_1", Rule: "debarred", Severity: casefile.High, Check: "ceis", Evidence: []string{"ev_list"}}}
)

func TestEachStepIsProposedUntilItHasBeenTaken(t *testing.T) {
	d := newDesk(t)
	WantEqual(t, d.steps(Bakery), []string{"cnpj_lookup " + Bakery, "cnpj_intelligence " + Bakery})
	d.keep(casefile.KindCompany+casefile.FailureSuffix, Bakery, "down")
	WantEqual(t, d.steps(Bakery), []string{"cnpj_intelligence " + Bakery})
	d.vetted(Owned(Bakery, "PADARIA", holding), debarred)
	WantEqual(t, d.steps(Bakery), []string{"cnpj_intelligence " + string(holding.CNPJ), "cnpj_search"})
	d.vetted(Owned(holding.CNPJ, "HOLDING", bakery), nil)
	d.keep(casefile.KindSearch, Bakery, "hits")
	WantEqual(t, d.steps(Bakery), nil)
	WantEqual(t, d.steps(Bakery, holding.CNPJ), []string{"cnpj_links"})
}

func TestAGapIsRetriedOnceAndThenLeftOpen(t *testing.T) {
	for failed, checks := range map[string]string{"tcu": "tcu", "successors": "default"} {
		d := newDesk(t)
		d.vetted(bakery, nil, failed)
		WantEqual(t, d.steps(Bakery), []string{"cnpj_intelligence " + Bakery + " " + checks})
		d.vetted(bakery, nil, failed)
		WantEqual(t, d.steps(Bakery), nil)
		WantText(t, d.finalWarnings(), "still open", "("+failed+")")
	}
}

func TestNoStepNamesAToolThatIsNotOffered(t *testing.T) {
	d := newDesk(t)
	d.guide.Offers = func(tool string) bool { return tool != "cnpj_lookup" }
	WantEqual(t, d.steps(Bakery), []string{"cnpj_intelligence " + Bakery})
}

func TestAFinalThoughtMustCiteEachHighFlagEvenAfterAFailedRetry(t *testing.T) {
	d := newDesk(t)
	raisedIn := d.vetted(bakery, debarred)
	retry := d.vetted(bakery, nil, "ceis")
	WantText(t, d.finalWarnings(retry), "debarred on "+Bakery)
	WantEqual(t, []string{d.finalWarnings("ev_list"), d.finalWarnings(raisedIn)}, []string{"", ""})
}

func TestOnlySoManyCompaniesAreFollowed(t *testing.T) {
	var named []brazil.CNPJ
	for number := range 2 * maxNamed {
		named = append(named, brazil.UsualHeadOffice(fmt.Sprintf("7%07d", number)))
	}
	investigation, warnings := newDesk(t).guide.Advise(t.Context(), casefile.Inquiry{Named: named, Latest: casefile.Thought{NextThoughtNeeded: true}})
	Parse(t, JSON(investigation)).Want(t, "subjects.#", maxNamed, "subjects.0.cnpj", named[0], "subjects.11.cnpj", named[len(named)-1],
		"nextSteps.#", maxNextSteps, "unverified.#", len(named))
	WantText(t, strings.Join(warnings, ""), "take the others as not checked")
}
