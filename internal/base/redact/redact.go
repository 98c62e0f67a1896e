// Package redact removes the configured secrets from text on its way in or out.
package redact

import (
	"io"
	"regexp"
	"strings"
	"sync"
)

// shortestSecret is the least length that is redacted, so that a placeholder such as "key" does not blank ordinary words.
const shortestSecret = 8

const placeholder = "[REDACTED]"

// Redactor replaces secrets with [REDACTED]. The zero value changes nothing.
type Redactor struct {
	// finder removes the secrets from lower-case text, in a time that does not grow with their number, as the pattern's does.
	finder  *strings.Replacer
	pattern func() *regexp.Regexp
}

// New returns a Redactor of those exact secrets, in any letter case and with or without
// a 0x in front. Other long hex strings, such as transaction hashes, are left alone.
func New(secrets ...string) Redactor {
	var quoted, removals []string
	for _, secret := range secrets {
		secret = strings.ToValidUTF8(secret, "")
		if len(secret) >= shortestSecret {
			quoted = append(quoted, regexp.QuoteMeta(secret))
			removals = append(removals, strings.ToLower(secret), "")
		}
	}
	if len(quoted) == 0 {
		return Redactor{}
	}
	return Redactor{
		finder: strings.NewReplacer(removals...),
		pattern: sync.OnceValue(func() *regexp.Regexp {
			pattern := regexp.MustCompile(`(?i)(?:0x)?(?:` + strings.Join(quoted, "|") + `)`)
			// One secret may be the start of another, whose end must go too.
			pattern.Longest()
			return pattern
		}),
	}
}

// Bytes returns text without the secrets.
func (r Redactor) Bytes(text []byte) []byte {
	if r.finder == nil {
		return text
	}
	lower := strings.ToLower(string(text))
	if r.finder.Replace(lower) == lower {
		return text
	}
	return r.pattern().ReplaceAllLiteral(text, []byte(placeholder))
}

// Writer returns a writer that redacts each write before passing it to w.
func (r Redactor) Writer(w io.Writer) io.Writer { return writer{r.Bytes, w} }

// LogWriter is Writer that also hides whatever has the shape of a private key.
func (r Redactor) LogWriter(w io.Writer) io.Writer {
	return writer{func(text []byte) []byte { return []byte(Keys(string(r.Bytes(text)))) }, w}
}

var keyShape = regexp.MustCompile(`0[xX][0-9a-fA-F]{64,}`)

// Keys hides whatever has the shape of a private key. A transaction's hash has the same shape, so this
// is for logs, which clients keep and people share, and not for replies or stored thoughts.
func Keys(text string) string {
	if !strings.Contains(text, "0x") && !strings.Contains(text, "0X") {
		return text
	}
	return keyShape.ReplaceAllLiteralString(text, placeholder)
}

type writer struct {
	redact func([]byte) []byte
	next   io.Writer
}

func (w writer) Write(text []byte) (int, error) {
	if _, err := w.next.Write(w.redact(text)); err != nil {
		return 0, err
	}
	return len(text), nil
}
