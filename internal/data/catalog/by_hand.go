package catalog

// Certificate is a check that no program may make, because it stands behind a CAPTCHA or has no national source.
type Certificate struct {
	// Title and Note are for analysts. URL is empty where each state or town has its own page.
	Title, Note, URL string
}

// ByHand returns the certificates that an ordinary due diligence expects.
func ByHand() []Certificate {
	return []Certificate{
		{"CND federal", "tributos e dívida ativa", "https://servicos.receitafederal.gov.br/servico/certidoes/#/home/cnpj"},
		{"CRF", "FGTS", "https://consulta-crf.caixa.gov.br/consultacrf/pages/consultaEmpregador.jsf"},
		{"CNDT", "débitos trabalhistas", "https://cndt-certidao.tst.jus.br/"},
		{"Justiça Federal", "processos", "https://certidao-unificada.cjf.jus.br/"},
		{"Estaduais e municipais", "tributos e falência, na Fazenda e no tribunal da sede", ""},
	}
}

// Elsewhere returns the further lists that a person can search by hand when the case calls for it.
func Elsewhere() []Certificate {
	return []Certificate{
		{"Devedores da União hoje", "PGFN", "https://www.listadevedores.pgfn.gov.br/"},
		{"Apenados em São Paulo", "TCE-SP", "https://www4.tce.sp.gov.br/apenados/publico/"},
		{"Cartéis", "CADE", "https://www.gov.br/cade/"},
		{"Empresas impedidas", "Banco Mundial", "https://www.worldbank.org/en/projects-operations/procurement/debarred-firms"},
		{"Embargos em unidades de conservação", "ICMBio", "https://www.gov.br/icmbio/pt-br/dados-icmbio/dados_geoespaciais"},
	}
}
