package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func manualPage(t *testing.T, name string) (path, text string) {
	path = filepath.Join(Root(), "docs", name)
	return path, strings.ReplaceAll(contentOf(t, path), "\r\n", "\n")
}

// wantTable holds the table that follows a page's marker equal to the rows, the first of which has the headings.
func wantTable(t *testing.T, page string, rows [][]string) {
	t.Helper()
	const marker = "<!-- Generated from the code by: go test ./cmd/mcp-dadosbr -run Snapshot -update -->\n"
	var table strings.Builder
	for i, row := range rows {
		table.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	path, text := manualPage(t, page)
	WantText(t, text, marker)
	place := regexp.MustCompile(regexp.QuoteMeta(marker) + `\n(\|.*\n)*`)
	wantSnapshot(t, path, place.ReplaceAllLiteralString(text, marker+"\n"+table.String()))
}

func code(names ...string) string { return "`" + strings.Join(names, "`, `") + "`" }

func TestSnapshotOfChecks(t *testing.T) {
	rows := [][]string{{"Check", "Default", "How", "What it is"}}
	for _, s := range catalog.All() {
		how, byDefault := "Asked live", ""
		if s.Bulk != nil {
			how = "A " + s.Bulk.Cadence.Name + " list"
		}
		if s.Default {
			byDefault = "Yes"
		} else if s.Large() {
			byDefault = "Once stored"
		}
		rows = append(rows, []string{code(s.ID), byDefault, how, s.Summary})
	}
	wantTable(t, "due-diligence.md", rows)
}

func TestSnapshotOfPublishers(t *testing.T) {
	var publishers []source.Publisher
	checks := map[source.Publisher][]string{}
	for _, s := range catalog.All() {
		for _, publisher := range s.Publishers {
			if checks[publisher] == nil {
				publishers = append(publishers, publisher)
			}
			checks[publisher] = append(checks[publisher], s.ID)
		}
	}
	rows := [][]string{{"Source", "Checks", "Default pace", "Terms and notes"}}
	for _, publisher := range publishers {
		rows = append(rows, []string{code(publisher.Name), code(checks[publisher]...), fmt.Sprint(publisher.PerMinute, "/m"), publisher.Notes})
	}
	wantTable(t, "sources.md", rows)
}

func TestSnapshotOfRules(t *testing.T) {
	rows := [][]string{{"Rule", "Severity", "Raised when", "Usual innocent cause"}}
	for _, rule := range rules.All() {
		rows = append(rows, []string{code(rule.ID), rule.Severity, rule.When, rule.InnocentCause})
	}
	wantTable(t, "red-flags.md", rows)
	rows = rows[:1]
	for _, rule := range rules.AuditRules() {
		rows = append(rows, []string{code(rule.ID), rule.Severity, rule.When, rule.InnocentCause})
	}
	wantTable(t, "audit.md", rows)
}

func TestEveryGapCodeIsDocumented(t *testing.T) {
	_, page := manualPage(t, "due-diligence.md")
	declared := regexp.MustCompile(`GapCode = "(\w+)"`).FindAllStringSubmatch(contentOf(t, filepath.Join(Root(), "casefile", "gap.go")), -1)
	WantEqual(t, len(declared) > 0, true)
	for _, match := range declared {
		WantText(t, page, code(match[1]))
	}
}

// overlayOfTheExample returns a file for go's -overlay, which adds the manual's example list to the catalogue.
func overlayOfTheExample(t *testing.T) string {
	_, page := manualPage(t, "contributing.md")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(page, -1)
	WantEqual(t, len(blocks), 3)
	file, test, line := blocks[0][1], blocks[1][1], blocks[2][1]

	folder := filepath.Join(Root(), "internal", "data", "catalog")
	if _, err := os.Stat(filepath.Join(folder, "state_suspensions.go")); err == nil {
		t.Skip("The example has been added to the catalogue itself.")
	}
	sources := strings.Replace(contentOf(t, filepath.Join(folder, "catalog.go")), "\t}\n})", line+"\t}\n})", 1)
	return WriteFile(t, "overlay.json", JSON(Args{"Replace": map[string]string{
		filepath.Join(folder, "state_suspensions.go"):      WriteFile(t, "file.go", file),
		filepath.Join(folder, "state_suspensions_test.go"): WriteFile(t, "test.go", test),
		filepath.Join(folder, "catalog.go"):                WriteFile(t, "catalog.go", sources),
	}}))
}

func TestFollowingTheManualAddsAListAndItsFlag(t *testing.T) {
	if raceDetector {
		t.Skip("It builds programs of its own, which have no race detector.")
	}
	t.Parallel()
	overlay := overlayOfTheExample(t)
	passed := outputIn(t, Root(), nil, "go", "test", "-overlay", overlay, "-vet=off", "-v", "-run", "StateSuspensions|Declared|List", "./internal/data/catalog")
	WantText(t, passed, "--- PASS: TestStateSuspensions", "--- PASS: TestEveryListFindsOnlyThePartyThatARowNames/state_suspensions")

	w := vettingWorld(t)
	w.program = filepath.Join(t.TempDir(), filepath.Base(binary))
	outputIn(t, Root(), nil, "go", "build", "-overlay", overlay, "-o", w.program, "./cmd/mcp-dadosbr")
	w.vet(Bakery, "--checks", "state_suspensions").Want(t, "complete", false, "gaps.*.check", `["state_suspensions"]`)

	w.Route("dados.estado.example/", OK("Documento;Fornecedor;Início;Fim;Órgão\n"+Bakery+";PADARIA;01/02/2024;;Secretaria da Saúde\n"))
	w.vet(Bakery, "--checks", "state_suspensions").Want(t, "complete", true, "flags.*.rule", `["state_suspension"]`)
	w.screen(listOf(t, Bakery), "--checks", "state_suspensions").Want(t, "rows.0.flags", `["state_suspension"]`)
	WantText(t, w.with("DADOSBR_ESTADO_RATE=1/s").text(0, "lists", "status"), "state_suspensions")
	WantText(t, w.connect().Request("tools/list", nil).String(), "state_suspensions")
}
