package linkgraph

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/unionfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

// maxSeats bounds a graph of cooperatives, which have thousands of partners each. The links rest on all of them.
const maxSeats = 3000

// Holder is a person or an organisation, with every seat that they have or had in the graph's companies and in those above them.
type Holder struct {
	casefile.Party
	// AlsoWritten has the other spellings of a person's name.
	AlsoWritten []string `json:"alsoWritten,omitempty"`
	Companies   []Seat   `json:"companies"`
	// Findings are set for a holding that is no node, if its record was had.
	Findings

	// companies counts the different ones, and place is the holder's in the first one's list of partners.
	companies, place int
	organisation     bool
}

// Seat is one stay of a partner or officer in a company.
type Seat struct {
	CNPJ brazil.CNPJ `json:"cnpj"`
	Role string      `json:"role,omitempty"`
	tenure.Period
	Standing tenure.Standing `json:"standing,omitempty"`
}

// listHolders fills in People and Owners for some companies, each of another root.
func (m *mapping) listHolders(ctx context.Context, companies []brazil.CNPJ) {
	holders := m.holdersOf(ctx, companies)
	// Those who tie companies together come first, and then each company gets its turn.
	slices.SortStableFunc(holders, func(a, b *Holder) int {
		return cmp.Or(cmp.Compare(b.companies, a.companies), cmp.Compare(a.place, b.place))
	})
	seats := 0
	for i, holder := range holders {
		seats += len(holder.Companies)
		if seats > maxSeats {
			m.Warn(fmt.Sprintf("Só %d dos %d sócios e administradores são listados, primeiro os que estão em mais empresas; os vínculos consideram todos.", i, len(holders)))
			return
		}
		if holder.organisation {
			m.Owners = append(m.Owners, *holder)
		} else {
			m.People = append(m.People, *holder)
		}
	}
}

// holdersOf makes one holder of each partner, however their name has been written.
func (m *mapping) holdersOf(ctx context.Context, companies []brazil.CNPJ) (holders []*Holder) {
	var spellings unionfind.Sets[string]
	for _, cnpj := range companies {
		for _, stay := range m.staysIn(ctx, cnpj.Root()) {
			for _, spelling := range stay.Spellings {
				spellings.Join(stay.Spellings[0].Key, spelling.Key)
			}
		}
	}
	byKey := map[string]*Holder{}
	for _, cnpj := range companies {
		for place, stay := range m.staysIn(ctx, cnpj.Root()) {
			// A partner without a document is nobody else's partner, as far as can be told.
			key := string(cnpj) + stay.Nome
			if len(stay.Spellings) > 0 {
				key = spellings.Leader(stay.Spellings[0].Key)
			}
			if byKey[key] == nil {
				byKey[key] = &Holder{Party: m.partyOf(stay.Partner), place: place, organisation: ownership.Organisation(stay.Partner)}
				holders = append(holders, byKey[key])
			}
			byKey[key].learn(stay.Spellings)
			byKey[key].add(Seat{CNPJ: cnpj, Role: stay.Qualificacao, Period: stay.Period, Standing: stay.On(m.Date)})
		}
	}
	return holders
}

func (h *Holder) learn(spellings []tenure.Spelling) {
	for _, spelling := range spellings {
		if spelling.Name != h.Name && spelling.Key != h.Key() && !slices.Contains(h.AlsoWritten, spelling.Name) {
			h.AlsoWritten = append(h.AlsoWritten, spelling.Name)
		}
	}
}

func (h *Holder) add(seat Seat) {
	if len(h.Companies) == 0 || h.Companies[len(h.Companies)-1].CNPJ != seat.CNPJ {
		h.companies++
	}
	h.Companies = append(h.Companies, seat)
}

// partyOf gives a corporate partner the CNPJ under which the graph knows it.
func (m *mapping) partyOf(partner brazil.Partner) casefile.Party {
	cnpj, isCompany := partner.Company()
	if !isCompany {
		return casefile.Party{Name: partner.Nome, Document: partner.Documento}
	}
	return casefile.Party{Name: partner.Nome, CNPJ: cmp.Or(m.nodeOfRoot(cnpj.Root()), m.byRoot[cnpj.Root()].CNPJ, cnpj)}
}
