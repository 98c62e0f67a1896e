// Package reviews keeps what each user decided about red flags, and shows it beside those flags.
package reviews

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Book has every user's reviews, and gives each call only its caller's. It is safe for concurrent use.
type Book struct {
	Store *store.Store
	Now   func() time.Time
}

// Shown is a flag that is about to be shown to the user, in whichever form.
type Shown struct {
	ID, Rule, Severity string
	Party              casefile.Party
	// Company is the one that was vetted, and is empty for a person who was looked up alone.
	Company brazil.CNPJ
	// Reviewed is where Mark writes.
	Reviewed *casefile.Reviewed
}

// ShownFlag returns a flag for Mark, which then writes into it.
func ShownFlag(flag *casefile.Flag, company brazil.CNPJ) Shown {
	return Shown{ID: flag.ID, Rule: flag.Rule, Severity: flag.Severity, Party: flag.Party, Company: company, Reviewed: &flag.Reviewed}
}

// ShownFlags returns the flags of a dossier or of a person for Mark, which then writes into that slice.
func ShownFlags(flags []casefile.Flag, company brazil.CNPJ) []Shown {
	shown := make([]Shown, len(flags))
	for i := range flags {
		shown[i] = ShownFlag(&flags[i], company)
	}
	return shown
}

const unreadWarning = "As revisões não puderam ser lidas, então todos os alertas aparecem como não revisados."

// Mark gives each flag the caller's review of it as of today, and lets the caller review it from now on.
// If the reviews cannot be read, it leaves every flag open and returns a warning that says so.
func (b *Book) Mark(ctx context.Context, flags []Shown) (warning string) {
	abouts := map[string]store.FlagAbout{}
	for _, flag := range flags {
		*flag.Reviewed = casefile.Reviewed{}
		// A flag that was kept before there were ids has none.
		if listed, isListed := abouts[flag.ID]; flag.ID != "" && (!isListed || outgrows(flag.Severity, listed)) {
			abouts[flag.ID] = flag.about()
		}
	}
	if len(abouts) == 0 {
		return ""
	}
	// The flags were found, so a caller whose time has just run out still gets their reviews.
	ctx = context.WithoutCancel(ctx)
	owner := caller.From(ctx).Owner
	_ = b.Store.NoteRaised(ctx, owner, abouts) // A store that takes no writes takes no review either, and says so then.
	history, err := b.Store.ReviewsOf(ctx, owner, slices.Collect(maps.Keys(abouts)))
	if err != nil || b.Store.Volatile() != nil {
		return unreadWarning
	}
	latest := map[string]store.FlagReview{}
	for _, review := range history {
		latest[review.Flag] = review
	}
	for _, flag := range flags {
		review, isReviewed := latest[flag.ID]
		if !isReviewed {
			continue
		}
		*flag.Reviewed = standingOn(b.today(), review.Review)
		if standing := flag.Reviewed.Review; standing != nil && outgrows(flag.Severity, review.FlagAbout) {
			*flag.Reviewed = casefile.Reviewed{OutgrownReview: standing}
		}
	}
	return ""
}

// outgrows reports whether a severity is above the one that a flag had.
func outgrows(severity string, earlier store.FlagAbout) bool {
	return rules.CompareSeverities(severity, earlier.Severity) < 0
}

func (s Shown) about() store.FlagAbout {
	about := store.FlagAbout{Rule: s.Rule, Severity: s.Severity, Party: s.Party}
	if s.Party.CNPJ != s.Company {
		about.Company = s.Company
	}
	return about
}

func (b *Book) today() brazil.Date { return brazil.DateOf(b.Now()) }

// standingOn returns what a flag's latest review amounts to on a day.
func standingOn(day brazil.Date, review casefile.Review) casefile.Reviewed {
	switch {
	case review.Decision == casefile.Reopened:
		return casefile.Reviewed{}
	case review.Until != "" && review.Until < day:
		return casefile.Reviewed{ExpiredReview: &review}
	}
	return casefile.Reviewed{Review: &review}
}

// Entry is a flag's latest review.
type Entry struct {
	store.FlagReview
	Expired bool `json:"expired,omitempty"`
	// History has the reviews before it, the latest first.
	History []casefile.Review `json:"history,omitempty"`
}

// List returns an entry for each flag that the caller has reviewed, the latest first.
func (b *Book) List(ctx context.Context) ([]Entry, error) {
	if err := b.Store.OnDisk(); err != nil {
		return nil, err
	}
	all, err := b.Store.Reviews(ctx, caller.From(ctx).Owner)
	return b.entriesOf(all), err
}

// entriesOf groups reviews, which come oldest first, by their flag.
func (b *Book) entriesOf(reviews []store.FlagReview) []Entry {
	entries := []Entry{}
	places := map[string]int{}
	for _, review := range slices.Backward(reviews) {
		if place, listed := places[review.Flag]; listed {
			entries[place].History = append(entries[place].History, review.Review)
			continue
		}
		places[review.Flag] = len(entries)
		expired := standingOn(b.today(), review.Review).ExpiredReview != nil
		entries = append(entries, Entry{FlagReview: review, Expired: expired})
	}
	return entries
}
