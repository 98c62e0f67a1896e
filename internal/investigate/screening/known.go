package screening

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// known is all that a list's runs have learnt about a supplier. It is stored as JSON, to which
// fields are only ever added.
//
// Runs are numbered, and one that did not finish passes its number on to the next. So changes
// marked with the current number have not been reported in full, and are reported again.
type known struct {
	Record    casefile.CompanyRecord `json:"record,omitzero"`
	Sanctions map[string]standing    `json:"sanctions,omitempty"`
	// CapitalFrom and SpecialFrom are the sources of two fields that providers treat differently.
	CapitalFrom string `json:"capitalFrom,omitempty"`
	SpecialFrom string `json:"specialFrom,omitempty"`

	Changes   []Change    `json:"changes,omitempty"`
	ChangedOn brazil.Date `json:"changedOn,omitempty"`
	ChangedIn int         `json:"changedIn,omitempty"`
	// FirstIn is the run that first had the supplier, and NewerIn the last that got newer data on it.
	FirstIn int `json:"firstIn"`
	NewerIn int `json:"newerIn,omitempty"`
	// Asked is the last answer of an online source, which a resumed run does not ask for again.
	Asked asked `json:"asked,omitzero"`
}

type asked struct {
	In       int       `json:"in"`
	At       time.Time `json:"at"`
	NotFound bool      `json:"notFound,omitempty"`
}

// standing is the sanctions in force on one edition of a list, by identity.
type standing struct {
	// DataDate is the day up to which that edition was known to be current.
	DataDate string              `json:"dataDate,omitempty"`
	InForce  map[string]sanction `json:"inForce,omitempty"`
}

type sanction struct {
	Text string      `json:"text"`
	End  brazil.Date `json:"end,omitempty"`
	// Amount and Fingerprint are those of a total of debts. The fingerprint tells a new debt from interest.
	Amount      brazil.Money `json:"amount,omitempty"`
	Fingerprint string       `json:"fingerprint,omitempty"`
}

// compareDates compares a month with a day by the month. An unknown date equals any.
func compareDates(a, b string) int {
	length := min(len(a), len(b))
	return cmp.Compare(a[:length], b[:length])
}

// predates holds for a record that is older than the known one.
func (k *known) predates(record casefile.CompanyRecord) bool {
	old := k.Record
	order := compareDates(record.DataDate, old.DataDate)
	switch {
	case old.RazaoSocial == "" || (order > 0 && record.Source == old.Source):
		return false
	case order > 0 && old.SituacaoCadastral == brazil.Ativa && rules.Inactive(&record.Company):
		// The Receita backdates closures, so the date of this status says nothing of the record's age.
		return false
	case order < 0, record.Stale && record.FetchedAt.Before(old.FetchedAt):
		return true
	}
	// Some providers date a record by the day on which they loaded it, so between two providers
	// the date of the status tells more.
	return record.Source != old.Source && compareDates(string(record.DataSituacaoCadastral), string(old.DataSituacaoCadastral)) < 0
}

// learnRecord takes in a record that does not predate the known one.
func (k *known) learnRecord(record casefile.CompanyRecord, run int) []Change {
	old := k.Record
	record.Warnings, record.Telefones, record.Evidence = nil, nil, ""
	if record.SoleTrader() {
		record.Email = ""
	}
	record.CNAEsSecundarios = slices.Clone(record.CNAEsSecundarios)
	for i := range record.CNAEsSecundarios {
		record.CNAEsSecundarios[i].Descricao = ""
	}
	changes := k.merge(&record)
	undated := record.DataDate == "" || old.DataDate == ""
	if len(changes) > 0 || compareDates(record.DataDate, old.DataDate) > 0 || (undated && record.FetchedAt.After(old.FetchedAt)) {
		k.NewerIn = run
	}
	record.DataDate = max(record.DataDate, old.DataDate)
	k.Record = record
	return changes
}

// learnSanctions takes in what the sources of adverse records say, and returns how that changed.
func (k *known) learnSanctions(vetted *dossier.Result, today brazil.Date) (changes []Change) {
	for _, check := range vetted.Checks {
		if from := catalog.Find(check.Check); from != nil && (from.Holds == source.Adverse || from.Holds == source.Sanctions) {
			changes = append(changes, k.learnFrom(check.Check, asOfToday(vetted, from, today), today)...)
		}
	}
	return changes
}

// asOfToday is needed because a row may be judged on a day of its own, while the history is of what is in force now.
func asOfToday(vetted *dossier.Result, from *source.Source, today brazil.Date) *source.Outcome {
	outcome := vetted.Outcome(from.ID)
	if len(outcome.Records) == 0 {
		return outcome
	}
	rejudged := *outcome
	rejudged.Records = rules.Judge(from, outcome.Records, today)
	return &rejudged
}

func (k *known) learnFrom(check string, outcome *source.Outcome, today brazil.Date) []Change {
	whole := len(outcome.Gaps) == 0
	if !whole && outcome.AsOf == "" {
		return nil
	}
	before, seen := k.Sanctions[check]
	now := standing{DataDate: cmp.Or(string(outcome.AsOf), outcome.Origin.DataDate), InForce: standingIn(check, outcome.Records)}
	// A doubtful row may be the known sanction that is missing, so it is then neither an end nor a start.
	if slices.ContainsFunc(outcome.Records, isDoubtful) && now.lacksSomeOf(before) {
		now.InForce, whole = standingIn(check, slices.DeleteFunc(slices.Clone(outcome.Records), isDoubtful)), false
	}
	// A date in the future comes of a wrong clock, and must not shut out all the data until then.
	if now.DataDate < before.DataDate && before.DataDate <= string(today.AddDays(1)) {
		return nil
	}
	if !whole {
		now.keepAllOf(before)
	}
	if k.Sanctions == nil {
		k.Sanctions = map[string]standing{}
	}
	k.Sanctions[check] = now
	if !seen {
		return nil
	}
	return sanctionChanges(check, before.InForce, now.InForce)
}

// keepAllOf is for a list with a gap, which can show that a sanction came or a debt grew, but not that one went.
func (s standing) keepAllOf(before standing) {
	for identity, old := range before.InForce {
		if grew := s.InForce[identity].Amount.Rat().Cmp(old.Amount.Rat()) > 0; !grew {
			s.InForce[identity] = old
		}
	}
}

func (s standing) lacksSomeOf(other standing) bool {
	for identity := range other.InForce {
		if _, has := s.InForce[identity]; !has {
			return true
		}
	}
	return false
}

func isDoubtful(record casefile.Record) bool { return record.Certainty != "" }

func standingIn(check string, records []casefile.Record) map[string]sanction {
	if check != catalog.TaxDebt {
		return sanctionsIn(records)
	}
	totals := map[string]sanction{}
	for _, r := range records {
		if r.Amount != "" {
			text := texts.Join("; ", r.List, r.Type, r.Status, r.Amount.Formatted(), r.Text)
			totals[source.Identity(r)+"|"+r.Status] = sanction{Text: text, Amount: r.Amount, Fingerprint: r.Fingerprint}
		}
	}
	return totals
}

// sanctionsIn returns the records that stand, by identity. Of two with one identity, the longer is kept.
func sanctionsIn(records []casefile.Record) map[string]sanction {
	const never = "9999"
	inForce := map[string]sanction{}
	for _, r := range records {
		// A shifted row has nothing by which to know it again.
		if shifted := isDoubtful(r) && r.Type == "" && r.Start == ""; shifted || (r.InForce != nil && !*r.InForce) {
			continue
		}
		identity := source.Identity(r)
		if twin, listed := inForce[identity]; listed && cmp.Or(twin.End, never) >= cmp.Or(r.End, never) {
			continue
		}
		kind := cmp.Or(r.Type, r.Text, r.Status, "Registro")
		text := texts.Join("; ", kind, rules.DescribePeriod(r.Start, r.End), r.Authority, texts.Prefixed("processo ", r.Process))
		inForce[identity] = sanction{End: r.End, Text: brazil.Shorten(text, 300)}
	}
	return inForce
}

func sanctionChanges(check string, before, after map[string]sanction) (changes []Change) {
	for _, identity := range slices.Sorted(maps.Keys(after)) {
		if old, seen := before[identity]; !seen || old.End != after[identity].End || old.Fingerprint != after[identity].Fingerprint {
			changes = append(changes, Change{Field: check, From: old.Text, To: after[identity].Text})
		}
	}
	for _, identity := range slices.Sorted(maps.Keys(before)) {
		if _, stays := after[identity]; !stays {
			changes = append(changes, Change{Field: check, From: before[identity].Text})
		}
	}
	return changes
}

// note adds changes to those of the current run.
func (k *known) note(changes []Change, run int, today brazil.Date) {
	if len(changes) == 0 {
		return
	}
	if k.ChangedIn != run {
		k.Changes = nil
	}
	k.Changes, k.ChangedIn, k.ChangedOn = append(k.Changes, changes...), run, today
}
