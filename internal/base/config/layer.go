package config

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

const environmentOrigin = "environment"

// layer is one place that settings come from.
type layer struct {
	origin string
	values map[string]string
	// assignments are what the values were read from. Flags have none.
	assignments []assignment
}

// assignment is a variable of the environment, or a line of a file.
type assignment struct {
	// name is in capitals.
	name, value string
	// line is 0 in the environment.
	line int
	// respelt is set when the name was in another case, or came with a command or an invisible character.
	respelt         bool
	lostBackslashes bool
}

func newLayer(origin string, assignments []assignment) layer {
	values := map[string]string{}
	for _, given := range assignments {
		values[given.name] = given.value
	}
	return layer{origin: origin, values: values, assignments: assignments}
}

func newAssignment(spelling, value string) assignment {
	name := strings.ToUpper(strings.TrimSpace(withoutInvisible(spelling)))
	value = strings.TrimFunc(value, func(c rune) bool { return unicode.IsSpace(c) || isInvisible(c) })
	return assignment{name: name, value: value, respelt: name != spelling}
}

// variablesOf returns the environment's variables that have a value.
func variablesOf(environ []string) (assignments []assignment) {
	variables := map[string]string{}
	for _, entry := range environ {
		spelling, value, _ := strings.Cut(entry, "=")
		variables[spelling] = value
	}
	for _, spelling := range slices.Sorted(maps.Keys(variables)) {
		given := newAssignment(spelling, variables[spelling])
		// Where the system tells cases apart, a name as common as log_level is some other program's.
		anothers := given.respelt && given.name == "LOG_LEVEL" && runtime.GOOS != "windows"
		if given.value != "" && !anothers {
			assignments = append(assignments, given)
		}
	}
	return assignments
}

// isInvisible holds for what comes along with text copied from a page or a chat, such as a zero-width space.
func isInvisible(c rune) bool { return unicode.Is(unicode.Cf, c) }

func withoutInvisible(text string) string {
	return strings.Map(func(c rune) rune {
		if isInvisible(c) {
			return -1
		}
		return c
	}, text)
}

// ForgetPrivateKey removes the key from the environment once it has been read, under any spelling that is obeyed.
func ForgetPrivateKey() error {
	for _, entry := range os.Environ() {
		spelling, _, _ := strings.Cut(entry, "=")
		if newAssignment(spelling, "").name != PrivateKeyVariable {
			continue
		}
		if err := os.Unsetenv(spelling); err != nil {
			return err
		}
	}
	return nil
}
