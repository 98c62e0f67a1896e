package main

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// The tests that find no CPF on disk prove something only if the search sees every kind of data.
func TestTheSearchOfTheDataFolderSeesCompressedData(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t).load(Company(numbered(1), "SO NO CADASTRO LTDA"))
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(numbered(2)), Name: "SO NA LISTA LTDA"}))
	trader := Company(Bakery, "SO NA EVIDENCIA")
	trader.NaturezaJuridica.Codigo, trader.Endereco.Logradouro = "2135", "RUA SO NO CACHE"
	w.Register(trader)
	w.vet(Bakery)
	WantText(t, w.stored(), "SO NO CADASTRO LTDA", "SO NA LISTA LTDA", "RUA SO NO CACHE", `"kind":"dossier"`)
}
