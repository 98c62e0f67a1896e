// Package ownership climbs from a company, through its corporate partners, to the people behind
// it. Dossiers, screenings, links and next steps all use this one climb, each with its own way
// of getting a record.
package ownership

import (
	"errors"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

// Limits bound a climb. Every partner of a company that was reached is listed, however many.
type Limits struct {
	// Levels is that of the highest partners to list. The company's own are level 1.
	Levels int
	// Companies is how many records may be fetched.
	Companies int
	// Day decides between two ways to one party: the one that is nearer to having held on it counts.
	Day brazil.Date
}

// Fetch gets the records of one level of corporate partners, in their order.
type Fetch func(companies []Holder) []Fetched

// Fetched is a record, or why it could not be had. With neither, the company is just not followed.
type Fetched struct {
	Record casefile.CompanyRecord
	// Partners are those to climb through, each with one stay.
	Partners []tenure.Tenure
	Err      error
}

// Why a company was not followed, besides the error of its Fetch.
var (
	ErrTooHigh = errors.New("it is at the last level")
	ErrTooMany = errors.New("the climb has reached its limit of companies")
)

// Tree is all who stand above a company.
type Tree struct {
	// Holders are in the order of their levels.
	Holders []Holder
	// Records are those of the companies that were followed, by root.
	Records    map[string]casefile.CompanyRecord
	Unfollowed []Unfollowed
}

// Holder is one partner, or officer, of one company in a tree.
type Holder struct {
	tenure.Tenure
	// CNPJ is set for a company, and is that of its record if that was had. Key is "" without a document.
	CNPJ brazil.CNPJ
	Key  string
	// Path has the CNPJs from the bottom company up to the one that has this partner, and Through
	// the names of those above the first.
	Path    []brazil.CNPJ
	Through []string
	// Chain is the time in which every step of the way up held, and Standing is that of the climb's day.
	Chain    tenure.Period
	Standing tenure.Standing
	// OtherChains are the same for the partner's other stays.
	OtherChains []tenure.Period
	// Repeated marks a party that the tree also reaches by a better way, as in a cycle.
	Repeated bool
}

// Unfollowed is a company whose partners are not known.
type Unfollowed struct {
	Holder
	Err error
}

// Level is 1 for a partner of the bottom company.
func (h *Holder) Level() int { return len(h.Path) }

// Of returns the company that has this partner.
func (h *Holder) Of() brazil.CNPJ { return h.Path[len(h.Path)-1] }

// Party returns the holder as the party of a flag or a gap.
func (h *Holder) Party() casefile.Party {
	if h.CNPJ != "" {
		return casefile.Party{Name: h.Nome, CNPJ: h.CNPJ}
	}
	return casefile.Party{Name: h.Nome, Document: h.Documento}
}

// Climb lists a company's partners, fetches those that are companies, lists theirs, and so on.
// A company is followed again only by a way that is nearer to having held on the day, so cycles end.
func Climb(company brazil.CNPJ, partners []tenure.Tenure, limits Limits, fetch Fetch) Tree {
	c := climb{limits: limits, bottom: company.Root(), best: make(map[string]int, len(partners))}
	c.Records = map[string]casefile.CompanyRecord{}
	c.addPartners(partners, Holder{Path: []brazil.CNPJ{company}})
	for start := 0; start < len(c.Holders); {
		end := len(c.Holders)
		c.follow(c.toFollow(start, end), fetch)
		start = end
	}
	return c.Tree
}

type climb struct {
	Tree
	limits Limits
	bottom string
	// best has, by key, the place of the holder that is not Repeated.
	best    map[string]int
	fetched int
}

// addPartners adds those of a company. way has the path, the names and the chain that lead up to them.
func (c *climb) addPartners(partners []tenure.Tenure, way Holder) {
	c.Holders = slices.Grow(c.Holders, len(partners))
	for _, partner := range partners {
		chains := c.chainsOf(partner, way.Chain)
		if len(chains) == 0 {
			continue
		}
		holder := Holder{Tenure: partner, Path: way.Path, Through: way.Through, Chain: chains[0], OtherChains: chains[1:]}
		holder.Standing = holder.Chain.On(c.limits.Day)
		if cnpj, isCompany := partner.Company(); isCompany {
			holder.CNPJ = cnpj
		}
		if len(partner.Spellings) > 0 {
			holder.Key = partner.Spellings[0].Key
			holder.Repeated = !c.takesOver(&holder)
		}
		c.Holders = append(c.Holders, holder)
	}
}

// chainsOf returns the times in which a partner stood above the bottom company, the nearest to the day first.
// Somebody who joined a holding after it had sold that company has none.
func (c *climb) chainsOf(partner tenure.Tenure, way tenure.Period) []tenure.Period {
	chains := []tenure.Period{way.Overlap(partner.Period)}
	for _, other := range partner.Others {
		chains = append(chains, way.Overlap(other))
	}
	slices.SortStableFunc(chains, func(a, b tenure.Period) int { return a.Nearer(b, c.limits.Day) })
	return slices.DeleteFunc(chains, tenure.Period.Never)
}

// takesOver reports whether the holder about to be added is the best way to its party, and notes it if so.
func (c *climb) takesOver(holder *Holder) bool {
	place, met := c.best[holder.Key]
	if holder.Key == c.bottom || (met && holder.Standing.Compare(c.Holders[place].Standing) >= 0) {
		return false
	}
	if met {
		c.Holders[place].Repeated = true
	}
	c.best[holder.Key] = len(c.Holders)
	return true
}

// toFollow returns the places of one level's new companies, and notes those that are past a limit.
func (c *climb) toFollow(start, end int) (places []int) {
	for i := start; i < end; i++ {
		switch holder := &c.Holders[i]; {
		case holder.CNPJ == "" || holder.Repeated || Abroad(holder.Partner):
		case holder.Level() >= c.limits.Levels:
			c.Unfollowed = append(c.Unfollowed, Unfollowed{*holder, ErrTooHigh})
		case c.fetched >= c.limits.Companies:
			c.Unfollowed = append(c.Unfollowed, Unfollowed{*holder, ErrTooMany})
		default:
			c.fetched++
			places = append(places, i)
		}
	}
	return places
}

func (c *climb) follow(places []int, fetch Fetch) {
	if len(places) == 0 {
		return
	}
	companies := make([]Holder, len(places))
	for i, place := range places {
		companies[i] = c.Holders[place]
	}
	for i, fetched := range fetch(companies) {
		holder, record := companies[i], fetched.Record
		if fetched.Err != nil {
			c.Unfollowed = append(c.Unfollowed, Unfollowed{holder, fetched.Err})
		}
		if fetched.Err != nil || record.CNPJ == "" {
			continue
		}
		c.Holders[places[i]].CNPJ = record.CNPJ
		c.Records[holder.Key] = record
		c.addPartners(fetched.Partners, Holder{
			Path:    append(slices.Clip(holder.Path), record.CNPJ),
			Through: append(slices.Clip(holder.Through), holder.Nome),
			Chain:   holder.Chain,
		})
	}
}

// PartnersOnTheDay returns the bottom company's own who may have been there on the climb's day.
func (t Tree) PartnersOnTheDay() (partners []*Holder) {
	for i := range t.Holders {
		if holder := &t.Holders[i]; holder.Level() == 1 && holder.Standing.MayHaveHeld() {
			partners = append(partners, holder)
		}
	}
	return partners
}

// Owners returns the tree as a reply shows it.
func (t Tree) Owners() []casefile.Owner {
	owners := make([]casefile.Owner, len(t.Holders))
	for i := range t.Holders {
		holder := &t.Holders[i]
		owners[i] = casefile.Owner{
			Party: holder.Party(), Kind: kindOf(holder), Role: holder.Qualificacao, Of: holder.Of(), Level: holder.Level(),
			CameAfter: holder.CameAfter, Since: holder.Since, Until: holder.Until, LeftBy: holder.LeftBy, UnknownAfter: holder.UnknownAfter,
			Standing: string(holder.Standing),
		}
	}
	return owners
}

// PeriodOf returns the stay of an owner in the company that has them as a partner.
func PeriodOf(owner casefile.Owner) tenure.Period {
	return tenure.Period{CameAfter: owner.CameAfter, Since: owner.Since, Until: owner.Until, LeftBy: owner.LeftBy, UnknownAfter: owner.UnknownAfter}
}
