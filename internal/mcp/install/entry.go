package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const entryName = "dadosbr"

// Server is how a client is to start the program.
type Server struct {
	Binary string
	Flags  []Flag
}

// Flag is one of the program's flags, with its value. Long and Short include their dashes; Short may be empty.
type Flag struct{ Long, Short, Value string }

type entry struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
}

// snippet returns a whole configuration that has only our entry.
func (c Client) snippet(server Server) json.RawMessage {
	return wrap(c.section, wrap(entryName, c.entry(server)))
}

func (c Client) entry(server Server) json.RawMessage {
	e := entry{Command: server.Binary}
	if c.typed {
		e.Type = "stdio"
	}
	for _, flag := range server.Flags {
		e.Args = append(e.Args, flag.Long, flag.Value)
	}
	encoded, _ := json.Marshal(e) // Strings always encode.
	return encoded
}

func wrap(name string, value json.RawMessage) json.RawMessage {
	return fmt.Appendf(nil, "{%q:%s}", name, value)
}

// merge puts our entry in the document, or brings the one that is there up to date.
func (c Client) merge(d *document, server Server) (warning string, err error) {
	section := member(d.top, c.section)
	if section == nil {
		return "", d.add(d.top, 0, c.section, wrap(entryName, c.entry(server)))
	}
	servers, err := objectOf(section, c.section)
	if err != nil {
		return "", err
	}
	existing := member(servers, entryName)
	if existing == nil {
		return "", d.add(servers, 1, entryName, c.entry(server))
	}
	fields, err := objectOf(existing, "its "+entryName+" entry")
	if err != nil {
		return "", err
	}
	return c.update(d, fields, server)
}

func (c Client) update(d *document, fields *hujson.Object, server Server) (warning string, err error) {
	// Cline can also nest a server's address or command under "transport".
	for _, key := range []string{"url", "serverUrl", "httpUrl", "transport"} {
		if value := member(fields, key); value != nil && textOf(value) != "stdio" {
			return "", fmt.Errorf("its %s entry connects through %q and not through a command; rename or remove that entry", entryName, key)
		}
	}
	if c.typed && member(fields, "type") == nil {
		if err := d.add(fields, 2, "type", json.RawMessage(`"stdio"`)); err != nil {
			return "", err
		}
	}
	command := member(fields, "command")
	if command == nil {
		addErr := d.add(fields, 2, "command", json.RawMessage(hujson.String(server.Binary)))
		return "", errors.Join(addErr, d.setFlags(fields, server.Flags))
	}
	// Arguments meant for another program, such as npx or docker, are dropped: they would stop this one from starting.
	old := programName(textOf(command))
	if old != "" && old != programName(server.Binary) && !strings.HasPrefix(old, "mcp-dadosbr") {
		warning = fmt.Sprintf("The entry used to run %s. Its command and args were replaced, and the rest was kept.", old)
		if args := member(fields, "args"); args != nil {
			args.Value = &hujson.Array{}
		}
	}
	setText(command, server.Binary)
	return warning, d.setFlags(fields, server.Flags)
}

// programName returns a path's last element. It splits at / and at \, since configurations are copied between systems.
func programName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

func (d *document) setFlags(fields *hujson.Object, flags []Flag) error {
	if member(fields, "args") == nil {
		if len(flags) == 0 {
			return nil
		}
		if err := d.add(fields, 2, "args", json.RawMessage("[]")); err != nil {
			return err
		}
	}
	args, ok := member(fields, "args").Value.(*hujson.Array)
	if !ok || slices.ContainsFunc(args.Elements, func(arg hujson.Value) bool { return arg.Value.Kind() != '"' }) {
		return fmt.Errorf("the args of its %s entry are not a list of strings", entryName)
	}
	for _, flag := range flags {
		if !d.replaceFlag(args, flag) {
			d.push(args, flag.Long)
			d.push(args, flag.Value)
		}
	}
	return nil
}

// replaceFlag changes the flag's value wherever args has it, however it is spelt.
func (d *document) replaceFlag(args *hujson.Array, flag Flag) (found bool) {
	for i := 0; i < len(args.Elements); i++ {
		arg := textOf(&args.Elements[i])
		short := flag.Short != "" && strings.HasPrefix(arg, flag.Short)
		switch {
		case arg == flag.Long || short && arg == flag.Short:
			i++ // The value is the next argument.
			if i == len(args.Elements) {
				d.push(args, flag.Value)
			}
			setText(&args.Elements[i], flag.Value)
		case short || strings.HasPrefix(arg, flag.Long+"="):
			setText(&args.Elements[i], flag.Long+"="+flag.Value)
		default:
			continue
		}
		found = true
	}
	return found
}
