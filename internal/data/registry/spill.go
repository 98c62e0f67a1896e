package registry

import (
	"os"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/spill"
)

// spillBudget is the memory that all of a spill's buffers share.
const spillBudget = 48 << 20

// spillFile is a spill beside the registry that is being built.
type spillFile struct {
	*spill.Spill
	file *os.File
}

func newSpill(path string, shares int) (*spillFile, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_TRUNC, 0o600) //nolint:gosec // A name of ours in the data folder.
	return &spillFile{Spill: spill.New(file, shares, spillBudget), file: file}, err
}

func (s *spillFile) remove() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name()) // What is left is removed by the next import.
}
