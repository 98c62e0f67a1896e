// Package report writes an investigation as one self-contained HTML page in Portuguese,
// to be filed or printed. html/template keeps all outside text as text.
package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/nextsteps"
)

var (
	//go:embed report.html
	layout string
	//go:embed cover.html
	coverLayout string
	//go:embed report.css
	style string
)

// Page is what a report shows.
type Page struct {
	nextsteps.File
	Version     string
	GeneratedAt time.Time
	// Notice is shown above everything else.
	Notice string
}

// Write renders the page.
func Write(w io.Writer, page Page) error {
	parsed, err := template.New("report").Funcs(wording()).Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) }, //nolint:gosec // Our own embedded file.
	}).Parse(layout + coverLayout)
	if err != nil {
		return err
	}
	return parsed.Execute(w, page)
}

// Path returns the chain of companies that led to a subject, ending in it, or nothing if
// it was not reached through another.
func (p Page) Path(subject nextsteps.Subject) []brazil.Company {
	path := []brazil.Company{subject.Company}
	for len(path) <= len(p.Subjects) {
		i := slices.IndexFunc(p.Subjects, func(s nextsteps.Subject) bool { return s.Company.CNPJ == subject.PartnerOf })
		if i < 0 {
			break
		}
		subject = p.Subjects[i]
		path = slices.Insert(path, 0, subject.Company)
	}
	if len(path) == 1 {
		return nil
	}
	return path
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

// IsMissing reports whether an evidence id leads nowhere.
func (p Page) IsMissing(id string) bool { return slices.Contains(p.Missing, id) }
