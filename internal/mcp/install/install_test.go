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
