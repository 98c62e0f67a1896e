package casefile

import (
	"cmp"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Terms are what a case is judged on: the day that matters, the contract's value and the body that buys.
// Any of them may be empty.
type Terms struct {
	Date          brazil.Date  `json:"date,omitempty"`
	ContractValue brazil.Money `json:"contract_value,omitempty"`
	Buyer         brazil.CNPJ  `json:"buyer,omitempty"`
}

// Or returns the terms with those that are empty taken from others.
func (t Terms) Or(others Terms) Terms {
	return Terms{
		Date:          cmp.Or(t.Date, others.Date),
		ContractValue: cmp.Or(t.ContractValue, others.ContractValue),
		Buyer:         cmp.Or(t.Buyer, others.Buyer),
	}
}

// Inquiry is what a session's thoughts have named and cited so far.
type Inquiry struct {
	// Named are in the order in which they were first named.
	Named []brazil.CNPJ
	Cited []string
	// Latest is the thought that was just added.
	Latest Thought

	SessionID string
	// Terms are the latest that the thoughts gave.
	Terms Terms
	// FormerTerms are those that they gave before, the earliest first.
	FormerTerms []FormerTerms
	// NamedAt has the time at which each company was first named, rightly or with a slip.
	NamedAt map[brazil.CNPJ]time.Time
	// Unreadable is text that looks like a CNPJ and is none, unless a later thought corrected it.
	Unreadable []string
	// Sittings are the stretches of time in which the session was worked on, the earliest first.
	Sittings []Sitting
}

// FormerTerms are terms that a session had until a thought changed them.
type FormerTerms struct {
	Terms
	Until time.Time
}

// Sitting is a run of thoughts with no long pause between them.
type Sitting struct {
	// From and To are the times of its first and last thoughts.
	From, To time.Time
	// Thoughts counts the session's thoughts up to its end.
	Thoughts int
	// Concluded is set when it ends in a final thought.
	Concluded bool
}

// Investigation is where an inquiry stands, going by the user's evidence alone.
type Investigation struct {
	Subjects []Subject `json:"subjects"`
	// NextSteps are three at most, the best first.
	NextSteps []NextStep `json:"nextSteps"`
	// Unverified are the CNPJs named that no tool has returned to this user.
	Unverified []brazil.CNPJ `json:"unverified"`
	// UnknownEvidence are the ids that the latest thought cites and that do not exist.
	UnknownEvidence []string `json:"unknownEvidence,omitempty"`

	// Terms are carried into every step. The buyer may be a public body that the thoughts only named.
	Terms
	// Unreadable is text that looks like a CNPJ and is none.
	Unreadable []string `json:"unreadable,omitempty"`
	// Groups are the companies that certain and strong links join, as found at ComparedAt.
	Groups     [][]brazil.CNPJ `json:"groups,omitempty"`
	ComparedAt time.Time       `json:"comparedAt,omitzero"`
	// Changes are the findings that came or went when something was checked again.
	Changes []Change `json:"changes,omitempty"`
}

// Change is a flag or a link that one check of a case found and another did not.
type Change struct {
	// Change is ChangeNew, ChangeEnded or ChangeReplaced.
	Change string      `json:"change"`
	CNPJ   brazil.CNPJ `json:"cnpj"`
	// Flag and ID are a flag's rule and id. Link and With are a link's kind and its other company.
	Flag string      `json:"flag,omitempty"`
	ID   string      `json:"id,omitempty"`
	Link string      `json:"link,omitempty"`
	With brazil.CNPJ `json:"with,omitempty"`
	// FoundAt is when it was first found, and EndedAt when a check first failed to find it.
	FoundAt time.Time `json:"foundAt"`
	EndedAt time.Time `json:"endedAt,omitzero"`
}

// Values of Change.Change. A replaced finding gave way to another of its kind about the same party.
const (
	ChangeNew      = "new"
	ChangeEnded    = "ended"
	ChangeReplaced = "replaced"
)

// Subject is a company that was named, or a corporate partner that was vetted.
type Subject struct {
	CNPJ        brazil.CNPJ `json:"cnpj"`
	RazaoSocial string      `json:"razao_social,omitempty"`
	PartnerOf   brazil.CNPJ `json:"partnerOf,omitempty"`
	// Checked and Open hold "company", for the record, and the names of checks.
	Checked []string `json:"checked"`
	Open    []string `json:"open"`
	// Found are the checks that have records, whether or not they raised a flag.
	Found []string `json:"found,omitempty"`
	// Flags are the ids of the rules that its dossier raised.
	Flags []string `json:"flags,omitempty"`
	// CheckedAt is the time of the oldest of its checks. Stale is set once that is over a day ago.
	CheckedAt time.Time `json:"checkedAt,omitzero"`
	Stale     bool      `json:"stale,omitempty"`
	// Evidence is the id of its latest dossier.
	Evidence string `json:"evidence,omitempty"`
}

// NextStep is a tool call that can be made as it stands.
type NextStep struct {
	Tool      string        `json:"tool"`
	Arguments StepArguments `json:"arguments"`
	Rationale string        `json:"rationale"`
}

// StepArguments are the arguments of a NextStep; each tool takes some of them.
type StepArguments struct {
	CNPJ            brazil.CNPJ   `json:"cnpj,omitempty"`
	Checks          []string      `json:"checks,omitempty"`
	Date            brazil.Date   `json:"date,omitempty"`
	CNPJs           []brazil.CNPJ `json:"cnpjs,omitempty"`
	Partner         string        `json:"partner,omitempty"`
	PartnerDocument string        `json:"partner_document,omitempty"`
	Query           string        `json:"query,omitempty"`
	Buyer           brazil.CNPJ   `json:"buyer,omitempty"`
	ContractValue   brazil.Money  `json:"contract_value,omitempty"`
	Text            string        `json:"text,omitempty"`
}
