package reviews

import (
	"context"
	"os/user"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/invoices"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// A note is repeated beside its flag in every reply, so it has to be short.
	maxNoteLength = 500
	maxByLength   = 80
	// historyShown is how many earlier reviews the tool's reply has.
	historyShown = 10
)

// Request is the arguments of flag_review.
type Request struct {
	Flag     string `json:"flag" arg:"required" desc:"The flag's id."`
	Decision string `json:"decision" arg:"required,enum=accepted|false_match|open" desc:"open withdraws a review."`
	Note     string `json:"note" arg:"required" desc:"The user's reason."`
	Until    string `json:"until" desc:"Its last day, as YYYY-MM-DD."`
}

// Recorded is the reply to a review.
type Recorded struct {
	Entry
	casefile.Notes
}

// Tool returns flag_review.
func (b *Book) Tool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "flag_review", Title: "Review a flag", Writes: true,
		Description: "Record the user's decision on a red flag, which is then shown as reviewed. " +
			"Call it only when the user has decided; never clear a flag yourself.",
	}, func(ctx context.Context, request Request) (Recorded, error) { return b.Record(ctx, request, "") })
}

// Record stores a review in the name of by, or else of the caller. One that only repeats the latest adds nothing.
func (b *Book) Record(ctx context.Context, request Request, by string) (Recorded, error) {
	review, err := request.parse()
	if err == nil {
		err = b.checkUntil(review)
	}
	if err != nil {
		return Recorded{}, err
	}
	known, err := b.lookUp(ctx, []string{review.Flag})
	if err != nil {
		return Recorded{}, err
	}
	if _, raised := known.abouts[review.Flag]; !raised {
		return Recorded{}, notRaised(review.Flag)
	}
	history := known.histories[review.Flag]
	if !known.stands(review) {
		added := []store.FlagReview{review}
		if err := b.add(ctx, added, known, by); err != nil {
			return Recorded{}, err
		}
		history = append(history, added...)
	}
	entry := b.entriesOf(history)[0]
	entry.History = entry.History[:min(len(entry.History), historyShown)]
	return Recorded{Entry: entry}, nil
}

// knownFlags is what the store has on some flags, by id. A history is oldest first.
type knownFlags struct {
	abouts    map[string]store.FlagAbout
	histories map[string][]store.FlagReview
}

// stands reports whether a decision is its flag's latest, and was made of the flag as it is now.
func (k knownFlags) stands(decision store.FlagReview) bool {
	history := k.histories[decision.Flag]
	if len(history) == 0 {
		return false
	}
	latest := history[len(history)-1]
	return sameDecision(latest, decision) && !outgrows(k.abouts[decision.Flag].Severity, latest.FlagAbout)
}

func (b *Book) lookUp(ctx context.Context, ids []string) (knownFlags, error) {
	if err := b.Store.OnDisk(); err != nil {
		return knownFlags{}, err
	}
	owner := caller.From(ctx).Owner
	abouts, err := b.Store.RaisedFlags(ctx, owner, ids)
	if err != nil {
		return knownFlags{}, err
	}
	known := knownFlags{abouts: abouts, histories: map[string][]store.FlagReview{}}
	reviews, err := b.Store.ReviewsOf(ctx, owner, ids)
	for _, review := range reviews {
		known.histories[review.Flag] = append(known.histories[review.Flag], review)
	}
	return known, err
}

// add signs and dates the reviews in place, and stores them all or none.
func (b *Book) add(ctx context.Context, reviews []store.FlagReview, known knownFlags, by string) error {
	by = invoices.MaskCPFs(brazil.CleanText(by))
	if utf8.RuneCountInString(by) > maxByLength {
		return casefile.Errorf(casefile.TooLarge, "--by is over the limit of %d characters", maxByLength)
	}
	if by == "" {
		by = reviewer(ctx)
	}
	for i := range reviews {
		reviews[i].By, reviews[i].At = by, b.Now()
		reviews[i].FlagAbout = known.abouts[reviews[i].Flag]
	}
	return b.Store.AddReviews(ctx, caller.From(ctx).Owner, reviews)
}

// reviewer is the user of a token or, on the user's own machine, their login.
func reviewer(ctx context.Context) string {
	connection := caller.From(ctx)
	if connection.Name != "" {
		return connection.Name + " (" + connection.Owner + ")"
	}
	if connection.Remote || connection.Owner != caller.Local {
		return connection.Owner
	}
	if login, err := user.Current(); err == nil {
		return login.Username
	}
	return connection.Owner
}

func sameDecision(a, b store.FlagReview) bool {
	return a.Decision == b.Decision && a.Note == b.Note && a.Until == b.Until
}

var flagID = regexp.MustCompile(`^fl_[0-9a-f]{16}$`)

func invalid(format string, args ...any) error {
	return casefile.Errorf(casefile.InvalidInput, format, args...)
}

func notRaised(id string) error {
	return casefile.Errorf(casefile.NotFound, "no flag %s has been shown to this user; copy the id from a dossier or a screening, or run that again", id)
}

// quoted is what the user typed, as an error may repeat it.
func quoted(typed string) string {
	return brazil.Shorten(invoices.MaskCPFs(brazil.CleanText(typed)), 40)
}

// parse returns a review that has yet to be signed and dated.
func (r Request) parse() (review store.FlagReview, err error) {
	review.Flag = strings.ToLower(brazil.CleanText(r.Flag))
	review.Decision = decisionNamed(r.Decision)
	review.Note = invoices.MaskCPFs(brazil.CleanText(r.Note))
	review.Until = brazil.ParseDate(r.Until)
	switch {
	case !flagID.MatchString(review.Flag):
		return review, invalid("%q is not a flag's id, which is fl_ and 16 characters, as dossiers and screenings show it", quoted(r.Flag))
	case review.Decision == "":
		return review, invalid("the decision must be accepted, false_match or open (%s), not %q", strings.Join(Choices(), ", "), quoted(r.Decision))
	case review.Note == "":
		return review, invalid("a review needs a note that says why")
	case utf8.RuneCountInString(review.Note) > maxNoteLength:
		return review, casefile.Errorf(casefile.TooLarge, "the note is over the limit of %d characters", maxNoteLength)
	case review.Until == "" && strings.TrimSpace(r.Until) != "":
		return review, invalid("until must be a real day, as YYYY-MM-DD or DD/MM/YYYY, not %q", quoted(r.Until))
	case review.Until != "" && review.Decision == casefile.Reopened:
		return review, invalid("a flag that is opened again stays open, so leave until out")
	}
	return review, nil
}

func (b *Book) checkUntil(review store.FlagReview) error {
	if review.Until != "" && review.Until < b.today() {
		return invalid("the review would end on %s, which has passed", review.Until)
	}
	return nil
}
