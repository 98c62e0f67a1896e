package store_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestBusyWritersFollowAFolderThatIsMoved(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let an open file be moved")
	}
	t.Parallel()
	dir, movedTo := filepath.Join(t.TempDir(), "data"), filepath.Join(t.TempDir(), "moved")
	s := store.New(store.Options{Dir: dir})
	var losses, written atomic.Int32
	s.OnLoss(func() { losses.Add(1) })
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			for i := range 25 {
				_, err := s.AppendThoughts(t.Context(), "ana", strconv.Itoa(100*writer+i), 0, saying("x"))
				do(t, err, s.Volatile())
				if written.Add(1) == 20 {
					do(t, os.Rename(dir, movedTo))
				}
			}
		})
	}
	writers.Wait()
	do(t, s.Close())

	sessionsIn := func(dir string) int {
		reopened := store.New(store.Options{Dir: dir})
		defer reopened.Close()
		return Must(reopened.Holdings(t.Context(), "ana"))(t).Sessions
	}
	WantEqual(t, losses.Load(), 1)
	WantEqual(t, sessionsIn(dir)+sessionsIn(movedTo), 100)
}
