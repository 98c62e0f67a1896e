// Package screening vets a list of suppliers by the dossier's rules, accounts for every row
// of it, and says what is new since the list's last run.
package screening

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Service is safe for concurrent use.
type Service struct {
	// Lookup gives a sole trader's contacts, which are compared and never shown, and keeps no evidence.
	Lookup func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)
	// KeptLookup is Lookup that keeps each record as evidence, for a short list.
	KeptLookup func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)
	Vetter     *dossier.Vetter
	Reviews    *reviews.Book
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

// Values of Row.Kind, which only an invalid row can have.
const (
	// Person is a row with a CPF, which is matched against the lists if it has a name.
	Person = "person"
	// UnreadFile is a file among invoices that may well be one.
	UnreadFile = "unread_file"
)

// Row is the outcome for one row of the list. Its texts are in Portuguese.
type Row struct {
	// Row is the number that the spreadsheet shows, or the place among cnpjs, a text's numbers or invoices, from 1.
	Row int `json:"row"`
	// Input is the cell as typed, but with any CPF masked, or the name of an invoice's file.
	Input  string      `json:"input"`
	CNPJ   brazil.CNPJ `json:"cnpj,omitempty"`
	Status string      `json:"status"`
	Kind   string      `json:"kind,omitempty"`
	// Name is the one that the row has, for a supplier without a record.
	Name   string `json:"name,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Date and Value are the row's own. An access key gives only a month, as YYYY-MM.
	Date  brazil.Date  `json:"date,omitempty"`
	Value brazil.Money `json:"value,omitempty"`
	// InvoiceKey has any CPF in it masked.
	InvoiceKey string `json:"invoiceKey,omitempty"`
	// Repaired marks a CNPJ that lacked leading zeros, or had too many.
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
	// LastChanges are those that an earlier run reported, where this one has none.
	LastChanges *DatedChanges `json:"lastChanges,omitempty"`
	// Gaps and Warnings are those that the company's dossier would have.
	Gaps     []casefile.Gap `json:"gaps,omitempty"`
	Warnings []string       `json:"warnings,omitempty"`
	// Found counts the records of the checks that were asked for besides the lists.
	Found map[string]int `json:"found,omitempty"`
	// Group counts from 1 in the reply's groups.
	Group int `json:"group,omitempty"`
	// Alike is set where only the rows that need attention are shown.
	Alike *Alike `json:"alike,omitempty"`
	// Evidence is the id of the company's dossier, which only a short list keeps.
	Evidence string `json:"evidence,omitempty"`

	// shared names the partners that make the group.
	shared string
	// notices are the warnings about this company, without those that all rows have about the sources.
	notices []string
	// unsearched marks a person who could not be looked for in all the main lists.
	unsearched bool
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
	// New marks one that the list's earlier runs did not show, that has grown more serious, or whose review has just expired.
	New bool `json:"new,omitempty"`
	// FirstSeen is the day on which an earlier run first showed it.
	FirstSeen brazil.Date `json:"firstSeen,omitempty"`
	casefile.Reviewed

	// wasNewOn is the last day on which an earlier run showed it as new.
	wasNewOn brazil.Date
}

// Change is a company field or a check. For partners and sanctions, From is empty when one
// came and To is empty when one went.
type Change struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

// DatedChanges are the changes that a run found on a day.
type DatedChanges struct {
	On      brazil.Date `json:"on"`
	Changes []Change    `json:"changes"`
}

// Alike are the same supplier's later rows, on other days or for other values, that came out just the same.
type Alike struct {
	Count int `json:"count"`
	// Rows has the first of them.
	Rows []int `json:"rows"`
}

// Counts adds up to the rows of the list.
type Counts struct {
	Screened   int `json:"screened"`
	Duplicate  int `json:"duplicate"`
	Invalid    int `json:"invalid"`
	NotChecked int `json:"not_checked"`
}

// Alerts counts findings, each once for its supplier.
type Alerts struct {
	New      int `json:"new"`
	Known    int `json:"known"`
	Reviewed int `json:"reviewed"`
}

// Report is a screening, or a page of one.
type Report struct {
	// Headline says what is new, what is known and what could not be checked.
	Headline string `json:"headline,omitempty"`
	Alerts   Alerts `json:"alerts"`
	List     string `json:"list,omitempty"`
	// SimilarList is another list that seems to be an earlier edition of this new one.
	SimilarList string `json:"similarList,omitempty"`
	// PreviousRun is when the run that this one is compared with finished.
	PreviousRun time.Time     `json:"previousRun,omitzero"`
	Layout      roster.Layout `json:"layout,omitzero"`
	// Date, ContractValue and Buyer are what every row without its own was judged on, where they were given.
	Date          brazil.Date    `json:"date,omitempty"`
	ContractValue brazil.Money   `json:"contractValue,omitempty"`
	Buyer         casefile.Party `json:"buyer,omitzero"`
	Counts        Counts         `json:"counts"`
	// People are among the invalid rows.
	People   int                  `json:"people,omitempty"`
	Repaired int                  `json:"repaired,omitempty"`
	Invoices *roster.InvoiceTally `json:"invoices,omitempty"`
	// Pending rows have not been reached yet, and are counted as not checked.
	Pending int `json:"pending,omitempty"`
	// Flagged and Changed count rows, and a duplicate only for a flag of its own.
	Flagged int `json:"flagged"`
	Changed int `json:"changed"`
	// Complete is false when any row is invalid, not checked or checked in part, and when there is no row.
	Complete bool  `json:"complete"`
	Rows     []Row `json:"rows"`
	// Left names the first of the LeftCount suppliers that the last run had and this one lacks.
	Left      []casefile.Party `json:"left,omitempty"`
	LeftCount int              `json:"leftCount,omitempty"`
	// SetAside has what is no supplier's row, and so is outside Counts. A page has only the first of the SetAsideCount.
	SetAside      []Aside `json:"setAside,omitempty"`
	SetAsideCount int     `json:"setAsideCount,omitempty"`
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

// Aside is a total, a repeated header, an invoice that was cancelled or is a test, or a file that needs no reading.
type Aside struct {
	Row    int    `json:"row"`
	Input  string `json:"input"`
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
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

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return slices.Clip(kept)
}

// first returns at most the first count of items.
func first[T any](items []T, count int) []T { return items[:min(len(items), count)] }
