package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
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

// statesIn returns the states that a body has in its name.
func statesIn(name string) (ufs []string) {
	folded := brazil.Fold(name)
	for uf, stateName := range stateNames {
		// Mato Grosso do Sul's name begins with Mato Grosso's.
		partOfLonger := uf == "MT" && mentions(folded, stateNames["MS"])
		if mentions(folded, stateName) && !partOfLonger {
			ufs = append(ufs, uf)
		}
	}
	return ufs
}

func namesOnlyOtherStates(name, uf string) bool {
	named := statesIn(name)
	return len(named) > 0 && !slices.Contains(named, uf)
}

// stateInDoubt holds for an authority whose name and row give different states, one of them the buyer's.
func stateInDoubt(authority, rowsUF, buyersUF string) bool {
	if !namesOnlyOtherStates(authority, rowsUF) {
		return false
	}
	return buyersUF == rowsUF || slices.Contains(statesIn(authority), buyersUF)
}
