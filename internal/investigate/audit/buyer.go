package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// buyer is a public body while it is audited.
type buyer struct {
	pncp.Body
	FoundBy string `json:"foundBy,omitempty"`
	// Tally is that of its contracts, and is nil until they have been read.
	Tally *pncp.Tally `json:"tally,omitempty"`
	// Record decides which debarments bind it.
	Record brazil.Company `json:"record"`
}

func (b *buyer) party() casefile.Party {
	return casefile.Party{Name: cmp.Or(b.Record.RazaoSocial, b.Name), CNPJ: b.CNPJ}
}

// describe gets a buyer's record. Without it, PNCP's own word on the buyer's sphere and town stands in.
func (g *gathering) describe(ctx context.Context, b *buyer) {
	record, err := g.Lookup(ctx, string(b.CNPJ))
	if err == nil {
		b.Record = brazil.Company{
			CNPJ: b.CNPJ, RazaoSocial: record.RazaoSocial, NaturezaJuridica: record.NaturezaJuridica,
			Endereco: brazil.Address{Municipio: record.Endereco.Municipio, UF: record.Endereco.UF},
		}
		if rules.BuyerOf(b.Record) == nil {
			g.Warn(b.CNPJ.Formatted() + " não consta como órgão público. Para ver o que uma empresa vendeu ao governo, peça o dossiê dela com a verificação contracts.")
		}
		return
	}
	executives := map[string]string{"F": "1015", "E": "1023", "D": "1023", pncp.Municipal: "1031"}
	b.Record = brazil.Company{
		CNPJ: b.CNPJ, RazaoSocial: b.Name, NaturezaJuridica: brazil.Coded{Codigo: executives[b.Sphere]},
		Endereco: brazil.Address{Municipio: b.Town, UF: b.UF},
	}
}

// isConsortium also holds for a body of no sphere whose nature is unknown, since the higher limit accuses nobody.
func (b *buyer) isConsortium() bool {
	return slices.Contains([]string{"1210", "1228", ""}, b.Record.NaturezaJuridica.Codigo)
}
