package testkit

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// Value is a JSON value that a test picks apart by path: "data.qsa.0.nome".
type Value struct{ value any }

// Parse fails the test unless text is JSON.
func Parse(t testing.TB, text string) Value {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("not JSON (%v): %.500s", err, text)
	}
	return Value{value}
}

// At returns the value at path. The step * maps over a list, and # is its length.
func (v Value) At(path string) Value {
	if path == "" {
		return v
	}
	step, rest, _ := strings.Cut(path, ".")
	list, isList := v.value.([]any)
	index, err := strconv.Atoi(step)
	switch {
	case isList && step == "#":
		return Value{len(list)}
	case isList && step == "*":
		mapped := make([]any, len(list))
		for i, item := range list {
			mapped[i] = Value{item}.At(rest).value
		}
		return Value{mapped}
	case isList && err == nil && index < len(list):
		return Value{list[index]}.At(rest)
	}
	members, _ := v.value.(map[string]any)
	return Value{members[step]}.At(rest)
}

// Items returns the elements of a list.
func (v Value) Items() []Value {
	list, _ := v.value.([]any)
	items := make([]Value, len(list))
	for i, item := range list {
		items[i] = Value{item}
	}
	return items
}

// String returns text as it is, "" for what is absent, and anything else as JSON.
func (v Value) String() string {
	if text, ok := v.value.(string); ok || v.value == nil {
		return text
	}
	return JSON(v.value)
}

// MarshalJSON lets a Value be sent back as an argument.
func (v Value) MarshalJSON() ([]byte, error) { return json.Marshal(v.value) }

// Want takes a path and its expected String in turn, and returns v. Only the last step of a
// path may be absent, and only if it is a member that such an object can have.
func (v Value) Want(t testing.TB, pathsAndValues ...any) Value {
	t.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		path, want := fmt.Sprint(pathsAndValues[i]), fmt.Sprint(pathsAndValues[i+1])
		if got := v.At(path).String(); got != want {
			t.Errorf("%s = %q, want %q, in %.1500s", path, got, want, v)
		} else if step := v.deadEnd(path); step != "" {
			t.Errorf("%s leads nowhere at %q, in %.1500s", path, step, v)
		}
	}
	return v
}

// deadEnd returns the first step of path that cannot be taken, or "" if all can.
func (v Value) deadEnd(path string) string {
	if path == "" {
		return ""
	}
	step, rest, _ := strings.Cut(path, ".")
	switch value := v.value.(type) {
	case map[string]any:
		if member, present := value[step]; present {
			return Value{member}.deadEnd(rest)
		}
		if rest == "" && mayHave(value, step) {
			return ""
		}
	case []any:
		if index, err := strconv.Atoi(step); err == nil && index < len(value) {
			return Value{value[index]}.deadEnd(rest)
		}
		if step == "*" {
			return v.deadEndInAll(rest)
		}
		if step == "#" {
			return ""
		}
	}
	return step
}

// deadEndInAll accepts a path that some item of the list has, since the others may leave it out.
func (v Value) deadEndInAll(path string) (step string) {
	for _, item := range v.Items() {
		if step = item.deadEnd(path); step == "" {
			break
		}
	}
	return step
}
