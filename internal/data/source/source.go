// Package source defines what a source of the catalogue is, and what asking one gives.
//
// Every source keeps three outcomes apart: it has records on the party, it has none, or it
// could not be checked. The last is a gap, and never an empty answer.
package source

// Source is one check of a dossier. Exactly one of Bulk and Live is set.
type Source struct {
	// ID names the check in arguments, replies and stored data, and never changes.
	ID string
	// Title is for analysts, in Portuguese. Summary is for the manual, in English.
	Title, Summary string
	// Publishers are the services that it may ask. A list has exactly one.
	Publishers []Publisher
	// ManualURL is where a person can make the check by hand.
	ManualURL string
	// Default checks run when none is named.
	Default bool
	// Holds says what a record means for the party that it names.
	Holds Nature
	// Partners is set for a list in which the company's partners are looked up as well.
	Partners bool
	// Flag, when set, is raised by the records that are in force.
	Flag *Flag
	// Notice, when set, is the warning given when the company has any record.
	Notice string

	Bulk *Bulk
	Live *Live
}

// IDs returns the ids of some sources.
func IDs(sources []*Source) []string {
	ids := make([]string, len(sources))
	for i, s := range sources {
		ids[i] = s.ID
	}
	return ids
}

// Publisher is an outside service.
type Publisher struct {
	// Name is the one in DADOSBR_<NAME>_URL and DADOSBR_<NAME>_RATE, and in a reply's source.
	Name string
	// PerMinute is the default pace of requests.
	PerMinute int
	// Notes tells the manual's reader of its terms and limits.
	Notes string
}

// Nature is what a source's records mean.
type Nature int

// The natures of a source's records.
const (
	// Neutral records, such as contracts, are no fault.
	Neutral Nature = iota
	// Adverse records stand against the party for as long as they are published. A screening
	// reports those that come and go.
	Adverse
	// Sanctions are adverse records that are in force for a period, and history afterwards.
	Sanctions
)

// Flag declares the red flag that a source's sanctions raise while they are in force.
type Flag struct {
	// Rule is the id of the flag's rule, and Title its name for analysts.
	Rule, Title string
	Severity    string
	// When and InnocentCause are for the manual, in English.
	When, InnocentCause string
	// Opening and Caveat go before and after the sanctions in the flag's text, in Portuguese.
	Opening, Caveat string
	// Register names the part of the TCU's certificate that holds the same sanctions, if one does.
	Register string
	// Debars is set for sanctions that bar contracts. Their records say which buyers they bind.
	Debars bool
	// History, when set, opens the note that keeps sanctions in sight once none is in force.
	History string
}
