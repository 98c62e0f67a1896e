// Package receita knows the Receita Federal's monthly CNPJ release: its 37 zips, where they
// are published, and how their rows are written.
package receita

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// The tables of a release, named as their zips are.
const (
	Companies      = "Empresas"
	Establishments = "Estabelecimentos"
	Partners       = "Socios"
	Simples        = "Simples"

	Activities     = "Cnaes"
	Reasons        = "Motivos"
	Municipalities = "Municipios"
	Natures        = "Naturezas"
	Countries      = "Paises"
	Roles          = "Qualificacoes"
)

// columns returns how many fields a table's rows have.
func columns(table string) int {
	switch table {
	case Establishments:
		return 30
	case Partners:
		return 11
	case Companies, Simples:
		return 7
	}
	return 2
}

// FileNames returns the zips of a complete release.
func FileNames() []string {
	var names []string
	for _, table := range []string{Activities, Reasons, Municipalities, Natures, Countries, Roles, Simples} {
		names = append(names, table+".zip")
	}
	return slices.Concat(names, partsOf(Companies), partsOf(Establishments), partsOf(Partners))
}

// partsOf returns the ten zips of a large table.
func partsOf(table string) (names []string) {
	for part := range 10 {
		names = append(names, fmt.Sprintf("%s%d.zip", table, part))
	}
	return names
}

// Release is one month's complete release, or all of its partners, open for reading.
type Release struct {
	// Date is the day on which the data was extracted.
	Date  brazil.Date
	Parts []Part
	// ZipBytes and TextBytes are its size, packed and unpacked.
	ZipBytes, TextBytes int64
}

// Part is one zip.
type Part struct {
	Name, Table string
	archive     *zip.ReadCloser
}

// Open checks that dir holds every zip, readable and of one month.
func Open(dir string, now time.Time) (*Release, error) {
	return open(dir, now, contents{
		names:   FileNames(),
		absent:  fmt.Sprintf("%s holds no release; get one with `mcp-dadosbr registry download %[1]s`", dir),
		unsound: "the release is not whole, and `registry download` would mend it",
	})
}

// OpenPartners is Open for the zips of partners alone.
func OpenPartners(dir string, now time.Time) (*Release, error) {
	return open(dir, now, contents{
		names:   partsOf(Partners),
		absent:  dir + " holds no month of partners, which is the ten zips from Socios0.zip to Socios9.zip",
		unsound: "the month's partners are not whole",
	})
}

// contents names the zips that a folder must have, and words the lack of all or of some.
type contents struct {
	names           []string
	absent, unsound string
}

func open(dir string, now time.Time, wanted contents) (*Release, error) {
	release := &Release{}
	var missing, broken []string
	byDate := map[brazil.Date][]string{}
	var modified time.Time
	for _, name := range wanted.names {
		archive, err := zip.OpenReader(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, name)
			continue
		}
		if err != nil {
			broken = append(broken, name)
			continue
		}
		table := strings.TrimRight(strings.TrimSuffix(name, ".zip"), "0123456789")
		release.Parts = append(release.Parts, Part{Name: name, Table: table, archive: archive})
		if len(archive.File) == 0 {
			broken = append(broken, name)
		}
		for _, member := range archive.File {
			release.ZipBytes += int64(member.CompressedSize64)    //nolint:gosec // A false size makes the read fail later.
			release.TextBytes += int64(member.UncompressedSize64) //nolint:gosec // As above.
			if date := stampOf(member.Name, now); date != "" {
				byDate[date] = append(byDate[date], name)
			} else if member.Modified.After(modified) {
				modified = member.Modified
			}
		}
	}
	if err := wanted.checkWhole(dir, missing, broken, byDate); err != nil {
		release.Close()
		return nil, err
	}
	// The date is that of the members' names, which by now agree, or else their newest time of change.
	release.Date = brazil.Date(modified.Format(time.DateOnly))
	for date := range byDate {
		release.Date = date
	}
	return release, nil
}

// checkWhole names the zips that are missing, broken, or of another date than most.
func (c contents) checkWhole(dir string, missing, broken []string, byDate map[brazil.Date][]string) error {
	if _, err := os.Stat(dir); err != nil || len(missing) == len(c.names) {
		return casefile.Errorf(casefile.InvalidInput, "%s", c.absent)
	}
	var problems []string
	if len(missing) > 0 {
		problems = append(problems, "missing: "+strings.Join(missing, ", "))
	}
	if len(broken) > 0 {
		problems = append(problems, "damaged or cut short: "+strings.Join(broken, ", "))
	}
	dates := slices.SortedFunc(maps.Keys(byDate), func(a, b brazil.Date) int { return len(byDate[b]) - len(byDate[a]) })
	for i := 1; i < len(dates); i++ {
		names := strings.Join(byDate[dates[i]], ", ")
		problems = append(problems, fmt.Sprintf("from %s, while the rest are from %s: %s", dates[i], dates[0], names))
	}
	if len(problems) == 0 {
		return nil
	}
	return casefile.Errorf(casefile.InvalidInput, "%s. Files that are %s", c.unsound, strings.Join(problems, "; "))
}

// stamp is the extraction date in a member's name: the year's last digit, the month and the day.
var stamp = regexp.MustCompile(`\.D(\d)(\d{4})(?:\.|$)`)

// stampOf returns the date in a member's name, in the latest year up to next month's that ends in its digit.
func stampOf(memberName string, now time.Time) brazil.Date {
	match := stamp.FindStringSubmatch(memberName)
	if match == nil {
		return ""
	}
	// A clock that is a little behind at the turn of the year must not make a release ten years old.
	latest := now.AddDate(0, 1, 0).Year()
	lastDigit := int(match[1][0] - '0')
	year := latest - (latest-lastDigit)%10
	return brazil.ParseDate(fmt.Sprint(year, match[2]))
}

// Close releases the zips.
func (r *Release) Close() {
	for _, part := range r.Parts {
		_ = part.archive.Close() // They were only read.
	}
}
