package install

import (
	"os"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Client is a program that starts MCP servers.
type Client struct {
	Name  string
	Title string
	// section is the key that holds the servers.
	section string
	// kind is the "type" of a local server, for a client whose entries spell it out.
	kind string
	// needsArgs is set for a client that, in some versions, rejects an entry without "args".
	needsArgs bool
	// listsTools is set for a client whose entries say which of the server's tools to use.
	listsTools bool
	// commandList is set for a client whose "command" is a list of the program and its arguments.
	commandList bool
	// toml is set for a client whose file is TOML and not JSON.
	toml bool
	// trust says which servers the client holds back in a folder that the user has not trusted.
	trust trust
	// desktop is set for a client that, under WSL, runs on the Windows side.
	desktop bool
	// places are the files that versions of the client read, the newest version's first.
	places func(Machine) []place
}

type trust int

const (
	holdsAll trust = iota + 1
	holdsProjects
)

const opencodeSection = "mcp"

func clients() []Client {
	return []Client{
		{Name: "claude-desktop", Title: "Claude Desktop", section: "mcpServers", desktop: true, places: Machine.claudeDesktop},
		{Name: "claude-code", Title: "Claude Code", section: "mcpServers", kind: "stdio", trust: holdsAll, places: Machine.claudeCode},
		{Name: "cursor", Title: "Cursor", section: "mcpServers", desktop: true, places: Machine.cursor},
		{Name: "vscode", Title: "VS Code", section: "servers", kind: "stdio", desktop: true, places: Machine.vscode},
		{Name: "windsurf", Title: "Windsurf", section: "mcpServers", desktop: true, places: Machine.windsurf},
		{Name: "cline", Title: "Cline", section: "mcpServers", places: Machine.cline},
		{Name: "gemini", Title: "Gemini CLI", section: "mcpServers", trust: holdsAll, places: Machine.gemini},
		{Name: "codex", Title: "Codex", section: "mcp_servers", toml: true, trust: holdsProjects, places: Machine.codex},
		{Name: "opencode", Title: "opencode", section: opencodeSection, kind: "local", commandList: true, places: Machine.opencode},
		{
			Name: "copilot", Title: "Copilot CLI", section: "mcpServers", kind: "stdio", needsArgs: true, listsTools: true,
			trust: holdsProjects, places: Machine.copilot,
		},
		{Name: "zed", Title: "Zed", section: "context_servers", needsArgs: true, desktop: true, trust: holdsProjects, places: Machine.zed},
	}
}

// Names returns the name of every client.
func Names() []string {
	var names []string
	for _, client := range clients() {
		names = append(names, client.Name)
	}
	return names
}

// Find returns the client with that name.
func Find(name string) (Client, error) {
	for _, client := range clients() {
		if strings.EqualFold(client.Name, name) {
			return client, nil
		}
	}
	return Client{}, casefile.Errorf(casefile.InvalidInput, "%q is not a known client; choose one of %s", name, strings.Join(Names(), ", "))
}

// TrustAdvice says what folder trust has to do with the server, or nothing. chosenFile is set if the file may be a project's.
func (c Client) TrustAdvice(chosenFile bool) string {
	switch {
	case c.trust == holdsAll:
		return c.Title + " shows the server as disabled or unchecked until you trust the folder that you start it in."
	case c.trust == holdsProjects && chosenFile:
		return "If this is a project's file, " + c.Title + " ignores it until you trust the project's folder."
	}
	return ""
}

// Locate returns the client's configuration file, which may not exist yet, and any reasons to doubt that the client reads it.
func (c Client) Locate(m Machine) (file string, warnings []string) {
	if c.desktop && m.OS == "linux" && m.Getenv("WSL_DISTRO_NAME") != "" {
		warnings = append(warnings, "This is WSL, and a "+c.Title+" that runs on Windows reads another file. "+
			"Run install with the Windows binary for that one.")
	}
	places := c.places(m)
	for _, p := range places {
		switch {
		case !exists(p.file):
		case file == "":
			file = p.file
		default:
			warnings = append(warnings, "Another version of "+c.Title+" reads "+p.file+"; name it with --config if you use that one.")
		}
	}
	for _, p := range places {
		if file == "" && exists(p.sign) {
			file = p.file
		}
	}
	if file == "" {
		file = places[0].file
		warnings = append(warnings, "There is no sign of "+c.Title+" for this user. "+
			"If it keeps its configuration elsewhere, name the file with --config.")
	}
	return file, warnings
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
