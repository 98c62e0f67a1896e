package roster

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/invoices"
)

// longestCell is the most bytes in which a number is looked for among other text.
const longestCell = 1000

// readCell reads a cell of the suppliers' column: a number, an access key, or a number among other text.
func readCell(row int, typed string) Entry {
	var e Entry
	if key, isKey := invoices.ParseKey(typed); isKey {
		e = keyEntry(key)
	} else if inText, found := readKeyAmongText(typed); found {
		e = inText
	} else {
		e = readNumber(typed)
	}
	if !e.hasParty() && e.Invoice == nil && len(typed) <= longestCell {
		if inText, found := readAmongText(typed); found {
			e = inText
		}
	}
	e.Row = row
	return e
}

const severalNumbers = "A célula tem mais de um CNPJ, CPF ou chave de acesso; ponha cada um em uma linha."

// printedKey is a key in groups of four, as an invoice shows it. The sixth starts with the model, which tells the key from a number before it.
var printedKey = pattern(`\b\d{4}(?:[ .-][0-9A-Z]{4}){4}[ .-](?:5[5-9]|6[2-7])\d\d(?:[ .-]\d{4}){5}\b`)

// readKeyAmongText reads a cell that has an access key among its words, as a file's name does.
func readKeyAmongText(typed string) (e Entry, found bool) {
	if len(typed) < nearlyAKey || len(typed) > longestCell {
		return Entry{}, false
	}
	text := printedKey().ReplaceAllStringFunc(brazil.CleanText(typed), brazil.Squeeze)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		key, isKey := invoices.ParseKey(word)
		if !isKey {
			continue
		}
		e = keyEntry(key)
		isAnother := func(number string) bool { return isAnotherParty(number, e.CNPJ) }
		if slices.ContainsFunc(numberInText().FindAllString(strings.Replace(text, word, " ", 1), -1), isAnother) {
			e = Entry{Input: shown(typed), Problem: severalNumbers, Invoice: &Invoice{}}
		}
		return e, true
	}
	return Entry{}, false
}

// isAnotherParty holds for a number beside a key that may be somebody else's, as against the invoice's own number or its protocol's.
func isAnotherParty(number string, issuer brazil.CNPJ) bool {
	read, length := readNumber(number), len(brazil.Squeeze(number))
	if read.hasLikelyCNPJ() {
		return read.CNPJ != issuer
	}
	return read.Person || length == cnpjLength || length == cnpjLength-1 || length >= nearlyAKey
}

// hasLikelyCNPJ is for a number among text. One in a hundred phones and codes passes the check once it is
// padded, but hardly as an establishment under 0100.
func (e Entry) hasLikelyCNPJ() bool { return e.CNPJ != "" && (!e.Repaired || e.CNPJ[8:10] == "00") }

// hasParty holds for the entry of a company or of a person.
func (e Entry) hasParty() bool { return e.CNPJ != "" || e.Person }

var (
	// numberInText is anything with the length and the marks of a CNPJ or of a CPF, which may be masked.
	numberInText = pattern(`(?i)\b[0-9A-Z]{2}\.[0-9A-Z]{3}\.[0-9A-Z]{3}/[0-9A-Z]{4}-?\d\d\b|\bXXX\.?\d{3}\.?\d{3}-?XX\b|` +
		`\b\d{3}(?:\.? |\.)\d{3}(?:\.? |\.)\d{3}(?: ?[–-] ?| )\d\d\b|[\d*•#](?:[./-]?(?:[\d*•#]|XX+\b)){8,}|\b[0-9A-Z]{12}\d\d\b`)
	labelInText   = pattern(`(?i)\b(CPF ?/ ?CNPJ|CNPJ ?/ ?(CPF|MF)|CNPJ|CPF)\b[ .:]*(n[º°.]+)?`)
	emptyBrackets = pattern(`\(\s*\)|\[\s*\]`)
)

// readAmongText reads a cell such as "11.222.333/0001-81 - BETA LTDA". It reports whether the cell has a number beside anything else.
func readAmongText(typed string) (e Entry, found bool) {
	text := brazil.CleanText(typed)
	if len(brazil.Digits(text)) < 2 {
		return Entry{}, false
	}
	var companies, people, faulty []Entry
	for _, cnpj := range pasted.Read(text).CNPJs() {
		companies = append(companies, readNumber(string(cnpj)))
	}
	// masked has the cell without any whole CPF, in whichever form it was written.
	masked := text
	written := numberInText().FindAllString(text, -1)
	for _, number := range written {
		switch read := readNumber(number); {
		case read.Person:
			people = append(people, read)
			masked = strings.Replace(masked, number, read.Input, 1)
			// A padded CPF can pass for a CNPJ.
			companies = filter(companies, func(company Entry) bool { return !strings.HasSuffix(brazil.Digits(number), string(company.CNPJ)) })
		case read.hasLikelyCNPJ():
			companies = append([]Entry{read}, filter(companies, func(company Entry) bool { return company.CNPJ != read.CNPJ })...)
		case read.CNPJ == "" && (strings.Contains(number, "/") || len(brazil.Digits(number)) >= cnpjLength-1):
			faulty = append(faulty, read)
		}
	}
	companies = filter(companies, func(company Entry) bool { return company.CNPJ != "" })
	beside := withoutNumbers(text)
	mistyped := slices.ContainsFunc(faulty, func(number Entry) bool { return isBareNumber(number.Input) })
	switch {
	case len(companies) > 1 || (len(companies) == 1 && mistyped) || (len(companies) == 0 && len(people) > 1):
		e.Problem = severalNumbers
	// A sole trader's name may end in a CPF, so a CNPJ comes first.
	case len(companies) == 1:
		e = companies[0]
	case len(people) == 1:
		e = people[0]
	case len(faulty) > 0 && beside != "":
		e = faulty[0]
	default:
		return Entry{}, false
	}
	e.Input, e.amongText = shown(masked), true
	if strings.ContainsFunc(beside, unicode.IsLetter) && !isTotalLabel(beside) {
		e.beside = shown(beside)
	}
	return e, true
}

// withoutNumbers returns a cell without its numbers, their labels and the marks around them.
func withoutNumbers(text string) string {
	text = numberInText().ReplaceAllString(text, " ")
	text = labelInText().ReplaceAllString(text, " ")
	text = emptyBrackets().ReplaceAllString(text, " ")
	return strings.TrimFunc(brazil.CleanText(text), isFiller)
}

// isFiller holds for what parts a number from a name.
func isFiller(r rune) bool { return unicode.Is(unicode.Dash, r) || strings.ContainsRune(" :;,|/_", r) }
