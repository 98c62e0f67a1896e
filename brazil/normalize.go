package brazil

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Normalized returns the record in the one spelling that all sources share: capitals
// for names and places, padded codes, ISO dates, masked CPFs, no placeholders, and
// each partner once, in order of name. Its fields may hold a source's raw values.
func (c Company) Normalized() Company {
	c.RazaoSocial = name(c.RazaoSocial)
	c.NomeFantasia = name(c.NomeFantasia)
	c.SituacaoCadastral = status(c.SituacaoCadastral)
	c.DataSituacaoCadastral = ParseDate(string(c.DataSituacaoCadastral))
	c.MotivoSituacaoCadastral = statusReason(c.MotivoSituacaoCadastral)
	c.SituacaoEspecial = name(c.SituacaoEspecial)
	c.DataSituacaoEspecial = ParseDate(string(c.DataSituacaoEspecial))
	c.MatrizFilial = headOrBranch(c.MatrizFilial)
	c.DataInicioAtividade = ParseDate(string(c.DataInicioAtividade))
	c.NaturezaJuridica = coded(c.NaturezaJuridica, 4)
	c.Porte = size(c.Porte)
	c.CapitalSocial = ParseMoney(string(c.CapitalSocial))
	c.CNAEPrincipal = coded(c.CNAEPrincipal, 7)
	c.CNAEsSecundarios = activities(c.CNAEsSecundarios)
	c.Endereco = registeredAddress(c.Endereco)
	c.Telefones = phones(c.Telefones)
	c.Email = strings.ToLower(field(c.Email))
	c.QSA = partners(c.QSA)
	return c
}

// Normalized returns the address without placeholders or malformed codes.
func (a Address) Normalized() Address {
	cep, _, _ := ParseCEP(string(a.CEP))
	ibge := Digits(a.IBGE)
	if len(ibge) != 7 {
		ibge = ""
	}
	return Address{
		CEP: cep, Logradouro: field(a.Logradouro), Numero: field(a.Numero), Complemento: field(a.Complemento),
		Bairro: field(a.Bairro), Municipio: field(a.Municipio), UF: strings.ToUpper(field(a.UF)), IBGE: ibge,
	}
}

// maxFieldLength is well above the registry's longest field, of 200 characters.
const maxFieldLength = 300

func field(text string) string {
	text = CleanText(text)
	if strings.Trim(text, "*.- ") == "" {
		return ""
	}
	return Shorten(MaskCPFs(text), maxFieldLength)
}

func name(text string) string { return MaskName(strings.ToUpper(field(text))) }

// word folds a label, or strips the leading zeros of a code.
func word(text string) string { return strings.TrimLeft(Fold(text), "0") }

func status(text string) string {
	switch word(text) {
	case "1", Nula:
		return Nula
	case "2", Ativa:
		return Ativa
	case "3", Suspensa:
		return Suspensa
	case "4", Inapta:
		return Inapta
	case "8", Baixada:
		return Baixada
	}
	return ""
}

func headOrBranch(text string) string {
	switch word(text) {
	case "1", Matriz:
		return Matriz
	case "2", Filial:
		return Filial
	}
	return ""
}

func size(text string) string {
	switch word(text) {
	case "1", "ME", "MICROEMPRESA", "MICROEMPRESA ME", MicroEmpresa:
		return MicroEmpresa
	case "3", "EPP", "PEQUENO PORTE", PequenoPorte + " EPP", PequenoPorte:
		return PequenoPorte
	case "5", DemaisPortes:
		return DemaisPortes
	}
	return ""
}

// coded treats a code of zeros as the registry does: no entry at all.
func coded(entry Coded, length int) Coded {
	code := Digits(entry.Codigo)
	switch {
	case code == "" || len(code) > length:
		return Coded{Descricao: field(entry.Descricao)}
	case allZeros(code):
		return Coded{}
	}
	return Coded{Codigo: padZeros(code, length), Descricao: field(entry.Descricao)}
}

func statusReason(reason Coded) Coded {
	reason = coded(reason, 2)
	reason.Descricao = strings.ToUpper(reason.Descricao)
	if reason.Descricao == "SEM MOTIVO" {
		return Coded{}
	}
	return reason
}

func activities(raw []Coded) []Coded {
	var list []Coded
	for _, entry := range raw {
		if entry = coded(entry, 7); entry.Codigo != "" {
			list = append(list, entry)
		}
	}
	slices.SortStableFunc(list, func(a, b Coded) int { return cmp.Compare(a.Codigo, b.Codigo) })
	return slices.CompactFunc(list, func(a, b Coded) bool { return a.Codigo == b.Codigo })
}

func registeredAddress(a Address) Address {
	a = a.Normalized()
	for _, part := range []*string{&a.Logradouro, &a.Numero, &a.Complemento, &a.Bairro, &a.Municipio} {
		*part = strings.ToUpper(*part)
	}
	return a
}

// phones keeps numbers that have an area code and eight or nine digits.
func phones(raw []string) []string {
	var list []string
	for _, phone := range raw {
		digits := strings.TrimLeft(Digits(phone), "0")
		if (len(digits) == 10 || len(digits) == 11) && !allZeros(digits[2:]) && !slices.Contains(list, digits) {
			list = append(list, digits)
		}
	}
	return list
}

func partners(raw []Partner) []Partner {
	var list []Partner
	for _, entry := range raw {
		if partner := entry.normalized(); partner.Nome != "" || partner.Documento != "" {
			list = append(list, partner)
		}
	}
	// Within one name, entries with a document come first, and then the latest role.
	slices.SortStableFunc(list, func(a, b Partner) int {
		return cmp.Or(cmp.Compare(Fold(a.Nome), Fold(b.Nome)), cmp.Compare(b.Documento, a.Documento), cmp.Compare(b.DataEntrada, a.DataEntrada))
	})
	return slices.CompactFunc(list, func(a, b Partner) bool {
		return Fold(a.Nome) == Fold(b.Nome) && (a.Documento == b.Documento || a.Documento == "" || b.Documento == "")
	})
}

func (p Partner) normalized() Partner {
	representative := Representative{Nome: name(p.Representante.Nome), Documento: Document(p.Representante.Documento)}
	if representative != (Representative{}) {
		representative.Qualificacao = role(p.Representante.Qualificacao)
	}
	return Partner{
		Nome: name(p.Nome), Documento: Document(p.Documento), Tipo: partnerKind(p.Tipo), Qualificacao: role(p.Qualificacao),
		DataEntrada: ParseDate(string(p.DataEntrada)), FaixaEtaria: ageBand(p.FaixaEtaria), Representante: representative,
	}
}

func partnerKind(text string) string {
	switch word(text) {
	case "1", PessoaJuridica, "PESSOA JURIDICA", "LEGAL":
		return PessoaJuridica
	case "2", PessoaFisica, "PESSOA FISICA", "NATURAL":
		return PessoaFisica
	case "3", Estrangeiro, "FOREIGN":
		return Estrangeiro
	}
	return ""
}

var roleCode = regexp.MustCompile(`^\d+ ?- ?`)

func role(text string) string {
	text = roleCode.ReplaceAllString(field(text), "")
	if Fold(text) == "NAO INFORMADA" {
		return ""
	}
	return text
}

func ageBand(text string) string {
	bounds := digitRun.FindAllString(text, 3)
	switch {
	case len(bounds) == 2:
		return bounds[0] + " a " + bounds[1] + " anos"
	case len(bounds) == 1 && (bounds[0] == "80" || bounds[0] == "81"):
		return "mais de 80 anos"
	case len(bounds) == 1 && bounds[0] == "12":
		return "0 a 12 anos"
	}
	return ""
}

// Street joins a street's type and name, unless the name already starts with the type.
func Street(kind, name string) string {
	kind, name = CleanText(kind), CleanText(name)
	if kind == "" || name == "" || strings.HasPrefix(Fold(name), Fold(kind)+" ") {
		return name
	}
	return kind + " " + name
}
