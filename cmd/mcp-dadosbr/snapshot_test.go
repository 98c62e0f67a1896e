package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func listTools(t *testing.T, args ...string) []Value {
	t.Helper()
	return newWorld(t).connect(args...).Request("tools/list", nil).At("result.tools").Items()
}

func TestSnapshotOfSchemas(t *testing.T) {
	wantSnapshot(t, "testdata/tools.json", string(Must(json.MarshalIndent(listTools(t, "--toolsets", "all"), "", "  "))(t))+"\n")
}

func TestSnapshotOfHelp(t *testing.T) {
	w := newWorld(t)
	var pages strings.Builder
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		fmt.Fprintf(&pages, "$ %s --help\n%s\n", command.CommandPath(), w.text(0, append(strings.Fields(command.CommandPath())[1:], "--help")...))
		for _, below := range command.Commands() {
			visit(below)
		}
	}
	visit((&app{}).rootCommand())
	wantSnapshot(t, "testdata/help.txt", pages.String())
}

// The snapshot has the declaration of every name that another module can use, without comments.
func TestSnapshotOfExportedNames(t *testing.T) {
	var names strings.Builder
	for folder := range strings.FieldsSeq(outputIn(t, Root(), nil, "go", "list", "-f", `{{if ne .Name "main"}}{{.Dir}}{{end}}`, "./...")) {
		name := filepath.ToSlash(Must(filepath.Rel(Root(), folder))(t))
		if strings.HasPrefix(name, "internal/") {
			continue
		}
		var declarations []string
		for _, path := range Must(filepath.Glob(filepath.Join(folder, "*.go")))(t) {
			if !strings.HasSuffix(path, "_test.go") {
				declarations = append(declarations, exportedIn(t, path)...)
			}
		}
		slices.Sort(declarations)
		fmt.Fprintf(&names, "package %s\n\n%s\n\n", name, strings.Join(declarations, "\n"))
	}
	wantSnapshot(t, "testdata/exported.txt", names.String())
}

func exportedIn(t *testing.T, path string) (declarations []string) {
	file := Must(parser.ParseFile(token.NewFileSet(), path, nil, 0))(t)
	ast.FileExports(file)
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			if function.Body = nil; function.Recv != nil && !token.IsExported(strings.TrimLeft(types.ExprString(function.Recv.List[0].Type), "*")) {
				continue
			}
		}
		var text strings.Builder
		WantEqual(t, format.Node(&text, token.NewFileSet(), declaration), nil)
		declarations = append(declarations, text.String())
	}
	return declarations
}

func TestSnapshotOfReference(t *testing.T) {
	a := &app{}
	if err := a.wire(); err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	page.WriteString("# Tool reference\n\nGenerated from the code by `go test ./cmd/mcp-dadosbr -run Snapshot -update`. " +
		"[Replies](replies.md) describes what the tools return. Required arguments are in bold.\n")
	for _, tool := range a.tools() {
		fmt.Fprintf(&page, "\n## %s\n\nToolset `%s`. %s\n\n| Argument | Type | Meaning |\n|---|---|---|\n", tool.Tool.Name, tool.Toolset, tool.Tool.Description)
		writeArguments(t, &page, "", tool.Tool.RawInputSchema)
	}
	wantSnapshot(t, "../../docs/tools.md", page.String())
}

type schema struct {
	Type, Description string
	Enum, Required    []string
	Minimum, Maximum  *float64
	Items, Properties json.RawMessage
}

// writeArguments keeps the order in which the schema lists its properties.
func writeArguments(t *testing.T, page *strings.Builder, prefix string, raw json.RawMessage) {
	t.Helper()
	var object schema
	if json.Unmarshal(raw, &object) != nil || object.Properties == nil {
		return
	}
	members := json.NewDecoder(strings.NewReader(string(object.Properties)))
	for Must(members.Token())(t); members.More(); {
		name := fmt.Sprint(Must(members.Token())(t))
		var member json.RawMessage
		var property, items schema
		if err := members.Decode(&member); err != nil || json.Unmarshal(member, &property) != nil {
			t.Fatal(name, err)
		}
		label, kind := "`"+prefix+name+"`", property.Type
		if slices.Contains(object.Required, name) {
			label = "**" + label + "**"
		}
		if json.Unmarshal(property.Items, &items) == nil {
			kind = "list of " + items.Type
		}
		if property.Maximum != nil {
			kind += fmt.Sprintf(", %v to %v", *property.Minimum, *property.Maximum)
		} else if property.Minimum != nil {
			kind += fmt.Sprintf(", from %v", *property.Minimum)
		}
		if values := slices.Concat(property.Enum, items.Enum); len(values) > 0 {
			kind += ": " + strings.Join(values, ", ")
		}
		fmt.Fprintf(page, "| %s | %s | %s |\n", label, kind, property.Description)
		writeArguments(t, page, prefix+name+".", member)
		writeArguments(t, page, prefix+name+"[].", property.Items)
	}
}

func TestSchemasSuitEveryClient(t *testing.T) {
	c := newWorld(t).connect("--toolsets", "all")
	for _, tool := range listTools(t, "--toolsets", "all") {
		name, input := tool.At("name").String(), tool.At("inputSchema").String()
		WantNoText(t, input, `"$ref"`, `"anyOf"`, `"oneOf"`, `"$schema"`, `"additionalProperties"`, `"type":[`)
		if strings.Count(input, `"type":"array"`) != strings.Count(input, `"items":`) || len(tool.At("description").String()) >= 1024 {
			t.Errorf("%s has an array without items, or a long description", name)
		}
		tool.Want(t, "annotations.destructiveHint", false, "inputSchema.type", "object")
		for _, required := range tool.At("inputSchema.required").Items() {
			WantText(t, c.Call(name, Args{}).Want(t, "code", "invalid_input").At("error").String(), required.String())
		}
	}
	defaults, size := listTools(t), 0
	for _, tool := range defaults {
		size += len(tool.At("name").String() + tool.At("description").String() + tool.At("inputSchema").String())
	}
	if len(defaults) > 15 || size > 13_000 {
		t.Errorf("%d default tools take %d bytes", len(defaults), size)
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	documented := string(Must(os.ReadFile("../../docs/settings.md"))(t))
	source := string(Must(os.ReadFile("../../internal/base/config/config.go"))(t))
	for _, match := range regexp.MustCompile(`"([A-Z]+_[A-Z_]+[A-Z])"`).FindAllStringSubmatch(source, -1) {
		if !strings.Contains(documented, "`"+match[1]+"`") {
			t.Errorf("docs/settings.md does not mention %s", match[1])
		}
	}
}
