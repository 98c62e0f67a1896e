package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestLocate(t *testing.T) {
	const (
		classic = "AppData/Roaming/Claude/claude_desktop_config.json"
		pack    = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/"
		store   = pack + "LocalCache/Roaming/Claude/claude_desktop_config.json"
		shared  = ".cline/data/settings/cline_mcp_settings.json"
		stored  = "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"
		codeium = ".codeium/windsurf/mcp_config.json"
		all     = "linux darwin windows"
		absent  = "no sign of"
	)
	// The variable points at the folder "other". A name in has is a folder if it ends with a slash.
	for _, test := range []struct{ client, systems, variable, has, want, warning string }{
		{"claude-desktop", "darwin", "XDG_CONFIG_HOME", "", "Library/Application Support/Claude/claude_desktop_config.json", absent},
		{"claude-desktop", "linux", "", ".config/Claude/", ".config/Claude/claude_desktop_config.json", ""},
		{"claude-desktop", "linux", "WSL_DISTRO_NAME", "", ".config/Claude/claude_desktop_config.json", "WSL"},
		{"claude-desktop", "windows", "", "", classic, absent},
		{"claude-desktop", "windows", "APPDATA", "other/Claude/", "other/Claude/claude_desktop_config.json", ""},
		{"claude-desktop", "windows", "", pack + " AppData/Roaming/Claude/", store, ""},
		{"claude-desktop", "windows", "", pack + " " + classic, classic, ""},
		{"claude-desktop", "windows", "", store + " " + classic, store, "Another version"},
		{
			"claude-desktop", "windows", "LOCALAPPDATA", "other/Packages/Claude_x/",
			"other/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json", "",
		},
		{"claude-code", all, "WSL_DISTRO_NAME", ".claude/", ".claude.json", ""},
		{"claude-code", all, "CLAUDE_CONFIG_DIR", ".claude.json other/", "other/.claude.json", ""},
		{"cursor", all, "XDG_CONFIG_HOME", ".cursor/", ".cursor/mcp.json", ""},
		{"vscode", "darwin", "", "", "Library/Application Support/Code/User/mcp.json", absent},
		{"vscode", "windows", "", "", "AppData/Roaming/Code/User/mcp.json", absent},
		{"vscode", "linux", "", "", ".config/Code/User/mcp.json", absent},
		{"vscode", "linux", "XDG_CONFIG_HOME", "", "other/Code/User/mcp.json", absent},
		{"vscode", all, "VSCODE_APPDATA", "", "other/Code/User/mcp.json", absent},
		{"vscode", all, "VSCODE_PORTABLE", "", "other/user-data/User/mcp.json", absent},
		{"windsurf", "linux darwin", "", "", ".config/devin/mcp_config.json", absent},
		{"windsurf", "linux darwin", "XDG_CONFIG_HOME", "other/devin/", "other/devin/mcp_config.json", ""},
		{"windsurf", "windows", "", "", "AppData/Roaming/devin/mcp_config.json", absent},
		{"windsurf", all, "", ".codeium/windsurf/", codeium, ""},
		{"windsurf", "linux", "", codeium + " .config/devin/mcp_config.json", ".config/devin/mcp_config.json", "Another version"},
		{"cline", all, "", "", shared, absent},
		{"cline", "windows", "", "AppData/Roaming/" + stored, "AppData/Roaming/" + stored, ""},
		{"cline", "linux", "", shared + " .config/" + stored, shared, "Another version"},
		{"cline", "linux", "CLINE_DIR", ".config/" + stored, "other/data/settings/cline_mcp_settings.json", absent},
		{"cline", all, "CLINE_DATA_DIR", "", "other/settings/cline_mcp_settings.json", absent},
		{"cline", all, "CLINE_MCP_SETTINGS_PATH", shared, "other", ""},
		{"gemini", all, "", ".gemini/", ".gemini/settings.json", ""},
		{"gemini", all, "GEMINI_CLI_HOME", ".gemini/", "other/.gemini/settings.json", absent},
		{"codex", all, "XDG_CONFIG_HOME", ".codex/", ".codex/config.toml", ""},
		{"codex", all, "CODEX_HOME", ".codex/config.toml", "other/config.toml", absent},
		{"opencode", all, "APPDATA", "", ".config/opencode/opencode.json", absent},
		{"opencode", all, "XDG_CONFIG_HOME", "other/opencode/", "other/opencode/opencode.json", ""},
		{"opencode", all, "", ".config/opencode/opencode.json .config/opencode/opencode.jsonc", ".config/opencode/opencode.jsonc", ""},
		{"opencode", all, "", ".config/opencode/config.json", ".config/opencode/config.json", ""},
		{"opencode", all, "OPENCODE_CONFIG_DIR", "other/config.json", "other/opencode.json", ""},
		{"copilot", all, "XDG_CONFIG_HOME", ".copilot/", ".copilot/mcp-config.json", ""},
		{"copilot", all, "COPILOT_HOME", ".copilot/", "other/mcp-config.json", absent},
		{"zed", "linux darwin", "", ".config/zed/", ".config/zed/settings.json", ""},
		{"zed", "darwin", "XDG_CONFIG_HOME", "", ".config/zed/settings.json", absent},
		{"zed", "linux", "XDG_CONFIG_HOME", "", "other/zed/settings.json", absent},
		{"zed", "linux", "FLATPAK_XDG_CONFIG_HOME", ".config/zed/settings.json other/zed/", "other/zed/settings.json", ""},
		{"zed", "linux", "", ".var/app/dev.zed.Zed/config/zed/", ".var/app/dev.zed.Zed/config/zed/settings.json", ""},
		{"zed", "linux", "WSL_DISTRO_NAME", "", ".config/zed/settings.json", "WSL"},
		{"zed", "windows", "XDG_CONFIG_HOME", "", "AppData/Roaming/Zed/settings.json", absent},
	} {
		for system := range strings.FieldsSeq(test.systems) {
			t.Run(test.client+" on "+system, func(t *testing.T) {
				home := homeWith(t, test.has)
				env := map[string]string{test.variable: filepath.Join(home, "other")}
				machine := Machine{OS: system, Home: home, Getenv: func(name string) string { return env[name] }}
				file, warnings := testkit.Must(Find(test.client))(t).Locate(machine)
				testkit.WantEqual(t, file, filepath.Join(home, test.want))
				testkit.WantEqual(t, len(warnings) > 0, test.warning != "")
				testkit.WantText(t, strings.Join(warnings, "\n"), test.warning)
			})
		}
	}
}

func TestOpencodesFileIsTheOneThatHasTheEntry(t *testing.T) {
	home := homeWith(t, ".config/opencode/opencode.jsonc")
	want := filepath.Join(home, ".config", "opencode", "opencode.json")
	testkit.WantEqual(t, os.WriteFile(want, []byte(`{"mcp": {"dadosbr": {}}}`), 0o600), nil)
	file, _ := testkit.Must(Find("opencode"))(t).Locate(Machine{OS: "linux", Home: home, Getenv: func(string) string { return "" }})
	testkit.WantEqual(t, file, want)
}

func homeWith(t *testing.T, names string) string {
	home := t.TempDir()
	for name := range strings.FieldsSeq(names) {
		folder, file := filepath.Split(name)
		err := os.MkdirAll(filepath.Join(home, folder), 0o700)
		if err == nil && file != "" {
			err = os.WriteFile(filepath.Join(home, name), nil, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return home
}
