package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestOnlyJSONRPCIsOnStdoutAndPipelinedThoughtsKeepTheirOrder(t *testing.T) {
	c := everythingWorks(t).with("LOG_LEVEL=debug").connect()
	var ids []int
	for i := 1; i <= 101; i++ {
		ids = append(ids, c.Begin("sequentialthinking", thought(i, "step")))
		c.Begin("cnpj_lookup", Args{"cnpj": Bakery})
	}
	WantEqual(t, c.Close(), 202) // All were answered, although input ended at once.
	for i, id := range ids {
		c.Finish(id).Want(t, "data.thoughtHistoryLength", i+1)
	}
	WantText(t, c.Stderr(), "level=DEBUG")
}

func TestSlowLookupsBlockNothingAndCancellingStopsThem(t *testing.T) {
	w := newWorld(t, "DADOSBR_CNPJ_PROVIDERS=opencnpj", "MCP_API_TIMEOUT=600000")
	arrived, stopped := make(chan bool, 20), make(chan bool, 20)
	w.Route("", func(rw http.ResponseWriter, r *http.Request) { arrived <- true; Hang(rw, r); stopped <- true })
	c := w.connect()
	var slow []int
	for i := range 20 {
		slow = append(slow, c.Begin("cnpj_lookup", Args{"cnpj": brazil.UsualHeadOffice(fmt.Sprintf("7%07d", i))}))
		<-arrived
	}
	c.Data("sequentialthinking", thought(1, "meanwhile"))
	for _, id := range slow {
		c.Write(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
		<-stopped
	}
	WantEqual(t, c.Close(), 0)
}

func TestABadLineCostsOneCall(t *testing.T) {
	c := newWorld(t).connect()
	for _, line := range []string{"{not json", "\xff\xfe", "42", "[]", strings.Repeat("[", 100_000), strings.Repeat("x", 5<<20)} {
		c.Write(line)
		if c.Await("").At("error.code").String() == "" {
			t.Errorf("no error for %.20q", line)
		}
	}
	c.Request("tools/call", Args{"name": "nope"}).Want(t, "error.code", -32602)
	c.Call("cnpj_lookup", []int{1}).Want(t, "code", "invalid_input")

	params := `"params":{"name":"sequentialthinking","arguments":{"id":9,"thought":"` + strings.Repeat("x", 5<<20) + `","id":8}}`
	c.Write(`{"jsonrpc":"2.0","id":"first","method":"tools/call",` + params + `}`)
	c.Write(`{"method":"tools/call",` + params + `,"jsonrpc":"2.0","id":"last"}`)
	WantText(t, c.Finish("first").Want(t, "code", "too_large").String(), "4 MiB")
	c.Finish("last").Want(t, "code", "too_large")
	WantText(t, c.Call("sequentialthinking", thought(1, strings.Repeat("x", 64<<10+1))).Want(t, "code", "too_large").String(), "64 KiB")

	c.Write("\ufeff" + `{"jsonrpc":"2.0","id":"bom","method":"ping"}` + "\r\n")
	c.Await("bom").Want(t, "result", "{}")
	c.Data("sequentialthinking", thought(1, strings.Repeat("x", 64<<10)))
}

func TestAOneLinePipeIsAnswered(t *testing.T) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"cnpj_lookup","arguments":{"cnpj":11222333000181}%s}}`
	const stateless = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	w := everythingWorks(t)
	for line, path := range map[string]string{
		fmt.Sprintf(call, ""): "", fmt.Sprintf(call, stateless): "",
		"[" + fmt.Sprintf(call, "") + `,{"jsonrpc":"2.0","method":"notifications/initialized"}]`: "0.",
	} {
		command := w.command()
		command.Stdin = strings.NewReader(line)
		Parse(t, string(Must(command.Output())(t))).Want(t, path+"result.structuredContent.data.cnpj", Bakery)
	}
	WantEqual(t, len(w.Requests("")), 1) // The later processes found it in the lasting cache.
}

func TestAClientThatNeverReadsStderrIsStillServed(t *testing.T) {
	unread, stderr, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer unread.Close()
	defer stderr.Close()
	command := newWorld(t).command()
	command.Stderr = stderr
	c := Connect(t, command)
	for i := 1; i <= 20; i++ {
		c.Data("sequentialthinking", thought(i, strings.Repeat("word ", 4000))).Want(t, "thoughtHistoryLength", i)
	}
	c.Close()
}

func TestToolsetsChooseTheTools(t *testing.T) {
	w := newWorld(t, "DADOSBR_TOOLSETS=thinking")
	w.connect().Request("tools/list", nil).Want(t, "result.tools.*.name", `["better_thinking","recallstatus","sequentialthinking_qa","think-strategies"]`)
	w.connect("serve", "--toolsets", "cep_lookup, better_thinking").Request("tools/list", nil).Want(t, "result.tools.*.name", `["better_thinking","cep_lookup"]`)
	WantText(t, w.text(2, "--toolsets", "cores"), `"cores" is neither a toolset nor a tool`)
}

func TestArgumentsAreReadLeniently(t *testing.T) {
	c := everythingWorks(t).connect()
	c.Data("sequentialthinking", thought(1, "First."))
	c.Data("sequentialthinking", Args{
		"thought": 42, "thought_number": "3", "TotalThoughts": 2.0, "next_thought_needed": "False",
		"isRevision": nil, "revisesThought": 0, "branchFromThought": "null", "branchId": "", "colour": "blue",
	}).Want(t, "thoughtNumber", 3, "totalThoughts", 3, "nextThoughtNeeded", false, "warnings", `["The unknown argument \"colour\" was ignored."]`)
	WantText(t, c.Data("cep_lookup", Args{"cep": 1001000}).String(), "lost its leading zero")

	for cause, bad := range map[string]Args{
		"thoughtNumber must be at least 1": {"thoughtNumber": 0}, "must be a whole number": {"totalThoughts": 1.5}, "must be a number": {"thoughtNumber": "NaN"},
		"true or false": {"nextThoughtNeeded": "maybe"}, "must be text, not a list": {"thought": []int{1}}, "required: thought": {"thought": " "},
		"given twice": {"thought_number": 2},
	} {
		WantText(t, c.Call("sequentialthinking", thought(1, "x", bad)).Want(t, "code", "invalid_input").String(), cause)
	}
	WantText(t, c.Call("cnpj_lookup", Args{"cpnj": Bakery}).String(), "required: cnpj", "cpnj")
	WantText(t, c.Call("cnpj_search", Args{"query": "x", "maxResults": 21}).String(), "from 1 to 20")
	WantText(t, c.Call("cep_lookup", Args{"uf": "SP"}).String(), "all three")
}

func TestALongPartnerListIsPaged(t *testing.T) {
	cooperative := Company(Bakery, "COOPERATIVA EXEMPLO")
	for i := range 999 {
		cooperative.QSA = append(cooperative.QSA, brazil.Partner{Nome: fmt.Sprint("PESSOA INVENTADA ", i), Documento: "***123456**", Qualificacao: "Sócio"})
	}
	w := newWorld(t)
	w.Route("api.opencnpj.org/", OK(OpenCNPJ(cooperative, "")))
	WantEqual(t, len(allPages(w.connect(), "cnpj_lookup", Args{"cnpj": Bakery}, "qsa")), 1000)
}

// allPages follows nextCursor, and returns the items at path of every page.
func allPages(c *Client, tool string, args Args, path string) (items []Value) {
	for {
		page := c.Data(tool, args)
		items = append(items, page.At(path).Items()...)
		if args["cursor"] = page.At("nextCursor").String(); args["cursor"] == "" {
			return items
		}
	}
}
