package registry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// index collects the postings of one partition. Its memory is used again for the next.
type index struct {
	codes codes
	// entries are in order of posting up to flushed, since each list must only rise. The rest are one establishment's.
	entries []indexEntry
	flushed int
	spare   []indexEntry
	// contacts are those of the present root, and fields those of its present row.
	contacts map[term]bool
	fields   []string
}

type indexEntry struct {
	term    term
	posting posting
}

func (x *index) add(t term, p posting) { x.entries = append(x.entries, indexEntry{t, p}) }

// addName returns the posting of the name's words.
func (x *index) addName(field byte, name string, doc int64, traits int) posting {
	all, distinctive := wordsOf(name)
	// The three numbers that open a sole trader's name are one root, and the name proper starts after them.
	opening, words := 0, len(distinctive)
	if startsWithRoot(name) && words > 3 {
		opening, words = 3, words-2
	}
	p := postingOf(doc, traits|min(words, wordsMask))
	for _, word := range all {
		x.add(termOf(field, word), p)
	}
	for _, word := range distinctive {
		if len(word) > stemLength && field != partnerName && word[0] > '9' {
			x.add(stemTerm(field, word[:stemLength]), p)
		}
	}
	if len(distinctive) > 0 {
		x.add(openingTerm(field, distinctive[opening]), p)
	}
	return p
}

// startsWithRoot holds for a name such as 12.345.678 ANA INVENTADA.
func startsWithRoot(name string) bool {
	return len(name) > 10 && name[2] == '.' && name[6] == '.' && name[10] == ' ' && name[0] <= '9'
}

// addEntity indexes a root whose establishments are numbered from firstDoc.
func (x *index) addEntity(e entity, firstDoc int64) {
	head := e.head(x.codes)
	headOffice := e.headOffice()
	// Each contact is indexed once for a root, so that its list counts companies and not branches.
	if x.contacts == nil || len(x.contacts) > smallMap {
		x.contacts = map[term]bool{}
	}
	clear(x.contacts)
	for i, row := range e.establishments {
		doc := firstDoc + int64(i)
		x.fields = slices.AppendSeq(x.fields[:0], strings.SplitSeq(fromLatin1(row), fieldMark))
		f := x.fields
		situation := strings.TrimLeft(f[status], "0")
		x.addFilters(f, situation, postingOf(doc, 0))
		traits := 0
		// A closed establishment's contacts are left out, because they may be someone else's by now.
		if situation == activeStatus {
			x.addContacts(f, postingOf(doc, 0))
		} else {
			traits |= inactiveBit
		}
		// These have no traits, so they are in order already.
		x.flushed = len(x.entries)
		if i == headOffice {
			x.addPartners(head, doc, traits)
		} else {
			traits |= branchBit
		}
		x.addName(legalName, head.RazaoSocial, doc, traits)
		x.addName(tradeName, f[tradeFullName], doc, traits)
		x.flush()
	}
}

// smallMap is up to how many entries a map is quicker to clear than to make.
const smallMap = 8

func (x *index) addFilters(f []string, situation string, p posting) {
	for _, t := range activityTerms(f[mainActivity]) {
		x.add(t, p)
	}
	x.add(filterTerm("uf", f[state]), p)
	x.add(filterTerm("status", situation), p)
	x.add(filterTerm("municipio", brazil.Squeeze(townOf(f, x.codes))), p)
}

func (x *index) addContacts(f []string, p posting) {
	for _, contact := range match.ContactsOf(phonesOf(f), f[email], addressOf(f, x.codes)) {
		if t := contactTerm(contact); !x.contacts[t] {
			x.contacts[t] = true
			x.add(t, p)
		}
	}
}

func (x *index) addPartners(head brazil.Company, doc int64, traits int) {
	for place, partner := range head.People() {
		// The document gets the same traits as the name, so that a search for both finds one partner.
		p := x.addName(partnerName, partner.Nome, doc, traits|(place%slots)<<slotShift)
		if key := documentKey(partner.Documento); key != "" {
			x.add(termOf(partnerID, key), p)
		}
	}
}

func (x *index) flush() {
	slices.SortFunc(x.entries[x.flushed:], func(a, b indexEntry) int { return cmp.Compare(a.posting, b.posting) })
	x.flushed = len(x.entries)
}

// spillTo writes each term's list to the share of that term, and empties the index.
func (x *index) spillTo(terms *spillFile) error {
	x.spare = slices.Grow(x.spare[:0], len(x.entries))[:len(x.entries)]
	sorted := sortByTerm(x.entries, x.spare)
	x.entries, x.flushed = x.entries[:0], 0
	var list postings
	var lists []byte
	for i, entry := range sorted {
		list.add(entry.posting)
		last := i+1 == len(sorted)
		if !last && sorted[i+1].term == entry.term {
			continue
		}
		lists = appendList(lists, entry.term, list.encoded)
		list = postings{encoded: list.encoded[:0]}
		if share := shareOf(entry.term, terms); last || shareOf(sorted[i+1].term, terms) != share {
			if err := terms.Add(share, lists); err != nil {
				return err
			}
			lists = lists[:0]
		}
	}
	return nil
}

// shareOf gives each share a range of terms, so that their blocks can be written in order. It
// uses only the top 24 bits, to keep the product small.
func shareOf(t term, terms *spillFile) int { return int(t>>24) * terms.Shares() >> (termBits - 24) }
