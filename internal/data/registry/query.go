package registry

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// Query is a search. All that it sets must hold, and Partner and Document for the same partner.
type Query struct {
	Name, Partner string
	// Document is a masked CPF, a CNPJ or a root.
	Document string
	// CNAE has 2, 4 or 7 digits, and Status is one of brazil's.
	UF, Municipio, CNAE, Status string
	Offset, Limit               int
	// Close asks for the close matches too, after the exact ones.
	Close bool
}

func (q Query) byPartner() bool { return q.Partner != "" || q.Document != "" }

func (q Query) byPlaceOrActivity() bool { return q.UF != "" || q.Municipio != "" || q.CNAE != "" }

func (q Query) inReceitaSpelling() Query {
	if town, differs := match.ReceitaTown(q.Municipio); differs && (q.UF == "" || q.UF == town.UF) {
		q.Municipio, q.UF = town.Name, town.UF
	}
	return q
}

// Allows reports whether a company is of the query's place, activity and status.
func (q Query) Allows(company brazil.Company) bool {
	town := brazil.Squeeze(company.Endereco.Municipio)
	inTown := q.Municipio == "" || town == brazil.Squeeze(q.Municipio) || town == q.inReceitaSpelling().Municipio
	return inTown && (q.UF == "" || q.UF == company.Endereco.UF) &&
		strings.HasPrefix(company.CNAEPrincipal.Codigo, q.CNAE) && (q.Status == "" || q.Status == company.SituacaoCadastral)
}

// Exact reports whether one of a company's names has every word of the query's, as it was typed.
func (q Query) Exact(company brazil.Company) bool {
	return hasWords(company.RazaoSocial, q.Name) || hasWords(company.NomeFantasia, q.Name)
}

// hasWords reports whether name has every distinctive word of wanted.
func hasWords(name, wanted string) bool {
	all, _ := wordsOf(name)
	_, distinctive := wordsOf(wanted)
	return !slices.ContainsFunc(distinctive, func(word string) bool { return !slices.Contains(all, word) })
}

// confirm checks a row against the query, since the index holds only hashes.
func (q Query) confirm(company brazil.Company) (Match, bool) {
	result := Match{Company: company}
	for _, partner := range company.People() {
		if q.byPartner() && q.matchesPartner(partner) {
			result.Partners = append(result.Partners, partner)
		}
	}
	if q.byPartner() && len(result.Partners) == 0 {
		return result, false
	}
	return result, q.Exact(company)
}

func (q Query) matchesPartner(partner brazil.Partner) bool {
	if q.Document != "" && documentKey(partner.Documento) != documentKey(q.Document) {
		return false
	}
	return hasWords(partner.Nome, q.Partner)
}

const activeStatus = "2"

// statusCodes are the release's codes for each status, without their leading zero.
var statusCodes = map[string]string{
	brazil.Nula: "1", brazil.Ativa: activeStatus, brazil.Suspensa: "3", brazil.Inapta: "4", brazil.Baixada: "8",
}

func (q Query) filters() (terms []term) {
	for _, filter := range []struct{ name, value string }{
		{"uf", q.UF},
		{"municipio", brazil.Squeeze(q.Municipio)},
		{"cnae", q.CNAE},
		{"status", statusCodes[q.Status]},
	} {
		if filter.value != "" {
			terms = append(terms, filterTerm(filter.name, filter.value))
		}
	}
	return terms
}
