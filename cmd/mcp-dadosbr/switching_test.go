package main

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var (
	codeSpan     = regexp.MustCompile("`([^`]+)`")
	toolNamed    = regexp.MustCompile("^(?:The tool is|###) `([^`]+)`")
	variableName = regexp.MustCompile(`^[A-Z]+(_[A-Z]+)+$`)
)

// mapping is a row of a table on switching, by its headings.
type mapping map[string]string

// names returns what a cell gives as code.
func (m mapping) names(heading string) (names []string) {
	for _, match := range codeSpan.FindAllStringSubmatch(m[heading], -1) {
		names = append(names, match[1])
	}
	return names
}

// mappingsWith returns the rows that name something under the heading. A table with no "Our tool" is about the tool named above it.
func mappingsWith(t *testing.T, heading string) (rows []mapping) {
	_, thinking := manualPage(t, "switching.md")
	_, dadosbr := manualPage(t, "switching-dadosbr.md")
	var tool string
	var headings []string
	for line := range strings.Lines(thinking + dadosbr) {
		cells := strings.Split(line, "|")
		switch {
		case toolNamed.MatchString(line):
			tool = toolNamed.FindStringSubmatch(line)[1]
		case !strings.HasPrefix(line, "|"):
			headings = nil
		case headings == nil:
			headings = cells
		default:
			row := mapping{"Our tool": code(tool)}
			for i, name := range headings {
				row[strings.TrimSpace(name)] = cells[i]
			}
			if len(row.names(heading)) > 0 {
				rows = append(rows, row)
			}
		}
	}
	WantEqual(t, len(rows) > 0, true)
	return rows
}

func TestSwitchingNamesOurToolsArgumentsAndPrompts(t *testing.T) {
	c := newWorld(t).connect("--toolsets", "all")
	schemas := map[string]Value{}
	for _, tool := range c.Request("tools/list", nil).At("result.tools").Items() {
		schemas[tool.At("name").String()] = tool.At("inputSchema.properties")
	}
	checks := schemas["cnpj_records"].At("check.enum").String()
	for _, row := range mappingsWith(t, "Our argument") {
		tool := row.names("Our tool")[0]
		for _, argument := range row.names("Our argument") {
			name, check, namesACheck := strings.Cut(argument, ": ")
			if schemas[tool].At(name).String() == "" || (namesACheck && !strings.Contains(checks, JSON(check))) {
				t.Errorf("%s does not take %s", tool, argument)
			}
		}
	}
	prompts := c.Request("prompts/list", nil).At("result.prompts.*.name").String()
	for _, row := range mappingsWith(t, "Our prompt") {
		WantText(t, prompts, JSON(row.names("Our prompt")[0]))
	}
	for _, row := range mappingsWith(t, "Our toolsets") {
		WantEqual(t, len(listTools(t, "--toolsets", row.names("Our toolsets")[0])) > 0, true)
	}
}

// replyOfEachTool calls the tools whose fields the pages name.
func replyOfEachTool(t *testing.T) map[string]Value {
	w := vettingWorld(t)
	company := Company(Bakery, "PADARIA EXEMPLO LTDA")
	company.QSA[0].Representante = brazil.Representative{Nome: "BIA INVENTADA", Documento: "***654321**"}
	w.Route("api.opencnpj.org/"+Bakery, OK(OpenCNPJ(company, "")))
	w.Route("opencep.com/", OK(`{"cep":"01001-000","logradouro":"Rua das Amostras","localidade":"São Paulo","uf":"SP"}`))
	w.Route("html.duckduckgo.com/", OK(DuckDuckGo("Padaria Exemplo", "https://example.com/padaria", "Pão fresco")))
	c := w.connect("--toolsets", "all")
	replies := map[string]Value{}
	for tool, arguments := range map[string]Args{
		"cnpj_lookup":           {"cnpj": Bakery},
		"cep_lookup":            {"cep": "01001000"},
		"cnpj_search":           {"query": "padaria"},
		"cnpj_intelligence":     {"cnpj": Bakery, "checks": []string{"ceis"}},
		"cnpj_records":          {"cnpj": Bakery, "check": "ceis"},
		"sequentialthinking":    thought(1, "Done.", final),
		"sequentialthinking_qa": thought(1, "Check it.", Args{"available_mcp_tools": []string{"a"}}),
		"better_thinking":       thought(1, "Weigh it."),
		"think-strategies":      thought(1, "Plan it.", Args{"strategy": "react"}),
		"recallstatus":          {},
	} {
		replies[tool] = c.Data(tool, arguments)
	}
	replies["listsessions"] = c.Data("listsessions", Args{})
	replies["getsession"] = c.Data("getsession", Args{"key": replies["sequentialthinking"].At("recallInfo.key")})
	return replies
}

func TestSwitchingNamesOurFields(t *testing.T) {
	replies := replyOfEachTool(t)
	for _, row := range mappingsWith(t, "Our field") {
		reply := replies[row.names("Our tool")[0]]
		for _, field := range row.names("Our field") {
			// Want refuses a path that such a reply cannot have, and allows one that it only leaves out.
			path := strings.ReplaceAll(field, "[]", ".0")
			reply.Want(t, path, reply.At(path))
		}
	}
	replies["cep_lookup"].Want(t, "cep", "01001000", "municipio", "São Paulo")
	replies["cnpj_lookup"].Want(t, "situacao_cadastral", "ATIVA", "capital_social", "50000.00", "source", "opencnpj")
}

func TestSwitchingNamesOurSettings(t *testing.T) {
	w := newWorld(t)
	help := w.text(0, "--help")
	for _, row := range mappingsWith(t, "Our setting") {
		for _, name := range row.names("Our setting") {
			if strings.HasPrefix(name, "-") {
				WantText(t, help, " "+name)
				continue
			}
			// A setting that is read is listed, even when its value is refused.
			loaded, _ := config.Load(map[string]string{"DADOSBR_HOME": w.home}, []string{name + "=1"}, "", nil)
			if !slices.ContainsFunc(loaded.Settings, func(setting config.Setting) bool { return setting.Name == name }) {
				t.Errorf("%s is not a setting", name)
			}
		}
	}
}

func TestSwitchingAndTheWarningsAtStartAgree(t *testing.T) {
	withoutWarning := []string{"NODE_ENV", "MCP_CACHE", "MCP_KV"}
	unlisted := config.FormerSettings()
	for _, row := range mappingsWith(t, "Their setting") {
		for _, name := range row.names("Their setting") {
			if !variableName.MatchString(name) || slices.Contains(withoutWarning, name) {
				continue
			}
			advice, warned := unlisted[name]
			if !warned || !strings.Contains(strings.ReplaceAll(row["Difference"], "`", ""), advice) {
				t.Errorf("the manual says of %s %q, and the warning %q", name, row["Difference"], advice)
			}
			delete(unlisted, name)
		}
	}
	WantEqual(t, unlisted, map[string]string{})
}

func TestSwitchingNamesOurRoutesAndTheOldKeyGetsAWarning(t *testing.T) {
	s := newWorld(t, "MCP_API_KEY=the-old-secret", "NODE_ENV=production").serveHTTP()
	for _, row := range mappingsWith(t, "Their route") {
		routes, wantServed := row.names("Our route"), true
		if len(routes) == 0 {
			routes, wantServed = row.names("Their route"), false
		}
		for _, route := range routes {
			method, path, hasMethod := strings.Cut(route, " ")
			if !hasMethod {
				method, path = http.MethodGet, route
			}
			status := s.Do(method, path, "", "Mcp-Protocol-Version", "2026-07-28").Status
			if served := status != http.StatusNotFound && status != http.StatusMethodNotAllowed; served != wantServed {
				t.Errorf("%s answers %d", route, status)
			}
		}
	}
	s.kill()
	log := <-s.log
	WantText(t, log, "MCP_API_KEY", "protects nothing", "DADOSBR_HTTP_TOKENS", `level=ERROR msg="MCP_API_KEY is ignored`)
	WantNoText(t, log, "the-old-secret", "NODE_ENV")
}

func TestALineFromABatchFileKeepsRequestsAtHome(t *testing.T) {
	w := everythingWorks(t)
	for _, line := range []string{"set DADOSBR_OFFLINE=true", "dadosbr_offline=true"} {
		w.json(1, "cnpj", Bakery, "--env-file", WriteFile(t, ".env", line)).Want(t, "code", "unavailable")
	}
	WantText(t, w.text(2, "cnpj", Bakery, "--env-file", WriteFile(t, ".env", "setx DADOSBR_OFFLINE true")), "line 1")
	WantEqual(t, len(w.Requests("")), 0)
}
