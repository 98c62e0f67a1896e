package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// NameRule is the id of the rule that compares the user's own name for a company with its record.
const NameRule = "name_mismatch"

// NameFlags applies that rule alone. A screening does so for each row, once all the records have
// shown which columns hold names.
func NameFlags(company brazil.Company, written []string) []casefile.Flag {
	if len(written) == 0 || slices.Contains(written, company.RazaoSocial) {
		return nil
	}
	return nameMismatch().flags(&Facts{Company: casefile.CompanyRecord{Company: company}, WrittenNames: written})
}

// ListedAs returns the one of a company's other names, such as its partners', that a written name stands for. It asks far
// more than the rule does of the legal name, since a surname in common with some partner shows nothing.
func ListedAs(written, otherNames []string) string {
	for _, name := range written {
		typed := match.ParseName(name)
		for _, other := range otherNames {
			if likeness := match.Compare(typed, match.ParseName(other)); likeness.Same() || (likeness.Close() && likeness.Matched >= 2) {
				return other
			}
		}
	}
	return ""
}

func nameMismatch() Rule {
	return Rule{
		ID:       NameRule,
		Title:    "Nome não confere com o CNPJ",
		Severity: "High, and only probable",
		When: "In a [screening](screening.md), the name on the row shares no distinctive word, abbreviation, initials or near spelling of a long word " +
			"with the legal or trade name, and is neither a partner's, past or present, nor the head office's. " +
			"Wrong check digits make the row `invalid` instead",
		InnocentCause: "A brand; a former name",
		Needs:         []string{FactCompany},
		Apply: func(f *Facts) []Finding {
			legal, trade := f.Company.RazaoSocial, f.Company.NomeFantasia
			// A name with no distinctive word says nothing either way.
			i := slices.IndexFunc(f.WrittenNames, match.Distinctive)
			if i < 0 || legal == "" || slices.ContainsFunc(f.WrittenNames, func(name string) bool { return match.Resembles(name, legal, trade) }) {
				return nil
			}
			text := fmt.Sprintf("O nome informado, “%s”, não tem palavra distintiva em comum com o do cadastro, “%s”. "+
				"Confira o número; pode ser também uma marca ou um nome antigo.", f.WrittenNames[i], strings.Join(texts.Distinct(legal, trade), "” ou “"))
			return []Finding{{Severity: casefile.High, Certainty: casefile.Probable, Text: text, Basis: []string{brazil.Squeeze(f.WrittenNames[i])}}}
		},
	}
}
