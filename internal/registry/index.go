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
	// pending are one establishment's, which are sorted before they are added.
	pending []hit
}

type hit struct {
	term    term
	posting posting
}

func (x *index) addName(field byte, name string, doc int64, traits int) {
	all, telling := wordsOf(name)
	p := postingOf(doc, traits|min(len(telling), wordsMask))
	for _, word := range all {
		x.pending = append(x.pending, hit{termOf(field, word), p})
	}
	if len(telling) > 0 {
		x.pending = append(x.pending, hit{openingTerm(field, telling[0]), p})
	}
}

// addEntity indexes a root whose establishments are numbered from firstDoc.
func (x *index) addEntity(e entity, firstDoc int64) {
	head, headOffice := e.head(x.codes), e.headOffice()
	// A hub is a contact of many companies, so each root counts once.
	seenContacts := map[match.Contact]bool{}
	for i, row := range e.establishments {
		doc, f := firstDoc+int64(i), fieldsOf(row)
		situation := strings.TrimLeft(f[status], "0")
		traits, branch := 0, 0
		if situation != "2" {
			traits = inactiveBit
		}
		if i != headOffice {
			branch = branchBit
		} else {
			x.addPartners(head, doc, traits)
		}
		x.addName(legalName, head.RazaoSocial, doc, traits|branch)
		x.addName(tradeName, f[tradeFullName], doc, traits|branch)

		address := addressOf(f, x.codes)
		terms := append(activityTerms(f[mainActivity]), filterTerm("uf", f[state]), filterTerm("status", situation), filterTerm("municipio", brazil.Squeeze(address.Municipio)))
		if traits == 0 { // Whoever had an address or phone before says nothing of who has it now.
			for _, contact := range match.ContactsOf(phonesOf(f), f[email], address) {
				if !seenContacts[contact] {
					seenContacts[contact], terms = true, append(terms, contactTerm(contact))
				}
			}
		}
		for _, t := range terms {
			x.pending = append(x.pending, hit{t, postingOf(doc, 0)})
		}
		x.flush()
	}
}

func (x *index) addPartners(head brazil.Company, doc int64, traits int) {
	for place, partner := range head.People() {
		placed := traits | place%slots<<slotShift
		x.addName(partnerName, partner.Nome, doc, placed)
		if key := documentKey(partner.Documento); key != "" {
			_, telling := wordsOf(partner.Nome)
			x.pending = append(x.pending, hit{termOf(partnerID, key), postingOf(doc, placed|min(len(telling), wordsMask))})
		}
	}
}

func (x *index) flush() {
	slices.SortFunc(x.pending, func(a, b hit) int { return cmp.Compare(a.posting, b.posting) })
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
func (x *index) spillTo(terms *spill) error {
	var entries []byte
	sorted := slices.Sorted(maps.Keys(x.lists))
	for i, t := range sorted {
		entries = appendList(entries, t, x.lists[t].encoded)
		if share := shareOf(t, terms); i+1 == len(sorted) || shareOf(sorted[i+1], terms) != share {
			if err := terms.add(share, entries); err != nil {
				return err
			}
			entries = entries[:0]
		}
	}
	return nil
}

// shareOf keeps the order of terms, so that their blocks can be written in order.
func shareOf(t term, terms *spill) int { return int(t>>24) * len(terms.shares) >> (termBits - 24) }
