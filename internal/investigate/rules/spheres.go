package rules

import (
	"regexp"
	"strings"
)

// This file tells when an authority's name contradicts the columns beside it.

// sphereWords show the sphere of a body by its folded name. The first that fit decide, because a
// city hall or a federal office may have its state in its name.
var sphereWords = []struct {
	sphere string
	words  *regexp.Regexp
}{
	{municipal, regexp.MustCompile(`\b(PREFEITURA|PREF|MUNICIPIO|MUNICIPAL|MUN|VEREADORES|SAAE)\b|^CAMARA D[AEO] `)},
	{federal, regexp.MustCompile(`\bMINISTERIO D|\b(FEDERAL|DA UNIAO|EXERCITO|MARINHA|AERONAUTICA|INSTITUTO NACIONAL|TRIBUNAL REGIONAL|DOS TERRITORIOS)\b`)},
	{state, regexp.MustCompile(`\b(ESTADO D[AEO]|(GOVERNO DO|SECRETARIA DE) ESTADO|GOVERNO DO DF|ESTADUAL|ASSEMBLEIA LEGISLATIVA)\b`)},
}

func namesAnotherSphere(foldedName, sphere string) bool {
	// The Distrito Federal is no federal body, and federal ones are named after it too.
	name := strings.ReplaceAll(foldedName, "DISTRITO FEDERAL", "DF")
	for _, named := range sphereWords {
		if named.words.MatchString(name) {
			return named.sphere != sphere
		}
	}
	return false
}

// stateNames are folded, to be looked for in an authority's name. PARA alone is a preposition.
var stateNames = map[string]string{
	"AC": "ACRE", "AL": "ALAGOAS", "AM": "AMAZONAS", "AP": "AMAPA", "BA": "BAHIA", "CE": "CEARA", "DF": "DISTRITO FEDERAL",
	"ES": "ESPIRITO SANTO", "GO": "GOIAS", "MA": "MARANHAO", "MG": "MINAS GERAIS", "MS": "MATO GROSSO DO SUL", "MT": "MATO GROSSO",
	"PA": "DO PARA", "PB": "PARAIBA", "PE": "PERNAMBUCO", "PI": "PIAUI", "PR": "PARANA", "RJ": "RIO DE JANEIRO", "RN": "RIO GRANDE DO NORTE",
	"RO": "RONDONIA", "RR": "RORAIMA", "RS": "RIO GRANDE DO SUL", "SC": "SANTA CATARINA", "SE": "SERGIPE", "SP": "SAO PAULO", "TO": "TOCANTINS",
}

// namesState tells Mato Grosso from Mato Grosso do Sul, whose name begins with it.
func namesState(authority, uf string) bool {
	if uf == "MT" && mentions(authority, stateNames["MS"]) {
		return false
	}
	return mentions(authority, stateNames[uf])
}

// stateInDoubt holds for an authority whose name and row give different states, one of them the buyer's.
func stateInDoubt(authority, rowsUF, buyersUF string) bool {
	if namesState(authority, rowsUF) {
		return false
	}
	for uf := range stateNames {
		if namesState(authority, uf) && (buyersUF == uf || buyersUF == rowsUF) {
			return true
		}
	}
	return false
}
