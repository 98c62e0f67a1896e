package screening

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

type recordEdit func(*casefile.CompanyRecord)

// bakeryRecordFrom returns an invented record that has every field which is compared.
func bakeryRecordFrom(source string, edit recordEdit) casefile.CompanyRecord {
	record := casefile.CompanyRecord{Provenance: casefile.Provenance{Source: source}}
	record.Company = brazil.Company{
		CNPJ:                  "11222333000181",
		RazaoSocial:           "PADARIA PAO E MEL LTDA",
		NomeFantasia:          "PAO DOURADO",
		SituacaoCadastral:     brazil.Ativa,
		DataSituacaoCadastral: "2010-05-04",
		Porte:                 brazil.MicroEmpresa,
		CapitalSocial:         "123456789.12",
		OpcaoSimples:          new(true),
		OpcaoMEI:              new(false),
		CNAEPrincipal:         brazil.Coded{Codigo: "4721102", Descricao: "Padaria"},
		CNAEsSecundarios:      []brazil.Coded{{Codigo: "1091102"}, {Codigo: "5611203"}},
		Endereco: brazil.Address{
			CEP: "01001000", Logradouro: "RUA DAS FLORES", Numero: "10", Complemento: "SALA 2 BLOCO A",
			Bairro: "CENTRO", Municipio: "SAO PAULO", UF: "SP",
		},
		QSA: []brazil.Partner{
			{Nome: "ANA EXEMPLO PRADO", Documento: "***111222**", Qualificacao: "Sócio"},
			{Nome: "MOINHO FICTICIO LTDA", Documento: "00456789000190", Qualificacao: "Sócio"},
		},
	}
	if edit != nil {
		edit(&record)
	}
	return record
}

// mergeRecords merges each record into those before it. It returns the changes that the last one brought, and what is then known.
func mergeRecords(records ...casefile.CompanyRecord) (changes []Change, merged casefile.CompanyRecord) {
	var k known
	for _, record := range records {
		changes = k.merge(&record)
		k.Record = record
	}
	return changes, k.Record
}

func wantMergedChanges(t *testing.T, want []Change, records ...casefile.CompanyRecord) {
	t.Helper()
	got, _ := mergeRecords(records...)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}

func TestMergeReportsEachFieldOnce(t *testing.T) {
	type record = casefile.CompanyRecord
	for _, c := range []struct {
		edit            recordEdit
		field, from, to string
	}{
		{func(r *record) { r.SituacaoCadastral = brazil.Baixada }, "situacao_cadastral", "ATIVA", "BAIXADA"},
		{func(r *record) { r.SituacaoEspecial = "FALIDO" }, "situacao_especial", "", "FALIDO"},
		{func(r *record) { r.RazaoSocial = "PADARIA PAO E MEL SA" }, "razao_social", "PADARIA PAO E MEL LTDA", "PADARIA PAO E MEL SA"},
		{func(r *record) { r.NomeFantasia = "PAO QUENTE" }, "nome_fantasia", "PAO DOURADO", "PAO QUENTE"},
		{func(r *record) { r.CNAEPrincipal = brazil.Coded{Codigo: "4120400"} }, "cnae_principal", "4721102 Padaria", "4120400"},
		{func(r *record) { r.CNAEsSecundarios = r.CNAEsSecundarios[:1] }, "cnaes_secundarios", "1091102, 5611203", "1091102"},
		{func(r *record) { r.CapitalSocial = "123456789.13" }, "capital_social", "123456789.12", "123456789.13"},
		{func(r *record) { r.Porte = brazil.DemaisPortes }, "porte", "MICRO EMPRESA", "DEMAIS"},
		{func(r *record) { r.OpcaoSimples = new(false) }, "opcao_simples", "true", "false"},
		{func(r *record) { r.OpcaoMEI = new(true) }, "opcao_mei", "false", "true"},
		{func(r *record) { r.QSA = r.QSA[:1] }, "qsa", "MOINHO FICTICIO LTDA, 00.456.789/0001-90, Sócio", ""},
		{func(r *record) { r.QSA = append(r.QSA, brazil.Partner{Nome: "RUI INVENTADO"}) }, "qsa", "", "RUI INVENTADO"},
	} {
		t.Run(c.field, func(t *testing.T) {
			before, after := bakeryRecordFrom("cnpja", nil), bakeryRecordFrom("cnpja", c.edit)
			wantMergedChanges(t, []Change{{Field: c.field, From: c.from, To: c.to}}, before, after)
			wantMergedChanges(t, nil, before, after, after)
		})
	}
}

func TestMergeIgnoresAnotherProvidersSpelling(t *testing.T) {
	type record = casefile.CompanyRecord
	for name, edit := range map[string]recordEdit{
		"accents and the legal form":  func(r *record) { r.RazaoSocial = "Padaria Pão & Mel Limitada" },
		"a root before the name":      func(r *record) { r.RazaoSocial = "11.222.333 " + r.RazaoSocial },
		"a masked CPF after the name": func(r *record) { r.RazaoSocial += " CPF ***111222**" },
		"an activity's description":   func(r *record) { r.CNAEPrincipal.Descricao = "Padaria e confeitaria" },
		"a street without its type":   func(r *record) { r.Endereco.Logradouro = "DAS FLORES" },
		"a padded number":             func(r *record) { r.Endereco.Numero = "0010" },
		"a reordered complement":      func(r *record) { r.Endereco.Complemento = "BL A SL 02" },
		"the district":                func(r *record) { r.Endereco.Bairro = "SE" },
		"the city under the same CEP": func(r *record) { r.Endereco.Municipio = "S PAULO" },
		"the order of partners":       func(r *record) { r.QSA[0], r.QSA[1] = r.QSA[1], r.QSA[0] },
		"a partner without document":  func(r *record) { r.QSA[0].Documento = "" },
		"a partner's longer name":     func(r *record) { r.QSA[0].Nome = "ANA EXEMPLO PRADO LIMA" },
		"a company by its root":       func(r *record) { r.QSA[1] = brazil.Partner{Nome: "OUTRO NOME SA", Documento: "00456789"} },
		"zero for an unknown capital": func(r *record) { r.CapitalSocial = "0.00" },
	} {
		t.Run(name, func(t *testing.T) {
			wantMergedChanges(t, nil, bakeryRecordFrom("cnpja", nil), bakeryRecordFrom("receitaws", edit))
		})
	}
}

func TestMergeKeepsWhatASparseRecordLacks(t *testing.T) {
	full := bakeryRecordFrom("cnpja", nil)
	sparse := bakeryRecordFrom("receitaws", func(r *casefile.CompanyRecord) { r.Company = brazil.Company{CNPJ: r.CNPJ} })
	changes, merged := mergeRecords(full, sparse)
	if diff := cmp.Diff(full.Company, merged.Company); diff != "" || changes != nil {
		t.Errorf("changes %v, and the record (-want +got):\n%s", changes, diff)
	}
	wantMergedChanges(t, nil, full)
	wantMergedChanges(t, nil, sparse, full)
}

func TestMergeTakesABlankForNoneOnlyBetweenReleasesOfTheRegistry(t *testing.T) {
	blank := func(r *casefile.CompanyRecord) { r.NomeFantasia, r.CNAEsSecundarios, r.OpcaoSimples = "", nil, nil }
	full, bare := bakeryRecordFrom("registry", nil), bakeryRecordFrom("registry", blank)
	wantMergedChanges(t, []Change{
		{Field: "nome_fantasia", To: "PAO DOURADO"},
		{Field: "cnaes_secundarios", To: "1091102, 5611203"},
		{Field: "opcao_simples", From: "false", To: "true"},
	}, bare, full)
	wantMergedChanges(t, []Change{
		{Field: "nome_fantasia", From: "PAO DOURADO"},
		{Field: "cnaes_secundarios", From: "1091102, 5611203"},
	}, full, bare)
	wantMergedChanges(t, nil, full, bare, bare)
	wantMergedChanges(t, nil, full, bakeryRecordFrom("cnpja", blank))
	wantMergedChanges(t, nil, bakeryRecordFrom("cnpja", blank), full)
}

func TestMergeEndsASpecialSituationOnlyOnTheWordOfItsSource(t *testing.T) {
	special := func(source, text string) casefile.CompanyRecord {
		return bakeryRecordFrom(source, func(r *casefile.CompanyRecord) { r.SituacaoEspecial = text })
	}
	const recovering = "RECUPERACAO JUDICIAL"
	first := special("cnpja", recovering)
	wantMergedChanges(t, nil, first)
	wantMergedChanges(t, nil, first, special("receitaws", ""))
	wantMergedChanges(t, nil, first, special("receitaws", "Em recuperação judicial"))
	wantMergedChanges(t, []Change{{Field: "situacao_especial", From: recovering}}, first, special("receitaws", ""), special("cnpja", ""))
	wantMergedChanges(t, []Change{{Field: "situacao_especial", From: recovering, To: "FALIDO"}}, first, special("receitaws", "FALIDO"))
}

func TestMergeAllowsForRoundedAndUnknownCapital(t *testing.T) {
	capital := func(source string, amount brazil.Money) casefile.CompanyRecord {
		return bakeryRecordFrom(source, func(r *casefile.CompanyRecord) { r.CapitalSocial = amount })
	}
	changed := func(from, to string) []Change { return []Change{{Field: "capital_social", From: from, To: to}} }
	exact, rounded := capital("cnpja", "123456789.12"), capital("brasilapi", "123456792.00")
	for _, records := range [][]casefile.CompanyRecord{{exact, rounded}, {rounded, exact}} {
		if changes, merged := mergeRecords(records...); changes != nil || merged.CapitalSocial != exact.CapitalSocial {
			t.Errorf("%s first: got %v and %s, want no change and the exact amount", records[0].Source, changes, merged.CapitalSocial)
		}
	}
	wantMergedChanges(t, changed("123456789.12", "123457000.00"), exact, capital("brasilapi", "123457000.00"))
	wantMergedChanges(t, changed("123456789.12", "0.00"), exact, capital("cnpja", "0.00"))
	wantMergedChanges(t, changed("0.00", "123456789.12"), capital("cnpja", "0.00"), exact)
	wantMergedChanges(t, nil, capital("receitaws", "0.00"), exact)
}

func TestMergeReportsAMove(t *testing.T) {
	for name, move := range map[string]func(*brazil.Address){
		"CEP":                func(a *brazil.Address) { a.CEP = "01310100" },
		"state":              func(a *brazil.Address) { a.UF = "RJ" },
		"city without a CEP": func(a *brazil.Address) { a.CEP, a.Municipio = "", "SANTOS" },
		"street":             func(a *brazil.Address) { a.Logradouro = "AVENIDA DO PORTO" },
		"number":             func(a *brazil.Address) { a.Numero = "100" },
		"no number":          func(a *brazil.Address) { a.Numero = "S/N" },
		"room":               func(a *brazil.Address) { a.Complemento = "SALA 3 BLOCO A" },
		"block":              func(a *brazil.Address) { a.Complemento = "SALA 2 BLOCO B" },
	} {
		t.Run(name, func(t *testing.T) {
			before := bakeryRecordFrom("cnpja", nil)
			after := bakeryRecordFrom("cnpja", func(r *casefile.CompanyRecord) { move(&r.Endereco) })
			wantMergedChanges(t, []Change{{Field: "endereco", From: before.Endereco.String(), To: after.Endereco.String()}}, before, after)
		})
	}
	numbered := func(number string) casefile.CompanyRecord {
		return bakeryRecordFrom("cnpja", func(r *casefile.CompanyRecord) { r.Endereco.Numero = number })
	}
	wantMergedChanges(t, nil, numbered("S/N"), numbered("SN"))
}

func TestMergeHidesASoleTradersStreet(t *testing.T) {
	trader := bakeryRecordFrom("cnpja", func(r *casefile.CompanyRecord) { r.NaturezaJuridica.Codigo = "2135" })
	company := bakeryRecordFrom("cnpja", func(r *casefile.CompanyRecord) { r.Endereco.Numero = "99" })
	const public = "CENTRO, SAO PAULO/SP, 01001-000"
	want := []Change{{Field: "endereco", From: public, To: public + " (logradouro omitido)"}}
	wantMergedChanges(t, want, trader, company)
	wantMergedChanges(t, want, company, trader)
}

func TestMergeTellsAPartnerFromALookalike(t *testing.T) {
	partner := func(name, document string) casefile.CompanyRecord {
		return bakeryRecordFrom("cnpja", func(r *casefile.CompanyRecord) { r.QSA = []brazil.Partner{{Nome: name, Documento: document}} })
	}
	replacedBy := func(text string) []Change {
		return []Change{{Field: "qsa", To: text}, {Field: "qsa", From: "ANA PRADO, ***111222**"}}
	}
	ana, namesake := partner("ANA PRADO", "***111222**"), partner("ANA PRADO", "***333444**")
	wantMergedChanges(t, replacedBy("ANA PRADO, ***333444**"), ana, namesake)
	wantMergedChanges(t, replacedBy("RUI INVENTADO, ***111222**"), ana, partner("RUI INVENTADO", "***111222**"))
	// A provider without documents does not make the known document be forgotten.
	wantMergedChanges(t, replacedBy("ANA PRADO, ***333444**"), ana, partner("ANA PRADO", ""), namesake)
}
