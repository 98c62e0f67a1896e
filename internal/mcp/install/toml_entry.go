package install

import (
	"errors"
	"fmt"
)

var errUnsafeEdit = errors.New("the entry could not be written into it without changing something else")

func (c Client) tomlSnippet(server Server) string {
	snippet := fmt.Sprintf("[%s.%s]\ncommand = %s\n", c.section, entryName, tomlValue(server.Binary))
	if args := server.args(); len(args) > 0 {
		snippet += "args = " + tomlValue(args) + "\n"
	}
	return snippet
}

// editTOML makes each change twice, in the text and in its decoded settings, and gives up unless the two then agree.
func (c Client) editTOML(content []byte, server Server) (revision, error) {
	text, style, err := decode(content)
	if err != nil {
		return revision{}, err
	}
	settings, err := decodeTOML(text)
	if err != nil {
		return revision{}, err
	}
	servers, ok := tableIn(settings, c.section)
	if !ok {
		return revision{}, fmt.Errorf("%s is not a TOML table", c.section)
	}
	edited := revision{hadEntry: servers[entryName] != nil}
	fields, ok := tableIn(servers, entryName)
	if !ok {
		return revision{}, fmt.Errorf("its %s entry is not a TOML table", entryName)
	}
	d := &tomlDocument{text: text, style: style}
	if edited.warnings, err = c.updateTOML(d, fields, server); err != nil {
		return revision{}, err
	}
	if !d.decodesTo(settings) {
		return revision{}, errUnsafeEdit
	}
	edited.content = []byte(d.mark + d.text)
	return edited, nil
}

func (c Client) updateTOML(d *tomlDocument, fields tomlTable, server Server) (warnings []string, err error) {
	if fields["url"] != nil {
		return nil, errRemote("url")
	}
	command, ok := fields["command"].(string)
	if !ok && fields["command"] != nil {
		return nil, errCommandNotString
	}
	oldArgs, ok := stringsIn(fields, "args")
	if !ok {
		return nil, errArgsNotStrings
	}
	args, warnings := server.argsReplacing(command, oldArgs)
	if command != server.Binary {
		fields["command"] = server.Binary
		d.set([]string{c.section, entryName, "command"}, tomlValue(server.Binary))
	}
	if len(args) > 0 || len(oldArgs) > 0 {
		fields["args"] = args
		d.setStrings([]string{c.section, entryName, "args"}, oldArgs, args)
	}
	if fields["enabled"] == false {
		warnings = append(warnings, switchedOff)
	}
	return warnings, nil
}

// tableIn returns the table with that name, after adding it if it is missing.
func tableIn(parent tomlTable, name string) (table tomlTable, ok bool) {
	if parent[name] == nil {
		parent[name] = tomlTable{}
	}
	table, ok = parent[name].(tomlTable)
	return table, ok
}

// stringsIn returns the list with that name, if it holds only strings. A missing list is empty.
func stringsIn(table tomlTable, name string) (texts []string, ok bool) {
	list, ok := table[name].([]any)
	if !ok {
		return nil, table[name] == nil
	}
	for _, element := range list {
		text, ok := element.(string)
		if !ok {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, true
}
