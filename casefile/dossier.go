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
	// Buyer is the body that means to contract with the company, if one was named.
	Buyer Party `json:"buyer,omitzero"`
	// Owners has the company's partners, and those of each company above it, the nearest first.
	// OwnerCount is set when a reply has room for only some of them.
	Owners     []Owner `json:"owners,omitempty"`
	OwnerCount int     `json:"ownerCount,omitempty"`
}

// Owner is a partner or an officer of one company in a tree of owners.
type Owner struct {
	Party
	// Kind is OwnerCompany, OwnerPerson or OwnerForeign.
	Kind  string      `json:"kind"`
	Role  string      `json:"role,omitempty"`
	Since brazil.Date `json:"since,omitempty"`
	// Of is the company that has this partner. Level is 1 where that is the dossier's own.
	Of    brazil.CNPJ `json:"of"`
	Level int         `json:"level"`
	// Until is the last of the Receita's releases that had a partner who has left, and LeftBy the first that did not.
	Until  brazil.Date `json:"until,omitempty"`
	LeftBy brazil.Date `json:"leftBy,omitempty"`
	// CameAfter is set when the day of entry is only known to lie between it and Since.
	CameAfter brazil.Date `json:"cameAfter,omitempty"`
	// UnknownAfter is the last release that had a partner whom only damaged data has lacked since.
	UnknownAfter brazil.Date `json:"unknownAfter,omitempty"`
	// Standing is empty if the whole chain up to this owner held on the dossier's date. Otherwise it is "uncertain", "later" or "ended".
	Standing string `json:"standing,omitempty"`
}

// Values of Owner.Kind.
const (
	OwnerCompany = "company"
	OwnerPerson  = "person"
	OwnerForeign = "foreign"
)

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
	// BindsBuyer says, of a debarment, whether it bars the dossier's buyer from contracting.
	BindsBuyer string `json:"bindsBuyer,omitempty"`
	// Standing is that of the owner whom the flag is about, as in Owner.
	Standing string `json:"standing,omitempty"`
	Reviewed
}

// Values of Flag.BindsBuyer.
const (
	BindsYes      = "yes"
	BindsDisputed = "disputed"
	BindsUnknown  = "unknown"
	BindsNo       = "no"
)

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
	// ListedOwners counts the company's owners that a list names.
	ListedOwners int `json:"listedOwners,omitempty"`
	// Totals is set for the check of federal debt.
	Totals *DebtTotals `json:"totals,omitempty"`
}

// DebtTotals are the sums of a company's federal debts, each debt counted once.
type DebtTotals struct {
	// Owed is being collected from the company. Regular is in a payment plan, secured, stayed or otherwise not overdue.
	Owed    brazil.Money `json:"owed"`
	Regular brazil.Money `json:"regular"`
	// CoDebtor is what others owe, and the company also answers for.
	CoDebtor brazil.Money `json:"coDebtor"`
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
	// UF is the state of the Authority.
	UF string `json:"uf,omitempty"`
	// GraceEnd is the last day on which an office that has ended still makes its holder exposed.
	GraceEnd brazil.Date `json:"graceEnd,omitempty"`
	// Fingerprint is set on a total of debts. It changes when a debt comes or goes, and not with interest.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Period runs from Start to End, both included. An empty side is open.
type Period struct {
	Start brazil.Date `json:"start,omitempty"`
	End   brazil.Date `json:"end,omitempty"`
}

// Covers reports whether day falls in the period.
func (p Period) Covers(day brazil.Date) bool { return p.Start <= day && (p.End == "" || day <= p.End) }
