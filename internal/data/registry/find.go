package registry

import (
	"context"
	"math"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Query is a search. All that it sets must hold, and Partner and Document for the same partner.
type Query struct {
	Name, Partner string
	// Document is a masked CPF, a CNPJ or a root.
	Document string
	// CNAE has 2, 4 or 7 digits, and Status is one of brazil's.
	UF, Municipio, CNAE, Status string
	Offset, Limit               int
}

func (q Query) byPartner() bool { return q.Partner != "" || q.Document != "" }

func (q Query) byPlaceOrActivity() bool { return q.UF != "" || q.Municipio != "" || q.CNAE != "" }

// Page is some of a search's results, the best first.
type Page struct {
	Matches []Match
	// Next is the Offset of the following page, or 0.
	Next int
	casefile.Provenance
	casefile.Notes
}

// Match is an establishment, with the partners that the query is about.
type Match struct {
	brazil.Company
	Partners []brazil.Partner
	// Offset is where a page that starts with it would begin.
	Offset int
}

// spareDocs is how many more docs are ranked than a page needs, to replace those that turn out
// not to match when their rows are read.
const spareDocs = 1000

func (q Query) docsWanted() int { return min(q.Offset, math.MaxInt32/2) + q.Limit + spareDocs }

// Find searches by whole words. A company stands as its head office, unless a place or an
// activity is asked for or it is a branch's own trade name that matches.
func (r *Registry) Find(ctx context.Context, q Query) (Page, error) {
	return use(ctx, r, func(e *edition) (Page, error) {
		if err := e.checkCity(ctx, q.Municipio); err != nil {
			return Page{}, err
		}
		found, err := e.candidates(ctx, q)
		docs, total := bestFirst(found, q.docsWanted())
		page := Page{Provenance: e.summary.Origin()}
		page.Warn(e.summary.Lacking()...)
		for i := q.Offset; err == nil && i < total; i++ {
			if len(page.Matches) == q.Limit || i == len(docs) {
				page.Next = i
				break
			}
			var root entity
			var place int
			root, place, err = e.establishment(ctx, docs[i])
			if err != nil {
				break
			}
			company := root.record(root.establishments[place], e.codes)
			if result, ok := q.confirm(company); ok {
				result.Offset = i
				page.Matches = append(page.Matches, result)
			}
		}
		return page, err
	})
}

// checkCity keeps a misspelt city from reading as one without such companies.
func (e *edition) checkCity(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	list, err := e.list(ctx, filterTerm("municipio", brazil.Squeeze(name)))
	if err == nil && list == nil {
		return casefile.Errorf(casefile.InvalidInput, "the registry has no city called %q; give its name alone, and the state as uf", name)
	}
	return err
}

// hasWords reports whether name has every distinctive word of wanted.
func hasWords(name, wanted string) bool {
	all, _ := wordsOf(name)
	_, distinctive := wordsOf(wanted)
	return !slices.ContainsFunc(distinctive, func(word string) bool { return !slices.Contains(all, word) })
}

// confirm checks a row against the query, since the index holds only hashes.
func (q Query) confirm(company brazil.Company) (Match, bool) {
	result := Match{Company: company}
	for _, partner := range company.People() {
		if q.byPartner() && q.matchesPartner(partner) {
			result.Partners = append(result.Partners, partner)
		}
	}
	if q.byPartner() && len(result.Partners) == 0 {
		return result, false
	}
	return result, hasWords(company.RazaoSocial, q.Name) || hasWords(company.NomeFantasia, q.Name)
}

func (q Query) matchesPartner(partner brazil.Partner) bool {
	if q.Document != "" && documentKey(partner.Documento) != documentKey(q.Document) {
		return false
	}
	return hasWords(partner.Nome, q.Partner)
}

const activeStatus = "2"

// statusCodes are the release's codes for each status, without their leading zero.
var statusCodes = map[string]string{
	brazil.Nula: "1", brazil.Ativa: activeStatus, brazil.Suspensa: "3", brazil.Inapta: "4", brazil.Baixada: "8",
}

func (q Query) filters() (terms []term) {
	for _, filter := range []struct{ name, value string }{
		{"uf", q.UF},
		{"municipio", brazil.Squeeze(q.Municipio)},
		{"cnae", q.CNAE},
		{"status", statusCodes[q.Status]},
	} {
		if filter.value != "" {
			terms = append(terms, filterTerm(filter.name, filter.value))
		}
	}
	return terms
}
