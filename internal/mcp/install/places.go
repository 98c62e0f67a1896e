package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Machine is what decides where a client keeps its configuration.
type Machine struct {
	// OS is a GOOS value.
	OS     string
	Home   string
	Getenv func(string) string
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
	return m.xdgConfigHome()
}

// xdgConfigHome is appData for programs that treat every system as they do Linux.
func (m Machine) xdgConfigHome() string {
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

func (m Machine) codex() []place {
	return []place{placeIn(cmp.Or(m.Getenv("CODEX_HOME"), filepath.Join(m.Home, ".codex")), "config.toml")}
}

// opencode merges all the files in its folder, so the one to edit is the one that has our entry, if any does.
func (m Machine) opencode() []place {
	// These are the strongest first.
	names := []string{"opencode.jsonc", "opencode.json"}
	folder := m.Getenv("OPENCODE_CONFIG_DIR")
	if folder == "" {
		folder = filepath.Join(m.xdgConfigHome(), "opencode")
		names = append(names, "config.json")
	}
	for _, suits := range []func(file string) bool{hasOpencodeEntry, exists} {
		if i := slices.IndexFunc(names, func(name string) bool { return suits(filepath.Join(folder, name)) }); i >= 0 {
			return []place{placeIn(folder, names[i])}
		}
	}
	return []place{placeIn(folder, "opencode.json")}
}

func hasOpencodeEntry(file string) bool {
	current, err := read(file)
	if err != nil {
		return false
	}
	d, err := parseJSON(current.content)
	return err == nil && d.hasEntry(opencodeSection)
}

func (m Machine) copilot() []place {
	return []place{placeIn(cmp.Or(m.Getenv("COPILOT_HOME"), filepath.Join(m.Home, ".copilot")), "mcp-config.json")}
}

func (m Machine) zed() []place {
	const name = "settings.json"
	switch m.OS {
	case "windows":
		return []place{placeIn(filepath.Join(m.configHome(), "Zed"), name)}
	case "darwin":
		return []place{placeIn(filepath.Join(m.Home, ".config", "zed"), name)}
	}
	// The variable is set in the terminal of a Zed that was installed as a Flatpak.
	if folder := m.Getenv("FLATPAK_XDG_CONFIG_HOME"); folder != "" {
		return []place{placeIn(filepath.Join(folder, "zed"), name)}
	}
	flatpak := filepath.Join(m.Home, ".var", "app", "dev.zed.Zed", "config", "zed")
	return []place{placeIn(filepath.Join(m.configHome(), "zed"), name), placeIn(flatpak, name)}
}
