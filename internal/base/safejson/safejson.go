// Package safejson makes JSON safe to print. JSON may hold DEL, the C1 controls and the marks of
// text direction as they are, and a terminal or an editor would obey them.
package safejson

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// escapeBytes is the length of an escape such as \u009b.
const escapeBytes = 6

func isUnsafe(r rune) bool {
	return r >= 0x7F && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// Escape returns JSON with the same value, and those characters as escapes.
func Escape(encoded []byte) []byte {
	var escaped []byte
	copied := 0
	for i, first := range encoded {
		// Every reply passes here, so only the bytes that can start such a character are decoded.
		if first < 0x7F || (first != 0x7F && first != 0xC2 && first != 0xD8 && first != 0xE2) {
			continue
		}
		if r, size := utf8.DecodeRune(encoded[i:]); isUnsafe(r) {
			escaped = fmt.Appendf(append(escaped, encoded[copied:i]...), `\u%04x`, r)
			copied = i + size
		}
	}
	if escaped == nil {
		return encoded
	}
	return append(escaped, encoded[copied:]...)
}

// Unescape undoes Escape, for JSON whose bytes are hashed.
func Unescape(encoded []byte) []byte {
	plain := make([]byte, 0, len(encoded))
	for {
		start := bytes.IndexByte(encoded, '\\')
		if start < 0 || len(encoded)-start < escapeBytes {
			return append(plain, encoded...)
		}
		plain = append(plain, encoded[:start]...)
		escape := encoded[start : start+escapeBytes]
		code, err := strconv.ParseUint(string(escape[2:]), 16, 16)
		if r := rune(code); escape[1] == 'u' && err == nil && isUnsafe(r) {
			plain = utf8.AppendRune(plain, r)
			encoded = encoded[start+escapeBytes:]
		} else {
			// Both bytes are passed on, so that an escaped backslash does not start another escape.
			plain = append(plain, escape[:2]...)
			encoded = encoded[start+2:]
		}
	}
}

// Writer returns a writer that escapes each write, which must end between two characters.
func Writer(w io.Writer) io.Writer { return writer{w} }

type writer struct{ next io.Writer }

func (w writer) Write(encoded []byte) (int, error) {
	if _, err := w.next.Write(Escape(encoded)); err != nil {
		return 0, err
	}
	return len(encoded), nil
}
