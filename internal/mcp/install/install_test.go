package install

import (
	"os"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestInstallChangesOnlyOurEntry(t *testing.T) {
	const fresh = "{\n  \"mcpServers\": {\n    \"dadosbr\": {\n      \"command\": \"/bin/mcp-dadosbr\"\n    }\n  }\n}\n"
	ours := func(fields string) string { return `{"mcpServers": {"dadosbr": {` + fields + `}}}` }
	const command = `"command": "/bin/mcp-dadosbr"`
	folder := []Flag{{Long: "--storage-path", Short: "-s", Value: "/new"}}
	for name, test := range map[string]struct {
		before, after string
		flags         []Flag
	}{
		"empty":          {"", fresh, nil},
		"empty object":   {"{}\n", fresh, nil},
		"null section":   {"{\n  \"mcpServers\": null\n}\n", fresh, nil},
		"only a comment": {"// mine", "// mine\n" + fresh, nil},
		"last comment":   {"{}\n// mine", fresh + "// mine", nil},
		"one line": {
			`{"n":12345678901234567890.10e999}`,
			`{"n":12345678901234567890.10e999,"mcpServers": {"dadosbr":{"command":"/bin/mcp-dadosbr"}}}`, nil,
		},
		"repeated key": {
			`{"mcpServers":{},"mcpServers":{"a":{}}}`,
			`{"mcpServers":{},"mcpServers":{"a":{},"dadosbr": {"command":"/bin/mcp-dadosbr"}}}`, nil,
		},
		"Windows-1252": {
			"{\"a\":\"S\xe3o\",\"mcpServers\":{\"dadosbr\":{\"command\":\"\"}}}",
			"{\"a\":\"S\xe3o\",\"mcpServers\":{\"dadosbr\":{\"command\":\"/bin/mcp-dadosbr\"}}}", nil,
		},
		"a comment stays on its line": {
			"{\n \"z\": 1 // why\n}",
			"{\n \"z\": 1, // why\n \"mcpServers\": {\n  \"dadosbr\": {\n   " + command + "\n  }\n }\n}", nil,
		},
		"BOM, CRLF, tabs and trailing commas": {
			"\uFEFF{\r\n\t\"mcpServers\": {\r\n\t\t\"z\": {}, // why\r\n\t},\r\n\t\"a\": \"\\u00e7\",\r\n}",
			"\uFEFF{\r\n\t\"mcpServers\": {\r\n\t\t\"z\": {}, // why\r\n\t\t\"dadosbr\": {\r\n\t\t\t" + command + "\r\n\t\t},\r\n\t},\r\n" +
				"\t\"a\": \"\\u00e7\",\r\n}", nil,
		},
		"moved binary": {
			ours(`"env": {"A": "b"}, "command": /* old */ "C:\\x\\mcp-dadosbr.exe", "args": ["demo", "--serve"]`),
			ours(`"env": {"A": "b"}, "command": /* old */ "/bin/mcp-dadosbr", "args": ["demo", "--serve"]`), nil,
		},
		"another program": {
			ours(`"command": "npx", "args": ["-y", "x"], "env": {"A": "b"}`),
			ours(command + `, "args": [], "env": {"A": "b"}`), nil,
		},
		"no command": {
			ours(`"env": {}`),
			ours(`"env": {},"command": "/bin/mcp-dadosbr","args": ["--storage-path", "/new"]`), folder,
		},
		"short flag": {ours(command + `, "args": ["-s", "/old", "serve"]`), ours(command + `, "args": ["-s", "/new", "serve"]`), folder},
		"joined flags": {
			ours(command + `, "args": ["-s/old", "--storage-path=/old"]`),
			ours(command + `, "args": ["--storage-path=/new", "--storage-path=/new"]`), folder,
		},
		"flag with no value": {ours(command + `, "args": ["--storage-path"]`), ours(command + `, "args": ["--storage-path", "/new"]`), folder},
		"args on many lines": {
			ours(command + ", \"args\": [\n  \"serve\", // why\n]"),
			ours(command + ", \"args\": [\n  \"serve\", // why\n  \"--storage-path\",\n  \"/new\",\n]"), folder,
		},
	} {
		t.Run(name, func(t *testing.T) {
			client := testkit.Must(Find("cursor"))(t)
			path := testkit.WriteFile(t, "mcp.json", test.before)
			server := Server{Binary: "/bin/mcp-dadosbr", Flags: test.flags}
			result := testkit.Must(client.Install(path, server))(t)
			testkit.WantEqual(t, string(testkit.Must(os.ReadFile(path))(t)), test.after)
			testkit.WantEqual(t, len(result.Warnings) > 0, name == "another program")
			testkit.WantEqual(t, testkit.Must(client.Install(path, server))(t).Status, Unchanged)
		})
	}
}

func TestInstallKeepsToEachClientsShape(t *testing.T) {
	server := Server{Binary: "/bin/mcp-dadosbr", Flags: []Flag{{Long: "--toolsets", Value: "all"}}}
	const list = `["/bin/mcp-dadosbr", "--toolsets", "all"]`
	for _, test := range []struct{ client, before, after, warning string }{
		{"opencode", `{"command": ["/old/mcp-dadosbr", /* why */ "--toolsets", "x"], "type": "local"}`,
			`{"command": ["/bin/mcp-dadosbr", /* why */ "--toolsets", "all"], "type": "local"}`, ""},
		{"opencode", `{"type": "local", "command": ["npx", "-y", "x", "serve"], "environment": {"A": "b"}}`,
			`{"type": "local", "command": ` + list + `, "environment": {"A": "b"}}`, "used to run npx"},
		{"opencode", `{"type": "stdio", "command": []}`, `{"type": "local", "command": ` + list + `}`, ""},
		{"opencode", `{"enabled": false}`, `{"enabled": false,"type": "local","command": ` + list + `}`, "switched off"},
		{"copilot", `{"command": "mcp-dadosbr"}`,
			`{"command": "/bin/mcp-dadosbr","type": "stdio","args": ["--toolsets", "all"],"tools": ["*"]}`, ""},
		{"copilot", `{"type": "stdio", "command": "", "args": [], "tools": ["cep_lookup"]}`,
			`{"type": "stdio", "command": "/bin/mcp-dadosbr", "args": ["--toolsets", "all"], "tools": ["cep_lookup"]}`, ""},
		{"zed", `{"command": "npx", "args": ["-y", "mcp-dadosbr@1.0.0", "-s", "/srv"]}`,
			`{"command": "/bin/mcp-dadosbr", "args": ["-s", "/srv", "--toolsets", "all"]}`, ""},
		{"zed", `{"command": "npx", "args": ["-p", "./mcp-dadosbr-1.0.0.tgz", "mcp-dadosbr", "serve"]}`,
			`{"command": "/bin/mcp-dadosbr", "args": ["serve", "--toolsets", "all"]}`, ""},
		{"zed", `{"command": "npx", "args": ["@aredes.me/mcp-dadosbr", "-x"]}`,
			`{"command": "/bin/mcp-dadosbr", "args": ["--toolsets", "all"]}`, "run npx"},
		{"zed", `{"command": "node", "args": ["server.js", 3000]}`,
			`{"command": "/bin/mcp-dadosbr", "args": ["--toolsets", "all"]}`, "run node"},
		{"cline", `{"disabled": true, "command": "", "args": []}`,
			`{"disabled": true, "command": "/bin/mcp-dadosbr", "args": ["--toolsets", "all"]}`, "switched off"},
	} {
		client := testkit.Must(Find(test.client))(t)
		whole := func(entry string) string { return `{"` + client.section + `": {"dadosbr": ` + entry + `}}` }
		path := testkit.WriteFile(t, "mcp.json", whole(test.before))
		result := testkit.Must(client.Install(path, server))(t)
		testkit.WantEqual(t, string(testkit.Must(os.ReadFile(path))(t)), whole(test.after))
		testkit.WantEqual(t, len(result.Warnings) > 0, test.warning != "")
		testkit.WantText(t, strings.Join(result.Warnings, "\n"), test.warning)
		testkit.WantEqual(t, testkit.Must(client.Install(path, server))(t).Status, Unchanged)
	}
}

func TestZedsEntryGetsTheArgsThatItNeeds(t *testing.T) {
	before := `{"context_servers": {"dadosbr": {"command": "/a"}}}`
	edited := testkit.Must(testkit.Must(Find("zed"))(t).editJSON([]byte(before), Server{Binary: "/a"}))(t)
	testkit.WantEqual(t, string(edited.content), `{"context_servers": {"dadosbr": {"command": "/a","args": []}}}`)
}

func TestInstallLeavesAloneAnEntryOfAnotherShape(t *testing.T) {
	for _, test := range []struct{ client, content, cause string }{
		{"zed", `{"context_servers": {"dadosbr": {"command": {"path": "x", "env": {"A": "b"}}}}}`, "is not a string"},
		{"opencode", `{"mcp": {"dadosbr": {"command": "x"}}}`, "not a list of strings"},
		{"opencode", `{"mcp": {"dadosbr": {"type": "remote", "url": "https://mcp.example"}}}`, "rename or remove"},
	} {
		path := testkit.WriteFile(t, "mcp.json", test.content)
		_, err := testkit.Must(Find(test.client))(t).Install(path, Server{Binary: "/bin/mcp-dadosbr"})
		testkit.WantError(t, err, casefile.InvalidInput, test.cause)
		testkit.WantEqual(t, string(testkit.Must(os.ReadFile(path))(t)), test.content)
	}
}

func TestInstallLeavesAloneWhatItDoesNotUnderstand(t *testing.T) {
	for content, cause := range map[string]string{
		"{\n  \"key\": secret\n}":               "not valid JSON at line 2, column 10",
		`{"mcpServers": {`:                      "not valid JSON",
		"\xff\xfe{\x00}\x00":                    "UTF-16",
		`[]`:                                    "its content is not a JSON object",
		`{"mcpServers": []}`:                    "mcpServers is not a JSON object",
		`{"mcpServers": {"dadosbr": true}}`:     "entry is not a JSON object",
		`{"mcpServers":{"dadosbr":{"url":""}}}`: "rename or remove",
		`{"mcpServers":{"dadosbr":{"args":1}}}`: "not a list of strings",
	} {
		path := testkit.WriteFile(t, "mcp.json", content)
		_, err := testkit.Must(Find("cursor"))(t).Install(path, Server{Binary: "/bin/mcp-dadosbr"})
		testkit.WantError(t, err, casefile.InvalidInput, cause)
		testkit.WantNoText(t, err.Error(), "secret")
		testkit.WantEqual(t, string(testkit.Must(os.ReadFile(path))(t)), content)
	}
}

func TestAnotherWritersChangeIsNotLost(t *testing.T) {
	path := testkit.WriteFile(t, "mcp.json", "theirs")
	_, err := original{path: path, content: []byte("earlier"), mode: 0o600}.replace([]byte("ours"))
	testkit.WantError(t, err, casefile.Unavailable, "changed meanwhile")
	testkit.WantEqual(t, string(testkit.Must(os.ReadFile(path))(t)), "theirs")
}

func TestInPackageCache(t *testing.T) {
	for folder, want := range map[string]bool{
		"/home/ana/.npm/_npx/0a1b2c/node_modules":                                               true,
		`C:\Users\Ana\AppData\Local\npm-cache\_npx\0a1b2c\node_modules`:                         true,
		"/home/ana/.cache/pnpm/dlx/0a1b/2c/node_modules/.pnpm/mcp-dadosbr@1.0.0/node_modules":   true,
		"/home/ana/.local/share/pnpm/global/5/.pnpm/mcp-dadosbr-linux-x64@1.0.0/node_modules":   true,
		"/tmp/xfs-0a1b/dlx-123/.yarn/unplugged/mcp-dadosbr-linux-x64-npm-1.0.0-2c/node_modules": true,
		"/tmp/bunx-1000-mcp-dadosbr@latest/node_modules":                                        true,
		"/usr/local/lib/node_modules/mcp-dadosbr/node_modules":                                  false,
		`C:\Users\Ana\AppData\Roaming\npm\node_modules`:                                         false,
		"/home/ana/my_node_modules":                                                             false,
	} {
		if InPackageCache(folder+"/mcp-dadosbr-linux-x64/mcp-dadosbr") != want {
			t.Errorf("InPackageCache is not %v in %s", want, folder)
		}
	}
}

func TestTemporary(t *testing.T) {
	for path, want := range map[string]bool{
		"/tmp/go-build123/b001/exe/mcp-dadosbr":                                true,
		`C:\Temp\go-build123\b001\exe\mcp-dadosbr.exe`:                         true,
		"/home/ana/.cache/x/ab/" + strings.Repeat("ab", 32) + "-d/mcp-dadosbr": true,
		"/home/ana/go/bin/mcp-dadosbr":                                         false,
		"/home/ana/go-build2/mcp-dadosbr":                                      false,
	} {
		if Temporary(path) != want {
			t.Errorf("Temporary(%q) is not %v", path, want)
		}
	}
}
