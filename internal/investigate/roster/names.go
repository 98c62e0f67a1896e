package roster

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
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
	nameHeading = pattern(`^((NOME|RAZAO( SOCIAL)?|DENOMINACAO( SOCIAL)?|FANTASIA|EMPRESARIAL|FORNECEDORA?|FORNECEDORES|EMPRESA|CREDOR|` +
		`PRESTADORA?|CONTRATAD[AO]|FAVORECID[AO]|BENEFICIARI[AO]|EMITENTE|VENCEDORA?|` +
		`NM|NO|DS|DESC|TXT|D[AEO]|OU|NAME|SUPPLIER|VENDOR|COMPANY|LEGAL|TRADE)( |$))+$`)
	sureHeading = pattern(`RAZAO|DENOMINACAO|FANTASIA|NOME .*FORNECEDOR|(SUPPLIER|VENDOR) NAME`)
	wordStart   = pattern(`(\p{Ll})(\p{Lu})`)
)

func trustIn(c column) trust {
	// Systems join the words of a heading, as in nomeRazaoSocialFornecedor.
	switch title := brazil.Fold(wordStart().ReplaceAllString(c.title(), "$1 $2")); {
	case !nameHeading().MatchString(title):
		return unheaded
	case sureHeading().MatchString(title):
		return declared
	}
	return headed
}

// addNamesBeside takes the text beside the numbers for a first column of names, if any cell has some.
// It may be a remark, such as "filial", so it is taken on trust only where most of it ends as a company's name does.
func (r *Roster) addNamesBeside() {
	beside, names := 0, 0
	for _, e := range r.Entries {
		if e.beside != "" {
			beside++
		}
		if e.beside != "" && (e.Person || legalForm().MatchString(brazil.Fold(e.beside))) {
			names++
		}
	}
	if beside == 0 {
		return
	}
	r.Trust = []trust{unheaded}
	if 2*names > beside {
		r.Trust[0] = headed
	}
	if r.Layout.Column != "" {
		r.Layout.NameColumns = []string{r.Layout.Column}
	}
	for i := range r.Entries {
		r.Entries[i].Names = []string{r.Entries[i].beside}
	}
}

// addNames gives each entry its cells of the columns that may hold the suppliers' names, the likeliest first.
func (r *Roster) addNames(beside []column, asked string) error {
	found := filter(beside, func(other column) bool { return hasWords(r.Rows, other.index) })
	slices.SortStableFunc(found, func(a, b column) int { return cmp.Compare(trustIn(b), trustIn(a)) })
	least := unheaded
	if asked != "" {
		found, least = named(beside, asked), chosen
		if len(found) == 0 {
			return invalid("there is no name column %q; give its heading, its letter or its number", asked)
		}
	}
	for _, other := range found[:min(len(found), maxNameColumns)] {
		r.Trust = append(r.Trust, max(trustIn(other), least))
		r.Layout.NameColumns = append(r.Layout.NameColumns, sheet.Letter(other.index))
		for i, row := range r.Rows {
			r.Entries[i].Names = append(r.Entries[i].Names, shown(row.Cell(other.index).Text))
		}
	}
	return nil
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

// Judge reports whether the record of a company could be had, and whether a written name fits it.
type Judge func(cnpj brazil.CNPJ, written string) (known, fits bool)

// ConfirmedNames returns the places, in an entry's Names, of the columns that do hold the suppliers' names, and
// a warning if one that seemed to does not. So that nobody is accused by a misread column, the records have the last word.
func (r *Roster) ConfirmedNames(judge Judge) (places []int, warning string) {
	var sure, plausible []int
	for place, trust := range r.Trust {
		if trust == chosen {
			sure = append(sure, place)
			continue
		}
		agree, compared := r.compareNames(place, judge)
		switch few := compared < 3; {
		case agree > 0 && 2*agree >= compared, trust == declared && (agree > 0 || few):
			sure = append(sure, place)
		case trust == headed && few:
			plausible = append(plausible, place)
		}
	}
	if len(sure) > 0 {
		return sure, ""
	}
	likeliest := slices.IndexFunc(r.Trust, func(t trust) bool { return t > unheaded })
	if len(plausible) == 0 && likeliest >= 0 && len(r.Layout.NameColumns) > 0 {
		warning = fmt.Sprintf("Os nomes da coluna %s quase nunca conferem com o cadastro, então ela não foi usada; "+
			"se forem dos fornecedores, indique-a em --name-column.", r.Layout.NameColumns[likeliest])
	}
	return plausible, warning
}

func (r *Roster) compareNames(place int, judge Judge) (agree, compared int) {
	for _, e := range r.Entries[:min(len(r.Entries), sampleRows)] {
		if e.CNPJ == "" || e.Names[place] == "" {
			continue
		}
		known, fits := judge(e.CNPJ, e.Names[place])
		if known {
			compared++
		}
		if fits {
			agree++
		}
	}
	return agree, compared
}
