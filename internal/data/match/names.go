package match

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// genericWords are in too many names to tell one company from another.
var genericWords = strings.Fields(`LTDA LIMITADA ME MEI EPP EIRELI SA SS CIA COMPANHIA SOCIEDADE ANONIMA EMPRESA GRUPO FILIAL MATRIZ
 DE DA DO DAS DOS EM PARA COM COMERCIO COMERCIAL IND INDUSTRIA INDUSTRIAL SERV SERVICO SERVICOS PRODUTOS IMPORTACAO EXPORTACAO
 PARTICIPACOES BRASIL SIM NAO SEM NOME INFORMADO DEFINIR CONFIRMAR PENDENTE DIVERSOS FORNECEDOR NULL NONE`)

// leastWordPart is the shortest part of a word that counts as its abbreviation.
const leastWordPart = 4

// Distinctive holds for a name with a word that can tell one company from another.
func Distinctive(name string) bool { return len(distinctiveWords(name)) > 0 }

func distinctiveWords(name string) []string {
	// A spreadsheet's errors, such as #REF!, are no names.
	if strings.HasPrefix(name, "#") {
		return nil
	}
	return slices.DeleteFunc(strings.Fields(brazil.Fold(name)), func(word string) bool {
		return len(word) < 2 || brazil.Digits(word) == word || slices.Contains(genericWords, word)
	})
}

// Resembles holds when a name, as somebody wrote it, may be one of the official ones. It allows
// for abbreviations, initials, and words written apart or together.
func Resembles(written string, official ...string) bool {
	words := distinctiveWords(written)
	return slices.ContainsFunc(official, func(name string) bool {
		officialWords := distinctiveWords(name)
		return shareAWord(words, officialWords) || opens(written, words, name) || isInitials(written, words, name, officialWords)
	})
}

func shareAWord(some, others []string) bool {
	for _, word := range some {
		for _, other := range others {
			longEnough := min(len(word), len(other)) >= leastWordPart
			if word == other || (longEnough && (strings.Contains(word, other) || strings.Contains(other, word))) {
				return true
			}
		}
	}
	return false
}

// opens holds when the official name, without its spaces, starts with the written one or with one of its words.
func opens(written string, words []string, official string) bool {
	written, official = brazil.Squeeze(written), brazil.Squeeze(official)
	if len(written) >= 2 && strings.HasPrefix(official, written) {
		return true
	}
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(official, word) })
}

// isInitials holds when a word of either name is made of the other's initials.
func isInitials(written string, words []string, official string, officialWords []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(initials(official), word) }) ||
		slices.ContainsFunc(officialWords, func(word string) bool { return strings.HasPrefix(initials(written), word) })
}

func initials(name string) string {
	var letters []byte
	for word := range strings.FieldsSeq(brazil.Fold(name)) {
		if !slices.Contains([]string{"E", "DE", "DA", "DO", "DAS", "DOS"}, word) {
			letters = append(letters, word[0])
		}
	}
	return string(letters)
}
