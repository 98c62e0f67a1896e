package datasets

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestEveryRecordOfALargeEditionIsFoundInOrder(t *testing.T) {
	m := newMachine(t)
	lists := m.lists()
	const parties, each = 5000, 3
	edition := Must(lists.writeDraft(t.Context(), "ceis", func(d *draft) error {
		for i := range parties * each {
			WantEqual(t, d.add(t.Context(), fmt.Sprint("party", i%parties), casefile.Record{Process: fmt.Sprint(i), Text: strings.Repeat("x", 50)}), nil)
		}
		return nil
	}))(t)
	if edition.IndexBlocks < 2 || edition.RecordBlocks <= blocksWrittenAtOnce {
		t.Fatalf("the edition is too small to prove anything: %+v", edition)
	}
	for i := range parties {
		var got []string
		for _, record := range Must(lists.blocks.records(t.Context(), edition, fmt.Sprint("party", i)))(t) {
			got = append(got, record.Process)
		}
		if want := []string{fmt.Sprint(i), fmt.Sprint(i + parties), fmt.Sprint(i + 2*parties)}; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	WantEqual(t, Must(lists.blocks.records(t.Context(), edition, "party"))(t), nil)
}

// Stored indexes depend on these values.
func TestTheHashOfAKeyNeverChanges(t *testing.T) {
	WantEqual(t, []uint64{hashOf("11222333"), hashOf("123456ANAINVENTADA")}, []uint64{365638363969, 197962951149})
}

func TestAnUpdateHoldsUpNeitherWritersNorReaders(t *testing.T) {
	m := newMachine(t)
	WantEqual(t, m.update(ceisOf(2), false), nil)
	// Another process saves evidence and searches the list, while a draft has written only a part.
	other := store.New(store.Options{Dir: m.home})
	defer other.Close()
	_, err := m.lists().writeDraft(t.Context(), "ceis", func(d *draft) error {
		for d.finished <= blocksWrittenAtOnce {
			WantEqual(t, d.add(t.Context(), "x", casefile.Record{Text: strings.Repeat("x", blockBytes)}), nil)
		}
		Must(other.Block(t.Context(), d.edition.ID, 0))(t)
		for _, s := range []*store.Store{m.store, other} {
			WantEqual(t, s.SaveEvidence(t.Context(), "ana", casefile.Evidence{ID: "ev_1"}), nil)
		}
		WantEqual(t, len(recordsOf(t, m.open("ceis"), company(1))), 1)
		return errors.New("the rest is rubbish")
	})
	WantText(t, err.Error(), "rubbish")
	WantNoText(t, Stored(t, m.home), strings.Repeat("x", blockBytes))
}

func TestALostOrDamagedBlockIsAnErrorAndNoClearance(t *testing.T) {
	for _, damage := range []string{"DELETE FROM edition_blocks WHERE number = 0", "DELETE FROM edition_blocks WHERE number = 1", "UPDATE edition_blocks SET data = substr(data, 1, 20)"} {
		m := newMachine(t)
		WantEqual(t, m.update(ceisOf(2), false), nil)
		db := Must(sql.Open("sqlite", filepath.Join(m.home, store.FileName)))(t)
		Must(db.Exec(damage))(t)
		WantEqual(t, db.Close(), nil)
		if records, err := m.open("ceis").Records(t.Context(), company(1).Root()); err == nil {
			t.Errorf("after %s the search gave %v", damage, records)
		}
	}
}

func TestAListStoredAsRowsBecomesAnEdition(t *testing.T) {
	m := newMachine(t)
	WantEqual(t, m.store.OnDisk(), nil)
	db := Must(sql.Open("sqlite", filepath.Join(m.home, store.FileName)))(t)
	defer db.Close()
	Must(db.Exec(`INSERT INTO lists VALUES ('ceis', '2026-06-29', $1, 'https://x.example/', 'abc', 4501);
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4500)
		INSERT INTO list_rows SELECT 'ceis', printf('7%07d', i), json_object('process', '' || i) FROM n;
		INSERT INTO list_rows VALUES ('cnep', '70000001', '{}')`, m.now.UnixMilli()))(t)

	var processes sync.WaitGroup
	for range 3 {
		processes.Go(func() {
			list := m.open("ceis")
			WantEqual(t, []any{gapCodes(list), list.Edition.SHA256, list.Edition.Rows, list.Edition.Matchable}, []any{"", "abc", 4501, 4500})
			for _, number := range []int{1, 2000, 2001, 4500} {
				WantEqual(t, recordsOf(t, list, company(number)), []casefile.Record{{Process: fmt.Sprint(number)}})
			}
		})
	}
	processes.Wait()
	var left int
	WantEqual(t, db.QueryRow("SELECT count(*) FROM list_rows").Scan(&left), nil)
	WantEqual(t, []int{left, len(m.Requests(""))}, []int{1, 0})
}
