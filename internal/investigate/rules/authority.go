package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// This file tells whether the authority behind a debarment belongs to the buyer's government.

var (
	stateSuffix = regexp.MustCompile(`(?i)\s*(\(\s*[A-Z]{2}\s*\)|[-–/]\s*[A-Z]{2})\s*$`)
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

// sameBody goes by the name, where that cannot be another government's too, as "Fundo Municipal de Saúde" can.
func sameBody(record casefile.Record, buyer Buyer) bool {
	name := brazil.Fold(buyer.name)
	switch {
	case name == "" || name != brazil.Fold(withoutState(record.Authority)):
		return false
	case buyer.sphere == federal:
		return true
	case record.UF != "" && buyer.uf != "" && !strings.EqualFold(record.UF, buyer.uf):
		return false
	}
	return buyer.sphere != municipal || strings.Contains(name, buyer.town)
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

var townSpelling = strings.NewReplacer("H", "", "J", "G", "Z", "S", "Y", "I", "SS", "S", "LL", "L", "RR", "R")

// commonInTowns are the words that tell no town from another.
var commonInTowns = strings.Fields("D DA DAS DE DO DOS E S STA STO SAO SANTA SANTO MUNICIPIO MUNICIPAL VEREADORES CIDADE CAPITAL")

// clearlyAnotherTown allows for older spellings, typing slips and shorter forms of one name, as in Moji Mirim or Embu.
func clearlyAnotherTown(a, b string) bool {
	wordsOfA, wordsOfB := townWords(a), townWords(b)
	wholeA, wholeB := strings.Join(wordsOfA, ""), strings.Join(wordsOfB, "")
	if strings.Contains(wholeA, wholeB) || strings.Contains(wholeB, wholeA) {
		return false
	}
	const enoughLetters = 4
	return !slices.ContainsFunc(wordsOfA, func(word string) bool {
		start := word[:min(len(word), enoughLetters)]
		return slices.ContainsFunc(wordsOfB, func(other string) bool { return strings.HasPrefix(other, start) })
	})
}

func townWords(town string) (words []string) {
	for word := range strings.FieldsSeq(town) {
		if !slices.Contains(commonInTowns, word) {
			words = append(words, townSpelling.Replace(word))
		}
	}
	return words
}
