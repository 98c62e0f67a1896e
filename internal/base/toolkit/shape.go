package toolkit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// shape describes one argument. Both the schema and the parser are derived from it, so
// what is advertised is what is enforced.
type shape struct {
	Type        string   `json:"type"`
	Description string   `json:"description,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Minimum     *float64 `json:"minimum,omitempty"`
	Maximum     *float64 `json:"maximum,omitempty"`
	Items       *shape   `json:"items,omitempty"`
	Properties  fields   `json:"properties,omitzero"`
	Required    []string `json:"required,omitempty"`

	// zeroAbsent makes 0 count as no value, in an argument that has no minimum to tell that by.
	zeroAbsent bool
}

// field is a property of an object.
type field struct {
	name string
	// loose is the name as loosen gives it.
	loose    string
	index    []int
	required bool
	shape    *shape
}

// fields marshals as an object in declaration order, which is the order models read.
type fields []field

func (f fields) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(f))
	for i, property := range f {
		encoded, err := json.Marshal(property.shape)
		if err != nil {
			return nil, err
		}
		members[i] = fmt.Appendf(nil, "%q:%s", property.name, encoded)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

func (s *shape) schema() json.RawMessage {
	encoded, err := json.Marshal(s)
	if err != nil {
		panic(err)
	}
	return encoded
}

// shapeOf describes a type. It panics on a type or tag that it cannot describe, which is a
// programming error that any test that lists the tools will find.
func shapeOf(t reflect.Type) *shape {
	if t == reflect.TypeFor[json.RawMessage]() {
		return &shape{Type: "object"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return shapeOf(t.Elem())
	case reflect.String:
		return &shape{Type: "string"}
	case reflect.Bool:
		return &shape{Type: "boolean"}
	case reflect.Int:
		return &shape{Type: "integer"}
	case reflect.Float64:
		return &shape{Type: "number"}
	case reflect.Slice:
		return &shape{Type: "array", Items: shapeOf(t.Elem())}
	case reflect.Struct:
		return objectShape(t)
	default:
		panic("toolkit: no schema for " + t.String())
	}
}

var wordStart = regexp.MustCompile(`[A-Z]`)

func objectShape(t reflect.Type) *shape {
	object := &shape{Type: "object", Properties: fields{}}
	for _, member := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		// The tag case:"snake" on an embedded struct renames its members, except those with a case tag of their own.
		outermost := t.Field(member.Index[0])
		if outermost.Tag.Get("case") == "snake" && member.Tag.Get("case") == "" {
			name = strings.ToLower(wordStart.ReplaceAllString(name, "_$0"))
		}
		property := field{name: name, loose: loosen(name), index: member.Index, shape: shapeOf(member.Type)}
		property.shape.Description = member.Tag.Get("desc")
		for option := range strings.FieldsFuncSeq(member.Tag.Get("arg"), func(r rune) bool { return r == ',' }) {
			property.apply(option)
		}
		if property.required {
			object.Required = append(object.Required, name)
		}
		object.Properties = append(object.Properties, property)
	}
	return object
}

func (f *field) apply(option string) {
	key, value, _ := strings.Cut(option, "=")
	number, _ := strconv.ParseFloat(value, 64)
	switch key {
	case "required":
		f.required = true
	case "zeroAbsent":
		f.shape.zeroAbsent = true
	case "min":
		f.shape.Minimum = &number
	case "max":
		f.shape.Maximum = &number
	case "enum":
		target := f.shape
		if target.Items != nil {
			target = target.Items
		}
		target.Enum = strings.Split(value, "|")
	default:
		panic("toolkit: unknown arg option " + option)
	}
}

// loosen makes snake_case, camelCase and kebab-case spellings of a name equal.
func loosen(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
