package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// tomlTable is decoded TOML, whose values may be of any type.
type tomlTable = map[string]any

// tomlDocument is TOML that is edited without touching its other bytes. The keys that it writes must need no quotes.
type tomlDocument struct {
	text string
	style
}

func decodeTOML(text string) (tomlTable, error) {
	settings := tomlTable{}
	err := toml.Unmarshal([]byte(text), &settings)
	// Only the position is reported, because the parser's message may quote another server's secret.
	if failure, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := failure.Position()
		return nil, fmt.Errorf("it is not valid TOML at line %d, column %d", line, column)
	} else if err != nil {
		return nil, errors.New("it is not valid TOML")
	}
	return settings, nil
}

// decodesTo reports whether the text is valid, and means just those settings.
func (d *tomlDocument) decodesTo(settings tomlTable) bool {
	decoded, err := decodeTOML(d.text)
	// They are compared in their encoded form, in which nan equals itself.
	got, gotErr := toml.Marshal(decoded)
	want, wantErr := toml.Marshal(settings)
	return errors.Join(err, gotErr, wantErr) == nil && bytes.Equal(got, want)
}

// tomlValue returns a value as TOML spells it.
func tomlValue[V string | []string](value V) string {
	line, _ := toml.Marshal(map[string]V{"key": value}) // Strings always encode.
	return strings.TrimSuffix(strings.TrimPrefix(string(line), "key = "), "\n")
}

func (d *tomlDocument) replace(old span, text string) {
	d.text = d.text[:old.start] + text + d.text[old.end:]
}

func (d *tomlDocument) insert(at int, text string) { d.replace(span{at, at}, text) }

// set gives the key at path a value, which is already spelt as TOML.
func (d *tomlDocument) set(path []string, value string) {
	if existing, found := statementsOf(d.text).at(path); found {
		d.replace(existing.value, value)
	} else {
		d.add(path, value)
	}
}

// setStrings changes the list at path from old to texts. Unless that shortens it, its comments and layout stay.
func (d *tomlDocument) setStrings(path, old, texts []string) {
	list, found := statementsOf(d.text).at(path)
	if !found || len(texts) < len(old) {
		d.set(path, tomlValue(texts))
		return
	}
	// The list is edited from its end, so that the earlier positions stay true.
	if added := texts[len(old):]; len(added) > 0 {
		spelt := tomlValue(added)
		withoutBrackets := spelt[1 : len(spelt)-1]
		if len(old) == 0 {
			d.insert(list.value.start+len("["), withoutBrackets)
		} else {
			d.insert(list.elements[len(old)-1].end, ", "+withoutBrackets)
		}
	}
	for i := range slices.Backward(old) {
		if old[i] != texts[i] {
			d.replace(list.elements[i], tomlValue(texts[i]))
		}
	}
}

// add writes a new key in the way that its table is written, since TOML does not let a table be opened twice.
func (d *tomlDocument) add(path []string, value string) {
	table := path[:len(path)-1]
	assignment := func(depth int) string { return strings.Join(path[depth:], ".") + " = " + value }
	all := statementsOf(d.text)
	if sibling, found := all.lastKeyOf(table); found {
		if sibling.inBraces {
			d.insert(sibling.value.end, ", "+assignment(sibling.depth))
		} else {
			d.insertLineAfter(sibling, assignment(sibling.depth))
		}
		return
	}
	if header, found := all.at(table); found && header.isHeader {
		d.insertLineAfter(header, assignment(len(table)))
		return
	}
	// Nothing can be added to an inline table from outside its braces.
	for depth := len(table); depth > 0; depth-- {
		if inline, found := all.at(table[:depth]); found && !inline.isHeader {
			if last, found := all.lastKeyOf(inline.path); found {
				d.insert(last.value.end, ", "+assignment(depth))
			} else {
				d.insert(inline.value.start+len("{"), assignment(depth))
			}
			return
		}
	}
	d.endWithBlankLine()
	d.text += "[" + strings.Join(table, ".") + "]" + d.newline + assignment(len(table)) + d.newline
}

// insertLineAfter adds a line below a statement and any comment beside it, with the same indentation.
func (d *tomlDocument) insertLineAfter(above statement, line string) {
	firstLine := d.text[strings.LastIndex(d.text[:above.key.start], "\n")+1:]
	indent := firstLine[:len(firstLine)-len(strings.TrimLeft(firstLine, " \t"))]
	end := max(above.key.end, above.value.end)
	rest, _, _ := strings.Cut(d.text[end:], "\n")
	d.insert(end+len(strings.TrimSuffix(rest, "\r")), d.newline+indent+line)
}

func (d *tomlDocument) endWithBlankLine() {
	for d.text != "" && !strings.HasSuffix(d.text, "\n"+d.newline) {
		d.text += d.newline
	}
}
