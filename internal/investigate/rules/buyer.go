package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
)

// The spheres of government, as CEIS spells them.
const (
	federal   = "FEDERAL"
	state     = "ESTADUAL"
	municipal = "MUNICIPAL"
)

// Buyer is the public body that means to contract. One whose record could not be had is empty.
type Buyer struct {
	name, uf, town string
	// sphere is empty for a body of several governments, and for a state-owned company.
	sphere     string
	stateOwned bool
}

// BuyerOf returns the body that a record describes, or nil if it is a private one.
func BuyerOf(record brazil.Company) *Buyer {
	nature := record.NaturezaJuridica.Codigo
	among := func(codes string) bool { return slices.Contains(strings.Fields(codes), nature) }
	buyer := &Buyer{name: record.RazaoSocial, uf: record.Endereco.UF, town: brazil.Fold(record.Endereco.Municipio), stateOwned: among("2011 2038")}
	switch {
	case among("1015 1040 1074 1104 1139 1163 1252 1287 1317 1341"):
		buyer.sphere = federal
	case among("1023 1058 1082 1112 1147 1171 1236 1260 1295 1325"):
		buyer.sphere = state
	case among("1031 1066 1120 1155 1180 1244 1279 1309 1333"):
		buyer.sphere = municipal
	case nature != "" && nature[0] != '1' && !buyer.stateOwned:
		return nil
	}
	return buyer
}

// bindings are in the order in which one debarment outweighs another.
var bindings = []struct{ value, text string }{
	{casefile.BindsYes, "Ela alcança o comprador informado."},
	{casefile.BindsDisputed, "É controverso se ela alcança o comprador informado."},
	{casefile.BindsUnknown, "Não foi possível dizer se ela alcança o comprador informado; confira na decisão."},
	{casefile.BindsNo, "Pelo que consta, ela não alcança o comprador informado."},
}

// bind says whether any of the debarments binds the buyer, and returns that in words. Only a clear no lowers the severity.
func (finding *Finding) bind(records []casefile.Record, buyer Buyer) (text string) {
	for _, binding := range bindings {
		if slices.ContainsFunc(records, func(record casefile.Record) bool { return binds(record, buyer) == binding.value }) {
			finding.BindsBuyer, text = binding.value, binding.text
			break
		}
	}
	if finding.BindsBuyer == casefile.BindsNo {
		finding.Severity = casefile.Low
	}
	return text
}

func binds(record casefile.Record, buyer Buyer) string {
	answer := bindsByLaw(record, buyer)
	switch {
	case answer == casefile.BindsNo && record.Certainty != "":
		return casefile.BindsUnknown
	case answer == casefile.BindsNo && statedReach(record.Scope) == usuallyEveryBuyer:
		// The authority claims more than the law that it cites gives it.
		return casefile.BindsDisputed
	}
	return answer
}

func bindsByLaw(record casefile.Record, buyer Buyer) string {
	byLaw, _ := reachOf(record)
	ofStateCompany := slices.Contains(federalLaws(record.LegalBasis), "13303") && record.List != catalog.RegisterUnfit
	switch {
	case buyer.name != "" && brazil.Fold(withoutState(record.Authority)) == brazil.Fold(buyer.name):
		return casefile.BindsYes
	case buyer.sphere == "":
		return casefile.BindsUnknown
	case byLaw == everyBuyer, byLaw == federalBuyers && buyer.sphere == federal:
		return casefile.BindsYes
	case byLaw == disputedReach && isOwnCityHall(record, buyer):
		return casefile.BindsYes
	case byLaw == disputedReach:
		return casefile.BindsDisputed
	case isImpediment(record):
		return sameGovernment(record, buyer)
	case ofStateCompany && len(federalLaws(record.LegalBasis)) == 1:
		// It binds only the company that imposed it, and a buyer with a sphere is no company.
		return casefile.BindsNo
	}
	return casefile.BindsUnknown
}

var (
	stateSuffix = regexp.MustCompile(`(?i)\s*(\(\s*[A-Z]{2}\s*\)|[-–/]\s*[A-Z]{2})\s*$`)
	// townBody is an authority that has its town's name, up to any mention of a state or a department.
	townBody = regexp.MustCompile(`(?i)^(prefeitura|munic[ií]pio|c[aâ]mara)(?: municipal| de vereadores| do munic[ií]pio)* (?:d[aeo]s? )?(.+?)(?: [-–] |[(/,]|$)`)
)

func withoutState(authority string) string { return stateSuffix.ReplaceAllString(authority, "") }

// townOf returns the town in the name of a city hall or a council, or "" for any other authority.
func townOf(authority string) string {
	if match := townBody.FindStringSubmatch(withoutState(authority)); match != nil {
		return brazil.Fold(match[2])
	}
	return ""
}

func isOwnCityHall(record casefile.Record, buyer Buyer) bool {
	isHall := func(name string) bool {
		return strings.HasPrefix(brazil.Fold(name), "PREFEITURA") || strings.HasPrefix(brazil.Fold(name), "MUNICIPIO")
	}
	return isHall(record.Authority) && isHall(buyer.name) && sameGovernment(record, buyer) == casefile.BindsYes
}

// sameGovernment answers no only where the row shows another government. The row has no CNPJ of its authority.
func sameGovernment(record casefile.Record, buyer Buyer) string {
	sphere, town := brazil.Fold(record.Sphere), townOf(record.Authority)
	if sphere == "" && town != "" && !strings.HasPrefix(brazil.Fold(record.Authority), "CAMARA") {
		sphere = municipal
	}
	statesKnown := record.UF != "" && buyer.uf != ""
	switch {
	case sphere != federal && sphere != state && sphere != municipal:
		return casefile.BindsUnknown
	case sphere != buyer.sphere:
		return casefile.BindsNo
	case sphere == federal:
		return casefile.BindsYes
	case statesKnown && !strings.EqualFold(record.UF, buyer.uf):
		return casefile.BindsNo
	case sphere == municipal && town != "" && clearlyAnotherTown(town, buyer.town):
		return casefile.BindsNo
	case !statesKnown:
		return casefile.BindsUnknown
	case sphere == state, town == buyer.town && town != "":
		return casefile.BindsYes
	case town == "" && buyer.town != "" && strings.HasSuffix(" "+brazil.Fold(withoutState(record.Authority)), " "+buyer.town):
		return casefile.BindsYes
	}
	return casefile.BindsUnknown
}

var townSpelling = strings.NewReplacer(" ", "", "H", "", "J", "G", "Z", "S", "Y", "I", "SS", "S", "LL", "L", "RR", "R")

// clearlyAnotherTown allows for older spellings and shorter forms of one name, as in Moji Mirim or Embu.
func clearlyAnotherTown(a, b string) bool {
	a, b = townSpelling.Replace(a), townSpelling.Replace(b)
	return b != "" && !strings.Contains(a, b) && !strings.Contains(b, a)
}
