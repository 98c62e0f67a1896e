package receita

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var now = time.Date(2026, 11, 1, 12, 0, 0, 0, time.UTC)

func TestAStampIsReadInTheLatestYearThatFits(t *testing.T) {
	for member, want := range map[string]brazil.Date{
		"K3241.K03200Y0.D61010.EMPRECSV": "2026-10-10",
		"F.K03200$W.SIMPLES.CSV.D51213":  "2025-12-13",
		"K.D90112.CSV":                   "2019-01-12",
		"K.D61310.CSV":                   "",
		"K.D610100.CSV":                  "",
		"empresas.csv":                   "",
	} {
		WantEqual(t, stampOf(member, now), want)
	}
	WantEqual(t, stampOf("K.D70101.CSV", time.Date(2026, 12, 31, 23, 0, 0, 0, time.UTC)), "2027-01-01")
}

func TestOpenNamesAllThatIsWrong(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		WantEqual(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600), nil)
	}
	_, err := Open(dir, now)
	WantError(t, err, casefile.InvalidInput, "holds no release")

	content := zipped(t, "K.D61010.CSV", "rows")
	for _, name := range FileNames() {
		write(name, content)
	}
	release := Must(Open(dir, now))(t)
	release.Close()
	WantEqual(t, release.Date, "2026-10-10")
	WantEqual(t, release.TextBytes, int64(37*len("rows")))
	WantEqual(t, release.Parts[36].Table, Partners)

	WantEqual(t, os.Remove(filepath.Join(dir, "Socios3.zip")), nil)
	write("Paises.zip", content[:len(content)/2])
	write("Cnaes.zip", zipped(t, "K.D60912.CSV", "rows"))
	_, err = Open(dir, now)
	WantError(t, err, casefile.InvalidInput,
		"missing: Socios3.zip", "damaged or cut short: Paises.zip", "from 2026-09-12, while the rest are from 2026-10-10: Cnaes.zip")
}
