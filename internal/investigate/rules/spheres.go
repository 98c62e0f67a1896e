package rules

import "regexp"

// This file tells when an authority's name contradicts the columns beside it.

// sphereInName has the words of a folded name that show which sphere its body belongs to.
var sphereInName = map[string]*regexp.Regexp{
	federal:   regexp.MustCompile(`^MINISTERIO D|\b(UNIVERSIDADE|INSTITUTO|JUSTICA|REGIONAL|POLICIA|RECEITA|PUBLICO|SENADO|GOVERNO) FEDERAL\b`),
	state:     regexp.MustCompile(`\b(GOVERNO DO ESTADO|SECRETARIA DE ESTADO|ESTADUAL|ASSEMBLEIA LEGISLATIVA)\b`),
	municipal: regexp.MustCompile(`\b(PREFEITURA|PREF|MUNICIPIO|MUNICIPAL|MUN|VEREADORES)\b|^CAMARA D[AEO] `),
}

func namesAnotherSphere(foldedName, sphere string) bool {
	for named, words := range sphereInName {
		if named != sphere && words.MatchString(foldedName) {
			return true
		}
	}
	return false
}

// stateNames are folded, to be looked for in an authority's name.
var stateNames = map[string]string{
	"AC": "ACRE", "AL": "ALAGOAS", "AM": "AMAZONAS", "AP": "AMAPA", "BA": "BAHIA", "CE": "CEARA", "DF": "DISTRITO FEDERAL",
	"ES": "ESPIRITO SANTO", "GO": "GOIAS", "MA": "MARANHAO", "MG": "MINAS GERAIS", "MS": "MATO GROSSO DO SUL", "MT": "MATO GROSSO",
	"PA": "PARA", "PB": "PARAIBA", "PE": "PERNAMBUCO", "PI": "PIAUI", "PR": "PARANA", "RJ": "RIO DE JANEIRO", "RN": "RIO GRANDE DO NORTE",
	"RO": "RONDONIA", "RR": "RORAIMA", "RS": "RIO GRANDE DO SUL", "SC": "SANTA CATARINA", "SE": "SERGIPE", "SP": "SAO PAULO", "TO": "TOCANTINS",
}

// namesOnlyState holds for an authority that has that state in its name, and not the one of its row.
func namesOnlyState(authority, uf, rowsUF string) bool {
	return mentions(authority, stateNames[uf]) && !mentions(authority, stateNames[rowsUF])
}
