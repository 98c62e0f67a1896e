package casefile

import "github.com/mcp-dadosbr/mcp-dadosbr/brazil"

// Inquiry is what a session's thoughts have named and cited so far.
type Inquiry struct {
	// Named are in the order in which they were first named.
	Named []brazil.CNPJ
	Cited []string
	// Latest is the thought that was just added.
	Latest Thought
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
}

// Subject is a company that was named, or a corporate partner that was followed.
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
}
