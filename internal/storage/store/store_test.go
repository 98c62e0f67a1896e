package store_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// opener opens one database again and again, as another process would.
type opener func(store.Options) *store.Store

func openerOf(t *testing.T, url string) opener {
	dir := t.TempDir() + "/with space & ?#%"
	return func(options store.Options) *store.Store {
		options.Dir, options.DatabaseURL = dir, url
		s := store.New(options)
		t.Cleanup(func() { _ = s.Close() })
		return s
	}
}

// onBoth runs a test on an empty database of each kind.
func onBoth(t *testing.T, test func(*testing.T, opener)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, openerOf(t, "")) })
	t.Run("postgres", func(t *testing.T) { test(t, openerOf(t, NewPostgres(t).URL)) })
}

func do(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Error(err)
		}
	}
}

func saying(text string, evidence ...string) func([]casefile.Thought) []casefile.Thought {
	return func([]casefile.Thought) []casefile.Thought {
		return []casefile.Thought{{Thought: text, Evidence: evidence, StoredAt: time.Now()}}
	}
}

func TestTheCacheDropsTheOldestPastItsAgeOrSize(t *testing.T) {
	onBoth(t, func(t *testing.T, open opener) {
		now := time.Now()
		s := open(store.Options{MaxDisposableBytes: 3500, Now: func() time.Time { return now }})
		kept := func() (keys string) {
			for i := range 6 {
				if value, _, _ := s.LoadCached(t.Context(), fmt.Sprint(i)); value != nil {
					keys += fmt.Sprint(i)
				}
			}
			return keys
		}
		for i, days := range []int{1, 1, 1, 1, 1, 31} {
			WantEqual(t, kept(), []string{"", "0", "01", "012", "123", "234"}[i])
			now = now.AddDate(0, 0, days)
			do(t, s.SaveCached(t.Context(), fmt.Sprint(i), make([]byte, 1000), now))
		}
		WantEqual(t, kept(), "5")
	})
}

func TestASessionBelongsToItsOwner(t *testing.T) {
	onBoth(t, func(t *testing.T, open opener) {
		s, ctx := open(store.Options{}), t.Context()
		const awkward = "ação \x00 😀 '; --"
		session := Must(s.AppendThoughts(ctx, "ana", "id", 0, saying(awkward, "ev_\x00", strings.Repeat("é", 9000))))(t)

		for _, name := range []string{session.Key, "id", awkward, "\xff"} {
			_, err := s.Session(ctx, "bia", name)
			WantError(t, err, casefile.NotFound)
		}
		_, err := s.ReadThoughts(ctx, "bia", "id", 0, nil)
		WantError(t, err, casefile.NotFound)
		_, err = s.AppendThoughts(ctx, "bia", "id", 1, saying("x"))
		WantError(t, err, casefile.NotFound)
		WantEqual(t, Must(s.PruneSessions(ctx, "bia", time.Now().Add(time.Hour)))(t)+Must(s.DeleteSessions(ctx, "bia", []string{"id"}))(t), 0)
		WantEqual(t, len(Must(s.Sessions(ctx, "bia", casefile.Session{}, 9))(t)), 0)

		WantEqual(t, Must(s.Sessions(ctx, "ana", casefile.Session{}, 9))(t)[0].Key, session.Key)
		var read string
		Must(s.ReadThoughts(ctx, "ana", "id", 0, func(thought casefile.Thought) bool { read = thought.Thought; return true }))(t)
		WantEqual(t, read, awkward)
		WantEqual(t, Must(s.DeleteSessions(ctx, "ana", []string{"id"}))(t), 1)
	})
}

func TestProcessesThatStartTogetherShareOneOfEverything(t *testing.T) {
	onBoth(t, func(t *testing.T, open opener) {
		var processes sync.WaitGroup
		var inside atomic.Int32
		for range 8 {
			s := open(store.Options{})
			processes.Go(func() {
				for range 5 {
					_, err := s.AppendThoughts(t.Context(), "ana", "id", 0, saying("x"))
					do(t, err, s.UpdateBudget(t.Context(), "source", func(b *httpclient.Budget) { b.HeldBy.Reason += "x" }))
				}
				do(t, s.Exclusively(t.Context(), "work", time.Minute, func(ctx context.Context) error {
					defer inside.Add(-1)
					WantEqual(t, inside.Add(1), 1)
					return s.Ping(ctx)
				}))
			})
		}
		processes.Wait()
		s := open(store.Options{})
		WantEqual(t, Must(s.Session(t.Context(), "ana", "id"))(t).ThoughtCount, 40)
		WantEqual(t, Must(s.VerifySession(t.Context(), "ana", "id"))(t), "")
		do(t, s.UpdateBudget(t.Context(), "source", func(b *httpclient.Budget) { WantEqual(t, len(b.HeldBy.Reason), 40) }))
	})
}

func TestCitedEvidenceOutlivesTheRest(t *testing.T) {
	onBoth(t, func(t *testing.T, open opener) {
		now, ctx := time.Now(), t.Context()
		s := open(store.Options{Now: func() time.Time { return now }})
		for _, e := range []casefile.Evidence{{ID: "part"}, {ID: "whole", Parts: []string{"part"}}, {ID: "loose", Mentions: []brazil.CNPJ{Bakery, Bakery}}} {
			e.Kind, e.Subject = "company", Bakery
			do(t, s.SaveEvidence(ctx, "ana", e))
		}
		ids := func(owner string) (ids []string) {
			for _, e := range Must(s.Exhibits(ctx, owner, store.Custody{}, []brazil.CNPJ{Bakery}, []string{"company"}, time.Time{}))(t) {
				ids = append(ids, e.ID)
			}
			return ids
		}
		WantEqual(t, [][]string{ids("ana"), ids("bia")}, [][]string{{"part", "whole", "loose"}, nil})
		mentioned := func(owner string) bool { return len(Must(s.Unmentioned(ctx, owner, []brazil.CNPJ{Bakery}))(t)) == 0 }
		WantEqual(t, []bool{mentioned("ana"), mentioned("bia")}, []bool{true, false})

		Must(s.AppendThoughts(ctx, "ana", "id", 0, saying("x", "whole")))(t)
		now = now.AddDate(0, 0, 31)
		do(t, s.SaveCached(ctx, "key", []byte{1}, now))
		WantEqual(t, ids("ana"), []string{"part", "whole"})
		WantEqual(t, mentioned("ana"), false)
	})
}

func TestEditions(t *testing.T) {
	onBoth(t, func(t *testing.T, open opener) {
		now := time.Now()
		s, ctx := open(store.Options{Now: func() time.Time { return now }}), t.Context()
		draft := func(blocks int) store.Edition {
			id := Must(s.BeginEdition(ctx, "ceis"))(t)
			do(t, s.AddBlocks(ctx, id, 0, slices.Repeat([][]byte{[]byte(id)}, blocks)))
			return store.Edition{ID: id, List: "ceis", Rows: blocks}
		}
		use := func(editions ...store.Edition) error {
			return s.ChangeEditions(ctx, "ceis", func([]store.Edition) []store.Edition { return editions })
		}
		readable := func(edition store.Edition) bool {
			block, err := s.Block(ctx, edition.ID, edition.Rows-1)
			return err == nil && string(block) == edition.ID
		}

		first, second, abandoned := draft(450), draft(2), draft(1)
		WantEqual(t, Must(s.Editions(ctx, "ceis"))(t), nil)
		do(t, use(second, first))
		WantEqual(t, Must(s.Editions(ctx, "ceis"))(t), []store.Edition{second, first})

		// A retired edition stays readable for a day, and one in use is never dropped.
		do(t, use(second), s.DropRetiredEditions(ctx, "ceis"), s.DropEdition(ctx, second.ID))
		WantEqual(t, []bool{readable(first), readable(second), readable(abandoned)}, []bool{true, true, true})
		now = now.Add(25 * time.Hour)
		do(t, s.DropRetiredEditions(ctx, "ceis"))
		WantEqual(t, []bool{readable(first), readable(second), readable(abandoned)}, []bool{false, true, false})

		WantEqual(t, use(abandoned) != nil, true)
		WantEqual(t, Must(s.Editions(ctx, "ceis"))(t), []store.Edition{second})
	})
}

func TestScreenings(t *testing.T) {
	onBoth(t, func(t *testing.T, open opener) {
		s, ctx := open(store.Options{}), t.Context()
		known := map[brazil.CNPJ]string{Bakery: `{"firstIn":1}`}
		do(t, s.SaveSuppliers(ctx, "ana", "l", known), s.FinishScreening(ctx, "ana", store.Screening{List: "l", Runs: 2}, "later"),
			s.FinishScreening(ctx, "ana", store.Screening{List: "l", Runs: 1}, "earlier"))
		var seen string
		do(t, s.Seen(ctx, "ana", "l", &seen))
		WantEqual(t, seen, "later")
		WantEqual(t, Must(s.Suppliers(ctx, "ana", "l", []brazil.CNPJ{Bakery}))(t), known)
		WantEqual(t, []int{Must(s.Screening(ctx, "ana", "l"))(t).Runs, len(Must(s.Screenings(ctx, "bia"))(t)), len(Must(s.Suppliers(ctx, "bia", "l", []brazil.CNPJ{Bakery}))(t))}, []int{2, 0, 0})
		WantEqual(t, Must(s.DeleteScreening(ctx, "ana", "l"))(t), true)
		WantEqual(t, len(Must(s.Suppliers(ctx, "ana", "l", []brazil.CNPJ{Bakery}))(t)), 0)
	})
}

func TestTheOutbox(t *testing.T) {
	onBoth(t, func(t *testing.T, open opener) {
		s, ctx := open(store.Options{}), t.Context()
		session := Must(s.AppendThoughts(ctx, "ana", "id", 0, saying("x")))(t)
		bucket, shipment := store.Bucket{Tag: "b", ChainID: 1, Address: "0x1"}, store.Shipment{Bucket: "b", Owner: "ana", SessionID: "id", ThoughtCount: 1, TxHash: "0xa", TxCount: 1}
		do(t, s.SaveBucket(ctx, bucket), s.Enqueue(ctx, shipment), s.Enqueue(ctx, shipment), s.MarkSent(ctx, shipment))
		WantEqual(t, Must(s.Outbox(ctx, "b"))(t), []store.Shipment{shipment})
		do(t, s.MarkDelivered(ctx, shipment))
		WantEqual(t, Must(s.Delivery(ctx, "b", "ana", session))(t), "0xa")

		shipment.TxHash = "0xb"
		do(t, s.Enqueue(ctx, shipment), s.MarkSent(ctx, shipment))
		Must(s.DeleteSessions(ctx, "ana", []string{"id"}))(t)
		WantEqual(t, Must(s.Delivered(ctx, "b", "0xb"))(t), true)
		bucket.Address = "0x2"
		do(t, s.SaveBucket(ctx, bucket))
		WantEqual(t, []any{Must(s.Delivered(ctx, "b", "0xb"))(t), Must(s.Bucket(ctx, "b"))(t)}, []any{false, bucket})
	})
}

func TestASessionOwnsWhatItClaimsAndTakesItAlong(t *testing.T) {
	onBoth(t, func(t *testing.T, open opener) {
		s, ctx := open(store.Options{}), t.Context()
		for _, e := range []casefile.Evidence{{ID: "part"}, {ID: "whole", Parts: []string{"part"}}, {ID: "other's"}, {ID: "loose"}} {
			e.Kind, e.Subject = "dossier", Bakery
			do(t, s.SaveEvidence(ctx, "ana", e))
		}
		Must(s.AppendThoughts(ctx, "ana", "other", 0, saying("x", "other's")))(t)
		Must(s.AppendThoughts(ctx, "ana", "id", 0, saying("x")))(t)
		do(t, s.Claim(ctx, "ana", "id", store.Claim{IDs: []string{"whole"}, Settled: 1}))
		do(t, s.Claim(ctx, "bia", "id", store.Claim{IDs: []string{"loose"}, Settled: 5}))

		custody := Must(s.Custody(ctx, "ana", "id"))(t)
		WantEqual(t, custody.Settled, 1)
		exhibits := func(since time.Time) Value {
			return Parse(t, JSON(Must(s.Exhibits(ctx, "ana", custody, []brazil.CNPJ{Bakery}, []string{"dossier"}, since))(t)))
		}
		exhibits(time.Time{}).Want(t, "*.Owned", "[true,true,false,false]", "*.OwnedElsewhere", "[false,false,true,false]")
		exhibits(time.Now().Add(time.Hour)).Want(t, "*.ID", `["part","whole"]`)

		arrival := store.Arrival{Thoughts: []casefile.Thought{{Thought: "x", SessionID: "id", StoredAt: time.Now()}}, LeftBehind: 1}
		imported := func(_ casefile.Session, _ int, err error) { do(t, err) }
		imported(s.ImportSession(ctx, "bia", arrival))
		WantEqual(t, Must(s.Custody(ctx, "bia", "id"))(t).LeftBehind, 1)
		arrival.Evidence, arrival.LeftBehind = Must(s.OwnedEvidence(ctx, "ana", custody))(t), 0
		imported(s.ImportSession(ctx, "bia", arrival))
		arrived := Must(s.Custody(ctx, "bia", "id"))(t)
		WantEqual(t, []int{arrived.LeftBehind, arrived.Settled}, []int{0, 1})
		WantEqual(t, Must(s.OwnedEvidence(ctx, "bia", arrived))(t), arrival.Evidence)
	})
}
