package rules

import (
	"regexp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// This file tells whether the authority behind a debarment belongs to the buyer's government.

var (
	stateSuffix = regexp.MustCompile(`(?i)\s*(?:\(\s*[A-Z]{2}\s*\)|[-–/]\s*[A-Z]{2})\s*$`)
	// townBody is an authority that has its town's name, up to any mention of a state or a department.
	townBody = regexp.MustCompile(`(?i)^(prefeitura|munic[ií]pio|c[aâ]mara)(?: municipal| de vereadores| do munic[ií]pio)* d[aeo]s? (.+?)(?: [-–] |[(/,]|$)`)
)

func withoutState(authority string) string { return stateSuffix.ReplaceAllString(authority, "") }

// townOf returns the town in the name of a city hall or a council, or "" for any other authority.
func townOf(authority string) string {
	if match := townBody.FindStringSubmatch(withoutState(authority)); match != nil {
		return brazil.Fold(match[2])
	}
	return ""
}

// afterTown returns the rest of a city hall's name. Only there is a state's name no part of a town's.
func afterTown(authority string) string {
	if match := townBody.FindStringIndex(authority); match != nil {
		return authority[match[1]:]
	}
	return ""
}

// department is the start of what may follow a town's name and a dash without being part of that name.
var department = regexp.MustCompile(`^(SECRETARIA|DEPARTAMENTO|DIRETORIA|FUNDO|GABINETE|CONTROLADORIA|PROCURADORIA|ESTADO)\b`)

// townMayGoOn holds when what follows a dash may be the rest of the town's name, as in "Mogi - Mirim".
func townMayGoOn(authority string) bool {
	_, rest, found := strings.Cut(strings.ReplaceAll(withoutState(authority), "–", "-"), " - ")
	return found && !department.MatchString(brazil.Fold(rest))
}

// stateOf returns the authority's state, from its column or the end of its name. It is "" if the two disagree.
func stateOf(record casefile.Record) string {
	inColumn, inName := brazil.Fold(record.UF), brazil.Fold(stateSuffix.FindString(record.Authority))
	// After any other name than a town's, two letters may be an acronym, as SE is of Secretaria de Educação.
	if _, err := brazil.ParseUF(inName); err != nil || (inColumn == "" && townOf(record.Authority) == "") {
		return inColumn
	}
	if inColumn != "" && inColumn != inName {
		return ""
	}
	return inName
}

// mayBeSameBody holds for an authority with the buyer's name in its own, unless it is plainly in another state.
func mayBeSameBody(record casefile.Record, buyer Buyer) bool {
	uf := stateOf(record)
	elsewhere := buyer.sphere != federal && uf != "" && buyer.uf != "" && uf != buyer.uf
	return mentions(record.Authority, brazil.Fold(buyer.name)) && !elsewhere
}

// sameBody goes by the name, where that cannot be another government's too, as "Fundo Municipal de Saúde" can.
func sameBody(record casefile.Record, buyer Buyer) bool {
	sphere, uf := brazil.Fold(record.Sphere), stateOf(record)
	switch {
	case !mayBeSameBody(record, buyer), brazil.Fold(buyer.name) != brazil.Fold(withoutState(record.Authority)):
		return false
	case buyer.sphere == "":
		return true
	case isSphere(sphere) && sphere != buyer.sphere:
		return false
	case buyer.sphere == federal:
		return true
	case uf == "" || uf != buyer.uf:
		return false
	}
	return buyer.sphere == state || mentions(record.Authority, buyer.town)
}

var companyWords = regexp.MustCompile(`^(COMPANHIA|CIA|EMPRESA|BANCO D[AEO]|CAIXA ECONOMICA)\b|\bS A\b`)

func namesCompany(authority string) bool { return companyWords.MatchString(brazil.Fold(authority)) }

func isSphere(sphere string) bool { return sphere == federal || sphere == state || sphere == municipal }

func mentions(authority, foldedName string) bool {
	return foldedName != "" && strings.Contains(" "+brazil.Fold(authority)+" ", " "+foldedName+" ")
}

// endOfBody is the last word of a municipal body's own name, with the preposition after it.
var endOfBody = regexp.MustCompile(`\b(MUNICIPAL|MUNICIPIO|PREFEITURA|SAUDE|EDUCACAO|SOCIAL|OBRAS|ADMINISTRACAO|FINANCAS|` +
	`CULTURA|ESGOTOS?|PREVIDENCIA|SERVIDORES)( D[AEO]S?)?$`)

// isBodyOf holds when the town is all that follows a body's own name. The end of a name is not
// enough, since Ivaí is not São Pedro do Ivaí.
func isBodyOf(authority, town string) bool {
	body, found := strings.CutSuffix(brazil.Fold(withoutState(authority)), " "+town)
	return found && endOfBody.MatchString(body)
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
	uf := stateOf(record)
	statesKnown := uf != "" && buyer.uf != ""
	switch {
	case !isSphere(sphere), namesAnotherSphere(brazil.Fold(record.Authority), sphere):
		return casefile.BindsUnknown
	case sphere != buyer.sphere:
		return casefile.BindsNo
	case sphere == federal:
		return casefile.BindsYes
	case sphere == state && stateInDoubt(record.Authority, uf, buyer.uf):
		return casefile.BindsUnknown
	case sphere == municipal && stateInDoubt(afterTown(record.Authority), uf, buyer.uf):
		return casefile.BindsUnknown
	case statesKnown && uf != buyer.uf:
		return casefile.BindsNo
	case sphere == municipal && town != "" && !mentions(record.Authority, buyer.town) && clearlyAnotherTown(town, buyer.town):
		return casefile.BindsNo
	case !statesKnown:
		return casefile.BindsUnknown
	case sphere == state, town == buyer.town && town != "" && !townMayGoOn(record.Authority):
		return casefile.BindsYes
	case town == "" && isBodyOf(record.Authority, buyer.town):
		return casefile.BindsYes
	}
	return casefile.BindsUnknown
}
