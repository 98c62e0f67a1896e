package match

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Name is a company's or a person's name in the form in which it is compared.
type Name struct {
	// Words leave out legal forms, linking words and documents. Initials that stand apart are one word.
	Words []string
	// CPF has the six public digits, and Root the root of a CNPJ, that a sole trader's name may carry.
	CPF, Root string
	// linked has, for each word, the linking words before it, which a name written without spaces keeps.
	linked []string
	// initials are those of its words with the legal form, which an acronym such as CSN has too. form is the first
	// letter of its first legal form, which is the same for CIA and COMPANHIA.
	initials, form string
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// typedLegalForms are left out wherever they stand, since people add, drop and misspell them.
	typedLegalForms = setOf(`LTDA LIMITADA LTD LDA LTA LTDS LTDAME ME MEI EPP MICROEMPRESA EIRELI EIRELLI EIRELE EIRELLE EIRELY ERELI EIRILI
 SA SS SC SLU UNIPESSOAL CIA COMPANHIA`)
	nameLinks = setOf("E DE DA DO DAS DOS")
	// genericWords are in too many names to tell one company from another.
	genericWords = setOf(`SOCIEDADE ANONIMA EMPRESA GRUPO FILIAL MATRIZ EM PARA COM COMERCIO COMERCIAL IND INDUSTRIA INDUSTRIAL SERV SERVICO SERVICOS
 PRODUTOS IMPORTACAO EXPORTACAO PARTICIPACOES BRASIL SIM NAO SEM NOME INFORMADO DEFINIR CONFIRMAR PENDENTE DIVERSOS FORNECEDOR NULL NONE`)

	cpfInName  = regexp.MustCompile(`(?i)(?:CPF\W*)?\*{3}\.?(\d{3})\.?(\d{3})-?\*{2}`)
	rootInName = regexp.MustCompile(`(?i)(?:CNPJ\W*)?\b(\d{2})\.?(\d{3})\.?(\d{3})(?:/?\d{4}-?\d{2})?\b`)
	// remarks are no part of a name. An S A that ends it, or follows a whole word, must not join the initials next to it.
	remarks     = regexp.MustCompile(`(?: EM RECUPERACAO JUDICIAL| FILIAL(?: \d+)?)+$`)
	spacedSA    = regexp.MustCompile(`(\w\w) S A\b| S A$| SOCIEDADE ANONIMA\b`)
	apostrophes = strings.NewReplacer("'", "", "’", "", "`", "", "´", "")
)

// WithoutApostrophes writes D'AVILA as DAVILA.
func WithoutApostrophes(text string) string {
	if !strings.ContainsAny(text, "'’`´") {
		return text
	}
	return apostrophes.Replace(text)
}

// ParseName reads a name as a register or a person wrote it.
func ParseName(text string) (name Name) {
	if hasDigit(text) {
		text, name.CPF = takeOut(cpfInName, brazil.MaskName(text))
		text, name.Root = takeOut(rootInName, text)
	}
	folded := remarks.ReplaceAllString(brazil.Fold(WithoutApostrophes(text)), "")
	links := ""
	for _, word := range joinInitials(strings.Fields(spacedSA.ReplaceAllString(folded, "$1 SA"))) {
		if nameLinks[word] {
			links += word
			continue
		}
		name.initials += word[:1]
		if typedLegalForms[word] {
			name.form = cmp.Or(name.form, word[:1])
			continue
		}
		name.Words, name.linked = append(name.Words, word), append(name.linked, links)
		links = ""
	}
	return name
}

// takeOut returns text without its first match, and that match's groups joined.
func takeOut(pattern *regexp.Regexp, text string) (rest, found string) {
	groups := pattern.FindStringSubmatch(text)
	if groups == nil {
		return text, ""
	}
	return strings.Replace(text, groups[0], " ", 1), strings.Join(groups[1:], "")
}

// joinInitials makes one word of each run of single letters and digits, so that K L M is KLM.
func joinInitials(words []string) (joined []string) {
	for i, word := range words {
		if i > 0 && len(word) == 1 && len(words[i-1]) == 1 {
			joined[len(joined)-1] += word
		} else {
			joined = append(joined, word)
		}
	}
	return joined
}

func isDistinctive(word string) bool {
	return len(word) > 1 && brazil.Digits(word) != word && !genericWords[word]
}

// Distinctive holds for a name with a word that can tell one company from another.
func Distinctive(name string) bool {
	// A spreadsheet's errors, such as #REF!, are no names.
	return !strings.HasPrefix(name, "#") && slices.ContainsFunc(ParseName(name).Words, isDistinctive)
}

// Resembles holds when a name, as somebody wrote it, has anything distinctive in common with one of the
// official ones. It asks far less than Likeness.Close, because it decides whether to raise a flag.
func Resembles(written string, official ...string) bool {
	typed := ParseName(written)
	return slices.ContainsFunc(official, func(name string) bool { return Compare(typed, ParseName(name)).Shared })
}
