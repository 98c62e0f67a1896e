package main

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestACompanyInvestigationOverStdio(t *testing.T) {
	const petrobras = "33000167000101"
	w := newWorld(t)
	w.Route("api.opencnpj.org/"+petrobras, OK(Recorded(t, "lookup", "opencnpj/"+petrobras+".json")))
	offTopic := Recorded(t, "lookup", "duckduckgo-html/results-direct-links.html")
	w.Route("html.duckduckgo.com/html/", func(rw http.ResponseWriter, r *http.Request) {
		page := offTopic
		if strings.Contains(r.FormValue("q"), "site:gov.br") {
			page = DuckDuckGo("Extrato inventado", "https://www.in.gov.br/inventado", "CNPJ 33.000.167/0001-01",
				"Perfil inventado", "https://br.linkedin.com/inventado", "PETROBRAS", "Outro", "https://example.com/", "")
		}
		OK(page)(rw, r)
	})

	c := w.connect()
	number := 0
	think := func(text string, more ...Args) Value {
		number++
		return c.Data("sequentialthinking", thought(number, text, append(more, Args{"totalThoughts": 7})...)).
			Want(t, "thoughtNumber", number, "totalThoughts", 7, "thoughtHistoryLength", number, "branches", "[]")
	}
	think("Investigating CNPJ " + petrobras + ": the record, then the government, then the courts.")
	company := c.Data("cnpj_lookup", Args{"cnpj": petrobras}).
		Want(t, "razao_social", "PETROLEO BRASILEIRO S A PETROBRAS", "situacao_cadastral", "ATIVA", "source", "opencnpj", "dataDate", "2026-11-01")
	think("It is " + company.At("razao_social").String() + ", active since " + company.At("data_inicio_atividade").String())
	think("Now the public records.")
	c.Data("cnpj_search", Args{"query": petrobras + " site:gov.br"}).Want(t, "results.*.url", `["https://www.in.gov.br/inventado"]`, "warnings", "")
	think("One government record.")
	c.Data("cnpj_search", Args{"query": `"PETROBRAS" site:jusbrasil.com.br`}).Want(t, "count", 0, "warnings.#", 1)
	think("The engine had nothing from that site.")
	c.Data("cnpj_search", Args{"query": `"PETROBRAS" site:linkedin.com OR site:gov.br`}).Want(t, "count", 2, "source", "duckduckgo")
	think("It has an institutional presence.")
	think("Conclusion: an active company.", final).Want(t, "nextThoughtNeeded", false, "recallInfo.success", true)
	c.Close()
	WantText(t, c.Stderr(), "💭 Thought 1/7", "Conclusion: an active company.")
}

func TestMCPInspectorListsAndCallsEachTool(t *testing.T) {
	t.Parallel()
	inspector := NodeTool(t, "@modelcontextprotocol/inspector/cli/build/index.js")
	closed := unrelated(1)
	closed.SituacaoCadastral = brazil.Baixada
	w := everythingWorks(t).with("DADOSBR_TOOLSETS=all", "DADOSBR_PNCP_RATE=0").load(bakery, closed)
	w.Route(PNCP, Answering((&sample.PNCP{}).Answer))
	inspect := func(args ...string) Value {
		command := exec.Command("node", append([]string{inspector, binary, "--method"}, args...)...)
		command.Env, command.Dir = w.env, strings.TrimSuffix(inspector, "index.js")
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, output)
		}
		return Parse(t, string(output))
	}
	c := w.connect()
	key := c.Data("sequentialthinking", thought(1, "Seed.", final)).At("recallInfo.key").String()
	flag := c.Data("cnpj_intelligence", Args{"cnpj": closed.CNPJ, "checks": []string{"cvm"}}).At("flags.0.id").String()

	core := []string{"thought=Hello", "thoughtNumber=1", "totalThoughts=2", "nextThoughtNeeded=true"}
	arguments := map[string][]string{
		"cnpj_lookup": {"cnpj=" + Bakery}, "cep_lookup": {"cep=01001-000"}, "cnpj_search": {"query=padaria", "max_results=3"},
		"sequentialthinking": core, "better_thinking": core, "think-strategies": append(core[:4:4], "strategy=react"),
		"sequentialthinking_qa": append(core[:4:4], `available_mcp_tools=["a"]`),
		"listsessions":          {"query=seed"}, "getsession": {"key=" + key}, "recallstatus": {"check=true"},
		"cnpj_intelligence": {"cnpj=" + Bakery, `checks=["cvm"]`}, "cnpj_records": {"cnpj=" + Bakery, "check=cvm"},
		"cnpj_links": {`cnpjs=["` + Bakery + `"]`}, "company_find": {"name=padaria"}, "cnpj_screen": {`cnpjs=["` + Bakery + `"]`},
		"person_lookup": {"name=Ana Inventada", "document=***123456**"}, "case_report": {"sessionId=" + key},
		"flag_review": {"flag=" + flag, "decision=accepted", "note=Inventado"}, "buyer_audit": {"buyer=" + cityHall.CNPJ.Formatted()},
	}
	tools := inspect("tools/list").Want(t, "tools.#", len(arguments)).At("tools.*.name").Items()
	for _, tool := range tools {
		inspect(append([]string{"tools/call", "--tool-name", tool.String(), "--tool-arg"}, arguments[tool.String()]...)...).Want(t, "structuredContent.ok", true)
	}
}

// everythingWorks is a world in which the bakery, one CEP and one search can be looked up.
func everythingWorks(t testing.TB) *world {
	t.Helper()
	w := newWorld(t)
	w.Route("api.opencnpj.org/"+Bakery, OK(OpenCNPJ(Company(Bakery, "PADARIA EXEMPLO LTDA"), "")))
	w.Route("opencep.com/v1/01001000", OK(`{"cep":"01001-000","logradouro":"Rua das Amostras","localidade":"São Paulo","uf":"SP"}`))
	w.Route("html.duckduckgo.com/", OK(DuckDuckGo("Padaria \x1b[2JExemplo", "https://example.com/padaria", "Pão fresco")))
	return w
}
