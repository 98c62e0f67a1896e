package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Outline writes any JSON value as indented "name: value" lines, in the order of its
// fields, so that no field can be forgotten. An empty object gives "".
func Outline(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err.Error()
	}
	o := outliner{tokens: json.NewDecoder(bytes.NewReader(encoded))}
	o.tokens.UseNumber()
	o.value("", "")
	return o.text.String()
}

type outliner struct {
	tokens *json.Decoder
	text   strings.Builder
}

// next returns the next token. It cannot fail, because json.Marshal wrote the input.
func (o *outliner) next() json.Token {
	token, _ := o.tokens.Token()
	return token
}

func (o *outliner) value(indent, label string) {
	token := o.next()
	opening, nested := token.(json.Delim)
	if !nested {
		fmt.Fprintf(&o.text, "%s%s %v\n", indent, label, token)
		return
	}
	if label != "" {
		o.text.WriteString(indent + label + "\n")
		indent += "  "
	}
	for o.tokens.More() {
		if opening == '{' {
			o.value(indent, fmt.Sprint(o.next(), ":"))
		} else {
			o.value(indent, "-")
		}
	}
	o.next()
}
