package screening

import (
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// result is the answer to one question, on however many rows it stands.
type result struct {
	Identity
	Status    string         `json:"status"`
	Reason    string         `json:"reason,omitempty"`
	Partial   bool           `json:"partial,omitempty"`
	Findings  []Finding      `json:"findings,omitempty"`
	Found     map[string]int `json:"found,omitempty"`
	Throttled bool           `json:"throttled,omitempty"`
	Evidence  string         `json:"evidence,omitempty"`
	Gaps      []casefile.Gap `json:"gaps,omitempty"`
	// Warnings end with the Notices, which are about this company.
	Warnings []string `json:"warnings,omitempty"`
	Notices  []string `json:"notices,omitempty"`

	// Only a supplier's leading result has the rest.
	New         bool          `json:"new,omitempty"`
	Changes     []Change      `json:"changes,omitempty"`
	LastChanges *DatedChanges `json:"lastChanges,omitempty"`
	// Partners have a Key and a name each.
	Partners   [][2]string `json:"partners,omitempty"`
	OtherNames []string    `json:"otherNames,omitempty"`
	// NotNewer is set when the record is no newer than that of the last run.
	NotNewer bool `json:"notNewer,omitempty"`
}

func newResult(record casefile.CompanyRecord, vetted *dossier.Result) *result {
	r := &result{
		// The registry's texts are parts of a large block, which they would keep in memory unless cloned.
		Identity: Identity{strings.Clone(record.RazaoSocial), strings.Clone(record.NomeFantasia), record.SituacaoCadastral, record.Source, record.DataDate},
		Status:   Screened,
		Partial:  len(vetted.Gaps) > 0,
		Findings: findings(vetted.Flags),
		Gaps:     vetted.Gaps,
		Warnings: vetted.AllWarnings(),
		Notices:  vetted.Warnings,
	}
	for i := range r.Findings {
		r.detach(&r.Findings[i].Party)
		r.Findings[i].Path = detachedPath(r.Findings[i].Path)
	}
	for i := range r.Gaps {
		r.detach(&r.Gaps[i].Party)
	}
	r.countFound(vetted.Checks)
	r.explainGaps(vetted)
	return r
}

// describeSupplier adds what is true of a company whatever the row's day and value.
func (r *result) describeSupplier(s *supplier, vetted *dossier.Result, j *job) {
	k := s.history
	r.New = j.Number > 1 && k.FirstIn == j.Number
	r.NotNewer = s.record.RazaoSocial != "" && !s.record.Stale && k.NewerIn < j.Number
	if k.ChangedIn == j.Number {
		r.Changes = k.Changes
	} else if len(k.Changes) > 0 {
		r.LastChanges = &DatedChanges{On: k.ChangedOn, Changes: k.Changes}
	}
	for _, partner := range s.record.People() {
		if key := partner.Key(); key != "" {
			r.Partners = append(r.Partners, [2]string{strings.Clone(key), strings.Clone(partner.Nome)})
		}
	}
	if len(j.Input.Trust) == 0 {
		return
	}
	for _, name := range vetted.OtherNames() {
		r.OtherNames = append(r.OtherNames, strings.Clone(name))
	}
}

// detach frees a party's texts from the registry's block.
func (r *result) detach(party *casefile.Party) {
	if party.Name == r.RazaoSocial {
		party.Name = r.RazaoSocial
		return
	}
	party.Name, party.CNPJ = strings.Clone(party.Name), brazil.CNPJ(strings.Clone(string(party.CNPJ)))
}

func detachedPath(path []brazil.CNPJ) []brazil.CNPJ {
	detached := make([]brazil.CNPJ, len(path))
	for i, cnpj := range path {
		detached[i] = brazil.CNPJ(strings.Clone(string(cnpj)))
	}
	return detached
}

func (r *result) countFound(checks []casefile.Check) {
	for _, check := range checks {
		if check.Status != casefile.Found || dossier.AlwaysScreened(catalog.Find(check.Check)) {
			continue
		}
		if r.Found == nil {
			r.Found = map[string]int{}
		}
		r.Found[check.Check] = *check.Count
	}
}

// explainGaps sets the status and the reason. A row is not checked when its record, a list or a
// check that was asked for could not be read. A supplementary list, or data that is old or doubtful, only makes it partial.
func (r *result) explainGaps(vetted *dossier.Result) {
	var missingLists []string
	for _, gap := range r.Gaps {
		from := catalog.Find(gap.Check)
		unread := from != nil && vetted.Outcome(gap.Check).AsOf == "" && gap.Code != casefile.GapMissingData
		if (unread && !from.Supplementary) || (gap.Check == rules.FactCompany && gap.Code != casefile.GapOldData) {
			r.Status = NotChecked
		}
		switch {
		case unread && dossier.AlwaysScreened(from):
			// The cause is the same for every row, and the report's warnings give it once.
			missingLists = append(missingLists, from.Title)
		case gap.Check == rules.FactPartners && r.RazaoSocial == "":
			// The gap of the record has said this already.
		default:
			r.Reason = texts.Join(" ", r.Reason, dossier.Title(gap.Check)+": "+gap.Text)
		}
	}
	if len(missingLists) > 0 {
		r.Reason = texts.Join(" ", r.Reason, "Listas não consultadas: "+strings.Join(texts.Distinct(missingLists...), "; ")+".")
	}
}

func findings(flags []casefile.Flag) []Finding {
	list := make([]Finding, 0, len(flags))
	for _, flag := range flags {
		list = append(list, Finding{
			Rule: flag.Rule, Severity: flag.Severity, Certainty: flag.Certainty, Text: flag.Text, ID: flag.ID, Party: flag.Party, Path: flag.Path,
			BindsBuyer: flag.BindsBuyer,
		})
	}
	return list
}
