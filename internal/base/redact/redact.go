// Package redact removes the configured secrets from text on its way in or out.
package redact

import (
	"io"
	"regexp"
	"strings"
)

// shortestSecret is the least length that is redacted, so that a placeholder such as "key" does not blank ordinary words.
const shortestSecret = 8

// Redactor replaces secrets with [REDACTED]. The zero value changes nothing.
type Redactor struct{ pattern *regexp.Regexp }

// New returns a Redactor of those exact secrets, in any letter case and with or without
// a 0x in front. Other long hex strings, such as transaction hashes, are left alone.
func New(secrets ...string) Redactor {
	var quoted []string
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			quoted = append(quoted, regexp.QuoteMeta(strings.ToValidUTF8(secret, "")))
		}
	}
	if len(quoted) == 0 {
		return Redactor{}
	}
	return Redactor{pattern: regexp.MustCompile(`(?i)(?:0x)?(?:` + strings.Join(quoted, "|") + `)`)}
}

// Bytes returns text without the secrets.
func (r Redactor) Bytes(text []byte) []byte {
	if r.pattern == nil {
		return text
	}
	return r.pattern.ReplaceAllLiteral(text, []byte("[REDACTED]"))
}

// Writer returns a writer that redacts each write before passing it to w.
func (r Redactor) Writer(w io.Writer) io.Writer { return writer{r, w} }

type writer struct {
	redactor Redactor
	next     io.Writer
}

func (w writer) Write(text []byte) (int, error) {
	if _, err := w.next.Write(w.redactor.Bytes(text)); err != nil {
		return 0, err
	}
	return len(text), nil
}
