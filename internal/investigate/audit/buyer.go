package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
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

	lacksRecord bool
}

func (b *buyer) party() casefile.Party {
	return casefile.Party{Name: cmp.Or(b.Record.RazaoSocial, b.Name), CNPJ: b.CNPJ}
}

// learn takes what PNCP says of a buyer that the user gave only by its CNPJ.
func (b *buyer) learn(body pncp.Body) {
	if b.Name == "" {
		body.CNPJ = b.CNPJ
		b.Body = body
	}
}

func (g *gathered) audits(cnpj brazil.CNPJ) bool {
	return slices.ContainsFunc(g.Buyers, func(b *buyer) bool { return b.CNPJ == cnpj })
}

// describe gets a buyer's record. Without it, PNCP's own word on the buyer's sphere and town stands in.
func (g *gathering) describe(ctx context.Context, b *buyer) {
	record, err := g.Lookup(ctx, string(b.CNPJ))
	if err == nil {
		b.Record = brazil.Company{
			CNPJ: b.CNPJ, RazaoSocial: record.RazaoSocial, NaturezaJuridica: record.NaturezaJuridica,
			Endereco: brazil.Address{Municipio: record.Endereco.Municipio, UF: record.Endereco.UF},
		}
		return
	}
	executives := map[string]string{"F": "1015", "E": "1023", "D": "1023", pncp.Municipal: "1031"}
	b.lacksRecord = true
	b.Record = brazil.Company{
		CNPJ: b.CNPJ, RazaoSocial: b.Name, NaturezaJuridica: brazil.Coded{Codigo: executives[b.Sphere]},
		Endereco: brazil.Address{Municipio: b.Town, UF: b.UF},
	}
}

// warnOfBuyers tells of those that are no public bodies, or whose nature is not known for certain.
func (g *gathered) warnOfBuyers() {
	var private, assumed []casefile.Party
	for _, b := range g.Buyers {
		named := casefile.Party{Name: b.CNPJ.Formatted()}
		switch {
		case b.Record.NaturezaJuridica.Codigo == "":
			const text = "Não se sabe que tipo de órgão ele é. As sanções foram tomadas como de alcance incerto, e o limite de dispensa, como o dobrado."
			g.Gaps = append(g.Gaps, casefile.Gap{Code: casefile.GapMissingData, Check: checkBuyers, Party: b.party(), Text: text})
		case b.lacksRecord:
			assumed = append(assumed, named)
		case rules.BuyerOf(b.Record) == nil:
			private = append(private, named)
		}
	}
	g.Warn(texts.Prefixed("Sem o cadastro na Receita, valeram a esfera e o município que o PNCP informa para: ", procurement.Names(assumed)))
	if len(private) > 0 {
		g.Warn("Não consta como órgão público: " + procurement.Names(private) +
			". O que uma empresa vendeu ao governo está no dossiê dela, na verificação contracts.")
	}
}

// isConsortium also holds for a body of no sphere whose nature is unknown, since the higher limit accuses nobody.
func (b *buyer) isConsortium() bool {
	return slices.Contains([]string{"1210", "1228", ""}, b.Record.NaturezaJuridica.Codigo)
}
