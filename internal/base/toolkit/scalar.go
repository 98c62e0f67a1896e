package toolkit

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

func scalarText(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case json.Number:
		return string(value), true
	case bool:
		return strconv.FormatBool(value), true
	}
	return "", false
}

func assignScalar(s *shape, path string, value any, target reflect.Value) error {
	text, ok := scalarText(value)
	switch s.Type {
	case "string":
		if !ok {
			return wrongType(path, "text", value)
		}
		return assignText(s, path, text, target)
	case "boolean":
		truth, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
		if err != nil {
			return wrongType(path, "true or false", value)
		}
		target.SetBool(truth)
		return nil
	default:
		return assignNumber(s, path, value, target)
	}
}

func assignText(s *shape, path, text string, target reflect.Value) error {
	if s.Enum == nil {
		target.SetString(text)
		return nil
	}
	for _, allowed := range s.Enum {
		if loosen(allowed) == loosen(text) {
			target.SetString(allowed)
			return nil
		}
	}
	return wrongType(path, "one of "+strings.Join(s.Enum, ", "), text)
}

func assignNumber(s *shape, path string, value any, target reflect.Value) error {
	text, _ := scalarText(value)
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0):
		return wrongType(path, "a number", value)
	case s.Minimum != nil && s.Maximum != nil && (number < *s.Minimum || number > *s.Maximum):
		return invalid("%s must be from %v to %v, not %v", path, *s.Minimum, *s.Maximum, number)
	case s.Minimum != nil && number < *s.Minimum:
		return invalid("%s must be at least %v, not %v", path, *s.Minimum, number)
	case s.Type == "number":
		target.SetFloat(number)
	case number != math.Trunc(number) || math.Abs(number) > math.MaxInt32:
		return wrongType(path, "a whole number below two billion", value)
	default:
		target.SetInt(int64(number))
	}
	return nil
}

func wrongType(path, wanted string, value any) error {
	got := "an object"
	if text, ok := scalarText(value); ok {
		got = strconv.Quote(brazil.Shorten(brazil.MaskCPFs(text), 40))
	} else if _, ok := value.([]any); ok {
		got = "a list"
	}
	return invalid("%s must be %s, not %s", cmp.Or(path, "the arguments"), wanted, got)
}
