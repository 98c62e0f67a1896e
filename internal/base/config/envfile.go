package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

var (
	// statementForm is a line, or several while a quoted value goes on.
	statementForm = regexp.MustCompile(`(?:[^\n#=:]*[=:][\pZ\t]*(?:"(?:\\"|[^"])*"|'(?:\\'|[^'])*'))?.*\n`)
	// The next three are what people copy from instructions for cmd, PowerShell and sh.
	batchRemark  = regexp.MustCompile(`(?i)^rem[ \t].*$`)
	quotedSet    = regexp.MustCompile(`(?i)^set\s+"(\w+)=([^"']*)"\s*$`)
	shellCommand = regexp.MustCompile(`(?i)^(?:(?:set|export)\s+|\$env:)(\w)`)
	// quotedWindowsPath would lose its backslashes, which are escapes between double quotes.
	quotedWindowsPath = regexp.MustCompile(`^[^=]*=\s*"(?:[A-Za-z]:|~|\.+)\\[^\\]`)
)

// readEnvFile returns a file's assignments in order. Its errors name a line and never quote it, since it may hold a secret.
func readEnvFile(path string) ([]assignment, error) {
	content, err := textfile.Read(path, 1<<20)
	if err != nil {
		return nil, err
	}
	var assignments []assignment
	line := 1
	for _, statement := range statementForm.FindAllString(string(textfile.Decode(content))+"\n", -1) {
		plain := plainStatement(statement)
		values, err := parseStatement(plain)
		if err != nil {
			return nil, casefile.Errorf(casefile.InvalidInput, "%s: line %d is not NAME=value", path, line)
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			given := newAssignment(name, values[name])
			given.line = line
			given.respelt = given.respelt || !isPlain(statement, name)
			given.lostBackslashes = quotedWindowsPath.MatchString(plain)
			assignments = append(assignments, given)
		}
		line += strings.Count(statement, "\n")
	}
	return assignments, nil
}

// plainStatement rewrites a shell's way of setting a variable as NAME=value, without invisible characters in the name.
func plainStatement(statement string) string {
	name, _, _ := strings.Cut(statement, "=")
	rest := statement[len(name):]
	statement = strings.TrimSpace(withoutInvisible(name) + rest)
	if batchRemark.MatchString(statement) {
		return ""
	}
	statement = quotedSet.ReplaceAllString(statement, "$1='$2'")
	return shellCommand.ReplaceAllString(statement, "$1")
}

// isPlain holds when the statement gives the name as it stands, with no help from plainStatement.
func isPlain(statement, name string) bool {
	values, _ := parseStatement(statement)
	_, found := values[name]
	return found
}

func parseStatement(statement string) (map[string]string, error) {
	// A $ is hidden from the library, which would take a part of a key for a variable.
	const dollar = "\uE000"
	values, err := godotenv.Unmarshal(strings.ReplaceAll(statement, "$", dollar) + "\n")
	for name, value := range values {
		values[name] = strings.ReplaceAll(value, dollar, "$")
	}
	return values, err
}
