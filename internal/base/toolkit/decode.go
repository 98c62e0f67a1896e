package toolkit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const maxUnknownWarnings = 5

// decode reads raw into the struct that target points to, and returns a warning for each member that it does not know.
func decode(root *shape, raw []byte, target any) ([]string, error) {
	value, ok := parseJSON(raw)
	if !ok || isBlank(value) {
		value = map[string]any{}
	}
	var d decoder
	err := d.assign(root, "", value, reflect.ValueOf(target).Elem())
	return d.warnings, err
}

// parseJSON keeps numbers as written, so that a CNPJ sent as a number loses no digit.
func parseJSON(raw []byte) (any, bool) {
	parser := json.NewDecoder(bytes.NewReader(raw))
	parser.UseNumber()
	var value any
	err := parser.Decode(&value)
	return value, err == nil && !parser.More()
}

type decoder struct{ warnings []string }

func (d *decoder) assign(s *shape, path string, value any, target reflect.Value) error {
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	switch s.Type {
	case "object":
		return d.assignObject(s, path, unquote(value, "{"), target)
	case "array":
		return d.assignList(s, path, unquote(value, "["), target)
	default:
		return assignScalar(s, path, value, target)
	}
}

// unquote parses a list or an object that was sent as its JSON text, as some clients do.
func unquote(value any, opening string) any {
	if text, ok := value.(string); ok && strings.HasPrefix(strings.TrimSpace(text), opening) {
		if parsed, ok := parseJSON([]byte(text)); ok {
			return parsed
		}
	}
	return value
}

func (d *decoder) assignObject(s *shape, path string, value any, target reflect.Value) error {
	members, ok := value.(map[string]any)
	if !ok {
		return wrongType(path, "an object", value)
	}
	if s.Properties == nil {
		encoded, err := json.Marshal(members)
		target.SetBytes(encoded)
		return err
	}
	given, err := d.match(s, path, members)
	if err != nil {
		return err
	}
	var missing []string
	for i, property := range s.Properties {
		name := join(path, property.name)
		if given[i] == nil {
			if property.required {
				missing = append(missing, name)
			}
		} else if err := d.assign(property.shape, name, given[i], target.FieldByIndex(property.index)); err != nil {
			return err
		}
	}
	if len(missing) > 0 {
		return invalid("missing or empty, but required: %s", strings.Join(missing, ", "))
	}
	return nil
}

// match returns each property's value, or nil where it is absent.
func (d *decoder) match(s *shape, path string, members map[string]any) ([]any, error) {
	given := make([]any, len(s.Properties))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		value, loose := members[name], loosen(name)
		i := slices.IndexFunc(s.Properties, func(f field) bool { return f.loose == loose })
		switch {
		case i < 0:
			if !isBlank(value) && len(d.warnings) < maxUnknownWarnings {
				shownName := join(path, brazil.Shorten(name, 60))
				d.warnings = append(d.warnings, fmt.Sprintf("The unknown argument %q was ignored.", shownName))
			}
		case s.Properties[i].absent(value):
			// The property stays unset, unless another spelling of its name gives a value.
		case given[i] != nil && fmt.Sprint(given[i]) != fmt.Sprint(value):
			return nil, invalid("%s was given twice, in two spellings, with different values", join(path, s.Properties[i].name))
		default:
			given[i] = value
		}
	}
	return given, nil
}

// absent reports whether a value is one of the ways in which clients say that they have none.
func (f field) absent(value any) bool {
	if text, ok := scalarText(value); ok {
		text = strings.TrimSpace(text)
		placeholder := !f.required && (text == "null" || text == "undefined")
		return text == "" || placeholder || (f.zeroIsNone() && isZero(text))
	}
	return value == nil
}

// zeroIsNone holds for an optional argument that cannot really be 0, so that a 0 is a model's way to fill it in.
func (f field) zeroIsNone() bool {
	belowRange := f.shape.Minimum != nil && *f.shape.Minimum > 0
	return !f.required && (belowRange || f.shape.zeroAbsent)
}

func isZero(text string) bool {
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && number == 0
}

func isBlank(value any) bool { return value == nil || value == "" }

func (d *decoder) assignList(s *shape, path string, value any, target reflect.Value) error {
	items, ok := value.([]any)
	if text, isText := value.(string); isText && s.Items.Type == "string" {
		items = splitList(text)
	} else if !ok {
		items = []any{value}
	}
	items = slices.DeleteFunc(items, isBlank)
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.assign(s.Items, fmt.Sprintf("%s[%d]", path, i), item, target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// splitList reads "a, b" and also "['a', 'b']", which is not JSON.
func splitList(text string) []any {
	var items []any
	isSeparator := func(r rune) bool { return strings.ContainsRune(",;\n", r) }
	for item := range strings.FieldsFuncSeq(strings.Trim(text, "[] \t\r\n"), isSeparator) {
		items = append(items, strings.Trim(item, "'\" \t\r"))
	}
	return items
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func invalid(format string, args ...any) error {
	return casefile.Errorf(casefile.InvalidInput, format, args...)
}
