package screening

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// A new list's first sampledSuppliers are looked for in the user's latest listsCompared.
	sampledSuppliers = 200
	listsCompared    = 20
	// Lists of under fewestToCompare suppliers have them in common by chance.
	fewestToCompare = 3
)

// similarList returns, for a list's first run, the latest other list that seems to be an earlier edition of it.
// It only suggests that list, since two clients' lists can have like names and the same suppliers.
func (s *Service) similarList(ctx context.Context, j *job) (string, error) {
	if j.List == "" || j.Number > 1 {
		return "", nil
	}
	owner := caller.From(ctx).Owner
	all, err := s.Store.Screenings(ctx, owner)
	if err != nil {
		return "", err
	}
	others := filter(all, func(other store.Screening) bool { return other.List != j.List && other.Runs > 0 })
	slices.SortFunc(others, func(a, b store.Screening) int { return b.FinishedAt.Compare(a.FinishedAt) })
	if i := slices.IndexFunc(others, func(other store.Screening) bool { return stem(other.List) == stem(j.List) }); i >= 0 {
		return others[i].List, nil
	}
	companies := j.agenda.companies(0, len(j.agenda.questions))
	// A user who named the list meant it to be another.
	if j.Request.List != "" || len(companies) < fewestToCompare {
		return "", nil
	}
	sample := first(companies, sampledSuppliers)
	for _, other := range first(others, listsCompared) {
		shared, err := s.Store.CountSuppliers(ctx, owner, other.List, sample)
		if err != nil {
			return "", err
		}
		// A few suppliers that a far longer list also has are no edition of it.
		if 2*shared > len(sample) && 2*len(companies) >= other.Suppliers {
			return other.List, nil
		}
	}
	return "", nil
}

var (
	editionNumber = regexp.MustCompile(`\d+`)
	// editionWord tells one edition of a file from another.
	editionWord = regexp.MustCompile(`^(JAN(EIRO)?|FEV(EREIRO)?|MAR(CO)?|ABR(IL)?|MAIO?|JUN(HO)?|JUL(HO)?|AGO(STO)?|SET(EMBRO)?|OUT(UBRO)?|` +
		`NOV(EMBRO)?|DEZ(EMBRO)?|DE|V|T|Q|COPIA|COPY|FINAL|NOV[OA]|ATUALIZAD[OA]|REV)$`)
)

// stem is the same for fornecedores-2026-11 and Fornecedores dezembro (2).
func stem(list string) string {
	words := strings.Fields(editionNumber.ReplaceAllString(brazil.Fold(list), " "))
	return strings.Join(slices.DeleteFunc(words, editionWord.MatchString), " ")
}
