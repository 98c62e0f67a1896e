package spill_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/spill"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestEachShareComesBackWholeAndInOrderFromDisk(t *testing.T) {
	file := Must(os.CreateTemp(t.TempDir(), "spill"))(t)
	defer file.Close()
	s, want := spill.New(file, 3, 60), make([]string, 3)
	for i := range 100 {
		piece := fmt.Sprint(i, ",")
		want[i%3] += piece
		WantEqual(t, s.Add(i%3, []byte(piece)), nil)
	}
	WantEqual(t, Must(file.Stat())(t).Size() > 0, true)
	for share := range s.Shares() {
		WantEqual(t, string(Must(s.Take(share))(t)), want[share])
	}
}
