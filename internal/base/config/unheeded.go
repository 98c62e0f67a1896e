package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// sharedNames are settings that other programs have too, so their lines that only mention one may be right as they are.
var sharedNames = []string{"LOG_LEVEL", "NO_COLOR", "FORCE_COLOR"}

func (r *reader) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// checkAssignments runs once every setting has been read, and sees that nothing meant as one passed in silence.
// It returns what must stop the start, and warns of the rest. No message quotes a value.
func (r *reader) checkAssignments() (misread []error) {
	ownNames := slices.Sorted(maps.Keys(r.asked))
	ownNames = slices.DeleteFunc(ownNames, func(name string) bool { return slices.Contains(sharedNames, name) })
	for _, l := range r.layers {
		earlier := map[string]assignment{}
		for _, given := range l.assignments {
			if problem := r.problemWithLine(given, ownNames); problem != "" {
				misread = append(misread, fmt.Errorf("%s: line %d %s", l.origin, given.line, problem))
			} else if !r.asked[given.name] {
				r.warnOfIgnored(l.origin, given)
			} else if err := r.checkRepeat(l.origin, earlier[given.name], given); err != nil {
				misread = append(misread, err)
			}
			earlier[given.name] = given
		}
	}
	return misread
}

// problemWithLine says why a file's line would not do what its writer meant, or returns "".
func (r *reader) problemWithLine(given assignment, ownNames []string) string {
	if given.line == 0 {
		return ""
	}
	settings := ownNames
	if r.asked[given.name] {
		settings = slices.Concat(ownNames, sharedNames)
	}
	if setting := settingWithin(given.value, settings); setting != "" {
		return "has " + setting + " inside another value: give it a line of its own, and close each quote"
	}
	words := strings.FieldsFunc(given.name, func(c rune) bool { return unicode.IsSpace(c) || c == '.' })
	namesASetting := slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(settings, word) || strings.HasPrefix(word, "DADOSBR")
	})
	switch {
	case len(words) > 1 && namesASetting:
		return "is not NAME=value"
	case r.asked[given.name] && given.lostBackslashes:
		return "has a path between double quotes, where a backslash is an escape: remove the quotes"
	case r.asked[given.name] && strings.IndexAny(given.value, "“”‘’") == 0:
		return "has a word processor's curly quotes: remove them"
	}
	return ""
}

// settingWithin finds a setting that ran into a value, through a missing line end or an open quote.
// In the value's first word only capitals count, since a URL may well hold tavily_api_key=.
func settingWithin(value string, settings []string) string {
	words := strings.Fields(value)
	if len(words) == 0 {
		return ""
	}
	text := words[0] + strings.ToUpper(strings.Join(words[1:], ""))
	for _, setting := range settings {
		if strings.Contains(text, setting+"=") {
			return setting
		}
	}
	return ""
}

// missesProxy holds for a proxy that only the file names, and that requests would therefore go around.
func (r *reader) missesProxy(given assignment) bool {
	_, origin := r.lookup(given.name)
	return (given.name == "HTTP_PROXY" || given.name == "HTTPS_PROXY") && origin != environmentOrigin
}

// checkRepeat refuses two values for one setting. Of two plain lines the later counts instead, since scripts append to a file of defaults.
func (r *reader) checkRepeat(origin string, first, second assignment) error {
	switch {
	case first.value == "" || first.value == second.value:
		return nil
	case origin == environmentOrigin:
		return fmt.Errorf("bad setting %s: the environment has it in two spellings, with different values", first.name)
	case first.respelt || second.respelt:
		return fmt.Errorf("%s: lines %d and %d give %s different values: remove one", origin, first.line, second.line, first.name)
	}
	r.warn("%s: lines %d and %d give %s different values. Line %[3]d counts.", origin, first.line, second.line, first.name)
	return nil
}

// warnOfIgnored tells of a name that is no setting, unless it may be in the environment for some other program.
func (r *reader) warnOfIgnored(origin string, given assignment) {
	advice, isFormer := FormerSettings()[given.name]
	switch {
	case given.value == "" || strings.HasPrefix(given.name, "DADOSBR_TEST_"):
	case isFormer:
		r.warn("%s (%s) is a setting of another server, and was ignored. %s", given.name, origin, advice)
	case r.missesProxy(given):
		r.warn("%s: line %d sets %s, which is read from the environment only, so requests go around that proxy.", origin, given.line, given.name)
	case strings.HasPrefix(given.name, "DADOSBR_"):
		r.warn("%s (%s) is not a setting, and was ignored.", given.name, origin)
	case origin != environmentOrigin:
		// The name is not shown, since a key that was pasted alone and ends in = is read as one.
		r.warn("%s: line %d names no setting that this file can hold, and was ignored.", origin, given.line)
	}
}
