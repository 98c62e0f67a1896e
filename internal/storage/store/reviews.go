package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const (
	// raisedRetention is how long a flag can be reviewed after it was last shown. It outlasts a yearly screening.
	raisedRetention = 400 * 24 * time.Hour
	// raisedRefresh spares a write when a flag is shown again soon.
	raisedRefresh = 24 * time.Hour
)

// FlagAbout says what a flag's id stands for.
type FlagAbout struct {
	Rule  string         `json:"rule"`
	Party casefile.Party `json:"party,omitzero"`
	// Severity is the flag's when it was last shown, which is what a review made then is about.
	Severity string `json:"severity,omitempty"`
	// Company is the one that was being vetted, if that is not Party.
	Company brazil.CNPJ `json:"company,omitempty"`
}

// FlagReview is a review together with its flag.
type FlagReview struct {
	Flag string `json:"flag"`
	casefile.Review
	FlagAbout
}

// NoteRaised records that an owner has been shown some flags, which are given by id.
func (s *Store) NoteRaised(ctx context.Context, owner string, flags map[string]FlagAbout) error {
	now := s.options.Now()
	fresh, err := readAll(ctx, s, aboutColumns,
		"SELECT id, about FROM raised_flags WHERE owner = $1 AND id IN (SELECT value FROM json_each($2)) AND seen_at > $3",
		owner, jsonList(slices.Collect(maps.Keys(flags))), now.Add(-raisedRefresh).UnixMilli())
	if err != nil {
		return err
	}
	isFresh := make(map[string]bool, len(fresh))
	for _, noted := range fresh {
		isFresh[noted.Flag] = noted.Severity == flags[noted.Flag].Severity
	}
	var rows [][]any
	// Rows in the order of their key are written the fastest.
	for _, id := range slices.Sorted(maps.Keys(flags)) {
		if isFresh[id] {
			continue
		}
		body, err := json.Marshal(flags[id])
		if err != nil {
			return err
		}
		rows = append(rows, []any{owner, id, string(body), now.UnixMilli()})
	}
	if len(rows) == 0 {
		return nil
	}
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		if err := w.lock(ctx, "raised flags", owner); err != nil {
			return err
		}
		return w.insert(ctx, "INSERT INTO raised_flags", rows, "ON CONFLICT (owner, id) DO UPDATE SET about = excluded.about, seen_at = excluded.seen_at")
	})
}

func aboutColumns(r *FlagReview) []any { return []any{&r.Flag, plainJSON{&r.FlagAbout}} }

// RaisedFlags describes those of the flags that an owner has been shown or has reviewed, as they were last seen.
func (s *Store) RaisedFlags(ctx context.Context, owner string, ids []string) (map[string]FlagAbout, error) {
	reviewed, err := s.ReviewsOf(ctx, owner, ids)
	if err != nil {
		return nil, err
	}
	shown, err := readAll(ctx, s, aboutColumns,
		"SELECT id, about FROM raised_flags WHERE owner = $1 AND id IN (SELECT value FROM json_each($2))", owner, jsonList(ids))
	flags := make(map[string]FlagAbout, len(shown))
	for _, row := range slices.Concat(reviewed, shown) {
		flags[row.Flag] = row.FlagAbout
	}
	return flags, err
}

const selectReviews = "SELECT flag, made_at, decision, note, made_by, last_day, about FROM reviews WHERE owner = $1 "

func reviewColumns(r *FlagReview) []any {
	return []any{&r.Flag, millis{&r.At}, &r.Decision, &r.Note, &r.By, &r.Until, plainJSON{&r.FlagAbout}}
}

// Reviews returns all of an owner's reviews, oldest first.
func (s *Store) Reviews(ctx context.Context, owner string) ([]FlagReview, error) {
	return readAll(ctx, s, reviewColumns, selectReviews+"ORDER BY made_at, flag", owner)
}

// ReviewsOf returns an owner's reviews of some flags, oldest first.
func (s *Store) ReviewsOf(ctx context.Context, owner string, ids []string) ([]FlagReview, error) {
	return readAll(ctx, s, reviewColumns, selectReviews+"AND flag IN (SELECT value FROM json_each($2)) ORDER BY made_at, flag", owner, jsonList(ids))
}

// AddReviews stores all the reviews or none. It moves the time of each past that of its flag's last
// review if it has to, so that the one made last counts whatever the replicas' clocks say.
func (s *Store) AddReviews(ctx context.Context, owner string, reviews []FlagReview) error {
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		if err := w.lock(ctx, "reviews", owner); err != nil {
			return err
		}
		for i := range reviews {
			if err := addReview(ctx, w, owner, &reviews[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func addReview(ctx context.Context, w *writer, owner string, review *FlagReview) error {
	last, _, err := first(ctx, w, single[int64], "SELECT coalesce(max(made_at), 0) FROM reviews WHERE owner = $1 AND flag = $2", owner, review.Flag)
	if err != nil {
		return err
	}
	about, err := json.Marshal(review.FlagAbout)
	if err != nil {
		return err
	}
	madeAt := max(review.At.UnixMilli(), last+1)
	review.At = time.UnixMilli(madeAt).UTC()
	return w.exec(ctx, "INSERT INTO reviews VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
		owner, review.Flag, madeAt, review.Decision, review.Note, review.By, string(review.Until), string(about))
}
