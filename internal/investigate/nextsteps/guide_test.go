package nextsteps

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/evidence"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// desk is a guide with a clock of its own, and the evidence and sessions that a test files for it.
type desk struct {
	t     *testing.T
	now   time.Time
	store *store.Store
	kept  *evidence.Store
	guide Guide
	// off are the tools that are not offered.
	off []string
}

func newDesk(t *testing.T) *desk {
	d := &desk{t: t, now: time.Date(2026, 3, 2, 15, 0, 0, 0, time.UTC)}
	now := func() time.Time { return d.now }
	d.store = store.New(store.Options{Dir: t.TempDir(), Now: now})
	t.Cleanup(func() { _ = d.store.Close() })
	d.kept = evidence.NewStore(d.store, slog.New(slog.DiscardHandler))
	d.guide = Guide{Cases: cases.NewReader(d.store), Now: now, HasRegistry: func() bool { return false }}
	d.guide.Defaults = func(context.Context) []*source.Source { return catalog.Defaults() }
	return d
}

const (
	day  = 24 * time.Hour
	week = 7 * day
)

func (d *desk) wait(pause time.Duration) { d.now = d.now.Add(pause) }

func (d *desk) keep(kind string, subject brazil.CNPJ, answer any) string {
	d.wait(time.Second)
	return d.kept.Keep(d.t.Context(), casefile.Evidence{Kind: kind, Subject: subject, FetchedAt: d.now, Mentions: []brazil.CNPJ{subject}}, answer)
}

// vetting describes a dossier. It has the default checks, or only those named, of which some failed for one cause.
type vetting struct {
	casefile.Terms
	flags        []casefile.Flag
	only, failed []string
	cause        casefile.GapCode
}

func (d *desk) vetted(company brazil.Company, v vetting) string {
	v.Terms = v.Or(casefile.Terms{Date: brazil.DateOf(d.now)})
	filed := dossier.Filed{Covered: []string{rules.FactCompany, rules.FactPartners}, Dossier: casefile.Dossier{
		Company: casefile.CompanyRecord{Company: company}, Flags: v.flags, Gaps: []casefile.Gap{}, GeneratedAt: d.now,
		Date: v.Date, ContractValue: v.ContractValue, Buyer: casefile.Party{CNPJ: v.Buyer},
	}}
	if v.only == nil {
		v.only = source.IDs(catalog.Defaults())
	}
	for _, name := range v.only {
		if !slices.Contains(v.failed, name) {
			filed.Checks = append(filed.Checks, casefile.Check{Check: name, Status: casefile.None})
			filed.Covered = append(filed.Covered, name)
		}
	}
	for _, name := range v.failed {
		filed.Checks = append(filed.Checks, casefile.Check{Check: name, Status: casefile.NotChecked})
		filed.Gaps = append(filed.Gaps, casefile.Gap{Check: name, Code: cmp.Or(v.cause, casefile.GapUnavailable)})
	}
	return d.keep(casefile.KindDossier, company.CNPJ, filed)
}

func (d *desk) compared(found []links.Link, gaps ...linkgraph.Gap) {
	nodes := []linkgraph.Node{{CNPJ: Bakery}, {CNPJ: holding.CNPJ}}
	d.keep(casefile.KindLinks, Bakery, linkgraph.Graph{Nodes: nodes, Links: found, NotCompared: gaps, Date: brazil.DateOf(d.now)})
}

// session is a thinking session, as the engine would run it.
type session struct {
	*desk
	id       string
	thoughts []casefile.Thought
	// Value and warnings are the reply to the latest thought.
	Value
	warnings string
}

func (d *desk) open(text string, terms casefile.Terms) *session {
	d.wait(time.Second)
	s := &session{desk: d, id: fmt.Sprint(d.now.Unix())}
	return s.add(casefile.Thought{Thought: text, Terms: terms, NextThoughtNeeded: true})
}

func (s *session) think(text string) *session {
	return s.add(casefile.Thought{Thought: text, NextThoughtNeeded: true})
}

func (s *session) conclude(cited ...string) *session {
	return s.add(casefile.Thought{Thought: "Done.", Evidence: cited})
}

func (s *session) add(thought casefile.Thought) *session {
	s.wait(time.Second)
	thought.StoredAt = s.now
	ctx := toolkit.WithOffered(s.t.Context(), func(tool string) bool { return !slices.Contains(s.off, tool) })
	Must(s.store.AppendThoughts(ctx, caller.Local, s.id, len(s.thoughts), func([]casefile.Thought) []casefile.Thought { return []casefile.Thought{thought} }))(s.t)
	s.thoughts = append(s.thoughts, thought)
	investigation, warnings := s.guide.Advise(ctx, inquiry.Of(s.id, s.thoughts))
	s.Value, s.warnings = Parse(s.t, JSON(investigation)), strings.Join(warnings, "\n")
	return s
}

func (s *session) wantSteps(want ...string) {
	s.t.Helper()
	var calls []string
	for _, step := range s.think("What next?").At("nextSteps").Items() {
		calls = append(calls, texts.Join(" ", step.At("tool").String(), step.At("arguments.cnpj").String(), step.At("arguments.checks").String()))
	}
	WantEqual(s.t, calls, want)
}

var (
	bakery   = Company(Bakery, "PADARIA EXEMPLO LTDA")
	holding  = Company(brazil.UsualHeadOffice("70000001"), "HOLDING LTDA")
	both     = Bakery + " " + string(holding.CNPJ)
	debarred = []casefile.Flag{{ID: "fl_1", Rule: "debarred", Severity: casefile.High, Check: "ceis", Evidence: []string{"ev_list"}}}
	noTerms  = casefile.Terms{}
	million  = casefile.Terms{ContractValue: "1000000.00"}
)

const vetBakery = "cnpj_intelligence " + Bakery

func TestEachStepIsProposedUntilItHasBeenTaken(t *testing.T) {
	d := newDesk(t)
	s := d.open(Bakery, noTerms)
	s.wantSteps(vetBakery)
	d.vetted(bakery, vetting{flags: debarred})
	s.wantSteps("cnpj_search")
	d.keep(casefile.KindSearch, Bakery, "hits")
	s.wantSteps()
	s.think("And "+string(holding.CNPJ)).wantSteps("cnpj_intelligence "+string(holding.CNPJ), "cnpj_links")
}

func TestAnOwnerThatIsNamedLaterIsNoBidder(t *testing.T) {
	d := newDesk(t)
	s := d.open(Bakery, million)
	d.vetted(Owned(Bakery, "PADARIA", holding), vetting{Terms: million})
	s.wantSteps()
	s.think("Its owner is "+string(holding.CNPJ)).Want(t, "subjects.1.partnerOf", Bakery, "nextSteps.#", 1, "nextSteps.0.arguments", JSON(Args{"cnpj": holding.CNPJ}))
}

func TestAGapIsRetriedOnceAndThenLeftOpen(t *testing.T) {
	for failed, checks := range map[string]string{"tcu": `["tcu"]`, "successors": `["default"]`} {
		d := newDesk(t)
		s := d.open(Bakery, noTerms)
		d.vetted(bakery, vetting{failed: []string{failed}})
		s.wantSteps(vetBakery + " " + checks)
		d.vetted(bakery, vetting{failed: []string{failed}})
		s.wantSteps()
		WantText(t, s.conclude().warnings, "still open", "("+failed+")")
	}
}

func TestAGapThatAskingAgainCannotCureIsNotRetried(t *testing.T) {
	d := newDesk(t)
	s := d.open(Bakery, noTerms)
	d.vetted(bakery, vetting{failed: []string{"tcu"}, cause: casefile.GapRefused})
	s.wantSteps()
	WantText(t, s.conclude().warnings, "(tcu)")
}

func TestNoStepNamesAToolThatIsNotOffered(t *testing.T) {
	d := newDesk(t)
	s := d.open(both, noTerms)
	s.wantSteps(`cnpj_screen ["tcu"]`, "cnpj_links")
	d.off = []string{"cnpj_screen", "cnpj_links"}
	s.wantSteps(vetBakery, "cnpj_intelligence "+string(holding.CNPJ))
	d.off = append(d.off, "cnpj_intelligence")
	d.keep(casefile.KindCompany+casefile.FailureSuffix, holding.CNPJ, "down")
	s.wantSteps("cnpj_lookup " + Bakery)
}

func TestAFinalThoughtMustCiteEachFlagEvenAfterAFailedRetry(t *testing.T) {
	young := casefile.Flag{ID: "fl_2", Rule: "too_young", Severity: casefile.Medium, Evidence: []string{"ev_record"}}
	for cited, uncited := range map[string][]string{
		"retry": {"debarred", "too_young"}, "first": nil, "ev_list": {"too_young"}, "fl_2": {"debarred"}, "ev_record": {"debarred", "too_young"},
	} {
		d := newDesk(t)
		s := d.open(Bakery, noTerms)
		ids := map[string]string{"first": d.vetted(bakery, vetting{flags: append([]casefile.Flag{young}, debarred...)})}
		ids["retry"] = d.vetted(bakery, vetting{failed: []string{"ceis"}})
		s.conclude(cmp.Or(ids[cited], cited))
		for _, rule := range []string{"debarred", "too_young"} {
			WantEqual(t, strings.Contains(s.warnings, rule+" on "+Bakery), slices.Contains(uncited, rule))
		}
	}
}

func TestWhichDossiersASessionOwns(t *testing.T) {
	other := casefile.Terms{ContractValue: "5.00"}
	for name, test := range map[string]struct {
		stated, judgedOn casefile.Terms
		// after is the time from the first thought to the dossier, which comes first if it is negative. The second thought is a week later.
		after time.Duration
		owned bool
	}{
		"just before, on the same terms": {million, million, -time.Minute, true},
		"just before, on other terms":    {noTerms, million, -time.Minute, false},
		"long before":                    {noTerms, noTerms, -time.Hour, false},
		"just after":                     {million, million, time.Minute, true},
		"just after, with a term more":   {noTerms, million, time.Minute, true},
		"just after, with a term less":   {million, noTerms, time.Minute, true},
		"just after, with another value": {million, other, time.Minute, false},
		"during a long pause":            {million, million, day, false},
		"just before it is resumed":      {million, million, week - time.Minute, true},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			if test.after < 0 {
				d.vetted(bakery, vetting{Terms: test.judgedOn})
				d.wait(-test.after)
			}
			s := d.open(Bakery, test.stated)
			if test.after > 0 {
				d.wait(test.after)
				d.vetted(bakery, vetting{Terms: test.judgedOn})
			}
			d.wait(week - max(test.after, 0))
			WantEqual(t, s.think("Where were we?").At("subjects.0.evidence").String() != "", test.owned)
		})
	}
}

func TestASessionTakesNothingFromAnEarlierOneNorAfterItsEnd(t *testing.T) {
	d := newDesk(t)
	first := d.open(Bakery, noTerms)
	id := d.vetted(bakery, vetting{})
	first.conclude()
	d.open(Bakery, noTerms).wantSteps(vetBakery)
	d.vetted(bakery, vetting{flags: debarred})

	// What it owns outlasts the sweep.
	d.wait(60 * day)
	d.keep(casefile.KindSearch, "", "A write sweeps.")
	d.guide.Cases = cases.NewReader(d.store)
	first.think("Again.").Want(t, "subjects.0.evidence", id, "subjects.0.flags", "", "subjects.0.stale", true)
}

func TestTermsThatComeLaterOrOnlyToAToolReachTheSteps(t *testing.T) {
	d := newDesk(t)
	s := d.open(Bakery, noTerms)
	d.vetted(bakery, vetting{Terms: casefile.Terms{Date: "2025-01-01"}})
	s.think(string(holding.CNPJ)).Want(t, "nextSteps.*.arguments.date", `["2025-01-01","2025-01-01"]`)
	s.add(casefile.Thought{Terms: million}).Want(t, "nextSteps.0.arguments.contract_value", million.ContractValue, "nextSteps.0.tool", "cnpj_screen")
	WantText(t, s.warnings, "not vetted on the case's date, value and buyer, so a flag may be missing: "+Bakery)
}

func TestAnOldCheckDoesNotPassForPartOfANewDossier(t *testing.T) {
	for name, recheck := range map[string]vetting{"it fails": {failed: []string{"ceis"}}, "it is left out": {only: []string{"tcu"}}} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			s := d.open(Bakery, noTerms)
			d.vetted(bakery, vetting{flags: debarred})
			d.wait(week)
			s.think("Again.")
			d.vetted(bakery, recheck)
			s.think("And now?").Want(t, "subjects.0.flags", `["debarred"]`, "subjects.0.open.0", "ceis", "changes", "", "nextSteps.0.arguments.checks.0", "ceis")

			d.vetted(bakery, vetting{})
			s.think("And now?").Want(t, "subjects.0.flags", "", "subjects.0.open", "[]", "changes.*.change", `["ended"]`, "changes.0.id", "fl_1")
		})
	}
}

func TestAFlagIsNewOnlyIfAnEarlierCheckWouldHaveShownIt(t *testing.T) {
	second := slices.Clone(debarred)
	second[0].ID = "fl_second"
	for want, earlier := range map[string]vetting{`["new"]`: {}, "": {failed: []string{"ceis"}}, `["replaced","new"]`: {flags: second}} {
		d := newDesk(t)
		s := d.open(Bakery, noTerms)
		d.vetted(bakery, earlier)
		d.vetted(bakery, vetting{flags: debarred})
		WantEqual(t, s.think("And now?").At("changes.*.change").String(), want)
	}
}

func TestALinkEndsOnlyWhenItWasLookedForAgain(t *testing.T) {
	d := newDesk(t)
	s := d.open(both, noTerms)
	d.compared([]links.Link{{A: Bakery, B: holding.CNPJ, Kind: links.CommonPerson, Strength: links.Strong}})
	d.compared(nil, linkgraph.Gap{Field: "qsa", CNPJs: []brazil.CNPJ{holding.CNPJ}})
	s.conclude().Want(t, "groups.#", 1, "changes", "")
	WantText(t, s.warnings, "A link may have been missed", string(holding.CNPJ)+" (qsa)")
	d.compared(nil, linkgraph.Gap{Field: "email", CNPJs: []brazil.CNPJ{holding.CNPJ}})
	s.conclude().Want(t, "groups", "", "changes.*.change", `["ended"]`)
	WantNoText(t, s.warnings, "A link may have been missed")
}

func TestOfVeryManyCompaniesAFewAreFollowedAndTheFinalThoughtSeesAll(t *testing.T) {
	var named []brazil.CNPJ
	for number := range 300 {
		named = append(named, brazil.UsualHeadOffice(fmt.Sprintf("7%07d", number)))
	}
	d := newDesk(t)
	s := d.open(joined(named, " "), noTerms)
	s.Want(t, "subjects.#", 12, "subjects.0.cnpj", named[0], "subjects.11.cnpj", named[299], "unverified.#", maxUnverified)
	WantText(t, s.warnings, "300 companies", "take the others as not checked")
	d.vetted(Company(named[150], "NO MEIO LTDA"), vetting{flags: debarred})
	WantText(t, s.conclude().Want(t, "subjects.#", maxSubjects, "subjects.19.cnpj", named[150]).String()+s.warnings, "debarred on "+string(named[150]))
}

func TestChangingATermLosesNothingThatWasFoundOnTheOldOne(t *testing.T) {
	d := newDesk(t)
	s := d.open(Bakery, million)
	d.vetted(bakery, vetting{Terms: million, flags: debarred})
	s.add(casefile.Thought{Terms: casefile.Terms{ContractValue: "5.00"}})
	WantText(t, s.warnings, "No thought cited", "debarred on "+Bakery, "not vetted on the case's date, value and buyer")
}

func TestAFlagOfACorrectedDateEndsOnlyOnceItsCheckIsMadeForTheNewOne(t *testing.T) {
	d := newDesk(t)
	wrong, right := casefile.Terms{Date: "2020-01-01"}, casefile.Terms{Date: "2025-01-01"}
	s := d.open(Bakery, wrong)
	d.vetted(bakery, vetting{Terms: wrong, flags: debarred})
	s.add(casefile.Thought{Terms: right, NextThoughtNeeded: true}).wantSteps(vetBakery, "cnpj_search")
	d.vetted(bakery, vetting{Terms: right, only: []string{"tcu"}})
	s.conclude().Want(t, "subjects.0.open.0", "ceis")
	WantText(t, s.warnings, "debarred on "+Bakery+" (high on 2020-01-01")
	d.vetted(bakery, vetting{Terms: right})
	s.conclude().Want(t, "subjects.0.flags", "", "changes.*.change", `["ended"]`)
}

func TestAFlagThatCouldNotBeConfirmedKeepsItsDate(t *testing.T) {
	d := newDesk(t)
	s := d.open(Bakery, noTerms)
	d.vetted(bakery, vetting{flags: debarred})
	foundAt := s.think("Found.").At("subjects.0.checkedAt")
	d.wait(week)
	d.vetted(bakery, vetting{failed: []string{"ceis"}, cause: casefile.GapRefused})
	s.wantSteps("cnpj_search")
	s.Want(t, "subjects.0.checkedAt", foundAt, "subjects.0.stale", true)
}

func TestAValueCountsOnlyForTheRecordThatItWasComparedWith(t *testing.T) {
	d := newDesk(t)
	s := d.open(Bakery, million)
	d.vetted(bakery, vetting{Terms: million})
	d.vetted(bakery, vetting{})
	s.wantSteps()
	poorer := bakery
	poorer.CapitalSocial = "1.00"
	d.vetted(poorer, vetting{})
	s.wantSteps(vetBakery)
}

func TestARunningSessionLeavesAnothersDossierToIt(t *testing.T) {
	d := newDesk(t)
	plain, valued := d.open(Bakery, noTerms), d.open(Bakery, million)
	id := d.vetted(bakery, vetting{Terms: million, flags: debarred})
	plain.conclude().Want(t, "subjects.0.evidence", "")
	WantText(t, plain.warnings, "not this session's", "debarred on "+Bakery+" (high, evidence "+id)
	valued.conclude().Want(t, "subjects.0.evidence", id)
}

func TestABidderThatOwnsAnotherIsStillCompared(t *testing.T) {
	owned := Owned(Bakery, "PADARIA", holding)
	d := newDesk(t)
	d.vetted(owned, vetting{})
	d.open(both, noTerms).wantSteps("cnpj_intelligence "+string(holding.CNPJ), "cnpj_links")

	d = newDesk(t)
	s := d.open(Bakery+" "+string(holding.CNPJ[:12])+"00", noTerms)
	d.vetted(owned, vetting{})
	s.think("It is "+string(holding.CNPJ)).wantSteps("cnpj_intelligence "+string(holding.CNPJ), "cnpj_links")
}

func TestAConclusionIsWarnedOfAGroupAndOfNoComparisonAtAll(t *testing.T) {
	d := newDesk(t)
	d.off = []string{"cnpj_links"}
	s := d.open(both, noTerms)
	WantText(t, s.conclude().warnings, Bakery+" (not compared)")
	WantText(t, s.At("nextSteps.0.rationale").String(), "only once another thought")
	d.compared([]links.Link{{A: Bakery, B: holding.CNPJ, Kind: links.CommonPerson, Strength: links.Strong}})
	_, id, _ := strings.Cut(s.conclude().warnings, "in a group; account for it in the answer: "+Bakery+", "+string(holding.CNPJ)+" (evidence ")
	WantNoText(t, s.conclude(strings.TrimSuffix(id, ").")).warnings, "in a group")
}

func TestACheckOfAFormerDateEndsNothingThatHoldsOnThePresentOne(t *testing.T) {
	d := newDesk(t)
	former, present := casefile.Terms{Date: "2020-01-01"}, casefile.Terms{Date: "2025-01-01"}
	s := d.open(Bakery, former).add(casefile.Thought{Terms: present, NextThoughtNeeded: true})
	d.vetted(bakery, vetting{Terms: present, flags: debarred})
	s.conclude(d.vetted(bakery, vetting{Terms: former})).Want(t, "subjects.0.flags", `["debarred"]`, "changes", "")
}

func TestARunningSessionLeavesAnotherTheDossierForTheBuyerThatItNamed(t *testing.T) {
	d := newDesk(t)
	plain := d.open(Bakery, noTerms)
	d.open(both, million)
	d.vetted(bakery, vetting{Terms: million.Or(casefile.Terms{Buyer: holding.CNPJ})})
	plain.conclude().Want(t, "subjects.0.evidence", "")
}
