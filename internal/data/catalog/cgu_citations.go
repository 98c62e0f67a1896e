package catalog

import (
	"regexp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// This file reads the legal basis of a sanction, which the CGU writes as "LAW - ARTICLE - WORDING; ...".

// citation is the start of a provision, however long it goes on.
var citation = regexp.MustCompile(`(?i)^(LEI|LC|DECRETO|INCISOS?|ART(IGOS?|S)?|C/C|(DECLARA\S+ DE )?INIDONEIDADE)\b`)

// quotedItem is the start of an item, a paragraph or a remark within an article's wording, or the word that joins two items.
var quotedItem = regexp.MustCompile(`(?i)^((E |OU )?[IVXL]+ ?[-–.]|[A-Z]\)|§ ?\S+ |PAR[AÁ]GRAFO\b|\((VIDE|REDA|INCLU)|(E|OU)\W*$)`)

// mostWordsInCitation is the length past which a text with no number is taken for prose.
const mostWordsInCitation = 8

// nextProvision is the start of one, which may follow another with no semicolon between them.
var nextProvision = regexp.MustCompile(`(?i)(?:^|[;,.\s])\s*((?:DECRETO[- ])?(?:LEI|LC) [^-;,]{0,30}(?:, DE [^-;,]{0,30})? - ART|C/C )`)

// itemAfterDash is an article whose item or paragraph follows a dash in place of a comma, where it would pass for quoted wording.
var itemAfterDash = regexp.MustCompile(`(?i)\b(ART\.? ?\d+º?) - ((?:INC(?:ISOS?|\.)? ?)?[IVX]+\b|§)`)

// citations drops the quoted wording of each provision, and keeps the rest: "LEI 8666 - ART. 87, IV".
func citations(provisions string) string {
	provisions = itemAfterDash.ReplaceAllString(provisions, "$1, $2")
	provisions = nextProvision.ReplaceAllString(provisions, ";$1")
	var kept []string
	quoting := false
	for provision := range strings.SplitSeq(provisions, ";") {
		provision = strings.TrimSpace(provision)
		parts := strings.SplitN(provision, " - ", 3)
		switch {
		case len(parts) > 1 && strings.HasPrefix(strings.ToUpper(parts[1]), "ART"):
			kept = append(kept, parts[0]+" - "+parts[1])
			quoting = len(parts) == 3
		case !quoting:
			kept = append(kept, provision)
		case !continuesWording(provision):
			kept = append(kept, strings.Join(parts[:min(len(parts), 2)], " - "))
		}
	}
	return source.Text(texts.Join("; ", kept...))
}

// continuesWording holds for what follows one of a quotation's own semicolons. Anything else is
// kept, because a rule cannot weigh a citation that was dropped.
func continuesWording(text string) bool {
	if citation.MatchString(text) {
		return false
	}
	start, _, _ := strings.Cut(text, " - ")
	prose := len(strings.Fields(start)) > mostWordsInCitation && !strings.ContainsAny(start, "0123456789")
	return prose || quotedItem.MatchString(text)
}
