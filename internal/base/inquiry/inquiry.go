// Package inquiry adds a session's thoughts up into what they name, cite and are judged on. A running
// session and its report both read thoughts through it, so that they agree.
package inquiry

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/recent"
)

const (
	// Pause is the longest time between two thoughts of one sitting.
	Pause = 30 * time.Minute
	// FlagPrefix starts the id of a flag, which a thought may cite as it does evidence.
	FlagPrefix = "fl_"

	// remembered bounds each kind of thing that a Log keeps track of.
	remembered    = 1000
	maxUnreadable = 50
	// A number that differs from a mistyped one in at most maxSlip characters is taken for its correction.
	maxSlip = 2
)

// Log is not safe for concurrent use.
type Log struct {
	inquiry casefile.Inquiry
	cited   *recent.Map[string, struct{}]
	// mistypedAt has the time of each of the inquiry's unreadable numbers.
	mistypedAt []time.Time
	// corrected are the mistyped numbers whose right form has been named, which thoughts often repeat.
	corrected []string
	thoughts  int
}

// NewLog returns the Log of a session that has no thoughts yet.
func NewLog(sessionID string) *Log {
	return &Log{
		inquiry: casefile.Inquiry{SessionID: sessionID, NamedAt: map[brazil.CNPJ]time.Time{}},
		cited:   recent.New[string, struct{}](remembered),
	}
}

// Of returns the inquiry of a whole session.
func Of(sessionID string, thoughts []casefile.Thought) casefile.Inquiry {
	log := NewLog(sessionID)
	var latest casefile.Thought
	for _, latest = range thoughts {
		log.Add(latest)
	}
	return log.Inquiry(latest)
}

var flagID = regexp.MustCompile(`\b` + FlagPrefix + `[0-9a-f]{16}\b`)

// Add takes in the session's next thought.
func (l *Log) Add(thought casefile.Thought) {
	l.thoughts++
	l.sit(thought)
	l.setTerms(thought.Terms, thought.StoredAt)

	numbers := pasted.Read(thought.FullText())
	for _, cnpj := range numbers.CNPJs() {
		l.name(cnpj, thought.StoredAt)
	}
	unreadable := numbers.Unreadable()
	for _, written := range unreadable[:min(len(unreadable), 2*maxUnreadable)] {
		known := slices.Contains(l.inquiry.Unreadable, written) || slices.Contains(l.corrected, brazil.Squeeze(written))
		known = known || slices.ContainsFunc(l.inquiry.Named, func(cnpj brazil.CNPJ) bool { return pasted.StandsFor(written, cnpj) })
		if !known && len(l.inquiry.Unreadable) < maxUnreadable {
			l.inquiry.Unreadable = append(l.inquiry.Unreadable, written)
			l.mistypedAt = append(l.mistypedAt, thought.StoredAt)
		}
	}

	cited := thought.Citations()
	if strings.Contains(thought.Thought, FlagPrefix) {
		cited = append(cited, flagID.FindAllString(thought.Thought, -1)...)
	}
	for _, id := range cited {
		l.cited.Set(id, struct{}{})
	}
}

func (l *Log) setTerms(given casefile.Terms, at time.Time) {
	terms := given.Or(l.inquiry.Terms)
	if terms != l.inquiry.Terms && l.thoughts > 1 {
		l.inquiry.FormerTerms = appendBounded(l.inquiry.FormerTerms, casefile.FormerTerms{Terms: l.inquiry.Terms, Until: at}, remembered)
	}
	l.inquiry.Terms = terms
}

// appendBounded drops the oldest item of a list that is full.
func appendBounded[T any](items []T, item T, most int) []T {
	return append(items[max(0, len(items)+1-most):], item)
}

// sit adds the thought to the current sitting, or starts another after a conclusion or a long pause.
func (l *Log) sit(thought casefile.Thought) {
	sittings := l.inquiry.Sittings
	last := len(sittings) - 1
	if last < 0 || sittings[last].Concluded || thought.StoredAt.Sub(sittings[last].To).Abs() > Pause {
		sittings = appendBounded(sittings, casefile.Sitting{From: thought.StoredAt}, remembered)
	}
	current := &sittings[len(sittings)-1]
	current.To = thought.StoredAt
	current.Thoughts = l.thoughts
	current.Concluded = !thought.NextThoughtNeeded
	l.inquiry.Sittings = sittings
}

func (l *Log) name(cnpj brazil.CNPJ, at time.Time) {
	if _, known := l.inquiry.NamedAt[cnpj]; known {
		return
	}
	// The first company stays, since it is usually what the session is about.
	if len(l.inquiry.Named) == remembered {
		delete(l.inquiry.NamedAt, l.inquiry.Named[1])
		l.inquiry.Named = slices.Delete(l.inquiry.Named, 1, 2)
	}
	l.inquiry.Named = append(l.inquiry.Named, cnpj)
	l.inquiry.NamedAt[cnpj] = at

	for i := len(l.inquiry.Unreadable) - 1; i >= 0; i-- {
		if written := l.inquiry.Unreadable[i]; corrects(cnpj, written) {
			l.corrected = appendBounded(l.corrected, brazil.Squeeze(written), maxUnreadable)
			l.inquiry.NamedAt[cnpj] = l.mistypedAt[i]
			l.mistypedAt = slices.Delete(l.mistypedAt, i, i+1)
			l.inquiry.Unreadable = slices.Delete(l.inquiry.Unreadable, i, i+1)
		}
	}
}

// corrects reports whether a CNPJ is what a mistyped or cut number was meant to be.
func corrects(cnpj brazil.CNPJ, written string) bool {
	return levenshtein.ComputeDistance(brazil.Squeeze(written), string(cnpj)) <= maxSlip || pasted.IsPieceOf(written, cnpj)
}

// IsEmpty reports whether the thoughts have neither named a company nor cited anything.
func (l *Log) IsEmpty() bool {
	return len(l.inquiry.Named)+len(l.inquiry.Unreadable)+l.cited.Len() == 0
}

// Inquiry returns what the thoughts add up to. It is valid until the next Add.
func (l *Log) Inquiry(latest casefile.Thought) casefile.Inquiry {
	inquiry := l.inquiry
	inquiry.Latest = latest
	for id := range l.cited.All() {
		inquiry.Cited = append(inquiry.Cited, id)
	}
	return inquiry
}
