package install

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// tomlEdits are files in which «old→new» marks each change that is wanted, and «new» each insertion.
var tomlEdits = map[string]string{
	"empty":                 "«TABLE»",
	"no final line end":     "model = \"x\" # why«\n\n[mcp_servers.dadosbr]\nCOMMAND\nARGS\n»",
	"BOM and CRLF":          "\uFEFF# São\r\n[mcp_servers.a]\r\ncommand = \"a\"\r\n«\r\n[mcp_servers.dadosbr]\r\nCOMMAND\r\nARGS\r\n»",
	"unusual values":        "a = nan\nb = 1979-05-27T07:32:00-03:00\n[[d]]\ne = [{f = 0xF}]\n\n«TABLE»",
	"a header in a string":  "a = '''\n[mcp_servers.dadosbr]\n'''\n# [mcp_servers.dadosbr]\n\n«TABLE»",
	"a key with a dot":      "[\"mcp_servers.dadosbr\"]\ncommand = 'a'\n\n«TABLE»",
	"another dotted server": "mcp_servers.a.command = 'a'\n\n«TABLE»",
	"only a subtable":       "[mcp_servers.dadosbr.env]\ncommand = 'a'\n\n«TABLE»",
	"only a header":         "[mcp_servers.dadosbr] # why«\nCOMMAND\nARGS»\n[a]\n",
	"a table":               "[mcp_servers.dadosbr]\r\n  command=«\"mcp-dadosbr\"→BINARY» # why«\r\n  ARGS»\r\n[a]\r\n",
	"quoted keys":           "[ \"mcp_servers\" . 'dadosbr' ]\n\"comm\\u0061nd\" = «\"\"\"\nmcp-dadosbr\"\"\"→BINARY»«\nARGS»",
	"dotted from the top":   "mcp_servers.dadosbr.command = «''→BINARY»«\nmcp_servers.dadosbr.ARGS»\nmodel = 'x'\n",
	"dotted in the section": "[mcp_servers]\ndadosbr.env = {A = 'b'}«\ndadosbr.COMMAND\ndadosbr.ARGS»\na.command = 'a'\n",
	"an inline entry":       "[mcp_servers]\ndadosbr = { command = «''→BINARY», env = { A = 'b' }«, ARGS» } # why\n",
	"an empty inline entry": "mcp_servers = { dadosbr = {«COMMAND, ARGS»}, a = {} }",
	"an inline section":     "mcp_servers = { a = { command = 'a' }«, dadosbr.COMMAND, dadosbr.ARGS» }\n",
	"an empty section":      "mcp_servers = {«dadosbr.COMMAND, dadosbr.ARGS»}\n",
	"braces on many lines":  "mcp_servers.dadosbr = {\n  command = «''→BINARY»«, ARGS», # why\n}\n",
	"args on many lines":    "[mcp_servers.dadosbr]\nCOMMAND\nargs = [\n  \"serve\"«, '--storage-path', '/new'», # why\n]\n",
	"empty args":            "[mcp_servers.dadosbr]\nCOMMAND\nargs = [«'--storage-path', '/new'» # why\n]\n",
	"an old flag":           "[mcp_servers.dadosbr]\nCOMMAND\nargs = [\"-s\", # a\n «\"/old\"→'/new'», «'-s/x'→'--storage-path=/new'»]\n",
	"another program":       "[mcp_servers.dadosbr]\nargs = «['-y', 'x', 'y']→['--storage-path', '/new']» # a\ncommand = «'npx'→BINARY»\n",
}

var tomlServer = Server{Binary: `C:\Ana\mcp-dadosbr.exe`, Flags: []Flag{{Long: "--storage-path", Short: "-s", Value: "/new"}}}

// beforeAndAfter reads one of tomlEdits.
func beforeAndAfter(marked string) (before, after string) {
	binary := "'" + tomlServer.Binary + "'"
	words := strings.NewReplacer("COMMAND", "command = "+binary, "BINARY", binary, "ARGS", "args = ['--storage-path', '/new']")
	marked = words.Replace(strings.ReplaceAll(marked, "TABLE", "[mcp_servers.dadosbr]\nCOMMAND\nARGS\n"))
	for marked != "" {
		same, rest, _ := strings.Cut(marked, "«")
		change, rest, _ := strings.Cut(rest, "»")
		removed, added, replaces := strings.Cut(change, "→")
		if !replaces {
			removed, added = "", change
		}
		before, after, marked = before+same+removed, after+same+added, rest
	}
	return before, after
}

func TestInstallChangesOnlyOurEntryInTOML(t *testing.T) {
	codex := testkit.Must(Find("codex"))(t)
	for name, marked := range tomlEdits {
		t.Run(name, func(t *testing.T) {
			before, after := beforeAndAfter(marked)
			path := testkit.WriteFile(t, "config.toml", before)
			result := testkit.Must(codex.Install(path, tomlServer))(t)
			testkit.WantEqual(t, string(testkit.Must(os.ReadFile(path))(t)), after)
			testkit.WantEqual(t, len(result.Warnings) > 0, name == "another program")
			testkit.WantEqual(t, testkit.Must(codex.Install(path, tomlServer))(t).Status, Unchanged)
		})
	}
}

func TestInstallTellsOfCodexsEarlierEntry(t *testing.T) {
	path := testkit.WriteFile(t, "config.toml", "[mcp_servers.dadosbr]\nenabled = false\n")
	result := testkit.Must(testkit.Must(Find("codex"))(t).Install(path, Server{Binary: "/home/d'ávila/\"a\"\n/mcp-dadosbr"}))(t)
	testkit.WantEqual(t, result.Status, Updated)
	testkit.WantEqual(t, result.Warnings, []string{switchedOff})
	testkit.WantText(t, string(testkit.Must(os.ReadFile(path))(t)), `command = "/home/d'ávila/\"a\"\n/mcp-dadosbr"`)
}

func TestInstallLeavesAloneTOMLThatItDoesNotUnderstand(t *testing.T) {
	for content, cause := range map[string]string{
		"a = 1\nkey = secret":     "not valid TOML at line 2, column 7",
		"secret = 1\nsecret = 2":  "not valid TOML at line 2",
		"# S\xe3o":                "not valid TOML at line 1",
		"\xff\xfea\x00":           "UTF-16",
		"[[mcp_servers]]":         "mcp_servers is not a TOML table",
		"[[mcp_servers.dadosbr]]": "entry is not a TOML table",
		"mcp_servers.dadosbr.url = 'https://a.example'": "rename or remove",
		"[mcp_servers.dadosbr.command]":                 "is not a string",
		"mcp_servers.dadosbr.args = [1]":                "not a list of strings",
	} {
		path := testkit.WriteFile(t, "config.toml", content)
		_, err := testkit.Must(Find("codex"))(t).Install(path, tomlServer)
		testkit.WantError(t, err, casefile.InvalidInput, cause)
		testkit.WantNoText(t, err.Error(), "secret")
		testkit.WantEqual(t, string(testkit.Must(os.ReadFile(path))(t)), content)
	}
}

func TestAnEditThatTOMLCannotHoldIsRefused(t *testing.T) {
	_, err := testkit.Must(Find("codex"))(t).editTOML(nil, Server{Binary: "/S\xe3o/mcp-dadosbr"})
	testkit.WantEqual(t, errors.Is(err, errUnsafeEdit), true)
}

// FuzzTOML holds that the entry can be put in any valid file whose own entry makes sense, and that once is enough.
func FuzzTOML(f *testing.F) {
	for _, marked := range tomlEdits {
		before, _ := beforeAndAfter(marked)
		f.Add(before)
	}
	codex := testkit.Must(Find("codex"))(f)
	f.Fuzz(func(t *testing.T, content string) {
		first, err := codex.editTOML([]byte(content), tomlServer)
		if errors.Is(err, errUnsafeEdit) {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		second := testkit.Must(codex.editTOML(first.content, tomlServer))(t)
		testkit.WantEqual(t, string(second.content), string(first.content))
	})
}
