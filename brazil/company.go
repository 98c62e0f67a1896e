package brazil

import (
	"slices"
	"strings"
)

// Company is an establishment's public record, in the Receita Federal's own terms.
// A field that the source did not give is empty.
type Company struct {
	CNPJ                    CNPJ      `json:"cnpj"`
	RazaoSocial             string    `json:"razao_social,omitempty"`
	NomeFantasia            string    `json:"nome_fantasia,omitempty"`
	SituacaoCadastral       string    `json:"situacao_cadastral,omitempty"`
	DataSituacaoCadastral   Date      `json:"data_situacao_cadastral,omitempty"`
	MotivoSituacaoCadastral Coded     `json:"motivo_situacao_cadastral,omitzero"`
	SituacaoEspecial        string    `json:"situacao_especial,omitempty"`
	DataSituacaoEspecial    Date      `json:"data_situacao_especial,omitempty"`
	MatrizFilial            string    `json:"matriz_filial,omitempty"`
	DataInicioAtividade     Date      `json:"data_inicio_atividade,omitempty"`
	NaturezaJuridica        Coded     `json:"natureza_juridica,omitzero"`
	Porte                   string    `json:"porte,omitempty"`
	CapitalSocial           Money     `json:"capital_social,omitempty"`
	OpcaoSimples            *bool     `json:"opcao_simples,omitempty"`
	OpcaoMEI                *bool     `json:"opcao_mei,omitempty"`
	CNAEPrincipal           Coded     `json:"cnae_principal,omitzero"`
	CNAEsSecundarios        []Coded   `json:"cnaes_secundarios,omitempty"`
	Endereco                Address   `json:"endereco,omitzero"`
	Telefones               []string  `json:"telefones,omitempty"`
	Email                   string    `json:"email,omitempty"`
	QSA                     []Partner `json:"qsa,omitempty"`
}

// Values of Company.SituacaoCadastral.
const (
	Ativa    = "ATIVA"
	Baixada  = "BAIXADA"
	Inapta   = "INAPTA"
	Suspensa = "SUSPENSA"
	Nula     = "NULA"
)

// Values of Company.MatrizFilial.
const (
	Matriz = "MATRIZ"
	Filial = "FILIAL"
)

// Values of Company.Porte.
const (
	MicroEmpresa = "MICRO EMPRESA"
	PequenoPorte = "EMPRESA DE PEQUENO PORTE"
	DemaisPortes = "DEMAIS"
)

// Values of Partner.Tipo.
const (
	PessoaFisica   = "PF"
	PessoaJuridica = "PJ"
	Estrangeiro    = "ESTRANGEIRO"
)

// Coded is an entry of one of the Receita's code tables. Codes keep their leading zeros.
type Coded struct {
	Codigo    string `json:"codigo,omitempty"`
	Descricao string `json:"descricao,omitempty"`
}

// Partner is a partner or officer. The registry does not tell their shares.
type Partner struct {
	Nome          string         `json:"nome,omitempty"`
	Documento     string         `json:"documento,omitempty"`
	Tipo          string         `json:"tipo,omitempty"`
	Qualificacao  string         `json:"qualificacao,omitempty"`
	DataEntrada   Date           `json:"data_entrada,omitempty"`
	FaixaEtaria   string         `json:"faixa_etaria,omitempty"`
	Representante Representative `json:"representante,omitzero"`
}

// Representative acts for a partner who is a minor or lives abroad.
type Representative struct {
	Nome         string `json:"nome,omitempty"`
	Documento    string `json:"documento,omitempty"`
	Qualificacao string `json:"qualificacao,omitempty"`
}

// Address is a postal address. IBGE is the seven-digit code of its municipality.
type Address struct {
	CEP         CEP    `json:"cep,omitempty"`
	Logradouro  string `json:"logradouro,omitempty"`
	Numero      string `json:"numero,omitempty"`
	Complemento string `json:"complemento,omitempty"`
	Bairro      string `json:"bairro,omitempty"`
	Municipio   string `json:"municipio,omitempty"`
	UF          string `json:"uf,omitempty"`
	IBGE        string `json:"ibge,omitempty"`
}

// String returns the address on one line.
func (a Address) String() string {
	var parts []string
	city := strings.Trim(a.Municipio+"/"+a.UF, "/")
	for _, part := range []string{a.Logradouro, a.Numero, a.Complemento, a.Bairro, city, a.CEP.Formatted()} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}

// SoleTrader reports whether the record is that of a person trading in their own name.
func (c Company) SoleTrader() bool {
	if c.NaturezaJuridica.Codigo == "" {
		return strings.HasPrefix(Fold(c.NaturezaJuridica.Descricao), "EMPRESARIO") || (c.OpcaoMEI != nil && *c.OpcaoMEI)
	}
	return c.NaturezaJuridica.Codigo == "2135"
}

// WithoutContacts returns the record without street, phones and e-mail.
func (c Company) WithoutContacts() Company {
	c.Endereco.Logradouro, c.Endereco.Numero, c.Endereco.Complemento = "", "", ""
	c.Telefones, c.Email = nil, ""
	return c
}

// Company returns the CNPJ of a partner that is a company. Where the registry gives only
// its root, that is the usual head office.
func (p Partner) Company() (CNPJ, bool) {
	switch {
	case p.Tipo == PessoaFisica || strings.Contains(p.Documento, "*"):
		return "", false
	case len(p.Documento) == rootLength:
		return UsualHeadOffice(p.Documento), true
	}
	return CNPJ(p.Documento), CNPJ(p.Documento).Valid()
}

// PersonKey is equal for two entries that are probably one person: the six public digits
// of the CPF and the whole name agree. Neither alone says anything, and gives "".
func PersonKey(maskedCPF, name string) string {
	name = Squeeze(name)
	if name == "" || !strings.HasPrefix(Document(maskedCPF), "***") {
		return ""
	}
	return Digits(Document(maskedCPF)) + name
}

// Owner returns the person behind a sole trader, whose legal name may end in the masked
// CPF. Without it there is nothing to tell them from a namesake.
func (c Company) Owner() (Partner, bool) {
	name, document, masked := strings.Cut(c.RazaoSocial, "***")
	if !masked {
		return Partner{}, false
	}
	owner := Partner{Nome: strings.TrimSuffix(strings.TrimRight(name, " -:"), " CPF"), Documento: Document("***" + document), Tipo: PessoaFisica}
	return owner, c.SoleTrader() && PersonKey(owner.Documento, owner.Nome) != ""
}

// LacksPartners reports whether the record lists nobody, although its legal nature is a
// corporation or partnership, which always has partners or officers.
func (c Company) LacksPartners() bool {
	code := c.NaturezaJuridica.Codigo
	return len(c.QSA) == 0 && slices.Contains(strings.Fields("2011 2038 2046 2054 2062 2070 2089 2097 2143 2232 2240 2259 2267"), code)
}

// People returns the partners and officers, or the person who is a sole trader.
func (c Company) People() []Partner {
	if owner, ok := c.Owner(); ok {
		return append(slices.Clip(c.QSA), owner)
	}
	return c.QSA
}

// Key is equal for two entries that are one company or probably one person. It is a root
// or a PersonKey, and "" for a partner without a document.
func (p Partner) Key() string {
	if company, ok := p.Company(); ok {
		return company.Root()
	}
	return PersonKey(p.Documento, p.Nome)
}
