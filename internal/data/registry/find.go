package registry

import (
	"context"
	"math"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// Page is some of a search's results, the best first.
type Page struct {
	Matches []Match
	// Next is the Offset of the following page, or 0.
	Next int
	// Unmatched has, when a search has no exact match, the words that no name has in any form.
	Unmatched []string
	casefile.Provenance
	casefile.Notes
}

// Match is an establishment, with the partners that the query is about.
type Match struct {
	brazil.Company
	Partners []brazil.Partner
	Reason   Reason
	// Offset is where a page that starts with it would begin.
	Offset int
}

// spareDocs is how many more docs are ranked than a page needs, to replace those that turn out
// not to match when their rows are read.
const spareDocs = 1000

func (q Query) docsWanted() int { return min(q.Offset, math.MaxInt32/2) + q.Limit + spareDocs }

// Find searches by whole words, and then for close names. A company stands as its head office, unless
// a place or an activity is asked for or it is a branch's own trade name that matches.
func (r *Registry) Find(ctx context.Context, q Query) (Page, error) {
	return use(ctx, r, func(e *edition) (Page, error) {
		q, err := e.withCity(ctx, q)
		if err != nil {
			return Page{}, err
		}
		found, err := e.candidates(ctx, q)
		if err != nil {
			return Page{}, err
		}
		wholeNames := countWholeNames(found)
		docs, total := bestFirst(found, q.docsWanted())
		page := Page{Provenance: e.summary.Origin()}
		page.Warn(e.summary.Lacking()...)
		if q.Name != "" {
			if err := e.putLiteralFirst(ctx, q.Name, docs[:min(len(docs), wholeNames, mostRead)]); err != nil {
				return Page{}, err
			}
		}
		err = e.addExact(ctx, &page, q, docs, total)
		if err != nil || page.Next > 0 || !q.Close {
			return page, err
		}
		err = e.addClose(ctx, &page, q, total, wholeNames > 0 && q.Name != "")
		return page, err
	})
}

// countWholeNames counts the candidates that start like the typed name and have no other word.
func countWholeNames(found []scored) (count int) {
	for _, p := range found {
		if p.traits() < rankOtherOpening {
			count++
		}
	}
	return count
}

// putLiteralFirst moves to the front the names that are the typed one letter for letter. Ranks cannot tell
// them from those with another legal form, or with the same words in another order.
func (e *edition) putLiteralFirst(ctx context.Context, typed string, docs []int64) error {
	if len(docs) < 2 {
		return nil
	}
	typed = brazil.Squeeze(typed)
	var legal, trade, others []int64
	for _, doc := range docs {
		company, err := e.record(ctx, doc)
		switch {
		case err != nil:
			return err
		case brazil.Squeeze(company.RazaoSocial) == typed:
			legal = append(legal, doc)
		case brazil.Squeeze(company.NomeFantasia) == typed:
			trade = append(trade, doc)
		default:
			others = append(others, doc)
		}
	}
	copy(docs, slices.Concat(legal, trade, others))
	return nil
}

// addExact fills the page from docs, which are the first of total candidates.
func (e *edition) addExact(ctx context.Context, page *Page, q Query, docs []int64, total int) error {
	for i := q.Offset; i < total; i++ {
		if len(page.Matches) == q.Limit || i >= len(docs) {
			page.Next = i
			return nil
		}
		company, err := e.record(ctx, docs[i])
		if err != nil {
			return err
		}
		if result, ok := q.confirm(company); ok {
			result.Offset = i
			page.Matches = append(page.Matches, result)
		}
	}
	return nil
}

// addClose fills the rest of the page. The close matches take the offsets after those of the exact candidates.
func (e *edition) addClose(ctx context.Context, page *Page, q Query, exact int, wholeNameFound bool) error {
	matches, cut, err := e.closeMatches(ctx, q, wholeNameFound)
	if err != nil {
		return err
	}
	if cut {
		page.Warn("Only the nearest close matches are given, and there may be more; add a word, uf or municipio.")
	}
	for i, found := range matches {
		found.Offset = exact + i
		switch {
		case found.Offset < q.Offset:
		case len(page.Matches) == q.Limit:
			page.Next = found.Offset
			return nil
		default:
			page.Matches = append(page.Matches, found)
		}
	}
	if q.Name != "" && !wholeNameFound {
		page.Warn(e.summary.Outdated())
	}
	if exact == 0 && q.Offset == 0 {
		page.Unmatched, err = e.unmatchedWords(ctx, q)
	}
	return err
}

func (e *edition) unmatchedWords(ctx context.Context, q Query) (unmatched []string, err error) {
	words := match.ParseName(q.Name).Words
	for place, word := range words[:min(len(words), mostNearWords)] {
		forms := slices.Concat(formsOf(legalName, words, place, false), formsOf(tradeName, words, place, false), []form{wholeWord(partnerName, word)})
		// Any word can be cut into two pieces that some names have, and a short one may be a contraction.
		known, err := e.lookUp(ctx, slices.DeleteFunc(forms, func(f form) bool { return len(f.terms) > 1 }))
		if err != nil {
			return nil, err
		}
		if known.bytes == 0 && len(word) >= stemLength {
			unmatched = append(unmatched, word)
		}
	}
	_, partnerWords := wordsOf(q.Partner)
	for _, word := range partnerWords {
		known, err := e.lookUp(ctx, []form{wholeWord(partnerName, word), wholeWord(legalName, word)})
		if err != nil {
			return nil, err
		}
		if known.bytes == 0 && brazil.Digits(word) == "" {
			unmatched = append(unmatched, word)
		}
	}
	return unmatched, nil
}

// withCity puts the query's city in the Receita's spelling. It keeps a misspelt one from reading as one without such companies.
func (e *edition) withCity(ctx context.Context, q Query) (Query, error) {
	if q.Municipio == "" {
		return q, nil
	}
	for _, spelt := range []Query{q, q.inReceitaSpelling()} {
		list, err := e.list(ctx, filterTerm("municipio", brazil.Squeeze(spelt.Municipio)))
		if err != nil || list != nil {
			return spelt, err
		}
	}
	if town, differs := match.ReceitaTown(q.Municipio); differs && q.UF != "" && q.UF != town.UF {
		return q, casefile.Errorf(casefile.InvalidInput, "%q is in %s, not in %s", q.Municipio, town.UF, q.UF)
	}
	return q, casefile.Errorf(casefile.InvalidInput, "the registry has no city called %q; give its name alone, and the state as uf", q.Municipio)
}
