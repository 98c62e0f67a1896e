package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func listTools(t *testing.T, args ...string) []Value {
	t.Helper()
	return newWorld(t).connect(args...).Request("tools/list", nil).At("result.tools").Items()
}

func TestSnapshotOfSchemas(t *testing.T) {
	wantSnapshot(t, "testdata/tools.json", string(Must(json.MarshalIndent(listTools(t, "--toolsets", "all"), "", "  "))(t))+"\n")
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
	if len(defaults) > 12 || size > 10_000 {
		t.Errorf("%d default tools take %d bytes", len(defaults), size)
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	documented := string(Must(os.ReadFile("../../docs/settings.md"))(t))
	source := string(Must(os.ReadFile("../../internal/config/config.go"))(t))
	for _, match := range regexp.MustCompile(`"([A-Z]+_[A-Z_]+[A-Z])"`).FindAllStringSubmatch(source, -1) {
		if !strings.Contains(documented, "`"+match[1]+"`") {
			t.Errorf("docs/settings.md does not mention %s", match[1])
		}
	}
}
