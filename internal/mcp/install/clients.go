package install

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Machine is what decides where a client keeps its configuration.
type Machine struct {
	// OS is a GOOS value.
	OS     string
	Home   string
	Getenv func(string) string
}

// Client is a program that starts MCP servers.
type Client struct {
	Name  string
	Title string
	// section is the key that holds the servers.
	section string
	// typed is set for a client whose entries spell out "type": "stdio".
	typed bool
	// desktop is set for a client that, under WSL, runs on the Windows side.
	desktop bool
	// places are the files that versions of the client read, the newest version's first.
	places func(Machine) []place
}

// place is where one version of a client keeps its configuration.
type place struct {
	file string
	// sign is a folder whose presence shows that this version is installed.
	sign string
}

func placeIn(folder string, file ...string) place {
	return place{file: filepath.Join(folder, filepath.Join(file...)), sign: folder}
}

func clients() []Client {
	return []Client{
		{Name: "claude-desktop", Title: "Claude Desktop", section: "mcpServers", desktop: true, places: Machine.claudeDesktop},
		{Name: "claude-code", Title: "Claude Code", section: "mcpServers", typed: true, places: Machine.claudeCode},
		{Name: "cursor", Title: "Cursor", section: "mcpServers", desktop: true, places: Machine.cursor},
		{Name: "vscode", Title: "VS Code", section: "servers", typed: true, desktop: true, places: Machine.vscode},
		{Name: "windsurf", Title: "Windsurf", section: "mcpServers", desktop: true, places: Machine.windsurf},
		{Name: "cline", Title: "Cline", section: "mcpServers", places: Machine.cline},
		{Name: "gemini", Title: "Gemini CLI", section: "mcpServers", places: Machine.gemini},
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

// appData is where desktop applications keep their settings.
func (m Machine) appData() string {
	if m.OS == "darwin" {
		return filepath.Join(m.Home, "Library", "Application Support")
	}
	return m.configHome()
}

// configHome is appData for programs that treat macOS as they do Linux.
func (m Machine) configHome() string {
	if m.OS == "windows" {
		return cmp.Or(m.Getenv("APPDATA"), filepath.Join(m.Home, "AppData", "Roaming"))
	}
	return cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config"))
}

func (m Machine) claudeDesktop() []place {
	const name = "claude_desktop_config.json"
	var places []place
	if m.OS == "windows" {
		// The Microsoft Store's package has a private copy of APPDATA, whose files hide the real ones.
		localAppData := cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.Home, "AppData", "Local"))
		packages := filepath.Join(localAppData, "Packages")
		folders, _ := os.ReadDir(packages) // Without the folder there is no package.
		for _, folder := range folders {
			if strings.HasPrefix(folder.Name(), "Claude_") {
				places = append(places, placeIn(filepath.Join(packages, folder.Name()), "LocalCache", "Roaming", "Claude", name))
			}
		}
	}
	return append(places, placeIn(filepath.Join(m.appData(), "Claude"), name))
}

func (m Machine) claudeCode() []place {
	if folder := m.Getenv("CLAUDE_CONFIG_DIR"); folder != "" {
		return []place{placeIn(folder, ".claude.json")}
	}
	return []place{{file: filepath.Join(m.Home, ".claude.json"), sign: filepath.Join(m.Home, ".claude")}}
}

func (m Machine) cursor() []place {
	return []place{placeIn(filepath.Join(m.Home, ".cursor"), "mcp.json")}
}

func (m Machine) vscodeUser() string {
	if portable := m.Getenv("VSCODE_PORTABLE"); portable != "" {
		return filepath.Join(portable, "user-data", "User")
	}
	return filepath.Join(cmp.Or(m.Getenv("VSCODE_APPDATA"), m.appData()), "Code", "User")
}

func (m Machine) vscode() []place { return []place{placeIn(m.vscodeUser(), "mcp.json")} }

// windsurf has two places, because the file moved when Windsurf became Devin Desktop.
func (m Machine) windsurf() []place {
	const name = "mcp_config.json"
	return []place{placeIn(filepath.Join(m.configHome(), "devin"), name), placeIn(filepath.Join(m.Home, ".codeium", "windsurf"), name)}
}

func (m Machine) cline() []place {
	const name = "cline_mcp_settings.json"
	if file := m.Getenv("CLINE_MCP_SETTINGS_PATH"); file != "" {
		return []place{{file: file, sign: filepath.Dir(file)}}
	}
	root := cmp.Or(m.Getenv("CLINE_DIR"), filepath.Join(m.Home, ".cline"))
	data := cmp.Or(m.Getenv("CLINE_DATA_DIR"), filepath.Join(root, "data"))
	shared := place{file: filepath.Join(data, "settings", name), sign: filepath.Join(data, "settings")}
	if m.Getenv("CLINE_DATA_DIR") != "" || m.Getenv("CLINE_DIR") != "" {
		return []place{shared}
	}
	// Older versions of the extension keep the file in VS Code's storage.
	return []place{shared, placeIn(filepath.Join(m.vscodeUser(), "globalStorage", "saoudrizwan.claude-dev"), "settings", name)}
}

func (m Machine) gemini() []place {
	return []place{placeIn(filepath.Join(cmp.Or(m.Getenv("GEMINI_CLI_HOME"), m.Home), ".gemini"), "settings.json")}
}
