package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func numbered(n int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("6%07d", n)) }

func numbers(ns ...int) string {
	cnpjs := []brazil.CNPJ{}
	for _, n := range ns {
		cnpjs = append(cnpjs, numbered(n))
	}
	return JSON(cnpjs)
}

// unrelated shares nothing with any other, and has the owners as its partners if there are any.
func unrelated(n int, owners ...int) brazil.Company {
	c := Company(numbered(n), fmt.Sprintf("EMPRESA %d LTDA", n))
	c.Endereco.Numero, c.Telefones, c.Email = fmt.Sprint(n), []string{fmt.Sprint(1130001000 + n)}, fmt.Sprintf("loja%d@gmail.com", n)
	c.QSA = []brazil.Partner{person(fmt.Sprint("PESSOA ", n), 300000+n)}
	for i, owner := range owners {
		document := []string{numbered(owner).Root(), string(numbered(owner))}[(n+i)%2] // Sources give either form.
		c.QSA = append(c.QSA, brazil.Partner{Nome: fmt.Sprintf("EMPRESA %d LTDA", owner), Documento: document, Tipo: brazil.PessoaJuridica})
	}
	return c
}

func (w *world) links(companies ...brazil.Company) Value {
	w.t.Helper()
	args := []string{"links"}
	for _, company := range companies {
		args = append(args, string(company.CNPJ))
	}
	return w.json(0, args...).At("data")
}

func TestOnlyStrongLinksFormGroups(t *testing.T) {
	type company = brazil.Company
	for name, test := range map[string]struct {
		change           func(a, b *company)
		kinds, strengths string
		groups           int
	}{
		"strangers":    {func(_, _ *company) {}, "[]", "[]", 0},
		"namesakes":    {func(a, b *company) { b.QSA[0].Nome = a.QSA[0].Nome }, "[]", "[]", 0},
		"equal digits": {func(a, b *company) { b.QSA[0].Documento = a.QSA[0].Documento }, "[]", "[]", 0},
		"blanks": {func(a, b *company) {
			a.QSA[0].Documento, a.Email, a.Telefones, a.Endereco.Numero = "", "", []string{"1199999999"}, "S/N"
			b.QSA, b.Email, b.Telefones, b.Endereco = a.QSA, a.Email, a.Telefones, a.Endereco
		}, "[]", "[]", 0},
		"accountant": {func(a, b *company) {
			a.Email, b.Email, b.Telefones = "x1@contabil.example", "x1@contabil.example", a.Telefones
		}, `["phone","email"]`, `["weak","weak"]`, 0},
		"accountant's room": {func(a, b *company) {
			a.Endereco.Complemento = "SALA 4"
			b.Endereco, b.Telefones = a.Endereco, a.Telefones
			b.Endereco.Complemento, b.Endereco.Logradouro = "SL. 04", "R. AMOSTRAS"
		}, `["address","convergence","phone"]`, `["medium","medium","weak"]`, 0},
		"representative": {func(a, b *company) {
			a.QSA[0].Representante = brazil.Representative{Nome: "ADVOGADA INVENTADA", Documento: "***777777**"}
			b.QSA[0].Representante = a.QSA[0].Representante
		}, `["common_representative"]`, `["medium"]`, 0},
		"later partner": {func(a, b *company) { b.QSA[0] = a.QSA[0]; b.QSA[0].DataEntrada = today().AddDays(2) }, `["common_person"]`, `["medium"]`, 0},
		"partner":       {func(a, b *company) { b.QSA = a.QSA }, `["common_person"]`, `["strong"]`, 1},
		"owner":         {func(_, b *company) { *b = unrelated(2, 1) }, `["ownership"]`, `["strong"]`, 1},
		"later owner":   {func(_, b *company) { *b = unrelated(2, 1); b.QSA[1].DataEntrada = today().AddDays(2) }, `["ownership"]`, `["medium"]`, 0},
		"branch":        {func(a, b *company) { a.CNPJ, b.CNPJ, b.QSA = Bakery, bakeryBranch, a.QSA }, `["same_entity"]`, `["certain"]`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, a, b := vettingWorld(t), unrelated(1), unrelated(2)
			test.change(&a, &b)
			w.Register(a, b)
			graph := w.links(a, b).Want(t, "links.*.kind", test.kinds, "links.*.strength", test.strengths, "groups.#", test.groups)
			if name == "blanks" {
				graph.Want(t, "notCompared.*.field", `["endereco","telefones","email","qsa"]`)
			}
		})
	}
}

func TestLinksClimbThroughOwnersAndSurviveFailures(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	// 1 and 2 are under 5, which is in a cycle with 4. The records of 3 and of 7, which owns 6, fail.
	w.Register(unrelated(1, 4), unrelated(2, 5), unrelated(4, 5), unrelated(5, 4), unrelated(6, 7))
	w.Route("api.opencnpj.org/"+string(numbered(3)), Reply(403, ""))
	w.Route("api.opencnpj.org/"+string(numbered(7)), Reply(403, ""))
	w.links(unrelated(1), unrelated(2), unrelated(3), unrelated(6)).Want(t, "groups", "["+numbers(1, 2)+"]", "nodes.2.missing", true,
		"notCompared.*.field", `["ownership","record"]`, "notCompared.*.cnpjs", "["+numbers(6)+","+numbers(3)+"]")
	w.json(1, "links", string(numbered(3)), string(numbered(7))).Want(t, "code", "unavailable")
	WantText(t, w.links(unrelated(1)).Want(t, "nodes.*.cnpj", numbers(1, 4, 5), "notCompared.0.field", "downward").At("warnings").String(), "registry")
	WantText(t, w.text(2, "links", Bakery, "123"), "number 2")
}

func TestWhoIsBehindTheOwners(t *testing.T) {
	t.Parallel()
	holding, silent, direct := unrelated(4), unrelated(5), unrelated(2)
	holding.QSA, silent.QSA = direct.QSA, nil
	moved := unrelated(6)
	moved.QSA = []brazil.Partner{{Nome: "PADARIA", Documento: "11222333", Tipo: brazil.PessoaJuridica}}
	w := newWorld(t, "DADOSBR_OFFLINE=true").load(unrelated(1, 4), direct, unrelated(3, 5), holding, silent, moved, Owned(bakeryBranch, "PADARIA", direct))
	w.links(unrelated(1), direct, unrelated(3)).Want(t, "links.*.strength", `["strong"]`, "links.0.path", numbers(1, 4, 2), "notCompared.*.cnpjs", "["+numbers(3)+"]")
	// The owner, given by its root, has no establishment 0001.
	w.links(moved, direct).Want(t, "links.*.kind", `["ownership"]`, "notCompared", "[]")
}

func TestTheNetworkOfOneCompany(t *testing.T) {
	t.Parallel()
	companies := []brazil.Company{unrelated(1, 4), unrelated(2, 1), unrelated(3, 2), unrelated(4, 3), unrelated(5), unrelated(6, 5)}
	companies[4].QSA, companies[1].RazaoSocial = companies[0].QSA[:1], "<script>alert(1)</script> LTDA"
	for i := 10; i < 30; i++ {
		companies = append(companies, unrelated(i))
	}
	for i := range companies {
		companies[i].Email = "todos@contabil.example"
	}
	w := newWorld(t, "DADOSBR_OFFLINE=true").load(companies...)
	c := w.connect()
	c.Data("cnpj_links", Args{"cnpjs": []brazil.CNPJ{numbered(1)}, "depth": 1}).
		Want(t, "nodes.*.cnpj", numbers(1, 4, 2, 5), "hubs.*.kind", `["email"]`, "hubs.0.count", 26, "groups", "["+numbers(1, 4, 2, 5)+"]",
			// Company 3 is no node, so the links that run through it are told.
			"links.*.a", numbers(1, 1, 1, 4, 4), "links.*.b", numbers(4, 2, 5, 2, 5))
	c.Data("cnpj_links", Args{"cnpjs": []brazil.CNPJ{numbered(1)}, "depth": 3}).Want(t, "nodes.*.cnpj", numbers(1, 4, 2, 5, 3, 6), "groups.#", 1)
	w.links(unrelated(10), unrelated(11)).Want(t, "links", "[]", "hubs.0.count", 26)

	file := filepath.Join(t.TempDir(), "links.html")
	w.text(0, "links", string(numbered(1)), "--report", file)
	page := string(Must(os.ReadFile(file))(t))
	WantText(t, page, "<svg", "&lt;SCRIPT&gt;", "Administradores profissionais")
	WantNoText(t, page, "<SCRIPT", "todos@")
}

func TestPossibleSuccessor(t *testing.T) {
	t.Parallel()
	debarred, successor, otherTrade, namesake := unrelated(1), unrelated(2), unrelated(3), unrelated(4)
	successor.QSA, otherTrade.QSA, otherTrade.CNAEPrincipal.Codigo, namesake.QSA[0].Nome = debarred.QSA, debarred.QSA, "6201501", debarred.QSA[0].Nome
	successor.DataInicioAtividade = "2020-06-01"
	latecomer := unrelated(5)
	latecomer.QSA[0] = debarred.QSA[0]
	latecomer.QSA[0].DataEntrada = "2022-01-01"
	w := vettingWorld(t)
	w.Register(successor, otherTrade, namesake, latecomer)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(debarred.CNPJ), Name: debarred.RazaoSocial, Category: unfit, Start: "01/01/2020"}))
	WantText(t, w.vet(string(successor.CNPJ)).Want(t, "flags", "[]").At("notCovered").String(), "sucessoras")

	w.load(debarred, successor, otherTrade, namesake)
	dossier := w.vet(string(successor.CNPJ)).Want(t, "flags.*.rule", `["possible_successor"]`, "flags.0.certainty", "probable", "flags.0.related", debarred.CNPJ)
	WantText(t, dossier.At("flags.0.text").String(), "01/06/2020")
	WantText(t, dossier.At("notCovered").String(), "só o CEIS")
	WantNoText(t, w.vet(string(latecomer.CNPJ), "--date", "2021-01-01").At("flags").String(), "possible_successor")
	w.vet(string(latecomer.CNPJ)).Want(t, "flags.*.rule", `["possible_successor"]`)
	w.vet(string(otherTrade.CNPJ)).Want(t, "flags", "[]")
	w.vet(string(namesake.CNPJ)).Want(t, "flags", "[]")
}

func TestDemo(t *testing.T) {
	t.Parallel()
	scratch := t.TempDir()
	w, file := newWorld(t, "TMPDIR="+scratch), filepath.Join(t.TempDir(), "demo.html")
	WantText(t, w.text(0, "demo", "--report", file), "is invented", "possible_successor", "> cnpj_links", "> company_find", "> buyer_audit", "fracionamento", file)
	WantText(t, contentOf(t, strings.TrimSuffix(file, ".html")+"-auditoria.html"), "fictícios", "Vila Exemplo/SP", "signed_while_debarred")
	WantText(t, string(Must(os.ReadFile(file))(t)), "fictícios", "<svg", "NOVA FICTICIA OBRAS LTDA")

	c := w.connect("demo", "--serve")
	found := c.Data("company_find", Args{"name": "nova ficticia"}).Want(t, "count", 1)
	c.Data("cnpj_intelligence", Args{"cnpj": found.At("results.0.cnpj")}).Want(t, "flags.0.rule", "possible_successor", "complete", false)
	c.Close()
	WantEqual(t, len(w.Requests("")), 0)
	WantEqual(t, w.stored(), "")
	WantEqual(t, strings.Join(Must(filepath.Glob(filepath.Join(scratch, "*")))(t), " "), "")
}
