// Package screening vets a list of suppliers by the dossier's rules, accounts for every row
// of it, and says what changed since the list's last run.
package screening

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Service is safe for concurrent use.
type Service struct {
	// Lookup gives a sole trader's contacts, which are compared and never shown, and keeps no evidence.
	Lookup func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)
	// KeptLookup is Lookup that keeps each record as evidence, for a short list.
	KeptLookup func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)
	Vetter     *dossier.Vetter
	Store      *store.Store
	Keeper     casefile.Keeper
	Now        func() time.Time
}

// Values of Row.Status.
const (
	Screened   = "screened"
	Duplicate  = "duplicate"
	Invalid    = "invalid"
	NotChecked = casefile.NotChecked
)

// Row is the outcome for one row of the list. Its texts are in Portuguese.
type Row struct {
	// Row is the number that the spreadsheet shows, or the place in cnpjs or in text, from 1.
	Row int `json:"row"`
	// Input is the cell as typed, but with any CPF masked.
	Input  string      `json:"input"`
	CNPJ   brazil.CNPJ `json:"cnpj,omitempty"`
	Status string      `json:"status"`
	Reason string      `json:"reason,omitempty"`
	// Repaired marks a CNPJ whose leading zeros were restored.
	Repaired bool `json:"repaired,omitempty"`
	// Partial marks a row that has a gap.
	Partial     bool `json:"partial,omitempty"`
	DuplicateOf int  `json:"duplicateOf,omitempty"`
	// New marks a supplier that the list's earlier runs did not have.
	New bool `json:"new,omitempty"`
	Identity
	Flags    []string  `json:"flags"`
	Findings []Finding `json:"findings,omitempty"`
	Changes  []Change  `json:"changes"`
	// Gaps and Warnings are those that the company's dossier would have.
	Gaps     []casefile.Gap `json:"gaps,omitempty"`
	Warnings []string       `json:"warnings,omitempty"`
	// Found counts the records of the checks that were asked for besides the lists.
	Found map[string]int `json:"found,omitempty"`
	// Group counts from 1 in the reply's groups.
	Group int `json:"group,omitempty"`
	// Evidence is the id of the company's dossier, which only a short list keeps.
	Evidence string `json:"evidence,omitempty"`

	// earlier words the last changes that an earlier run reported.
	earlier string
	// shared names the partners that make the group.
	shared string
	// notices are the warnings about this company, without those that all rows have about the sources.
	notices []string
}

// Identity is who a supplier is, and where that was read.
type Identity struct {
	RazaoSocial       string `json:"razao_social,omitempty"`
	NomeFantasia      string `json:"nome_fantasia,omitempty"`
	SituacaoCadastral string `json:"situacao_cadastral,omitempty"`
	Source            string `json:"source,omitempty"`
	DataDate          string `json:"dataDate,omitempty"`
}

// Finding is a casefile.Flag without its evidence, which a long screening does not keep.
type Finding struct {
	Rule       string         `json:"rule"`
	Severity   string         `json:"severity"`
	Certainty  string         `json:"certainty"`
	Text       string         `json:"text"`
	ID         string         `json:"id,omitempty"`
	Party      casefile.Party `json:"party,omitzero"`
	Path       []brazil.CNPJ  `json:"path,omitempty"`
	BindsBuyer string         `json:"bindsBuyer,omitempty"`
}

// Change is a company field or a check. For partners and sanctions, From is empty when one
// came and To is empty when one went.
type Change struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

// NeedsAttention holds unless the row is in order, or only repeats an earlier one.
func (r Row) NeedsAttention() bool {
	if r.Status == Duplicate {
		return slices.Contains(r.Flags, rules.NameRule)
	}
	return r.Status != Screened || r.Repaired || r.Partial || len(r.Flags)+len(r.Changes)+len(r.Found)+len(r.notices) > 0
}

// Counts adds up to the rows of the list.
type Counts struct {
	Screened   int `json:"screened"`
	Duplicate  int `json:"duplicate"`
	Invalid    int `json:"invalid"`
	NotChecked int `json:"not_checked"`
}

// Report is a screening, or a page of one.
type Report struct {
	List string `json:"list,omitempty"`
	// PreviousRun is when the run that this one is compared with finished.
	PreviousRun time.Time `json:"previousRun,omitzero"`
	Layout      Layout    `json:"layout,omitzero"`
	// Date, ContractValue and Buyer are what every row was judged on, where they were given.
	Date          brazil.Date    `json:"date,omitempty"`
	ContractValue brazil.Money   `json:"contractValue,omitempty"`
	Buyer         casefile.Party `json:"buyer,omitzero"`
	Counts        Counts         `json:"counts"`
	// Pending rows have not been reached yet, and are counted as not checked.
	Pending int `json:"pending,omitempty"`
	// Flagged and Changed count rows, and a duplicate only for a flag of its own.
	Flagged int `json:"flagged"`
	Changed int `json:"changed"`
	// Complete is false when any row is invalid, not checked or checked in part.
	Complete bool  `json:"complete"`
	Rows     []Row `json:"rows"`
	// Groups are the suppliers that share a partner, or of which one is another's.
	Groups      [][]brazil.CNPJ `json:"groups"`
	Lists       []List          `json:"lists,omitempty"`
	NotCovered  []string        `json:"notCovered,omitempty"`
	Out         string          `json:"out,omitempty"`
	GeneratedAt time.Time       `json:"generatedAt"`
	NextCursor  string          `json:"nextCursor,omitempty"`
	Evidence    string          `json:"evidence,omitempty"`
	casefile.Notes
}

// List is a government list as the run read it. Reason says why it could not be read, or not trusted.
type List struct {
	Check     string      `json:"check"`
	DataDate  brazil.Date `json:"dataDate,omitempty"`
	FetchedAt time.Time   `json:"fetchedAt,omitzero"`
	SHA256    string      `json:"sha256,omitempty"`
	Reason    string      `json:"reason,omitempty"`
}

func invalid(format string, args ...any) error {
	return casefile.Errorf(casefile.InvalidInput, format, args...)
}
