package cases

import (
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// maxOwnersSought bounds the owners whose dossiers are looked for.
const maxOwnersSought = 1000

// corporateOwners returns the companies above a subject. A dossier from before there were trees has only the direct ones.
func (s Subject) corporateOwners() (owners []casefile.Owner) {
	if s.Dossier == nil {
		return nil
	}
	for _, owner := range s.Dossier.Owners {
		if owner.CNPJ != "" {
			owners = append(owners, owner)
		}
	}
	if len(s.Dossier.Owners) > 0 {
		return owners
	}
	for _, partner := range s.Company.QSA {
		if cnpj, ok := partner.Company(); ok {
			owners = append(owners, casefile.Owner{Party: casefile.Party{Name: partner.Nome, CNPJ: cnpj}, Of: s.Company.CNPJ})
		}
	}
	return owners
}

// pathTo returns the companies from the subject up to the one that has cnpj as a partner, or nothing if cnpj is no owner of it.
func (s Subject) pathTo(cnpj brazil.CNPJ) (path []casefile.Party) {
	owners := s.corporateOwners()
	placeOf := func(cnpj brazil.CNPJ) int {
		return slices.IndexFunc(owners, func(owner casefile.Owner) bool { return owner.CNPJ.Root() == cnpj.Root() })
	}
	i := placeOf(cnpj)
	if i < 0 || cnpj.Root() == s.Company.CNPJ.Root() {
		return nil
	}
	// Owners come nearest first, so each step goes back in the list, and a circle of holdings ends.
	for below := placeOf(owners[i].Of); below >= 0 && below < i; below = placeOf(owners[i].Of) {
		path = slices.Insert(path, 0, owners[below].Party)
		i = below
	}
	return slices.Concat(s.Path, []casefile.Party{{Name: s.Company.RazaoSocial, CNPJ: s.Company.CNPJ}}, path)
}

// place says how a subject stands to the earlier ones. One that a thought brings up only after
// another's dossier showed it, as an owner or in a flag, is no bidder.
func (o *opening) place(subject *Subject, earlier []Subject) {
	cnpj := subject.Company.CNPJ
	for _, other := range earlier {
		path := other.pathTo(cnpj)
		inFlag := slices.ContainsFunc(other.Findings, func(finding Finding) bool { return finding.Related == cnpj })
		if subject.Path == nil {
			subject.Path = path
		}
		namedAt := o.inquiry.NamedAt[cnpj]
		cameLater := o.citedAlone[cnpj] || (namedAt.After(other.firstVettedAt) && namedAt.After(o.inquiry.NamedAt[other.Company.CNPJ]))
		if (path != nil || inFlag) && cameLater {
			subject.Bidder = false
		}
	}
}

// readOwners adds to the subjects those of their corporate owners that were vetted without being named.
func (o *opening) readOwners(ctx context.Context) error {
	sought := map[brazil.CNPJ]bool{}
	for _, s := range o.Subjects {
		sought[s.Company.CNPJ] = true
	}
	// Each round looks above the subjects that the last one added.
	for next := 0; next < len(o.Subjects); {
		var owners []brazil.CNPJ
		for ; next < len(o.Subjects); next++ {
			for _, owner := range o.Subjects[next].corporateOwners() {
				if !sought[owner.CNPJ] && len(owners) < maxOwnersSought {
					sought[owner.CNPJ] = true
					owners = append(owners, owner.CNPJ)
				}
			}
		}
		exhibits, err := o.find(ctx, owners, []string{casefile.KindDossier})
		if err != nil {
			return err
		}
		if err := o.addVetted(ctx, owners, exhibits); err != nil {
			return err
		}
	}
	return nil
}

func (o *opening) addVetted(ctx context.Context, owners []brazil.CNPJ, exhibits []store.Exhibit) error {
	about := bySubject(exhibits)
	for _, cnpj := range owners {
		owner := Subject{Company: brazil.Company{CNPJ: cnpj}}
		if err := o.readDossiers(ctx, &owner, about[cnpj]); err != nil {
			return err
		}
		if owner.Dossier != nil {
			o.place(&owner, o.Subjects)
			o.Subjects = append(o.Subjects, owner)
		}
	}
	return nil
}

func bySubject(exhibits []store.Exhibit) map[brazil.CNPJ][]store.Exhibit {
	about := map[brazil.CNPJ][]store.Exhibit{}
	for _, exhibit := range exhibits {
		about[exhibit.Subject] = append(about[exhibit.Subject], exhibit)
	}
	return about
}
