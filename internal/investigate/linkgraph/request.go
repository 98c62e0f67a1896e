package linkgraph

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
)

const (
	maxCompanies = bidders.MaxCompanies
	maxDepth     = 3
)

// LinksRequest is the arguments of cnpj_links.
type LinksRequest struct {
	CNPJs  []string `json:"cnpjs" desc:"2 to 50 CNPJs to compare, or one for its network."`
	Text   string   `json:"text" desc:"Pasted minutes or notes, in place of cnpjs. A public body in them is taken for the buyer."`
	Depth  int      `json:"depth" arg:"min=1,max=3" desc:"For one company, how many steps out to go. Default 2."`
	Date   string   `json:"date" desc:"The day that matters, as YYYY-MM-DD. Default today."`
	Expand []string `json:"expand" desc:"CNPJs or people's names from an earlier reply, whose neighbours to add."`
	Cursor string   `json:"cursor" desc:"A reply's nextCursor, for more links and people."`
}

// parse sets the graph's date, and returns the companies that were asked about.
func (m *mapping) parse(ctx context.Context, request LinksRequest) ([]brazil.CNPJ, error) {
	switch {
	case len(request.CNPJs) > maxCompanies:
		return nil, casefile.Errorf(casefile.TooLarge, "cnpjs has %d companies, over the limit of %d", len(request.CNPJs), maxCompanies)
	case len(request.Expand) > maxExpansions:
		return nil, casefile.Errorf(casefile.TooLarge, "expand has %d entries, over the limit of %d", len(request.Expand), maxExpansions)
	case (len(request.CNPJs) == 0) == (request.Text == "") || request.Depth < 0 || request.Depth > maxDepth:
		return nil, casefile.Errorf(casefile.InvalidInput, "give from 1 to %d cnpjs, or else text, and a depth from 1 to %d", maxCompanies, maxDepth)
	}
	today := brazil.DateOf(m.Now())
	m.Date = brazil.ParseDate(cmp.Or(request.Date, string(today)))
	if m.Date == "" {
		return nil, casefile.Errorf(casefile.InvalidInput, "date must be a real day, as YYYY-MM-DD or DD/MM/YYYY")
	}
	if request.Text != "" {
		return m.readText(ctx, request.Text)
	}
	return m.readList(request.CNPJs)
}

// readList goes on without a mistyped number as long as there is still something to compare.
func (m *mapping) readList(list []string) (asked []brazil.CNPJ, err error) {
	var firstMistake error
	for i, text := range list {
		cnpj, padded, err := brazil.ParseCNPJ(text)
		switch {
		case err != nil:
			firstMistake = cmp.Or(firstMistake, casefile.Errorf(casefile.InvalidInput, "CNPJ number %d of the list: %v", i+1, err))
			m.Unreadable = append(m.Unreadable, echoed(text))
		case slices.Contains(asked, cnpj):
			m.Warn("O CNPJ " + cnpj.Formatted() + " foi informado mais de uma vez.")
		case padded != "":
			m.Warn("Um CNPJ tinha perdido os zeros à esquerda e foi lido como " + cnpj.Formatted() + ".")
			asked = append(asked, cnpj)
		default:
			asked = append(asked, cnpj)
		}
	}
	if firstMistake == nil {
		return asked, nil
	}
	if len(asked) < 2 {
		return nil, firstMistake
	}
	m.Warn("A lista tem números que não são CNPJ, e essas empresas não foram comparadas; confira no original: " + strings.Join(m.Unreadable, ", ") + ".")
	return asked, nil
}

// echoed returns what a user typed in a form that a reply may repeat.
func echoed(text string) string {
	const longest = 60
	return cmp.Or(brazil.Shorten(brazil.MaskName(brazil.CleanText(text)), longest), "(vazio)")
}

// readText returns the companies in pasted text, and notes in the graph what else was there.
func (m *mapping) readText(ctx context.Context, text string) ([]brazil.CNPJ, error) {
	reading, err := bidders.Read(ctx, text, bidders.Options{Lookup: m.Lookup, Most: maxCompanies})
	if err != nil {
		return nil, err
	}
	m.Buyer, m.Unreadable = reading.Buyer, reading.Numbers.Unreadable()
	m.Warn(reading.Warnings...)
	if len(m.Unreadable) > 0 {
		m.Warn("O texto tem números que parecem CNPJ e não são, e essas empresas não foram comparadas; confira no original: " + strings.Join(m.Unreadable, ", ") + ".")
	}
	return reading.Numbers.CNPJs(), nil
}
