package screening

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// trust is how surely a column holds the suppliers' names, before any record is seen.
type trust int

const (
	// unheaded columns only have words.
	unheaded trust = iota
	// headed ones may hold something else: "Nome" a contact, "Empresa" the buyer, "Fornecedor" a yes or no.
	headed
	// declared ones have a heading that means a company's name, though it may be the buyer's.
	declared
	// chosen ones were named by the user.
	chosen
)

const maxNameColumns = 4

var (
	nameHeading = regexp.MustCompile(`^((NOME|RAZAO( SOCIAL)?|DENOMINACAO( SOCIAL)?|FANTASIA|EMPRESARIAL|FORNECEDORA?|FORNECEDORES|EMPRESA|CREDOR|` +
		`PRESTADORA?|CONTRATADA|FAVORECIDO|D[AEO]|OU|NAME|SUPPLIER|VENDOR|COMPANY|LEGAL|TRADE)( |$))+$`)
	sureHeading = regexp.MustCompile(`RAZAO|DENOMINACAO|FANTASIA|NOME .*FORNECEDOR|(SUPPLIER|VENDOR) NAME`)
)

func trustIn(c column) trust {
	switch title := brazil.Fold(c.title()); {
	case !nameHeading.MatchString(title):
		return unheaded
	case sureHeading.MatchString(title):
		return declared
	}
	return headed
}

// nameColumns notes the columns that may hold the suppliers' names, the likeliest first, and returns them.
func (in *input) nameColumns(c column, asked string) (indexes []int, err error) {
	var all []column
	for index := range width(c.table.Rows[:min(len(c.table.Rows), sampleRows)]) {
		if index != c.index {
			all = append(all, column{table: c.table, index: index, header: c.header, first: c.first})
		}
	}
	found := filter(all, func(other column) bool { return !isOurs(other.title()) && hasWords(in.rows, other.index) })
	slices.SortStableFunc(found, func(a, b column) int { return cmp.Compare(trustIn(b), trustIn(a)) })
	least := unheaded
	if asked != "" {
		found, least = named(all, asked), chosen
		if len(found) == 0 {
			return nil, invalid("there is no name column %q; give its heading, its letter or its number", asked)
		}
	}
	for _, other := range found[:min(len(found), maxNameColumns)] {
		indexes = append(indexes, other.index)
		in.Trust = append(in.Trust, max(trustIn(other), least))
		in.Layout.NameColumns = append(in.Layout.NameColumns, sheet.Letter(other.index))
	}
	return indexes, nil
}

// hasWords holds when most of the first filled cells of a column have more letters than digits.
func hasWords(rows []sheet.Row, index int) bool {
	balance := 0
	for _, row := range rows[:min(len(rows), 200)] {
		if text := brazil.Squeeze(brazil.Shorten(row.Cell(index).Text, 200)); len(text) > 2*len(brazil.Digits(text)) {
			balance++
		} else if text != "" {
			balance--
		}
	}
	return balance > 0
}

// confirmedNames returns the places, in an entry's Names, of the columns that do hold the
// suppliers' names. So that nobody is accused by a misread column, the records have the last word.
func (in *input) confirmedNames(results map[brazil.CNPJ]*result) []int {
	var sure, plausible []int
	for place, trust := range in.Trust {
		agree, compared := 0, 0
		for _, e := range in.Entries[:min(len(in.Entries), sampleRows)] {
			if r := results[e.CNPJ]; trust != chosen && r != nil && r.RazaoSocial != "" && e.Names[place] != "" {
				compared++
				if match.Resembles(e.Names[place], r.RazaoSocial, r.NomeFantasia) {
					agree++
				}
			}
		}
		switch few := compared < 3; {
		case trust == chosen, agree > 0 && 2*agree >= compared, trust == declared && (agree > 0 || few):
			sure = append(sure, place)
		case trust == headed && few:
			plausible = append(plausible, place)
		}
	}
	if len(sure) == 0 {
		return plausible
	}
	return sure
}
