package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const entryName = "dadosbr"

const switchedOff = "The entry is switched off, and was left so. Switch it on in the client."

var (
	errCommandNotString = errors.New("the command of its " + entryName + " entry is not a string; rename or remove that entry")
	errArgsNotStrings   = errors.New("the args of its " + entryName + " entry are not a list of strings")
)

func errRemote(key string) error {
	return fmt.Errorf("its %s entry connects through %q and not through a command; rename or remove that entry", entryName, key)
}

// Server is how a client is to start the program.
type Server struct {
	Binary string
	Flags  []Flag
}

// Flag is one of the program's flags, with its value. Long and Short include their dashes; Short may be empty.
type Flag struct{ Long, Short, Value string }

// args returns the arguments of a new entry.
func (s Server) args() []string { return s.withFlags([]string{}) }

// argsReplacing returns the arguments of an entry that until now ran command with oldArgs.
func (s Server) argsReplacing(command string, oldArgs []string) (args, warnings []string) {
	if ours, found := argsUnderNpx(command, oldArgs); found {
		return s.withFlags(slices.Clone(ours)), nil
	}
	// Arguments meant for another program, such as npx or docker, are dropped: they would stop this one from starting.
	if s.differsFrom(command) {
		warning := "The entry used to run " + programName(command) + ". Its command and args were replaced, and the rest was kept."
		return s.args(), []string{warning}
	}
	return s.withFlags(slices.Clone(oldArgs)), nil
}

// argsUnderNpx returns this program's own arguments, if the entry ran its package through npx.
func argsUnderNpx(command string, args []string) (ours []string, found bool) {
	if strings.TrimSuffix(programName(command), ".cmd") != "npx" {
		return nil, false
	}
	for i := 0; i < len(args); i++ {
		switch name, _, _ := strings.Cut(args[i], "@"); {
		case name == "-p" || name == "--package":
			i++ // The next argument is a package to fetch, and not the program to run.
		case !strings.HasPrefix(name, "-"):
			return args[i+1:], name == "mcp-dadosbr"
		}
	}
	return nil, false
}

// differsFrom reports whether command is another program than this one.
func (s Server) differsFrom(command string) bool {
	name := programName(command)
	return name != "" && name != programName(s.Binary) && !strings.HasPrefix(name, "mcp-dadosbr")
}

// programName returns a path's last element. It splits at / and at \, since configurations are copied between systems.
func programName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

func (s Server) withFlags(args []string) []string {
	for _, flag := range s.Flags {
		// `demo --serve` always uses stdio, and would refuse the flag.
		if flag.Long == "--transport" && slices.Contains(args, "--serve") {
			continue
		}
		args = flag.setIn(args)
	}
	return args
}

// setIn changes the flag's value wherever args has it, however it is spelt, or else appends the flag.
func (f Flag) setIn(args []string) []string {
	found := false
	for i := 0; i < len(args); i++ {
		short := f.Short != "" && strings.HasPrefix(args[i], f.Short)
		switch {
		case args[i] == f.Long || short && args[i] == f.Short:
			i++ // The value is the next argument.
			if i == len(args) {
				return append(args, f.Value)
			}
			args[i] = f.Value
		case short || strings.HasPrefix(args[i], f.Long+"="):
			args[i] = f.Long + "=" + f.Value
		default:
			continue
		}
		found = true
	}
	if found {
		return args
	}
	return append(args, f.Long, f.Value)
}
