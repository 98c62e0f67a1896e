// Package report writes an investigation as one self-contained HTML page in Portuguese,
// to be filed or printed. html/template keeps all outside text as text.
package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/drawing"
)

var (
	//go:embed report.html
	layout string
	//go:embed cover.html
	coverLayout string
	//go:embed summary.html
	summaryLayout string
	//go:embed report.css
	style string
)

// Page is what a report shows.
type Page struct {
	cases.File
	Version     string
	GeneratedAt time.Time
	// Notice is shown above everything else.
	Notice string
	// Altered is set when the hashes of the session do not hold.
	Altered bool
}

func newTemplate(css string) *template.Template {
	return template.New("report").Funcs(wording()).Funcs(template.FuncMap{
		"style":       func() template.CSS { return template.CSS(css) }, //nolint:gosec // Our own embedded files.
		"figureStyle": drawing.Style, "figureScript": drawing.Script, "figureScriptHash": drawing.ScriptHash,
	})
}

func write(w io.Writer, page Page) error {
	parsed, err := newTemplate(style).Parse(layout + coverLayout + summaryLayout)
	if err != nil {
		return err
	}
	return parsed.Execute(w, page)
}

// Step is a thought, with the later thoughts that revise it.
type Step struct {
	casefile.Thought
	RevisedBy []int
}

// Steps returns the reasoning. A revision is of the latest earlier thought with that number.
func (p Page) Steps() []Step {
	steps := make([]Step, len(p.Thoughts))
	latest := map[int]int{}
	for i, thought := range p.Thoughts {
		steps[i].Thought = thought
		if revised, ok := latest[thought.RevisesThought]; ok {
			steps[revised].RevisedBy = append(steps[revised].RevisedBy, thought.ThoughtNumber)
		}
		latest[thought.ThoughtNumber] = i
	}
	return steps
}

// Exhibit is a piece of evidence as the report lists it.
type Exhibit struct {
	casefile.Evidence
	// SameFileAs is the id of an earlier one from the same file of the same source, which has its address and digest.
	SameFileAs string
}

// Exhibits returns the evidence, with each list's file described once.
func (p Page) Exhibits() []Exhibit {
	exhibits := make([]Exhibit, len(p.Evidence))
	firstOfFile := map[[2]string]string{}
	for i, evidence := range p.Evidence {
		file := [2]string{evidence.URL, evidence.SHA256}
		exhibits[i] = Exhibit{Evidence: evidence, SameFileAs: firstOfFile[file]}
		if firstOfFile[file] == "" && evidence.SHA256 != "" {
			firstOfFile[file] = evidence.ID
		}
	}
	return exhibits
}

// IsMissing reports whether an evidence id leads nowhere.
func (p Page) IsMissing(id string) bool { return slices.Contains(p.Missing, id) }
