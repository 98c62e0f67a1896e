package casefile

import (
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// CompanyRecord is a company's record and its origin.
type CompanyRecord struct {
	brazil.Company
	Provenance
	Notes
}

// Dossier is what was found about a company, and what was not looked at. It has no score
// and no verdict. Its texts are in Brazilian Portuguese.
type Dossier struct {
	// Company has only its CNPJ when the record could not be had.
	Company CompanyRecord `json:"company"`
	// Date is the day on which sanctions and ages were judged.
	Date          brazil.Date  `json:"date"`
	ContractValue brazil.Money `json:"contractValue,omitempty"`
	// Complete is false when anything that was asked for could not be checked in full.
	Complete    bool      `json:"complete"`
	Flags       []Flag    `json:"flags"`
	Checks      []Check   `json:"checks"`
	NotCovered  []string  `json:"notCovered"`
	GeneratedAt time.Time `json:"generatedAt"`
	Evidence    string    `json:"evidence,omitempty"`
	Notes
	// Gaps is empty exactly when the dossier is complete.
	Gaps []Gap `json:"gaps"`
}

// Flag is a reason to ask a question, not a finding of wrongdoing.
type Flag struct {
	Rule string `json:"rule"`
	// Severity is how serious the fact is, and Certainty how sure the match is.
	Severity  string `json:"severity"`
	Certainty string `json:"certainty"`
	Text      string `json:"text"`
	// Evidence starts with the answer that raised the flag.
	Evidence []string `json:"evidence"`
	// Check is the check that raised it; it is empty for the company's own record.
	Check string `json:"check,omitempty"`
	// Related is the other company that the flag is about, if there is one.
	Related brazil.CNPJ `json:"related,omitempty"`
	// ID is the same for the same fact about the same party, on any day and in any wording.
	ID string `json:"id,omitempty"`
	// Party is whom the flag is about, and Path has the CNPJs from the dossier's company to them.
	Party Party         `json:"party,omitzero"`
	Path  []brazil.CNPJ `json:"path,omitempty"`
}

// Values of Flag.Severity and of Certainty.
const (
	High   = "high"
	Medium = "medium"
	Low    = "low"
	Note   = "note"

	Certain  = "certain"
	Probable = "probable"
)

// Values of Check.Status.
const (
	Found         = "found"
	None          = "none"
	NotChecked    = "not_checked"
	NotApplicable = "not_applicable"
)

// Check is the outcome of asking one source about a company.
type Check struct {
	Check  string `json:"check"`
	Status string `json:"status"`
	// Reason says why it was not checked, or what limits the result.
	Reason string `json:"reason,omitempty"`
	// Partial marks records that were found although a part of the check failed.
	Partial bool `json:"partial,omitempty"`
	// Count is absent unless the check ran. Records may hold only the first of them.
	Count      *int     `json:"count,omitempty"`
	Records    []Record `json:"records,omitzero"`
	NextCursor string   `json:"nextCursor,omitempty"`
	ManualURL  string   `json:"manualUrl,omitempty"`
	Provenance
}

// Open reports whether the check, or a part of it, remains to be done.
func (c Check) Open() bool { return c.Status == NotChecked || c.Partial }

// Record is one row of a source: a sanction, a contract, a mention, a case or a domain.
type Record struct {
	// CNPJ is the establishment that carries it, and Document a person's masked CPF.
	CNPJ     brazil.CNPJ `json:"cnpj,omitempty"`
	Document string      `json:"document,omitempty"`
	Name     string      `json:"name,omitempty"`
	// List tells the registers apart within a source that covers several.
	List string `json:"list,omitempty"`
	Type string `json:"type,omitempty"`
	// Status is in the source's own words.
	Status string      `json:"status,omitempty"`
	Date   brazil.Date `json:"date,omitempty"`
	Start  brazil.Date `json:"start,omitempty"`
	End    brazil.Date `json:"end,omitempty"`
	// EarlierPeriods are the other times that it was listed.
	EarlierPeriods []Period `json:"earlierPeriods,omitempty"`
	// InForce is set for sanctions, as of the dossier's date. One that has ended is history.
	InForce    *bool  `json:"inForce,omitempty"`
	Authority  string `json:"authority,omitempty"`
	Sphere     string `json:"sphere,omitempty"`
	Scope      string `json:"scope,omitempty"`
	LegalBasis string `json:"legalBasis,omitempty"`
	// Binds says which buyers a debarment applies to.
	Binds   string       `json:"binds,omitempty"`
	Process string       `json:"process,omitempty"`
	Amount  brazil.Money `json:"amount,omitempty"`
	Text    string       `json:"text,omitempty"`
	URL     string       `json:"url,omitempty"`
	// Certainty is "probable" when the row may be somebody else's, or was hard to read.
	Certainty string `json:"certainty,omitempty"`
}

// Period runs from Start to End, both included. An empty side is open.
type Period struct {
	Start brazil.Date `json:"start,omitempty"`
	End   brazil.Date `json:"end,omitempty"`
}

// Covers reports whether day falls in the period.
func (p Period) Covers(day brazil.Date) bool { return p.Start <= day && (p.End == "" || day <= p.End) }
