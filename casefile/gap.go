package casefile

import "github.com/mcp-dadosbr/mcp-dadosbr/brazil"

// Party is the company or the person that a flag or a gap is about.
type Party struct {
	Name string      `json:"name,omitempty"`
	CNPJ brazil.CNPJ `json:"cnpj,omitempty"`
	// Document is a person's masked CPF.
	Document string `json:"document,omitempty"`
}

// Key is equal for two parties that are one company, or probably one person. It is "" for a
// party without a document, who can be matched with nobody.
func (p Party) Key() string {
	if p.CNPJ != "" {
		return p.CNPJ.Root()
	}
	return brazil.PersonKey(p.Document, p.Name)
}

// Gap is something that should have been looked at and was not, or not in full.
type Gap struct {
	// Code is for programs, and Text for people. The wording of Text may change in any release.
	Code  GapCode `json:"code"`
	Check string  `json:"check"`
	Party Party   `json:"party,omitzero"`
	Text  string  `json:"text"`
}

// GapCode says why there is a gap. Later releases may add codes.
type GapCode string

// The causes of a Gap.
const (
	// GapUnavailable is a source, or the local store, that is down or did not answer in time.
	GapUnavailable GapCode = "unavailable"
	// GapRefused is a source that works but turns this program away. Asking again does not help.
	GapRefused GapCode = "refused"
	// GapRateLimited is a source that asked for a pause.
	GapRateLimited GapCode = "rate_limited"
	// GapOffline is a source that was not asked, because offline mode is on.
	GapOffline GapCode = "offline"
	// GapUnreadable is a reply, a file or a row that is damaged or has an unknown shape.
	GapUnreadable GapCode = "unreadable"
	// GapNotFound is a source that does not know the party, so that its silence means nothing.
	GapNotFound GapCode = "not_found"
	// GapInconclusive is an answer that neither confirms nor rules out what was asked.
	GapInconclusive GapCode = "inconclusive"
	// GapMissingData is a check that lacked a fact that it needs, such as a partner's document.
	GapMissingData GapCode = "missing_data"
	// GapStaleCopy is an expired answer that stands in for a fresh one.
	GapStaleCopy GapCode = "stale_copy"
	// GapOldData is a list or a company's record that is too old to rely on.
	GapOldData GapCode = "old_data"
	// GapDoubtfulEdition is a list that shrank, or that has many rows which can match nobody.
	GapDoubtfulEdition GapCode = "doubtful_edition"
	// GapSecondSource is a third party's copy of a list, which cannot see all that the list holds.
	GapSecondSource GapCode = "second_source"
	// GapOverLimit is a search that was stopped at its limit.
	GapOverLimit GapCode = "over_limit"
	// GapLoading is a list whose first download has not finished.
	GapLoading GapCode = "loading"
	// GapUnspecified is a gap in a dossier that was stored before gaps had codes.
	GapUnspecified GapCode = "unspecified"
)
