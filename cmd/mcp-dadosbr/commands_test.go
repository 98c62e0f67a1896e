package main

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestCommandsPrintWhatTheToolsReturn(t *testing.T) {
	w := everythingWorks(t)
	w.Route("viacep.com.br/ws/SP/", OK(`[{"cep":"01001-000","logradouro":"Rua das Amostras","localidade":"São Paulo","uf":"SP"}]`))
	c := w.connect()
	for _, test := range []struct {
		tool     string
		args     Args
		command  []string
		readable string
	}{
		{"cnpj_lookup", Args{"cnpj": Bakery}, []string{"cnpj", "11.222.333/0001-81"}, "R$ 50.000,00"},
		{"cep_lookup", Args{"cep": "01001000"}, []string{"cep", "01001-000"}, "São Paulo/SP"},
		{
			"cep_lookup",
			Args{"uf": "SP", "municipio": "São Paulo", "logradouro": "Amostras"},
			[]string{"cep", "--uf=SP", "--municipio=São Paulo", "--logradouro=Amostras"},
			"01001-000  Rua das Amostras",
		},
		{"cnpj_search", Args{"query": "padaria -site:x.br"}, []string{"search", "padaria", "-site:x.br"}, "https://example.com/padaria"},
	} {
		WantEqual(t, w.json(0, test.command...).String(), c.Call(test.tool, test.args).String())
		text := w.text(0, test.command...)
		WantText(t, text, test.readable, "Fetched")
		WantNoText(t, text, "\x1b")
	}
	WantEqual(t, w.Requests("")[0].Header.Get("User-Agent")[:12], "mcp-dadosbr/")
	if info := Must(os.Stat(filepath.Join(w.home, "store.db")))(t); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the store's mode is %v", info.Mode())
	}
}

func TestExitCodes(t *testing.T) {
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	w.json(1, "cnpj", Bakery).Want(t, "ok", false, "code", "unavailable")
	for _, args := range [][]string{{"cnpj", "123"}, {"cnpj"}, {"nope"}, {"cep", "--uf", "SP"}, {"search", "x", "--bad"}, {"sessions"}, {"sessions", "nope"}} {
		w.json(2, args...).Want(t, "code", "invalid_input")
	}
	WantText(t, w.text(0, "--version"), "mcp-dadosbr version")
	WantEqual(t, len(w.Requests("")), 0)
}

func TestOfflineAnswersFromStoredData(t *testing.T) {
	w := everythingWorks(t)
	w.json(0, "cnpj", Bakery)
	w.with("DADOSBR_OFFLINE=true").json(0, "cnpj", Bakery).Want(t, "data.stale", "")
	w.with("DADOSBR_OFFLINE=true", "MCP_CACHE_TTL=1").json(0, "cnpj", Bakery).Want(t, "data.stale", true, "data.source", "opencnpj")
	WantEqual(t, len(w.Requests("")), 1)
}

func TestABadSettingStopsTheStartByName(t *testing.T) {
	w := newWorld(t)
	for name, value := range map[string]string{
		"DADOSBR_OFFLINE": "maybe", "MCP_CACHE_TTL": "1h", "MAX_HISTORY_SIZE": "0", "DADOSBR_OPENCNPJ_RATE": "fast", "DADOSBR_VIACEP_URL": "viacep.example",
		"DADOSBR_CNPJ_PROVIDERS": "opencnpj,nope", "DADOSBR_SEARCH_PROVIDERS": "brave", "LOG_LEVEL": "loud", "API_KEY_HEADER": "X-Key",
		"RECALL_PRIVATE_KEY": "0xnot-a-key-but-secret", "MCP_TRANSPORT": "pigeon", "RECALL_MAX_FEE": "1e999999999",
	} {
		stdout, stderr := w.with(name + "=" + value).run(2)
		WantText(t, stderr, name)
		WantNoText(t, stderr, "but-secret")
		WantEqual(t, stdout, "")
	}
}

func TestFlagsBeatTheEnvironmentWhichBeatsTheEnvFile(t *testing.T) {
	w := newWorld(t, "DADOSBR_OFFLINE=true", "MCP_CACHE_SIZE=2", "DADOSBR_TOOLSETS=core", "DADOSBR_OFLINE=1")
	file := WriteFile(t, ".env", "\ufeff# saved by Notepad\r\nMCP_CACHE_SIZE=3\r\nexport MAX_HISTORY_SIZE=\"4\"\r\nTAVILY_API_KEY=tvly-secret\r\nRECALL_LOG_PREFIX=a$B\r\n")
	for _, args := range [][]string{{"--env-file", file}, {"-s", filepath.Dir(file)}} {
		report := w.json(0, append(args, "doctor", "--toolsets=thinking")...).String()
		WantText(t, report, `"MCP_CACHE_SIZE","origin":"environment","value":"2"`, `"value":"4"`, "a$B", `"origin":"flag","value":"thinking"`, "DADOSBR_OFLINE")
		WantNoText(t, report, "tvly-secret")
	}
	command := w.command("doctor")
	command.Dir = filepath.Dir(file)
	WantNoText(t, string(Must(command.Output())(t)), "TAVILY_API_KEY")

	broken := w.text(2, "doctor", "--env-file", WriteFile(t, ".env", "A=1\noops!\nTAVILY_API_KEY=tvly-secret\n"))
	WantText(t, broken, "line 2")
	WantNoText(t, broken, "tvly-secret")
}

func TestDoctorTriesEachSource(t *testing.T) {
	w := everythingWorks(t).with("DADOSBR_CNPJ_PROVIDERS=opencnpj,cnpja", "DADOSBR_CEP_PROVIDERS=opencep")
	w.Route("open.cnpja.com/", OK("<html>"))
	w.Route("api.opencnpj.org/", InTurn(OK(OpenCNPJ(Company(probeCNPJ, "EXEMPLO"), "")), OK("")))
	w.json(0, "doctor").Want(t, "data.sources.1.status", "ok", "data.sources.2.status", "failed", "data.sources.2.source", "cnpja", "data.sources.5.source", "cgu")
	w.Route("arquivos.receitafederal.gov.br/", Drop)
	WantText(t, w.with("DADOSBR_SKIP_CHECKS=tcu").text(1, "doctor"), "`lists update tax_debt` tries it", "DADOSBR_SKIP_CHECKS turns it off",
		"Nothing works for audit of a town", "Nothing works for cnpj", "web page instead of data", "receita", "HTTPS_PROXY")
}

func TestTheUsersOwnServiceAloneGetsItsHeader(t *testing.T) {
	w := everythingWorks(t)
	w.Route("own/"+Bakery, OK(MinhaReceita(Bakery, "DO MEU SERVIDOR")))
	w = w.with("CNPJ_API_BASE_URL="+w.URL+"/own/", "API_KEY_HEADER=X-Key", "API_KEY_VALUE=only-for-mine")
	w.json(0, "cnpj", Bakery).Want(t, "data.razao_social", "DO MEU SERVIDOR")
	w.json(0, "cep", "01001000")
	WantEqual(t, w.Requests("own")[0].Header.Get("X-Key")+"|"+w.Requests("opencep")[0].Header.Get("X-Key"), "only-for-mine|")
}

func TestProxyVariablesAreHonoured(t *testing.T) {
	w := newWorld(t)
	w.Route("through/"+Bakery, OK(MinhaReceita(Bakery, "PELO PROXY")))
	w.with("HTTP_PROXY="+w.URL, "CNPJ_API_BASE_URL=http://own.invalid/through/").json(0, "cnpj", Bakery).Want(t, "data.razao_social", "PELO PROXY")
}
