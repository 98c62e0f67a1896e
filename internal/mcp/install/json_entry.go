package install

import (
	"encoding/json"
	"fmt"

	"github.com/tailscale/hujson"
)

type entry struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitzero"`
	Tools   []string `json:"tools,omitempty"`
}

// listEntry is the entry of a client whose command is a list.
type listEntry struct {
	Type    string   `json:"type"`
	Command []string `json:"command"`
}

// snippet returns a whole configuration that has only our entry.
func (c Client) snippet(server Server) json.RawMessage {
	return wrap(c.section, wrap(entryName, c.entry(server)))
}

func (c Client) entry(server Server) json.RawMessage {
	args := server.args()
	if c.commandList {
		encoded, _ := json.Marshal(listEntry{Type: c.kind, Command: append([]string{server.Binary}, args...)}) // Strings always encode.
		return encoded
	}
	e := entry{Type: c.kind, Command: server.Binary}
	if len(args) > 0 || c.needsArgs {
		e.Args = args
	}
	if c.listsTools {
		e.Tools = []string{"*"}
	}
	encoded, _ := json.Marshal(e) // Strings always encode.
	return encoded
}

func wrap(name string, value json.RawMessage) json.RawMessage {
	return fmt.Appendf(nil, "{%q:%s}", name, value)
}

func (c Client) editJSON(content []byte, server Server) (revision, error) {
	d, err := parseJSON(content)
	if err != nil {
		return revision{}, err
	}
	hadEntry := d.hasEntry(c.section)
	warnings, err := c.merge(d, server)
	return revision{content: d.bytes(), hadEntry: hadEntry, warnings: warnings}, err
}

// merge puts our entry in the document, or brings the one that is there up to date.
func (c Client) merge(d *document, server Server) (warnings []string, err error) {
	section := member(d.top, c.section)
	if section == nil {
		return nil, d.add(d.top, 0, c.section, wrap(entryName, c.entry(server)))
	}
	servers, err := objectOf(section, c.section)
	if err != nil {
		return nil, err
	}
	existing := member(servers, entryName)
	if existing == nil {
		return nil, d.add(servers, 1, entryName, c.entry(server))
	}
	fields, err := objectOf(existing, "its "+entryName+" entry")
	if err != nil {
		return nil, err
	}
	return c.update(d, fields, server)
}

func (c Client) update(d *document, fields *hujson.Object, server Server) (warnings []string, err error) {
	// Cline can also nest a server's address or command under "transport".
	for _, key := range []string{"url", "serverUrl", "httpUrl", "transport"} {
		if value := member(fields, key); value != nil && textOf(value) != "stdio" {
			return nil, errRemote(key)
		}
	}
	if c.kind != "" {
		kind, err := d.field(fields, "type", []byte(`""`))
		if err != nil {
			return nil, err
		}
		setText(kind, c.kind)
	}
	if c.commandList {
		warnings, err = d.setCommandList(fields, server)
	} else {
		warnings, err = d.setCommandAndArgs(fields, server, c.needsArgs)
	}
	if err == nil && c.listsTools {
		_, err = d.field(fields, "tools", []byte(`["*"]`))
	}
	if hasKind(member(fields, "enabled"), 'f') || hasKind(member(fields, "disabled"), 't') {
		warnings = append(warnings, switchedOff)
	}
	return warnings, err
}

func hasKind(value *hujson.Value, kind hujson.Kind) bool {
	return value != nil && value.Value.Kind() == kind
}

// field returns a member of our entry, after adding it with the initial value if it is missing.
func (d *document) field(fields *hujson.Object, name string, initial []byte) (*hujson.Value, error) {
	if member(fields, name) == nil {
		if err := d.add(fields, 2, name, initial); err != nil {
			return nil, err
		}
	}
	return member(fields, name), nil
}

// setList makes a member of our entry, which is a list or is missing, hold texts.
func (d *document) setList(fields *hujson.Object, name string, texts []string) error {
	list, err := d.field(fields, name, []byte("[]"))
	if err == nil {
		d.setTexts(list.Value.(*hujson.Array), texts)
	}
	return err
}

func (d *document) setCommandAndArgs(fields *hujson.Object, server Server, needsArgs bool) (warnings []string, err error) {
	command, err := d.field(fields, "command", []byte(`""`))
	if err != nil {
		return nil, err
	}
	// Early versions of Zed kept the args and env inside the command, and they would be lost.
	if hasKind(command, '{') {
		return nil, errCommandNotString
	}
	oldArgs, ok := textsOf(member(fields, "args"))
	if !ok {
		if !server.differsFrom(textOf(command)) {
			return nil, errArgsNotStrings
		}
		member(fields, "args").Value = &hujson.Array{}
	}
	args, warnings := server.argsReplacing(textOf(command), oldArgs)
	setText(command, server.Binary)
	if len(args) == 0 && len(oldArgs) == 0 && !needsArgs {
		return warnings, nil
	}
	return warnings, d.setList(fields, "args", args)
}

func (d *document) setCommandList(fields *hujson.Object, server Server) (warnings []string, err error) {
	old, ok := textsOf(member(fields, "command"))
	if !ok {
		return nil, fmt.Errorf("the command of its %s entry is not a list of strings", entryName)
	}
	args := server.args()
	if len(old) > 0 {
		args, warnings = server.argsReplacing(old[0], old[1:])
	}
	return warnings, d.setList(fields, "command", append([]string{server.Binary}, args...))
}
