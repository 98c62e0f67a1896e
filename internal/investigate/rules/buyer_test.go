package rules

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func body(name, nature, town, uf string) *Buyer {
	return BuyerOf(brazil.Company{RazaoSocial: name, NaturezaJuridica: brazil.Coded{Codigo: nature}, Endereco: brazil.Address{Municipio: town, UF: uf}})
}

var (
	cityHall   = body("MUNICIPIO DE VILA MOGI", "1244", "VILA MOGI", "SP")
	cityFund   = body("FUNDO MUNICIPAL DE SAUDE", "1333", "VILA MOGI", "SP")
	stateBody  = body("SECRETARIA DA SAUDE", "1023", "SAO PAULO", "SP")
	ministry   = body("MINISTERIO INVENTADO", "1015", "BRASILIA", "DF")
	consortium = body("CONSORCIO INVENTADO", "1210", "VILA MOGI", "SP")
	waterworks = body("COMPANHIA DE AGUAS", "2038", "VILA MOGI", "SP")
)

func hallOf(town string) *Buyer { return body("MUNICIPIO DE "+town, "1244", town, "SP") }

func impediment(authority, sphere, uf string) casefile.Record {
	return casefile.Record{Type: "Impedimento", LegalBasis: "LEI 14133 - ART. 156, III", Authority: authority, Sphere: sphere, UF: uf}
}

func TestWhomADebarmentBinds(t *testing.T) {
	under := func(kind, basis, authority string) casefile.Record {
		return casefile.Record{Type: kind, LegalBasis: basis, Authority: authority, Sphere: "MUNICIPAL", UF: "SP"}
	}
	const hall = "Prefeitura Municipal de Vila Mogi (SP)"
	claimsAll, doubtful := impediment("Prefeitura de Outra", "MUNICIPAL", "SP"), impediment("Prefeitura de Outra", "MUNICIPAL", "SP")
	claimsAll.Scope, doubtful.Certainty = "Todas as Esferas em todos os Poderes", casefile.Probable
	for i, test := range []struct {
		record casefile.Record
		buyer  *Buyer
		want   string
	}{
		{under("Declaração de Inidoneidade", "LEI 8666 - ART. 87, IV", "X"), ministry, "yes"},
		{under("Declaração de Inidoneidade", "LEI 9433 (BA) - ART. 186", "X"), ministry, "unknown"},
		{impediment(hall, "MUNICIPAL", "SP"), cityFund, "yes"},
		{impediment("Fundo Municipal de Educação de Vila Mogi - SP", "MUNICIPAL", "SP"), cityHall, "yes"},
		{impediment("Prefeitura de Vila Mogi - Secretaria de Obras", "MUNICIPAL", "SP"), cityHall, "yes"},
		{impediment("Prefeitura de Outra Cidade", "MUNICIPAL", "SP"), cityHall, "no"},
		{impediment("Prefeitura de Outra Cidade", "", ""), cityHall, "no"},
		{impediment("Prefeitura de Vila Mogi", "MUNICIPAL", "MG"), cityHall, "no"},
		{impediment("Prefeitura de Vila Mogi", "MUNICIPAL", ""), cityHall, "unknown"},
		{impediment("Prefeitura de Vila Moji", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Prefeitura de Vila Mogi das Artes", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Instituto de Previdência dos Servidores", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Câmara dos Deputados", "", ""), ministry, "unknown"},
		{impediment(hall, "MUNICIPAL", "SP"), ministry, "no"},
		{impediment("Universidade", "FEDERAL", "AM"), ministry, "yes"},
		{impediment("Governo", "ESTADUAL", "SP"), stateBody, "yes"},
		{impediment("Governo", "ESTADUAL", "RJ"), stateBody, "no"},
		{impediment("Governo", "ESTADUAL", ""), stateBody, "unknown"},
		{impediment(hall, "MUNICIPAL", "SP"), consortium, "unknown"},
		{impediment(hall, "MUNICIPAL", "SP"), &Buyer{}, "unknown"},
		{impediment("Prefeitura de Santa Inês do Oeste", "MUNICIPAL", "SP"), hallOf("SANTA INES D'OESTE"), "unknown"},
		{impediment("Prefeitura de S. José dos Ramos", "MUNICIPAL", "SP"), hallOf("SAO JOSE DOS RAMOS"), "unknown"},
		{impediment("Prefeitura de Pindoretma", "MUNICIPAL", "SP"), hallOf("PINDORETAMA"), "unknown"},
		{impediment("Prefeitura de São Bento", "MUNICIPAL", "SP"), hallOf("SAO TIAGO"), "no"},
		{impediment("Prefeitura Regional de Pinheiros", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Prefeitura Municipal", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Prefeitura do Município", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Câmara de Vereadores (SP)", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Prefeitura Municipal - Secretaria de Obras", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Município de Vila Mogi", "MUNICIPAL", "MG"), cityHall, "no"},
		{impediment("Fundo Municipal de Saúde", "MUNICIPAL", "SP"), cityFund, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, III E IV", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 10520 - ART. 7; LEI 8429 - ART. 12", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 10520 - ART. 7; LEI 14133 - ART. 156, III", hall), ministry, "no"},
		{under("Declaração de Inidoneidade", "LEI 13303 - ART. 83", "CAESP"), ministry, "unknown"},
		{under("Suspensão", "LEI 13303 - ART. 83; LEI 8429 - ART. 12", "CAESP"), ministry, "unknown"},
		{impediment("Prefeitura de Pidoretama", "MUNICIPAL", "SP"), hallOf("PINDORETAMA"), "unknown"},
		{impediment("Prefeitura de Assu", "MUNICIPAL", "SP"), hallOf("ACU"), "unknown"},
		{impediment("Prefeitura de Xapetuba", "MUNICIPAL", "SP"), hallOf("CHAPETUBA"), "unknown"},
		{impediment("Prefeitura de SJR", "MUNICIPAL", "SP"), hallOf("SAO JOSE DOS RAMOS"), "unknown"},
		{impediment("Prefeitura de Itu", "MUNICIPAL", "SP"), hallOf("SAO JOSE DOS RAMOS"), "no"},
		{impediment("Prefeitura de Itu", "MUNICIPAL", "SP"), hallOf(""), "unknown"},
		{impediment("Prefeitura da Estância Turística", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Prefeitura do Campus - Vila Mogi", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Prefeitura Municipal Vila Mogi", "MUNICIPAL", "SP"), cityHall, "yes"},
		{impediment("Prefeitura Municipal Nova Vila Mogi", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Fundo Municipal de Saúde de São Pedro de Vila Mogi", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Município de Vila Mogi (MG)", "MUNICIPAL", ""), cityHall, "no"},
		{impediment("Município de Vila Mogi (MG)", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Município de Vila Mogi", "MUNICIPAL", ""), cityHall, "unknown"},
		{impediment("Secretaria da Saúde", "MUNICIPAL", "SP"), stateBody, "unknown"},
		{impediment("Secretaria da Saúde", "ESTADUAL", "RJ"), stateBody, "no"},
		{impediment("Ministério Inventado", "ESTADUAL", "SP"), ministry, "unknown"},
		{impediment("Secretaria da Saúde", "ESTADUAL", ""), stateBody, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, III; ART. 156, IV", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, INC. III E IV", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - INIDONEIDADE", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 10520 - ART. 7; LEI 9433 (BA)", hall), ministry, "unknown"},
		{under("Impedimento", "Lei 10.520/02 c/c art. 87, IV da 8.666/93", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 155, IV; LEI 14133 - ART. 156, III", hall), ministry, "no"},
		{impediment("Prefeitura de Limiera", "MUNICIPAL", "SP"), hallOf("LIMEIRA"), "unknown"},
		{impediment("Prefeitura de Buaru", "MUNICIPAL", "SP"), hallOf("BAURU"), "unknown"},
		{impediment("Prefeitura de SJRamos", "MUNICIPAL", "SP"), hallOf("SAO JOSE DOS RAMOS"), "unknown"},
		{impediment("Prefeitura de SJR SP", "MUNICIPAL", "SP"), hallOf("SAO JOSE DOS RAMOS"), "unknown"},
		{impediment("Município de Vila Mogi", "ESTADUAL", "SP"), cityHall, "unknown"},
		{impediment("Secretaria de Educação - SE", "ESTADUAL", ""), stateBody, "unknown"},
		{under("Impedimento", "incisos III e IV do art. 156 da Lei 14.133/2021", hall), ministry, "unknown"},
		{under("Impedimento", "Lei 10.520/02 e 8.666/93", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, III; LEI COMPLEMENTAR 135", hall), ministry, "unknown"},
		{under("Impedimento", "Lei 10.520 e 8.666", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, § 5º", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, § 4º", hall), ministry, "no"},
		{impediment("Ministério da Saúde", "ESTADUAL", "DF"), ministry, "unknown"},
		{impediment("Ministério Público do Estado", "ESTADUAL", "SP"), ministry, "no"},
		{impediment("Governo do Distrito Federal", "ESTADUAL", "DF"), ministry, "no"},
		{impediment("Governo do Estado de São Paulo", "MUNICIPAL", "SP"), stateBody, "unknown"},
		{impediment("Governo do Estado de São Paulo", "ESTADUAL", "RJ"), stateBody, "unknown"},
		{impediment("Governo do Estado do Rio de Janeiro", "ESTADUAL", "RJ"), stateBody, "no"},
		{impediment("Secretaria de Estado da Educação", "FEDERAL", "SP"), stateBody, "unknown"},
		{impediment("Ministério Inventado - MINV", "ESTADUAL", "SP"), ministry, "unknown"},
		{impediment("Pref. Mun. de Vila Mogi", "ESTADUAL", "SP"), cityHall, "unknown"},
		{impediment("Câmara de Vila Mogi", "ESTADUAL", "SP"), cityHall, "unknown"},
		{impediment("Câmara dos Deputados", "FEDERAL", "DF"), ministry, "yes"},
		{under("Impedimento", "Lei 10520 e 8666", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 10520 - ART. 7; DECRETO 10.024 - ART. 49", hall), ministry, "no"},
		{impediment("Tribunal de Justiça do Estado de São Paulo", "MUNICIPAL", "SP"), stateBody, "unknown"},
		{impediment("Prefeitura de Outra - Estado de São Paulo", "MUNICIPAL", "SP"), stateBody, "no"},
		{impediment("Tribunal de Contas da União", "ESTADUAL", "DF"), ministry, "unknown"},
		{impediment("Polícia Rodoviária Federal", "ESTADUAL", "SP"), ministry, "unknown"},
		{impediment("Superintendência Estadual do Ministério da Saúde", "FEDERAL", "BA"), cityHall, "no"},
		{impediment("Fundação para a Educação", "ESTADUAL", "SP"), body("SECRETARIA DE OBRAS", "1023", "BELEM", "PA"), "no"},
		{under("Impedimento", "LEI 14133 - ART. 156, III; IV", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, III E § 5º", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, III; LC 135", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 160", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 10520 - ART. 7; decisão judicial", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 10520 - ART. 7; DECRETO-LEI 2300 - ART. 73", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 10520 - ART. 7; LEI 14133 - ART. 156, I…", hall), ministry, "unknown"},
		{under("Suspensão", "LEI 13303 - ART. 83; LEI 14133 - ART. 156, III", "CAESP"), ministry, "unknown"},
		{under("Impedimento", "Lei nº 14.133/2021 - Art. 156, incisos II e III, § 4º", hall), ministry, "no"},
		{under("Impedimento", "Lei 10.520/02, art. 7º", hall), ministry, "no"},
		{impediment("Governo do Estado de Mato Grosso do Sul", "ESTADUAL", "MT"), body("SECRETARIA DE OBRAS", "1023", "DOURADOS", "MS"), "unknown"},
		{impediment("Governo do Estado de Mato Grosso", "ESTADUAL", "MT"), body("SECRETARIA DE OBRAS", "1023", "DOURADOS", "MS"), "no"},
		{impediment("Governo do Estado da Bahia", "ESTADUAL", "SP"), stateBody, "unknown"},
		{impediment("Governo do Estado da Bahia", "ESTADUAL", "RJ"), stateBody, "no"},
		{impediment("Prefeitura de Vila Mogi - Mirim", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{under("Suspensão", "LEI 13303 - ART. 83, III", hall), cityHall, "unknown"},
		{under("Suspensão", "LEI 13303 - ART. 83, III", "Companhia de Águas"), cityHall, "no"},
		{under("Impedimento", "LEI 14133 - ART. 156", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 155, X", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 10520/8666", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, §§ 4/5", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 14133 - ART. 156, INCISO 4", hall), ministry, "unknown"},
		{under("Impedimento", "LEI 10520 - ART. 7; DECRETO 10024 - ART. 49, §1º; DECRETO 48999 (SP); DECRETO MUNICIPAL 12", hall), ministry, "no"},
		{impediment("Governo do Distrito Federal", "FEDERAL", "DF"), ministry, "unknown"},
		{impediment("Tribunal de Justiça do Distrito Federal e dos Territórios", "ESTADUAL", "DF"), ministry, "unknown"},
		{impediment("Tribunal Regional Eleitoral de São Paulo", "ESTADUAL", "SP"), ministry, "unknown"},
		{impediment("Instituto Nacional do Seguro Social", "ESTADUAL", "SP"), ministry, "unknown"},
		{impediment("Governo do Estado (SP)", "MUNICIPAL", "SP"), stateBody, "unknown"},
		{impediment("Secretaria de Estado - Saúde", "FEDERAL", "SP"), stateBody, "unknown"},
		{impediment("Secretaria da Fazenda no Estado de São Paulo", "FEDERAL", "SP"), stateBody, "unknown"},
		{impediment("Governo", "ESTADUAL", "SP"), body("HOSPITAL DO VALE DO PARAIBA", "1023", "TAUBATE", "SP"), "yes"},
		{under("Suspensão", "LEI 13303 - ART. 83", "Secretaria da Pequena Empresa"), cityHall, "unknown"},
		{impediment("Prefeitura de Vila Mogi - Estado de São Paulo", "MUNICIPAL", "RJ"), cityHall, "unknown"},
		{impediment("Prefeitura de Vila Mogi/Bahia", "MUNICIPAL", "SP"), cityHall, "unknown"},
		{impediment("Prefeitura de Espírito Santo da Serra", "MUNICIPAL", "SP"), cityHall, "no"},
		{impediment("Governo do Estado do Acre", "ESTADUAL", "AC"), body("REPRESENTACAO DO ESTADO DO ACRE", "1023", "BRASILIA", "DF"), "unknown"},
		{claimsAll, cityHall, "disputed"},
		{doubtful, cityHall, "unknown"},
		{under("Suspensão", "LEI 8666 - ART. 87, III", hall), cityHall, "yes"},
		{under("Suspensão", "LEI 8666 - ART. 87, III", hall), cityFund, "disputed"},
		{casefile.Record{List: catalog.RegisterUnfit}, ministry, "yes"},
		{casefile.Record{List: catalog.RegisterUnfit}, cityHall, "unknown"},
		{under("Suspensão", "LEI 13303 - ART. 83", "Companhia de Águas (SP)"), waterworks, "yes"},
		{under("Suspensão", "LEI 13303 - ART. 83", "CAESP"), waterworks, "unknown"},
		{under("Suspensão", "LEI 13303 - ART. 83", "CAESP"), ministry, "no"},
		{under("Impedimento", "LEI 8429 - ART. 12", "Vara Cível"), ministry, "unknown"},
	} {
		if got := binds(test.record, *test.buyer); got != test.want {
			t.Errorf("case %d: %+v and %+v gave %s, want %s", i, test.record, test.buyer, got, test.want)
		}
	}
}

func TestADebarmentIsLowOnlyIfNoneOfItsSanctionsCanBindTheBuyer(t *testing.T) {
	elsewhere := impediment("Prefeitura de Outra", "MUNICIPAL", "SP")
	flagOf := func(buyer *Buyer, records ...casefile.Record) Value {
		f := bakeryFacts().with("ceis", records...)
		f.Buyer = buyer
		return Parse(t, JSON(Flags(f)[0]))
	}
	low := flagOf(cityHall, elsewhere).Want(t, "severity", "low", "bindsBuyer", "no")
	flagOf(cityHall, elsewhere, suspension).Want(t, "severity", "high", "bindsBuyer", "unknown")
	flagOf(body("LOJA LTDA", "2062", "VILA MOGI", "SP"), elsewhere).Want(t, "severity", "high", "bindsBuyer", "", "id", low.At("id"))
}
