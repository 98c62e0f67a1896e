package pasted

import (
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// IsPieceOf reports whether a number that was cut is the start or the end of a CNPJ, and long enough to tell it from others.
func IsPieceOf(written string, cnpj brazil.CNPJ) bool {
	return isStartOf(written, cnpj) || isEndOf(written, cnpj)
}

// StandsFor reports whether a number that was cut can mean no other establishment than a CNPJ's. A root
// alone means the company, but one that ends in its slash may go on to be any of its branches.
func StandsFor(written string, cnpj brazil.CNPJ) bool {
	const withEstablishment = len("000000000000")
	mayBeABranch := strings.Contains(written, "/") && len(brazil.Squeeze(written)) < withEstablishment
	return (isStartOf(written, cnpj) && !mayBeABranch) || isEndOf(written, cnpj)
}

func isStartOf(written string, cnpj brazil.CNPJ) bool {
	start := brazil.Squeeze(written)
	return len(start) >= len(cnpj.Root()) && strings.HasPrefix(string(cnpj), start)
}

// isEndOf asks for two digits of a head office's root, since one head office in a hundred has any given ending.
func isEndOf(written string, cnpj brazil.CNPJ) bool {
	end := brazil.Squeeze(written)
	shortest := endingLength
	if strings.HasPrefix(ending(end), "0001") {
		shortest += 2
	}
	return len(end) >= shortest && strings.HasSuffix(string(cnpj), end)
}

const endingLength = len("000100")

// ending returns the characters of a number that stand for the establishment and the check digits.
func ending(number string) string { return number[max(0, len(number)-endingLength):] }
