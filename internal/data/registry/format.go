// Package registry is the Receita Federal's whole release on one disk: imported once, and
// then read by any number of processes.
//
// A registry is one read-only SQLite file with two tables of blocks. Rows are grouped by
// CNPJ root and packed with zstd. The index maps the hash of a term, such as a word of a name
// or a phone, to a sorted list of establishments. docs/registry.md says why it is not FTS5.
// A second file of the same layout, the history, has the partners of earlier releases.
package registry

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

// formatVersion must change with the layout that this file defines, and with how terms are made,
// which includes the keys of package match. Format 1 has no stems and other keys of addresses, and is still read.
const formatVersion = 2

const schema = `
CREATE TABLE summary (json TEXT NOT NULL);
CREATE TABLE codes (list TEXT, code TEXT, label TEXT NOT NULL, PRIMARY KEY (list, code)) WITHOUT ROWID;
CREATE TABLE row_blocks (first_doc INTEGER PRIMARY KEY, first_key INTEGER NOT NULL, data BLOB NOT NULL);
CREATE UNIQUE INDEX row_blocks_by_key ON row_blocks (first_key);
CREATE TABLE term_blocks (first_term INTEGER PRIMARY KEY, data BLOB NOT NULL);
`

const (
	rowBlockBytes  = 8 << 10
	termBlockBytes = 3800
)

// A stored row is a line in Latin-1: the root, one of these kinds, and the release's other
// fields, each after a fieldMark. A root's rows are together, in this order.
const (
	companyRow       = 'A'
	simplesRow       = 'B'
	partnerRow       = 'C'
	establishmentRow = 'D'

	rootLength = 8
	fieldMark  = "\x1f"
)

// Summary describes a registry.
type Summary struct {
	Format     int         `json:"format"`
	DataDate   brazil.Date `json:"dataDate"`
	ImportedAt time.Time   `json:"importedAt"`

	Companies      int `json:"companies"`
	Establishments int `json:"establishments"`
	Partners       int `json:"partners"`
	// Unreadable counts, by zip, the rows that could not be read.
	Unreadable map[string]int `json:"unreadable"`
	// LostPartnersOf has the root of each of those that was a partner's, if that much could be read.
	LostPartnersOf []string `json:"lostPartnersOf,omitempty"`
	// Unattached counts the rows of roots that have no establishment, which nothing can look up.
	Unattached int `json:"unattached"`
	// Nameless counts the establishments whose company row is missing.
	Nameless int `json:"nameless"`

	// Partitions is the number of shares that roots are hashed into.
	Partitions int   `json:"partitions"`
	Bytes      int64 `json:"bytes,omitempty"`
	// History has the releases whose partners are known. Only a history file stores it.
	History tenure.Releases `json:"history,omitempty"`
}

// Outdated words what a new import would add to a registry of an older format. Otherwise it is empty.
func (s Summary) Outdated() string {
	if s.Format == formatVersion {
		return ""
	}
	return "This registry has an older index, which misses many abbreviated names and respelt addresses; `mcp-dadosbr registry import` would add them."
}

// Origin returns the provenance that every answer from the registry carries.
func (s Summary) Origin() casefile.Provenance {
	return casefile.Provenance{Source: "registry", FetchedAt: s.ImportedAt, DataDate: string(s.DataDate)}
}

// named counts the establishments that have a company row.
func (s Summary) named() int { return s.Establishments - s.Nameless }

// Lacking returns the warning that every answer carries if the import lost rows, and otherwise nil.
func (s Summary) Lacking() []string {
	if len(s.Unreadable) == 0 {
		return nil
	}
	return []string{"Some rows of the release could not be imported, so a company or a partner may be missing; " +
		"see `mcp-dadosbr registry status`."}
}

// Losses report what the import could not use.
func (s Summary) Losses() []string {
	var warnings []string
	for _, name := range slices.Sorted(maps.Keys(s.Unreadable)) {
		warnings = append(warnings, fmt.Sprintf("%d rows of %s could not be read, and are missing.", s.Unreadable[name], name))
	}
	if s.Unattached+s.Nameless > 0 {
		warnings = append(warnings, fmt.Sprintf("%d rows belong to no establishment, and %d establishments have no company row.",
			s.Unattached, s.Nameless))
	}
	return warnings
}

// rootNumber reads a root as a number in base 36, which keeps its order and fits in 42 bits.
func rootNumber(root string) (int64, bool) {
	number, err := strconv.ParseUint(root, 36, 42)
	return int64(number), err == nil && len(root) == rootLength
}

// goldenRatio is the multiplier of Fibonacci hashing, which spreads neighbouring numbers evenly.
const goldenRatio = 0x9E3779B97F4A7C15

func partitionOf(root int64, partitions int) int {
	return int((uint64(root) * goldenRatio >> 33) % uint64(partitions)) //nolint:gosec // Both are small and positive.
}

// rootKey orders roots as the row blocks do: by partition, then by root.
func rootKey(root int64, partitions int) int64 {
	return int64(partitionOf(root, partitions))<<42 | root
}

// rootOfKey undoes rootKey.
func rootOfKey(key int64) string {
	return fmt.Sprintf("%0*s", rootLength, strings.ToUpper(strconv.FormatInt(key&(1<<42-1), 36)))
}

// A term is the hash of a field and a value. The few that collide cost nothing but time,
// since every result is checked against its row.
type term uint64

const termBits = 48

// The fields of terms.
const (
	legalName   = 'L'
	tradeName   = 'T'
	partnerName = 'P'
	partnerID   = 'I'
	contactKey  = 'K'
	filterKey   = 'F'
)

// termOf hashes a field and the pieces of a value with FNV-1a. It is written out because hash/fnv would allocate for each of a billion terms.
func termOf(field byte, value ...string) term {
	const offset, prime = 14695981039346656037, 1099511628211
	sum := (offset ^ uint64(field)) * prime
	for _, piece := range value {
		for i := range len(piece) {
			sum = (sum ^ uint64(piece[i])) * prime
		}
	}
	return term((sum ^ sum>>32) * goldenRatio >> (64 - termBits))
}

// openingTerm marks the word that a name starts with. Its field is the name's, in lower case.
func openingTerm(field byte, word string) term { return termOf(field|0x20, word) }

// stemLength is how many letters of a longer word are indexed by themselves too, so that an abbreviation finds it.
const stemLength = 4

func stemTerm(field byte, stem string) term { return termOf(field, stem, "*") }

// A posting is an establishment's number, its doc, followed by a byte of traits. The traits
// are the same for all words of one name, which lets results be ranked without reading a
// row, and keeps words of different partners from matching together.
type posting uint64

const traitBits = 8

// The bits of the traits. The lowest three count the name's words, up to 7, and the next marks an
// establishment that is not active. In a company's name the fifth marks a branch; in a partner's
// name the top four hold the partner's place in the list, modulo slots.
const (
	wordsMask   = 0b111
	inactiveBit = 1 << 3
	branchBit   = 1 << 4
	slotShift   = 4
	slots       = 16
)

func postingOf(doc int64, traits int) posting {
	return posting(doc)<<traitBits | posting(traits) //nolint:gosec // Both are positive.
}

func (p posting) doc() int64  { return int64(p >> traitBits) }
func (p posting) traits() int { return int(p & 0xff) }
