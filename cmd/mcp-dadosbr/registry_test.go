package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func today() brazil.Date { return brazil.DateOf(time.Now()) }

// release writes one of the companies, and whatever more adds to it.
func release(t testing.TB, day brazil.Date, more func(*sample.Release), companies ...brazil.Company) (dir string) {
	t.Helper()
	dir = t.TempDir()
	r := Must(sample.NewRelease(dir, day))(t)
	for _, company := range companies {
		r.Add(company)
	}
	if more != nil {
		more(r)
	}
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	return dir
}

// load makes the companies the local registry.
func (w *world) load(companies ...brazil.Company) *world {
	w.t.Helper()
	return w.loadOn(today(), companies...)
}

func (w *world) loadOn(day brazil.Date, companies ...brazil.Company) *world {
	w.t.Helper()
	w.json(0, "registry", "import", release(w.t, day, nil, companies...))
	return w
}

func TestTheRegistryAnswersAsAProviderDoes(t *testing.T) {
	t.Parallel()
	w, other := vettingWorld(t), Company(numbered(1), "OUTRA LTDA")
	company := Owned(Bakery, "PÃO & CIA LTDA", other)
	company.QSA, company.NomeFantasia = append(company.QSA, bakery.QSA...), "PADARIA SÃO JOÃO"
	w.Register(company, other)
	online := w.json(0, "cnpj", Bakery).At("data")

	w = w.with("DADOSBR_CNPJ_PROVIDERS=registry,opencnpj").load(company)
	local := w.json(0, "cnpj", Bakery).At("data").Want(t, "source", "registry", "dataDate", today(), "warnings", "")
	for _, field := range strings.Fields(`cnpj razao_social nome_fantasia situacao_cadastral data_situacao_cadastral matriz_filial
		data_inicio_atividade natureza_juridica cnae_principal cnaes_secundarios porte capital_social endereco telefones email qsa opcao_simples`) {
		local.Want(t, field, online.At(field))
	}
	w.json(0, "cnpj", string(other.CNPJ)).Want(t, "data.source", "opencnpj")

	w.json(0, "registry", "import", release(t, today().AddDays(-61), nil, company), "--force").Want(t, "data.warnings.#", 1)
	WantText(t, w.json(0, "cnpj", Bakery).Want(t, "data.source", "registry").At("data.warnings").String(), "60 days")
	// A company newer than the release is not thereby unknown.
	w.with("DADOSBR_OFFLINE=true").json(1, "cnpj", string(numbered(2))).Want(t, "code", "unavailable")
}

func TestEveryKnownDefectImports(t *testing.T) {
	t.Parallel()
	row := func(fields string) string { return `"` + strings.ReplaceAll(fields, "|", `";"`) + "\"\n" }
	place := func(cnpj brazil.CNPJ, rest string) string {
		return row(cnpj.Root() + "|" + string(cnpj[8:12]) + "|" + string(cnpj[12:]) + "|" + rest)
	}
	dirty, abroad, old, lettered := numbered(1), numbered(2), numbered(3), brazil.CNPJ("12ABC34501DE35")
	dir := release(t, today(), func(r *sample.Release) {
		r.Raw("Municipios.zip", row("9707|EXTERIOR")+row("0643|VILA EXEMPLO"))
		r.Raw("Motivos.zip", row("01|EXTINCAO"))
		r.Raw("Empresas1.zip", row(dirty.Root()+"||0000|00|0,00||")+row(dirty.Root()+`|  A;B  ""C"" LTDA\|2062|36|999999999999,00|05|`))
		r.Raw("Empresas2.zip", row(dirty.Root()+"||0000|00|0,00||")+row(abroad.Root()+"|JOSE INVENTADO 52998224725|2135|50|1,00|01|"))
		r.Raw("Empresas3.zip", row(old.Root()+"|ANTIGA LTDA|2062|5|000000010000,00|1|")+row(lettered.Root()+"|NOVA LTDA|2062|49|1,00|00|")+"\n")
		r.Raw("Estabelecimentos4.zip", place(dirty, "1|DUAS\nLINHAS \x00CAF\xc9\x8f|02|0|32||150|20240231|1091102||RUA|X|1|SALA   4; FUNDOS|B|1001000|SP|0643|011|30004321|0|0|||A@EXEMPLO.COM||00000000")+
			place(abroad, "1||02|00000000|00|MIAMI|249||8888888|||MAIN ST|1|||00000000|EX|9707|11|99999999|||||||")+
			place(old, "1||8|20200102|1|||20100102|1091102||RUA|X|1||B|junk|SP|643|||||||||")+
			place(lettered, "1||02||00||||1091102||RUA|X|1||B||SP|0643|||||||||")+
			place(bakeryBranch, "1||02||00||||1091102||RUA|X|1||B||SP|0643|||||||||")+row("too|short")+"\n")
		r.Raw("Socios5.zip", row(dirty.Root()+"|1|PADARIA EXEMPLO LTDA|11222333|36|0|994|***000000**||00|0")+row(old.Root()+"|1|PADARIA EXEMPLO LTDA|"+Bakery+"|22|||***000000**||00|0"))
	}, bakery)
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	w.json(0, "registry", "import", dir).Want(t, "data.establishments", 6, "data.unreadable", `{"Estabelecimentos4.zip":1}`, "data.warnings.#", 1)
	lookup := func(cnpj brazil.CNPJ) Value { return w.json(0, "cnpj", string(cnpj)).At("data") }
	lookup(dirty).Want(t, "razao_social", `A;B "C" LTDA\`, "nome_fantasia", "DUAS LINHAS CAFÉ", "capital_social", "", "data_situacao_cadastral", "",
		"data_inicio_atividade", "", "motivo_situacao_cadastral.codigo", "32", "endereco.cep", "01001000", "endereco.complemento", "SALA 4; FUNDOS",
		"telefones", `["1130004321"]`, "email", "a@exemplo.com", "qsa.0.tipo", "PJ", "qsa.0.representante", "", "natureza_juridica.codigo", "2062")
	lookup(abroad).Want(t, "razao_social", "JOSE INVENTADO ***982247**", "endereco.uf", "EX", "endereco.municipio", "MIAMI", "endereco.cep", "")
	lookup(old).Want(t, "situacao_cadastral", "BAIXADA", "motivo_situacao_cadastral.descricao", "EXTINCAO", "capital_social", "10000.00",
		"porte", brazil.MicroEmpresa, "endereco.municipio", "VILA EXEMPLO", "endereco.cep", "")
	lookup(lettered).Want(t, "razao_social", "NOVA LTDA", "matriz_filial", "MATRIZ")
	lookup(bakeryBranch).Want(t, "razao_social", bakery.RazaoSocial, "matriz_filial", "MATRIZ")
	w.json(0, "find", "--partner-document", Bakery).Want(t, "data.count", 2, "data.warnings.#", 1)
	WantText(t, w.json(0, "links", Bakery, string(abroad)).At("data.notCompared.*.field").String(), "registry")
	w.json(0, "find", "52998224725").Want(t, "data.count", 1, "data.results.0.razao_social", "JOSE INVENTADO ***982247**")
}

func TestRecordedExcerptsImport(t *testing.T) {
	t.Parallel()
	dir := release(t, today(), func(r *sample.Release) {
		for zip, file := range map[string]string{
			"Empresas5": "excerpts/random.EMPRECSV", "Empresas6": "excerpts/2026-05-part0.EMPRECSV", "Estabelecimentos5": "excerpts/random.ESTABELE",
			"Estabelecimentos6": "excerpts/2026-05-part0.ESTABELE", "Socios5": "excerpts/random-pj.SOCIOCSV", "Socios6": "excerpts/2026-05-part0-pj.SOCIOCSV",
			"Simples": "excerpts/random.SIMPLESCSV", "Cnaes": "codes/CNAECSV.csv", "Motivos": "codes/MOTICSV.csv", "Municipios": "codes/MUNICCSV.csv",
			"Naturezas": "codes/NATJUCSV.csv", "Paises": "codes/PAISCSV.csv", "Qualificacoes": "codes/QUALSCSV.csv",
		} {
			r.Raw(zip+".zip", Recorded(t, "receita", file))
		}
	})
	for _, zip := range []string{"Empresas0.zip", "Empresas1.zip", "Estabelecimentos0.zip", "Socios0.zip"} {
		replace(t, filepath.Join(dir, zip), Recorded(t, "receita", "joined/"+zip))
	}
	rows := strings.Count(Recorded(t, "receita", "excerpts/random.ESTABELE")+Recorded(t, "receita", "excerpts/2026-05-part0.ESTABELE"), "\"\n")
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	w.json(0, "registry", "import", dir).Want(t, "data.unreadable", "{}", "data.establishments", rows+1)
	w.json(0, "cnpj", "33683111000280").At("data").Want(t, "razao_social", "SERVICO FEDERAL DE PROCESSAMENTO DE DADOS (SERPRO)", "capital_social", "1061004829.23",
		"matriz_filial", "FILIAL", "endereco.municipio", "BRASILIA", "natureza_juridica.descricao", "Empresa Pública", "cnaes_secundarios.#", 5, "qsa.#", 6)
	w.json(0, "cnpj", "13810056000153").At("data").Want(t, "situacao_cadastral", "BAIXADA", "data_inicio_atividade", "1985-11-22", "endereco.uf", "BA")
}

func replace(t testing.TB, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestABadReleaseLeavesTheOldRegistry(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "DADOSBR_OFFLINE=true").load(bakery)
	c := w.connect()
	c.Data("cnpj_lookup", Args{"cnpj": Bakery}).Want(t, "razao_social", bakery.RazaoSocial)
	renamed := Company(Bakery, "NOVO NOME LTDA")
	read := func(path string) string { return string(Must(os.ReadFile(path))(t)) }
	for reason, spoil := range map[string]func(path string){
		"missing":   func(path string) { _ = os.Remove(path) },
		"cut short": func(path string) { replace(t, path, read(path)[:40]) },
		"the rest": func(path string) {
			replace(t, path, read(filepath.Join(release(t, today().AddDays(-31), nil), "Simples.zip")))
		},
		"damaged": func(path string) {
			content := []byte(read(path))
			content[strings.LastIndex(string(content), "PK\x01\x02")+16]++ // The CRC.
			replace(t, path, string(content))
		},
	} {
		dir := release(t, today(), func(r *sample.Release) { r.Row("Simples", "11222333", "N", "", "", "N", "", "") }, renamed)
		spoil(filepath.Join(dir, "Simples.zip"))
		WantText(t, w.text(2, "registry", "import", dir), "Simples.zip", reason)
	}
	WantText(t, w.text(2, "registry", "import", t.TempDir()), "registry download")
	w.text(2, "registry", "import", release(t, today(), nil))
	WantText(t, w.text(2, "registry", "import", release(t, today().AddDays(-31), nil, renamed)), "--force")
	partnerless := renamed
	partnerless.QSA = nil
	WantText(t, w.text(2, "registry", "import", release(t, today(), nil, partnerless)), "0 partners")
	c.Data("cnpj_lookup", Args{"cnpj": Bakery}).Want(t, "razao_social", bakery.RazaoSocial)

	w.load(renamed)
	c.Data("cnpj_lookup", Args{"cnpj": Bakery}).Want(t, "razao_social", renamed.RazaoSocial)
}

func TestADamagedRegistryIsNotAnEmptyOne(t *testing.T) {
	t.Parallel()
	for _, damage := range []string{"UPDATE term_blocks SET data = zeroblob(length(data))", "UPDATE row_blocks SET data = substr(data, 1, 30)"} {
		w := newWorld(t, "DADOSBR_OFFLINE=true").load(bakery)
		db := Must(sql.Open("sqlite", filepath.Join(w.home, "registry", "registry-000001.db")))(t)
		Must(db.Exec(damage))(t)
		WantEqual(t, db.Close(), nil)
		WantText(t, w.json(1, "find", "padaria").Want(t, "code", "unavailable").At("error").String(), "import it again")
	}
}

func TestGeneratedCompaniesAreAllFound(t *testing.T) {
	t.Parallel()
	w, dir := newWorld(t, "DADOSBR_OFFLINE=true"), t.TempDir()
	known, _ := generate(t, dir, 3000)
	w.json(0, "registry", "import", dir).Want(t, "data.establishments", 3000, "data.warnings", "")
	c := w.connect()
	WantEqual(t, c.Data("company_find", Args{"name": "ltda", "cursor": "500"}).At("results.0").String(),
		c.Data("company_find", Args{"name": "ltda", "cursor": "499"}).Want(t, "count", 20).At("results.1").String())
	for i := 0; i < len(known); i += 15 {
		company := known[i]
		c.Data("cnpj_lookup", Args{"cnpj": company.CNPJ}).Want(t, "razao_social", company.RazaoSocial, "endereco.logradouro", company.Endereco.Logradouro)
		for _, query := range []Args{{"name": company.RazaoSocial}, {"partner": company.QSA[0].Nome, "partner_document": company.QSA[0].Documento, "cnae": company.CNAEPrincipal.Codigo}} {
			WantText(t, c.Data("company_find", query).At("results.*.cnpj").String(), string(company.CNPJ))
		}
	}
}
