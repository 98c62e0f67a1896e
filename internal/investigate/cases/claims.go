package cases

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// claims decides which evidence a session has used. A tool call carries no session's id, so apart
// from what the thoughts cite, that has to be told from whom it is about, its time and its terms.
type claims struct {
	custody store.Custody
	inquiry casefile.Inquiry
	// sittings are those whose evidence is not yet settled.
	sittings []casefile.Sitting
	// ids are the claims that have been made.
	ids []string
}

func newClaims(asked casefile.Inquiry, custody store.Custody) *claims {
	c := &claims{custody: custody, inquiry: asked}
	for _, sitting := range asked.Sittings {
		if sitting.Thoughts > custody.Settled {
			c.sittings = append(c.sittings, sitting)
		}
	}
	return c
}

func (c *claims) inherits() bool {
	return !c.custody.InheritsUntil.IsZero() && len(c.inquiry.Sittings) > 0
}

// since returns the time before which nothing can be claimed.
func (c *claims) since() time.Time {
	switch {
	case c.inherits():
		return c.inquiry.Sittings[0].From.Add(-CurrentFor)
	case len(c.sittings) > 0:
		return c.sittings[0].From.Add(-inquiry.Pause)
	}
	return time.UnixMilli(math.MaxInt64)
}

// made returns the claims as the store takes them, and whether they change anything. whole says that every company
// was looked at. A concluded case can then claim no more, and so keeps the report that it had.
func (c *claims) made(whole bool) (claim store.Claim, changes bool) {
	claim = store.Claim{IDs: c.ids, Inherited: whole && c.inherits()}
	if last := len(c.sittings) - 1; whole && last >= 0 && c.sittings[last].Concluded {
		claim.Settled = c.sittings[last].Thoughts
	}
	return claim, len(claim.IDs) > 0 || claim.Inherited || claim.Settled > 0
}

// timing is when evidence came, as a session sees it.
type timing int

const (
	apart timing = iota
	// before is shortly before a sitting, as when a model looks a company up and then starts to think.
	before
	// during is within a sitting, or shortly after one that was not concluded.
	during
	// inherited is within the span that the report of an older session showed, whatever the terms.
	inherited
)

func (c *claims) timingOf(exhibit store.Exhibit) timing {
	if c.inherits() && exhibit.StoredAt.Before(c.custody.InheritsUntil) && !exhibit.StoredAt.Before(c.since()) {
		return inherited
	}
	found := apart
	for _, sitting := range c.sittings {
		end := sitting.To
		if !sitting.Concluded {
			end = end.Add(inquiry.Pause)
		}
		switch at := exhibit.StoredAt; {
		case at.After(end), at.Before(sitting.From.Add(-inquiry.Pause)):
		case at.After(sitting.From):
			return during
		default:
			found = before
		}
	}
	return found
}

// takePlain reports whether the session owns an answer that depends on no terms, and claims it if it may.
func (c *claims) takePlain(exhibit store.Exhibit) bool {
	return c.take(exhibit, c.timingOf(exhibit) != apart)
}

// termsAt returns the terms that the thoughts had given by some time.
func (c *claims) termsAt(at time.Time) casefile.Terms {
	for _, former := range c.inquiry.FormerTerms {
		if !at.After(former.Until) {
			return former.Terms
		}
	}
	return c.inquiry.Terms
}

// takeJudged is takePlain for an answer that was judged on terms. matches says that they are exactly the session's.
func (o *opening) takeJudged(ctx context.Context, exhibit store.Exhibit, judgedOn casefile.Terms, matches bool) (bool, error) {
	c := o.claims
	timing := c.timingOf(exhibit)
	switch {
	case exhibit.Owned, timing == apart:
		return exhibit.Owned, nil
	case timing == inherited, timing == during && matches:
		return c.take(exhibit, true), nil
	case exhibit.OwnedElsewhere:
		return false, nil
	case timing == before:
		return c.take(exhibit, matches), nil
	}
	// A caller may leave a term out, or give one that the thoughts did not. Another value is another case.
	if contradicts(c.inquiry.Terms, judgedOn) && contradicts(c.termsAt(exhibit.StoredAt), judgedOn) {
		return false, nil
	}
	rivalled, err := o.hasRival(ctx, exhibit, judgedOn)
	return c.take(exhibit, !rivalled && err == nil), err
}

// hasRival reports whether another of the user's running sessions names the company of an answer on exactly its terms.
func (o *opening) hasRival(ctx context.Context, exhibit store.Exhibit, judgedOn casefile.Terms) (bool, error) {
	const maxRivals = 20
	owner := caller.From(ctx).Owner
	running, err := o.store.UnfinishedSessions(ctx, owner, exhibit.StoredAt.Add(-inquiry.Pause), maxRivals)
	if err != nil {
		return false, err
	}
	for _, session := range running {
		if session.ID == o.inquiry.SessionID || session.CreatedAt.After(exhibit.StoredAt) {
			continue
		}
		log := inquiry.NewLog(session.ID)
		// A session that cannot be read to its end is judged by its start.
		_, _ = o.store.ReadThoughts(ctx, owner, session.ID, 0, func(thought casefile.Thought) bool {
			log.Add(thought)
			return true
		})
		if asksFor(log.Inquiry(casefile.Thought{}), exhibit, judgedOn) {
			return true, nil
		}
	}
	return false, nil
}

// asksFor reports whether an answer is exactly what a session's own steps would have asked for.
func asksFor(asked casefile.Inquiry, exhibit store.Exhibit, judgedOn casefile.Terms) bool {
	if _, named := asked.NamedAt[exhibit.Subject]; !named {
		return false
	}
	wanted := asked.Terms
	wanted.Date = otherDay(wanted.Date, exhibit.StoredAt)
	if exhibit.Kind == casefile.KindLinks {
		return wanted.Date == judgedOn.Date
	}
	if _, named := asked.NamedAt[judgedOn.Buyer]; named {
		wanted.Buyer = cmp.Or(wanted.Buyer, judgedOn.Buyer)
	}
	return wanted == judgedOn
}

func (c *claims) take(exhibit store.Exhibit, claimable bool) bool {
	if claimable && !exhibit.Owned {
		c.ids = append(c.ids, exhibit.ID)
	}
	return claimable || exhibit.Owned
}
