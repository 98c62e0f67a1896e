package drawing

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"
	"sync"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

var (
	//go:embed page/figure.html
	figureLayout string
	//go:embed page/figure.css
	figureStyle string
	//go:embed page/figure.js
	figureScript string
)

// mostTies is how many of a box's ties its panel lists.
const mostTies = 40

// templates are parsed when first needed, so that a server that draws nothing starts no slower.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"label":     dossier.Label,
		"review":    reviews.Describe,
		"day":       func(date string) string { return brazil.Date(date).Formatted() },
		"join":      func(parts ...string) string { return texts.Join(" · ", parts...) },
		"list":      func(items []string) string { return strings.Join(items, "; ") },
		"prefixed":  texts.Prefixed,
		"firstTies": func(ties []string) []string { return ties[:min(len(ties), mostTies)] },
		"moreTies":  func(ties []string) int { return max(len(ties)-mostTies, 0) },
	}).Parse(figureLayout))
})

func render(name string, graph *linkgraph.Graph) (string, error) {
	var markup strings.Builder
	err := templates().ExecuteTemplate(&markup, name, newFigure(graph))
	return markup.String(), err
}

// Figure returns the picture of a graph, with its legend and a hidden panel for each box. A page that
// has it needs Style, and Script after it to make it interactive.
func Figure(graph *linkgraph.Graph) (template.HTML, error) {
	markup, err := render("figure", graph)
	return template.HTML(markup), err //nolint:gosec // html/template has escaped all that came from outside.
}

// Style takes its colours from the page's variables: paper, ink, soft, line, red, amber and blue.
func Style() template.CSS { return template.CSS(figureStyle) } //nolint:gosec // Our own embedded file.

// Script goes into a script element of type module.
func Script() template.JS { return template.JS(figureScript) } //nolint:gosec // Our own embedded file.

// ScriptHash lets a content security policy allow Script and no other.
func ScriptHash() string {
	digest := sha256.Sum256([]byte(figureScript))
	return "sha256-" + base64.StdEncoding.EncodeToString(digest[:])
}
