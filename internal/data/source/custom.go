package source

import (
	"context"
	"errors"
	"os"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Custom is how a list that is not one table is fetched and read.
type Custom struct {
	// Fetch, when set, gets the list's files in place of its URL.
	Fetch func(context.Context, Fetcher) ([]File, error)
	// Recognises tells, by a document's name and first bytes, whether a user's file belongs to the list.
	Recognises func(name string, start []byte) bool
	// Caution, when set, returns what the user who imports these files should know, or "".
	Caution func([]File) string
	// Read turns all the files of one edition into records. It fails for any sign of damage.
	Read func(context.Context, []File, Loader) (Summary, error)
}

// Fetcher downloads for Custom.Fetch.
type Fetcher struct {
	Get func(ctx context.Context, url string) (File, error)
	// StoredDate is that of the stored edition, if a download of the same date would add nothing to it.
	StoredDate brazil.Date
}

// ErrUnchanged is what Custom.Fetch returns when the publisher has nothing newer than the stored edition.
var ErrUnchanged = errors.New("the stored edition is the newest")

// Loader is what Custom.Read writes to.
type Loader struct {
	// Add files a record under the key of a party.
	Add func(party string, record casefile.Record) error
	// Scratch returns an empty file, which is deleted afterwards.
	Scratch func() (*os.File, error)
}

// Summary describes the files that Custom.Read has read.
type Summary struct {
	// Rows counts them all, also those about nobody of interest. Unmatchable counts the damaged ones.
	Rows, Unmatchable int
	// DataDate is set when the files themselves tell it.
	DataDate brazil.Date
	// Lacks tells analysts which part of the list the files do not have. It becomes a gap.
	Lacks string
}
