package rules

import (
	"cmp"
	"fmt"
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
		if mentions(buyer.name, "ESTADO") && namesOnlyOtherStates(buyer.name, buyer.uf) {
			// A state's office in another state has an address that is not its government's.
			buyer.uf = ""
		}
	case among("1031 1066 1120 1155 1180 1244 1279 1309 1333"):
		buyer.sphere = municipal
	case nature != "" && nature[0] != '1' && !buyer.stateOwned:
		return nil
	}
	return buyer
}

// IsMunicipal holds for a town's own body: its city hall, its council, a fund or an agency.
func IsMunicipal(record brazil.Company) bool {
	buyer := BuyerOf(record)
	return buyer != nil && buyer.sphere == municipal
}

// bindings are in the order in which one debarment outweighs another. Each text has %s for the buyer.
var bindings = []struct{ value, text string }{
	{casefile.BindsYes, "Ela alcança o comprador %s."},
	{casefile.BindsDisputed, "É controverso se ela alcança o comprador %s."},
	{casefile.BindsUnknown, "Não foi possível dizer se ela alcança o comprador %s; confira na decisão."},
	{casefile.BindsNo, "Pelo que consta, ela não alcança o comprador %s."},
}

// bind says whether any of the debarments binds the buyer, and returns that in words. Only a clear no lowers the severity.
func (finding *Finding) bind(records []casefile.Record, buyer Buyer) (text string) {
	for _, binding := range bindings {
		if slices.ContainsFunc(records, func(record casefile.Record) bool { return binds(record, buyer) == binding.value }) {
			finding.BindsBuyer, text = binding.value, fmt.Sprintf(binding.text, cmp.Or(buyer.name, "informado"))
			break
		}
	}
	if finding.BindsBuyer == casefile.BindsNo {
		finding.Severity = casefile.Low
	}
	return text
}

// ForAnotherBuyer returns a flag without what it owes to the buyer that it was judged for.
func ForAnotherBuyer(flag casefile.Flag) casefile.Flag {
	if flag.BindsBuyer == "" {
		return flag
	}
	if rule, known := Find(flag.Rule); known {
		flag.Severity = strings.ToLower(rule.Severity)
	}
	flag.BindsBuyer = ""
	flag.Text = "O alcance foi avaliado para outro comprador; refaça a verificação. " + flag.Text
	return flag
}

func binds(record casefile.Record, buyer Buyer) string {
	answer := bindsByLaw(record, buyer)
	switch {
	case answer == casefile.BindsNo && (record.Certainty != "" || mayBeWider(record) || mayBeSameBody(record, buyer)):
		return casefile.BindsUnknown
	case answer == casefile.BindsNo && statedReach(record.Scope) == usuallyEveryBuyer:
		// The authority claims more than the law that it cites gives it.
		return casefile.BindsDisputed
	}
	return answer
}

func bindsByLaw(record casefile.Record, buyer Buyer) string {
	byLaw, _ := reachOf(record)
	byStateCompany := slices.Contains(federalLaws(record.LegalBasis), "13303") && record.List != catalog.RegisterUnfit
	switch {
	case sameBody(record, buyer):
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
	case byStateCompany && (namesCompany(record.Authority) || sameGovernment(record, buyer) == casefile.BindsNo):
		// It binds only the company that imposed it, and a buyer with a sphere is no company.
		// A row that names the buyer's own government instead may have cited the wrong law.
		return casefile.BindsNo
	}
	return casefile.BindsUnknown
}
