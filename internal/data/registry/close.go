package registry

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// Reason says why a match is only close. It is empty for an exact one.
type Reason string

// The reasons.
const (
	// SimilarName is a name that is abbreviated, spaced or spelt in another way, or has a word fewer.
	SimilarName Reason = "similar_name"
	// PartnersName is a company that has a partner with the name that was asked for.
	PartnersName Reason = "partners_name"
	// OwnersName is a sole trader named as the partner that was asked for, with no CPF digits to compare.
	OwnersName Reason = "owners_name_only"
)

const (
	// mostClose bounds the close matches of a search, and mostRead the rows that are read to find them.
	mostClose, mostRead = 30, 200
	// mostByPerson bounds those that rest on a person's name, which many people share.
	mostByPerson = 10
	// A name within nearDistance has at most a slip or a word more. A partner's whole name comes just behind those.
	nearDistance, partnerDistance = 5, 7
)

// closeSearch gathers the companies that may be meant, although they lack some word as it was typed.
type closeSearch struct {
	*edition
	query Query
	typed match.Name
	found []closeMatch
	seen  map[brazil.CNPJ]bool
	// cut is set when the search stopped at one of its limits.
	cut bool
}

type closeMatch struct {
	Match
	distance int
}

// closeMatches returns them the nearest first. If a company has the very name that was typed, only those
// almost as near are of use. cut is set when there are many, and may be more.
func (e *edition) closeMatches(ctx context.Context, q Query, wholeNameFound bool) (matches []Match, cut bool, err error) {
	s := closeSearch{edition: e, query: q, typed: match.ParseName(q.Name), seen: map[brazil.CNPJ]bool{}}
	switch {
	case q.Name != "" && len(s.typed.Words) > 0:
		err = s.byName(ctx, wholeNameFound)
	case q.Name == "" && q.Partner != "":
		err = s.soleTraders(ctx)
	}
	slices.SortStableFunc(s.found, func(a, b closeMatch) int { return cmp.Compare(a.distance, b.distance) })
	for _, found := range s.found[:min(len(s.found), mostClose)] {
		if !wholeNameFound || found.distance <= partnerDistance {
			matches = append(matches, found.Match)
		}
	}
	return matches, (s.cut || len(s.found) > mostClose) && len(matches) >= mostByPerson, err
}

func (s *closeSearch) byName(ctx context.Context, wholeNameFound bool) error {
	if err := s.byRoot(ctx); err != nil {
		return err
	}
	if err := s.similarNames(ctx, false); err != nil {
		return err
	}
	// The thorough search takes hundreds of reads of the index, so it is made only when nothing near has turned up.
	near := func(found closeMatch) bool { return found.distance <= nearDistance }
	if !wholeNameFound && !slices.ContainsFunc(s.found, near) {
		if err := s.similarNames(ctx, true); err != nil {
			return err
		}
	}
	if len(s.typed.Words) < 2 || s.query.byPartner() {
		return nil
	}
	return s.byPartnersName(ctx)
}

// byRoot tries the company whose root stands in the typed name. It comes first, if its name agrees at all.
func (s *closeSearch) byRoot(ctx context.Context) error {
	if s.typed.Root == "" {
		return nil
	}
	root, err := s.entity(ctx, s.typed.Root)
	if err != nil || len(root.establishments) == 0 {
		return err
	}
	company := root.record(root.establishments[root.headOffice()], s.codes)
	if likeness := LikenessOf(s.typed, company); likeness.Close() && s.query.Allows(company) {
		s.add(company, SimilarName, -1, nil)
	}
	return nil
}

// LikenessOf compares a typed name with a company's legal name, or with its trade name if that is nearer.
func LikenessOf(typed match.Name, company brazil.Company) match.Likeness {
	legal := match.Compare(typed, match.ParseName(company.RazaoSocial))
	trade := match.Compare(typed, match.ParseName(company.NomeFantasia))
	if trade.Close() && !legal.OtherNumber && (!legal.Close() || trade.Distance() < legal.Distance()) {
		return trade
	}
	return legal
}

// add leaves out a company that is an exact match, or fails the query's partner.
func (s *closeSearch) add(company brazil.Company, reason Reason, distance int, partners []brazil.Partner) {
	_, exact := s.query.confirm(company)
	rest := s.query
	rest.Name = ""
	withPartner, hasPartner := rest.confirm(company)
	if exact || s.seen[company.CNPJ] || (!hasPartner && reason != OwnersName) {
		return
	}
	s.seen[company.CNPJ] = true
	found := Match{Company: company, Reason: reason, Partners: slices.Concat(partners, withPartner.Partners)}
	s.found = append(s.found, closeMatch{found, distance})
}

// read calls visit with the records of the best candidates that pass the query's filters, until most have been added.
func (s *closeSearch) read(ctx context.Context, candidates []scored, most int, visit func(brazil.Company)) error {
	candidates, err := s.filtered(ctx, s.query, candidates)
	if err != nil {
		return err
	}
	docs, total := bestFirst(candidates, mostRead)
	enough := len(s.found) + most
	for i := 0; i < len(docs) && len(s.found) < enough; i++ {
		company, err := s.record(ctx, docs[i])
		if err != nil {
			return err
		}
		visit(company)
	}
	s.cut = s.cut || len(s.found) >= enough || total > mostRead
	return nil
}

func (s *closeSearch) similarNames(ctx context.Context, thorough bool) error {
	var candidates []scored
	for _, field := range []byte{legalName, tradeName} {
		found, err := s.nearNames(ctx, field, s.typed.Words, thorough)
		if err != nil {
			return err
		}
		if field == legalName && !s.query.byPlaceOrActivity() {
			found = slices.DeleteFunc(found, func(p scored) bool { return p.traits()&rankBranch != 0 })
		}
		candidates = append(candidates, found...)
	}
	slices.Sort(candidates)
	return s.read(ctx, candidates, mostClose, func(company brazil.Company) {
		if likeness := LikenessOf(s.typed, company); likeness.Close() {
			s.add(company, SimilarName, likeness.Distance(), nil)
		}
	})
}

func (s *closeSearch) byPartnersName(ctx context.Context) error {
	candidates, err := s.search(ctx, nameSearch{field: partnerName, text: strings.Join(s.typed.Words, " "), perRank: math.MaxInt})
	if err != nil {
		return err
	}
	candidates = slices.DeleteFunc(candidates, func(p scored) bool { return p.traits()&rankInexact != 0 })
	return s.read(ctx, candidates, mostByPerson, func(company brazil.Company) {
		named := slices.DeleteFunc(slices.Clone(company.QSA), func(partner brazil.Partner) bool {
			return !match.Compare(s.typed, match.ParseName(partner.Nome+" "+partner.Documento)).Same()
		})
		if len(named) > 0 {
			s.add(company, PartnersName, partnerDistance, named)
		}
	})
}

// soleTraders finds those whose name is the partner's and has no CPF digits. Any that has them is found, or ruled out, as a partner.
func (s *closeSearch) soleTraders(ctx context.Context) error {
	owner := match.ParseName(s.query.Partner)
	isCompany := s.query.Document != "" && !strings.HasPrefix(s.query.Document, "*")
	if len(owner.Words) < 2 || isCompany {
		return nil
	}
	candidates, err := s.search(ctx, nameSearch{field: legalName, text: strings.Join(owner.Words, " "), headOfficesOnly: true, perRank: math.MaxInt})
	if err != nil {
		return err
	}
	return s.read(ctx, candidates, mostByPerson, func(company brazil.Company) {
		name := match.ParseName(company.RazaoSocial)
		likeness := match.Compare(owner, name)
		// With a document the user means one person, and only that person's whole name will do.
		if company.SoleTrader() && name.CPF == "" && likeness.Missing == 0 && (likeness.Same() || s.query.Document == "") {
			s.add(company, OwnersName, likeness.Distance(), nil)
		}
	})
}
