package registry

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
)

// The fields of a company row, by their place in the release. In every row, the root is field 0.
const (
	companyName    = 1
	companyNature  = 2
	companyCapital = 4
	companySize    = 5
)

// The fields of a Simples row.
const (
	simplesOption = 1
	meiOption     = 4
)

// The fields of a partner row. The agent is the partner's legal representative.
const (
	partnerKind     = 1
	partnerFullName = 2
	partnerDocument = 3
	partnerRole     = 4
	partnerSince    = 5
	agentDocument   = 7
	agentName       = 8
	agentRole       = 9
	partnerAge      = 10
)

// The fields of an establishment row. A phone takes two: its area code and its number.
const (
	order           = 1
	checkDigits     = 2
	headOrBranch    = 3
	tradeFullName   = 4
	status          = 5
	statusDate      = 6
	statusReason    = 7
	foreignCity     = 8
	opened          = 10
	mainActivity    = 11
	otherActivities = 12
	streetType      = 13
	street          = 14
	number          = 15
	unit            = 16
	district        = 17
	postcode        = 18
	state           = 19
	municipality    = 20
	firstPhone      = 21
	secondPhone     = 23
	email           = 27
	special         = 28
	specialDate     = 29
)

// placeholderCapital is what the register holds for a few companies in place of an amount.
const placeholderCapital = "999999999999.00"

// codes are the release's code tables.
type codes map[string]map[string]string

// label ignores leading zeros, which old releases left out. An unknown code has no label.
func (c codes) label(table, code string) string { return c[table][strings.TrimLeft(code, "0")] }

func (c codes) coded(table, code string) brazil.Coded {
	return brazil.Coded{Codigo: code, Descricao: c.label(table, code)}
}

// fromLatin1 decodes ISO 8859-1. Windows-1252 would not do, because the release has bytes that it leaves undefined.
func fromLatin1(text string) string {
	for i := range len(text) {
		if text[i] >= 0x80 {
			decoded, _ := charmap.ISO8859_1.NewDecoder().String(text) // Every byte has a reading.
			return decoded
		}
	}
	return text
}

func fieldsOf(row string) []string { return strings.Split(fromLatin1(row), fieldMark) }

// entity is the stored rows of one root.
type entity struct {
	company, simples string
	partners         []string
	establishments   []string
}

// nextEntity reads the rows of the first root in text.
func nextEntity(text string) (e entity, rest string) {
	root := text[:rootLength]
	for strings.HasPrefix(text, root) {
		var row string
		row, text, _ = strings.Cut(text, "\n")
		switch row[rootLength] {
		case companyRow:
			// A root can have a second company row without a name. That one sorts first, so the named one stays.
			e.company = row
		case simplesRow:
			e.simples = row
		case partnerRow:
			e.partners = append(e.partners, row)
		case establishmentRow:
			e.establishments = append(e.establishments, row)
		}
	}
	return e, text
}

func cnpjOf(row string) brazil.CNPJ {
	fields := strings.SplitN(row, fieldMark, checkDigits+2)
	return brazil.CNPJ(row[:rootLength] + fields[order] + fields[checkDigits])
}

// head returns the fields that all of a root's establishments share, not yet normalized.
func (e entity) head(c codes) brazil.Company {
	var company brazil.Company
	if e.company != "" {
		f := fieldsOf(e.company)
		company.RazaoSocial = f[companyName]
		company.NaturezaJuridica = c.coded(receita.Natures, f[companyNature])
		company.Porte = f[companySize]
		company.CapitalSocial = brazil.Money(f[companyCapital])
	}
	if e.simples != "" {
		f := fieldsOf(e.simples)
		company.OpcaoSimples = option(f[simplesOption])
		company.OpcaoMEI = option(f[meiOption])
	}
	for _, row := range e.partners {
		f := fieldsOf(row)
		company.QSA = append(company.QSA, brazil.Partner{
			Nome:         f[partnerFullName],
			Documento:    f[partnerDocument],
			Tipo:         f[partnerKind],
			Qualificacao: c.label(receita.Roles, f[partnerRole]),
			DataEntrada:  brazil.Date(f[partnerSince]),
			FaixaEtaria:  ageBand(f[partnerAge]),
			Representante: brazil.Representative{
				Nome:         f[agentName],
				Documento:    f[agentDocument],
				Qualificacao: c.label(receita.Roles, f[agentRole]),
			},
		})
	}
	return company
}

// option is nil unless the release says yes or no.
func option(letter string) *bool {
	if letter != "S" && letter != "N" {
		return nil
	}
	return new(letter == "S")
}

func ageBand(code string) string {
	if len(code) != 1 || code < "1" || code > "9" {
		return ""
	}
	return [...]string{"0 a 12", "13 a 20", "21 a 30", "31 a 40", "41 a 50", "51 a 60", "61 a 70", "71 a 80", "80"}[code[0]-'1']
}

func addressOf(f []string, c codes) brazil.Address {
	return brazil.Address{
		CEP:         brazil.CEP(f[postcode]),
		Logradouro:  brazil.Street(f[streetType], f[street]),
		Numero:      f[number],
		Complemento: f[unit],
		Bairro:      f[district],
		Municipio:   townOf(f, c),
		UF:          f[state],
	}
}

func townOf(f []string, c codes) string {
	if f[state] == "EX" && f[foreignCity] != "" {
		return f[foreignCity]
	}
	return c.label(receita.Municipalities, f[municipality])
}

func phonesOf(f []string) []string {
	return []string{f[firstPhone] + f[firstPhone+1], f[secondPhone] + f[secondPhone+1]}
}

// record returns one establishment in the same form as a provider's.
func (e entity) record(row string, c codes) brazil.Company {
	f := fieldsOf(row)
	company := e.head(c)
	company.CNPJ = cnpjOf(row)
	company.NomeFantasia = f[tradeFullName]
	company.MatrizFilial = f[headOrBranch]
	company.SituacaoCadastral = f[status]
	company.DataSituacaoCadastral = brazil.Date(f[statusDate])
	company.MotivoSituacaoCadastral = c.coded(receita.Reasons, f[statusReason])
	company.DataInicioAtividade = brazil.Date(f[opened])
	company.SituacaoEspecial = f[special]
	company.DataSituacaoEspecial = brazil.Date(f[specialDate])
	company.CNAEPrincipal = c.coded(receita.Activities, f[mainActivity])
	for code := range strings.SplitSeq(f[otherActivities], ",") {
		company.CNAEsSecundarios = append(company.CNAEsSecundarios, c.coded(receita.Activities, code))
	}
	company.Endereco = addressOf(f, c)
	company.Telefones = phonesOf(f)
	company.Email = f[email]
	company = company.Normalized()
	if company.CapitalSocial == placeholderCapital {
		company.CapitalSocial = ""
	}
	return company
}

// headOffice returns the place of the first establishment that the register calls the head
// office, or else of the first of all.
func (e entity) headOffice() int {
	place := slices.IndexFunc(e.establishments, func(row string) bool {
		return strings.SplitN(row, fieldMark, headOrBranch+2)[headOrBranch] == "1"
	})
	return max(0, place)
}
