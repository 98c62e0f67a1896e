package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// document is JSON, perhaps with comments and trailing commas, that is edited without touching its other bytes.
type document struct {
	root hujson.Value
	top  *hujson.Object
	style
	// indent is the file's own, which edits keep to.
	indent string
}

func parseJSON(content []byte) (*document, error) {
	text, style, err := decode(content)
	if err != nil {
		return nil, err
	}
	d := &document{style: style, indent: "  "}
	if hujson.Extra(text + "\n").IsValid() { // The file is empty, or holds only comments.
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += d.newline
		}
		text += "{}" + d.newline
	}
	// The parser needs a line end after a final comment. The bytes method removes it again.
	d.root, err = hujson.Parse([]byte(text + "\n"))
	if err != nil {
		// Only the position is reported, because the rest of the parser's message may quote another server's secret.
		position, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		return nil, fmt.Errorf("it is not valid JSON at %s", position)
	}
	if d.top, err = objectOf(&d.root, "its content"); err != nil {
		return nil, err
	}
	if len(d.top.Members) > 0 {
		_, indent, _ := cutLastLine(d.top.Members[0].Name.BeforeExtra)
		d.indent = cmp.Or(indent, d.indent)
	}
	return d, nil
}

func (d *document) bytes() []byte {
	return []byte(d.mark + strings.TrimSuffix(d.root.String(), "\n"))
}

func (d *document) hasEntry(section string) bool {
	return d.root.Find("/"+section+"/"+entryName) != nil
}

// objectOf returns value as an object, replacing null with an empty one. what names the value in the error.
func objectOf(value *hujson.Value, what string) (*hujson.Object, error) {
	if value.Value.Kind() == 'n' {
		value.Value = &hujson.Object{}
	}
	if object, ok := value.Value.(*hujson.Object); ok {
		return object, nil
	}
	return nil, fmt.Errorf("%s is not a JSON object", what)
}

// member returns the last value with that name, which is the one that clients obey, or nil.
func member(object *hujson.Object, name string) *hujson.Value {
	for i := range slices.Backward(object.Members) {
		if textOf(&object.Members[i].Name) == name {
			return &object.Members[i].Value
		}
	}
	return nil
}

// textOf returns the text of a JSON string, and "" for any other value.
func textOf(value *hujson.Value) string {
	if value == nil || value.Value.Kind() != '"' {
		return ""
	}
	return value.Value.(hujson.Literal).String()
}

// textsOf returns the texts of a list that holds only strings. A missing list is empty.
func textsOf(value *hujson.Value) (texts []string, ok bool) {
	if value == nil {
		return nil, true
	}
	list, ok := value.Value.(*hujson.Array)
	if !ok {
		return nil, false
	}
	for _, element := range list.Elements {
		if element.Value.Kind() != '"' {
			return nil, false
		}
		texts = append(texts, textOf(&element))
	}
	return texts, true
}

// setTexts makes a list hold texts. Unless that shortens it, its comments and layout stay.
func (d *document) setTexts(list *hujson.Array, texts []string) {
	if len(texts) < len(list.Elements) {
		*list = hujson.Array{}
	}
	for i, text := range texts {
		if i < len(list.Elements) {
			setText(&list.Elements[i], text)
		} else {
			d.push(list, text)
		}
	}
}

// setText sets value to text. A string that is already equal is left alone, so that it keeps the user's escapes.
func setText(value *hujson.Value, text string) {
	if textOf(value) != text {
		value.Value = hujson.String(text)
	}
}

// add appends a member to an object that is depth levels below the top.
func (d *document) add(object *hujson.Object, depth int, name string, value json.RawMessage) error {
	outer := strings.Repeat(d.indent, depth)
	added := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}}
	// The new member is laid out like the last one, if there is any.
	indent := outer + d.indent
	ownLine := true
	trailingComma := false
	if count := len(object.Members); count > 0 {
		last := object.Members[count-1]
		_, indent, ownLine = cutLastLine(last.Name.BeforeExtra)
		trailingComma = last.Value.AfterExtra != nil
	}
	if ownLine {
		var indented bytes.Buffer
		if err := json.Indent(&indented, value, indent, d.indent); err != nil {
			return err
		}
		value = bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(d.newline))
		// Comments at the end stay with the member that they followed.
		comments, closing, closesOwnLine := cutLastLine(object.AfterExtra)
		if !closesOwnLine {
			closing = outer
		}
		added.Name.BeforeExtra = hujson.Extra(comments + d.newline + indent)
		object.AfterExtra = hujson.Extra(d.newline + closing)
	}
	var err error
	if added.Value, err = hujson.Parse(append([]byte(" "), value...)); err != nil {
		return err
	}
	if trailingComma {
		added.Value.AfterExtra = hujson.Extra{} // hujson writes a trailing comma when this is not nil.
	}
	object.Members = append(object.Members, added)
	return nil
}

// push appends a string to a list, on a line of its own if the last element is on one.
func (d *document) push(list *hujson.Array, text string) {
	added := hujson.Value{Value: hujson.String(text)}
	if count := len(list.Elements); count > 0 {
		last := list.Elements[count-1]
		added.BeforeExtra = hujson.Extra(" ")
		if _, indent, ownLine := cutLastLine(last.BeforeExtra); ownLine {
			comments, _, _ := cutLastLine(list.AfterExtra)
			added.BeforeExtra = hujson.Extra(comments + d.newline + indent)
			list.AfterExtra = list.AfterExtra[len(comments):]
		}
		if last.AfterExtra != nil {
			added.AfterExtra = hujson.Extra{} // The list keeps its trailing comma.
		}
	}
	list.Elements = append(list.Elements, added)
}

// cutLastLine splits off the line end and indentation that extra ends with, if it does.
func cutLastLine(extra hujson.Extra) (before, indent string, found bool) {
	trimmed := strings.TrimRight(string(extra), " \t")
	before, found = strings.CutSuffix(trimmed, "\n")
	if !found {
		return string(extra), "", false
	}
	return strings.TrimSuffix(before, "\r"), string(extra[len(trimmed):]), true
}
