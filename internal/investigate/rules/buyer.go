package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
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
	ofStateCompany := slices.Contains(federalLaws(record.LegalBasis), "13303") && record.List != catalog.RegisterUnfit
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
	case ofStateCompany:
		// It binds only the company that imposed it, and a buyer with a sphere is no company.
		return casefile.BindsNo
	}
	return casefile.BindsUnknown
}

var (
	// citesUnfitness finds, in a folded text, the name of that sanction, the item that imposes it in both laws on
	// procurement, or the paragraph of article 156 that gives its reach.
	citesUnfitness = regexp.MustCompile(`INIDONE|\bIV\b|\b156( PAR[A-Z]*)? 5O?\b`)
	// citedOffences are the items of article 155, which name what was done and not the sanction.
	citedOffences = regexp.MustCompile(`\b155( INC[A-Z]*| [IVX]+\b| E\b)+`)
	// anyLaw is the number of a law of any kind, or a number that is written as one, like 8.429/92. Lei 8.666 is known by its number alone.
	anyLaw = regexp.MustCompile(`(?i)\bLEI\b[^\d;-]{0,20}(\d+(?:\.\d{3})*)|\b(\d{1,2}\.\d{3})/\d|\b(8\.?666)\b`)
)

// mayBeWider holds for a row that also speaks of a sanction or a law that can bind every buyer.
func mayBeWider(record casefile.Record) bool {
	sanctions := citedOffences.ReplaceAllString(brazil.Fold(record.Type+" "+record.LegalBasis), "")
	if citesUnfitness.MatchString(sanctions) {
		return true
	}
	var laws []string
	for _, cited := range anyLaw.FindAllStringSubmatch(record.LegalBasis, -1) {
		laws = append(laws, brazil.Digits(cited[1]+cited[2]+cited[3]))
	}
	otherLaws := slices.ContainsFunc(laws, func(law string) bool { return law != "14133" && law != "10520" })
	return otherLaws && len(texts.Distinct(laws...)) > 1
}
