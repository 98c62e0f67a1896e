package registry

import (
	"cmp"
	"context"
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

// Find searches by whole words. A company stands as its head office, unless a place or an
// activity is asked for or it is a branch's own trade name that matches.
func (r *Registry) Find(ctx context.Context, q Query) (Page, error) {
	return use(ctx, r, func(e *edition) (Page, error) {
		if err := e.checkCity(ctx, q.Municipio); err != nil {
			return Page{}, err
		}
		docs, err := e.ranked(ctx, q)
		page := Page{Provenance: e.summary.Origin()}
		page.Warn(e.summary.Lacking()...)
		for i := q.Offset; err == nil && i < len(docs); i++ {
			if len(page.Matches) == q.Limit {
				page.Next = i
				break
			}
			var root entity
			var place int
			if root, place, err = e.establishment(ctx, docs[i]); err == nil {
				if match, ok := q.confirm(root.record(root.establishments[place], e.codes)); ok {
					match.Offset = i
					page.Matches = append(page.Matches, match)
				}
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

func hasWords(name, wanted string) bool {
	all, _ := wordsOf(name)
	_, telling := wordsOf(wanted)
	return !slices.ContainsFunc(telling, func(word string) bool { return !slices.Contains(all, word) })
}

// confirm checks a row against the query, since the index holds only hashes.
func (q Query) confirm(company brazil.Company) (Match, bool) {
	match := Match{Company: company}
	if q.Partner+q.Document != "" {
		match.Partners = slices.DeleteFunc(slices.Clone(company.People()), func(p brazil.Partner) bool {
			return !hasWords(p.Nome, q.Partner) || (q.Document != "" && documentKey(p.Documento) != documentKey(q.Document))
		})
		if len(match.Partners) == 0 {
			return match, false
		}
	}
	return match, hasWords(company.RazaoSocial, q.Name) || hasWords(company.NomeFantasia, q.Name)
}

func (q Query) filters() (terms []term) {
	statusCode := map[string]string{brazil.Nula: "1", brazil.Ativa: "2", brazil.Suspensa: "3", brazil.Inapta: "4", brazil.Baixada: "8"}[q.Status]
	for _, filter := range [][2]string{{"uf", q.UF}, {"municipio", brazil.Squeeze(q.Municipio)}, {"cnae", q.CNAE}, {"status", statusCode}} {
		if filter[1] != "" {
			terms = append(terms, filterTerm(filter[0], filter[1]))
		}
	}
	return terms
}

// scored is a doc followed by a byte of rank, the lowest being the best.
type scored = posting

// ranked returns the query's docs, the best first.
func (e *edition) ranked(ctx context.Context, q Query) ([]int64, error) {
	var found []scored
	var err error
	filters := q.filters()
	byPartner := q.Partner+q.Document != ""
	if byPartner {
		found, err = e.search(ctx, partnerName, q.Partner, q.Document, false)
	}
	switch {
	case err != nil:
	case q.Name != "":
		var named []scored
		if named, err = e.byName(ctx, q); byPartner {
			named = slices.DeleteFunc(named, func(s scored) bool {
				_, ok := slices.BinarySearchFunc(found, s.doc(), func(p scored, doc int64) int { return cmp.Compare(p.doc(), doc) })
				return !ok
			})
		}
		found = named
	case !byPartner:
		found, err = e.matching(ctx, filters...)
		filters = nil
	}
	for i := 0; i < len(filters) && err == nil; i++ {
		var list []byte
		list, err = e.list(ctx, filters[i])
		found = retain(found, list, 8)
	}
	return bestFirst(found), err
}

func (e *edition) byName(ctx context.Context, q Query) ([]scored, error) {
	legal, err := e.search(ctx, legalName, q.Name, "", q.UF+q.Municipio+q.CNAE == "")
	if err != nil {
		return nil, err
	}
	trade, err := e.search(ctx, tradeName, q.Name, "", false)
	merged := make([]scored, 0, len(legal)+len(trade))
	for len(legal) > 0 && len(trade) > 0 {
		if legal[0] < trade[0] {
			merged, legal = append(merged, legal[0]), legal[1:]
		} else {
			merged, trade = append(merged, trade[0]), trade[1:]
		}
	}
	return append(append(merged, legal...), trade...), err
}

// search returns, in order of doc, the names of a field that have all the words.
func (e *edition) search(ctx context.Context, field byte, text, document string, headOfficesOnly bool) ([]scored, error) {
	_, words := wordsOf(text)
	var terms []term
	for _, word := range words {
		terms = append(terms, termOf(field, word))
	}
	if document != "" {
		terms = append(terms, termOf(partnerID, documentKey(document)))
	}
	found, err := e.matching(ctx, terms...)
	var opening []posting
	if len(words) > 0 && len(found) > 0 {
		var list []byte
		list, err = e.list(ctx, termOf(field|0x20, words[0]))
		opening = retain(slices.Clone(found), list, 0)
	}
	kept := found[:0]
	for _, p := range found {
		opens := len(opening) > 0 && opening[0] == p
		if opens {
			opening = opening[1:]
		}
		if branch := field != partnerName && p.traits()&branchBit != 0; !branch || !headOfficesOnly {
			kept = append(kept, postingOf(p.doc(), rank(p.traits(), len(words), opens, branch)))
		}
	}
	return kept, err
}

// rank prefers, in this order: no other words; starting with the first word; active; fewer
// other words; the head office.
func rank(traits, words int, opens, branch bool) int {
	extra := max(traits&wordsMask-words, 0)
	value := extra << 1
	for bit, worse := range [...]bool{0: branch, 4: traits&inactiveBit != 0, 5: !opens, 6: extra > 0} {
		if worse {
			value |= 1 << bit
		}
	}
	return value
}

// bestFirst keeps each doc's best rank and sorts by counting, as a common word has millions.
func bestFirst(found []scored) []int64 {
	unique := found[:0]
	for _, s := range found {
		if last := len(unique) - 1; last >= 0 && unique[last].doc() == s.doc() {
			unique[last] = min(unique[last], s)
		} else {
			unique = append(unique, s)
		}
	}
	var starts [257]int
	for _, s := range unique {
		starts[s.traits()+1]++
	}
	for i := range 256 {
		starts[i+1] += starts[i]
	}
	docs := make([]int64, len(unique))
	for _, s := range unique {
		docs[starts[s.traits()]] = s.doc()
		starts[s.traits()]++
	}
	return docs
}
