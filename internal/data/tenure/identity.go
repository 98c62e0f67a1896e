package tenure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

// party is all the entries of one company that stand for one partner.
type party struct {
	// entries are places in the timeline's entries, in rising order.
	entries   []int
	spellings []Spelling
	document  string
	in        []bool
}

// identify sorts entries into parties, in the order of their first entries. A partner whose name
// was corrected, or whose document was lost, stays one party.
func identify(entries []Entry) []party {
	parties := partiesByKey(entries)
	// Each clue leads to the parties that have shown it, and are candidates for the next one that does.
	shownBy := map[string][]int{}
	for i := range parties {
		clues := parties[i].clues(entries)
		home := i
		for _, clue := range clues {
			for _, earlier := range shownBy[clue] {
				if home == i && parties[earlier].mayBe(parties[i]) {
					home = earlier
				}
			}
		}
		if home != i {
			parties[home].absorb(parties[i])
			parties[i] = party{}
		}
		for _, clue := range clues {
			shownBy[clue] = append(shownBy[clue], home)
		}
	}
	parties = slices.DeleteFunc(parties, func(p party) bool { return p.entries == nil })
	for i := range parties {
		parties[i].spellings = spellingsOf(parties[i], entries)
	}
	return parties
}

// partiesByKey joins the entries that have one key or, without a document, one name.
func partiesByKey(entries []Entry) (parties []party) {
	places := map[string]int{}
	for i, entry := range entries {
		own := party{entries: []int{i}, document: documentOf(entry.Partner), in: slices.Clone(entry.In)}
		key := cmp.Or(entry.Partner.Key(), own.document+" "+brazil.Squeeze(entry.Partner.Nome))
		if place, known := places[key]; known {
			parties[place].absorb(own)
			continue
		}
		places[key] = len(parties)
		parties = append(parties, own)
	}
	return parties
}

// documentOf is the same for a company's root and for its whole CNPJ.
func documentOf(partner brazil.Partner) string {
	if cnpj, isCompany := partner.Company(); isCompany {
		return cnpj.Root()
	}
	return partner.Documento
}

// clues are the traits of which any one, within one company, shows two parties to be the same: the whole
// name; or the document, the day of entry and a word; or the document, the first name and the start of another word.
func (p party) clues(entries []Entry) (clues []string) {
	for _, i := range p.entries {
		partner := entries[i].Partner
		clues = append(clues, brazil.Squeeze(partner.Nome))
		words := strings.Fields(brazil.Fold(partner.Nome))
		for place, word := range words {
			// Words such as DE and DOS are in too many names.
			if len(word) <= 3 && place > 0 {
				continue
			}
			if partner.DataEntrada != "" && (p.document != "" || place == 0) {
				clues = append(clues, p.document+"|"+word+"|"+string(partner.DataEntrada))
			}
			if p.document != "" && place > 0 {
				// Misspellings, such as SOUSA for SOUZA, seldom touch the start of a word.
				clues = append(clues, p.document+"|"+word[:3]+"|"+words[0])
			}
		}
	}
	return texts.Distinct(clues...)
}

// mayBe is false for two parties that have different documents, or that one release lists side by side.
func (p party) mayBe(other party) bool {
	for i := range p.in {
		if p.in[i] && other.in[i] {
			return false
		}
	}
	return p.document == other.document || p.document == "" || other.document == ""
}

func (p *party) absorb(other party) {
	p.entries = append(p.entries, other.entries...)
	slices.Sort(p.entries)
	p.document = cmp.Or(p.document, other.document)
	for i := range p.in {
		p.in[i] = p.in[i] || other.in[i]
	}
}

// spellingsOf returns one for each key of a party's entries, that of the latest release first.
func spellingsOf(p party, entries []Entry) (spellings []Spelling) {
	seen := map[int]bool{}
	for place := range slices.Backward(p.in) {
		for _, i := range p.entries {
			if !entries[i].In[place] || seen[i] {
				continue
			}
			seen[i] = true
			spelling := spellingOf(entries[i].Partner)
			if spelling.Key != "" && !slices.ContainsFunc(spellings, func(s Spelling) bool { return s.Key == spelling.Key }) {
				spellings = append(spellings, spelling)
			}
		}
	}
	return spellings
}
