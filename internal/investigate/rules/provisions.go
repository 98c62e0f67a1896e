package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// This file tells whether a debarment rests only on provisions that spare some buyers. It lists
// those provisions and not the wider ones, so that a citation nobody foresaw keeps the flag high.

// These patterns are for a provision in the form that plainProvision gives.
var (
	// ofImpediment has the lesser offences of article 155, the sanctions of article 156 short of unfitness
	// with the paragraph on the impediment's reach, and the impediment of the older law on auctions.
	ofImpediment = regexp.MustCompile(`^LEI (14133( ART 155( I{1,3}| IV| VI{0,2})*| ART 156( I{1,3}| PAR 4)+)?|10520( ART 7)?)$`)
	// ofStateCompany has the sanctions that a state company may impose.
	ofStateCompany = regexp.MustCompile(`^LEI 13303( ART 8[234]( I{1,3})*)?$`)
	// ofDecree fits beside either law, because a decree cannot widen the law that it regulates.
	ofDecree = regexp.MustCompile(`^DECRETO( ESTADUAL| MUNICIPAL)? \d+( [A-Z]{2})?( ART \d+( [IVX]+| PAR \d+)*)?$`)
)

var (
	// writtenNumber is a number with its thousands' dot, its year or its ordinal sign: 14.133/2021 or 7º.
	writtenNumber = regexp.MustCompile(`(\d+)(?:\.(\d{3}))?(?:/(?:19|20)?\d\d\b|[º°oO])?`)
	fillerWords   = strings.Fields("FEDERAL N NO E INC INCISO INCISOS CAPUT")
	paragraphSign = regexp.MustCompile(`(?i)§|\bPAR[AÁ]GRAFO\b`)
)

// plainProvision turns "Lei nº 14.133/2021 - Art. 156, inciso III" into "LEI 14133 ART 156 III".
func plainProvision(provision string) string {
	provision = writtenNumber.ReplaceAllString(provision, " $1$2 ")
	provision = paragraphSign.ReplaceAllString(provision, " PAR ")
	words := strings.Fields(brazil.Fold(provision))
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(fillerWords, word) })
	return strings.Join(words, " ")
}

func citesOnly(basis string, law *regexp.Regexp) bool {
	for provision := range strings.SplitSeq(basis, ";") {
		plain := plainProvision(provision)
		if plain != "" && !law.MatchString(plain) && !ofDecree.MatchString(plain) {
			return false
		}
	}
	return true
}

// mayBeWider holds for a row that may also rest on a sanction or a law that binds every buyer.
func mayBeWider(record casefile.Record) bool {
	shortened := strings.HasSuffix(record.LegalBasis, "…")
	if shortened || strings.Contains(brazil.Fold(record.Type), "INIDONE") {
		return true
	}
	return !citesOnly(record.LegalBasis, ofImpediment) && !citesOnly(record.LegalBasis, ofStateCompany)
}
