package match

import (
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Town is a municipality as the Receita writes it, squeezed, and its state.
type Town struct{ Name, UF string }

// receitaTowns has, under the IBGE's name, the municipalities that the Receita spells in another way.
var receitaTowns = map[string]Town{
	"ACU":               {"ASSU", "RN"},
	"AMPARODOSERRA":     {"AMPARODASERRA", "MG"},
	"AUGUSTOSEVERO":     {"CAMPOGRANDE", "RN"},
	"BALNEARIOPICARRAS": {"BALNEARIODEPICARRAS", "SC"},
	"BARAODEMONTEALTO":  {"BARAODOMONTEALTO", "MG"},
	"BRAZOPOLIS":        {"BRASOPOLIS", "MG"},
	"COUTOMAGALHAES":    {"COUTODEMAGALHAES", "TO"},
	"DONAEUSEBIA":       {"DONAEUZEBIA", "MG"},
	"ELDORADODOCARAJAS": {"ELDORADODOSCARAJAS", "PA"},
	"FLORINIA":          {"FLORINEA", "SP"},
	"GRACHOCARDOSO":     {"GRACCHOCARDOSO", "SE"},
	"JANUARIOCICCO":     {"BOASAUDE", "RN"},
	"PARATY":            {"PARATI", "RJ"},
	"SANTAIZABELDOPARA": {"SANTAISABELDOPARA", "PA"},
	"SAOCAETANO":        {"SAOCAITANO", "PE"},
	"SAOTHOMEDASLETRAS": {"SAOTOMEDASLETRAS", "MG"},
	"SAOVALERIO":        {"SAOVALERIODANATIVIDADE", "TO"},
}

// ReceitaTown returns the Receita's spelling of a municipality, if it is not the IBGE's. A former name in brackets is ignored.
func ReceitaTown(name string) (Town, bool) {
	name, _, _ = strings.Cut(name, "(")
	town, differs := receitaTowns[brazil.Squeeze(name)]
	return town, differs
}
