// Package source defines what a source of the catalogue is, and what asking one gives.
//
// Every source keeps three outcomes apart: it has records on the party, it has none, or it
// could not be checked. The last is a gap, and never an empty answer.
package source

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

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
	// About says whom a list can name. Each such party in a company's tree of owners is looked up in it.
	About Parties
	// Worldwide is set for a list that also names parties who have no Brazilian document, and cannot be matched.
	Worldwide bool
	// Supplementary is set for a list without which a screening's row is partial, and not unchecked.
	Supplementary bool
	// Flag, when set, is raised by the records that stand on the day.
	Flag *Flag
	// Notice, when set, is the warning given when the company has any record.
	Notice string
	// Totals, when set, adds up the company's records.
	Totals func([]casefile.Record) *casefile.DebtTotals
	// Reconcile is set with Totals. It chooses between the sums of two editions, which must not be added up.
	Reconcile func(newer, older []casefile.Record) (fromNewer, fromOlder []casefile.Record)

	Bulk *Bulk
	Live *Live
}

// Parties are the kinds of party that a list names.
type Parties int

// The values of Source.About.
const (
	Everybody Parties = iota
	Companies
	People
)

// Large holds for a list that is downloaded only once the user asks for it.
func (s *Source) Large() bool { return s.Bulk != nil && s.Bulk.Large }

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
	// Pool, when set, names a part of the service whose pace and refusals are its own.
	Pool string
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
	// Offices hold for a period as sanctions do, and are no fault.
	Offices
)

// Periodic holds for records that are in force on some days and not on others.
func (n Nature) Periodic() bool { return n == Sanctions || n == Offices }

// Flag declares the red flag that a source's records raise while they stand.
type Flag struct {
	// Rule is the id of the flag's rule, and Title its name for analysts.
	Rule, Title string
	Severity    string
	// Weigh, when set, gives one record a lower severity on a day, or "" if it then raises nothing.
	Weigh func(record casefile.Record, day brazil.Date) string
	// OwnerSeverity, when set, is the most that an owner's record raises this same rule at.
	// Otherwise that raises sanctioned_partner or sanctioned_owner.
	OwnerSeverity string
	// When and InnocentCause are for the manual, in English.
	When, InnocentCause string
	// Opening and Caveat go before and after the sanctions in the flag's text, in Portuguese.
	Opening, Caveat string
	// QuotesText is set when a record's free text belongs in the flag's.
	QuotesText bool
	// Register names the part of the TCU's certificate that holds the same sanctions, if one does.
	Register string
	// Debars is set for sanctions that bar contracts. Their records say which buyers they bind.
	Debars bool
	// History, when set, opens the note that keeps sanctions in sight once none is in force.
	History string
}
