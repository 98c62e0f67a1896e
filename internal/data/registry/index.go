package registry

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// index collects the postings of one partition.
type index struct {
	codes codes
	lists map[term]*postings
	// pending holds one establishment's entries until flush sorts them, as each list must only rise.
	pending []indexEntry
}

type indexEntry struct {
	term    term
	posting posting
}

func (x *index) addName(field byte, name string, doc int64, traits int) {
	all, distinctive := wordsOf(name)
	p := postingOf(doc, traits|min(len(distinctive), wordsMask))
	for _, word := range all {
		x.pending = append(x.pending, indexEntry{termOf(field, word), p})
	}
	if len(distinctive) > 0 {
		x.pending = append(x.pending, indexEntry{openingTerm(field, distinctive[0]), p})
	}
}

// addEntity indexes a root whose establishments are numbered from firstDoc.
func (x *index) addEntity(e entity, firstDoc int64) {
	head := e.head(x.codes)
	headOffice := e.headOffice()
	// Each contact is indexed once for a root, so that its list counts companies and not branches.
	seenContacts := map[match.Contact]bool{}
	for i, row := range e.establishments {
		doc := firstDoc + int64(i)
		f := fieldsOf(row)
		situation := strings.TrimLeft(f[status], "0")
		active := situation == activeStatus
		traits := 0
		if !active {
			traits |= inactiveBit
		}
		if i == headOffice {
			x.addPartners(head, doc, traits)
		} else {
			traits |= branchBit
		}
		x.addName(legalName, head.RazaoSocial, doc, traits)
		x.addName(tradeName, f[tradeFullName], doc, traits)

		address := addressOf(f, x.codes)
		terms := append(activityTerms(f[mainActivity]),
			filterTerm("uf", f[state]),
			filterTerm("status", situation),
			filterTerm("municipio", brazil.Squeeze(address.Municipio)),
		)
		// A closed establishment's contacts are left out, because they may be someone else's by now.
		if active {
			for _, contact := range match.ContactsOf(phonesOf(f), f[email], address) {
				if !seenContacts[contact] {
					seenContacts[contact] = true
					terms = append(terms, contactTerm(contact))
				}
			}
		}
		for _, t := range terms {
			x.pending = append(x.pending, indexEntry{t, postingOf(doc, 0)})
		}
		x.flush()
	}
}

func (x *index) addPartners(head brazil.Company, doc int64, traits int) {
	for place, partner := range head.People() {
		placed := traits | (place%slots)<<slotShift
		x.addName(partnerName, partner.Nome, doc, placed)
		if key := documentKey(partner.Documento); key != "" {
			_, distinctive := wordsOf(partner.Nome)
			// The document gets the same traits as the name, so that a search for both finds one partner.
			p := postingOf(doc, placed|min(len(distinctive), wordsMask))
			x.pending = append(x.pending, indexEntry{termOf(partnerID, key), p})
		}
	}
}

func (x *index) flush() {
	slices.SortFunc(x.pending, func(a, b indexEntry) int { return cmp.Compare(a.posting, b.posting) })
	for _, h := range x.pending {
		list := x.lists[h.term]
		if list == nil {
			list = &postings{}
			x.lists[h.term] = list
		}
		list.add(h.posting)
	}
	x.pending = x.pending[:0]
}

// spillTo writes each list to the share of its term.
func (x *index) spillTo(terms *spillFile) error {
	var entries []byte
	sorted := slices.Sorted(maps.Keys(x.lists))
	for i, t := range sorted {
		entries = appendList(entries, t, x.lists[t].encoded)
		share := shareOf(t, terms)
		lastOfShare := i+1 == len(sorted) || shareOf(sorted[i+1], terms) != share
		if lastOfShare {
			if err := terms.Add(share, entries); err != nil {
				return err
			}
			entries = entries[:0]
		}
	}
	return nil
}

// shareOf gives each share a range of terms, so that their blocks can be written in order. It
// uses only the top 24 bits, to keep the product small.
func shareOf(t term, terms *spillFile) int { return int(t>>24) * terms.Shares() >> (termBits - 24) }
