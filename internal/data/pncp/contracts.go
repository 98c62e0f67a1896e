package pncp

import (
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// Body is a public buyer as PNCP describes it. Its town is that of the unit that bought.
type Body struct {
	CNPJ brazil.CNPJ `json:"cnpj"`
	Name string      `json:"name,omitempty"`
	// Sphere is F, E, M or D, or N for none, as a consortium has.
	Sphere string `json:"sphere,omitempty"`
	Town   string `json:"town,omitempty"`
	UF     string `json:"uf,omitempty"`
}

// Municipal is the Sphere of a town's own bodies.
const Municipal = "M"

// Contract is a contract or a commitment note, or else what one supplier won in a purchase. It holds no whole CPF.
type Contract struct {
	// ID is the purchase's, for a winner.
	ID       ID     `json:"id"`
	Purchase ID     `json:"purchase,omitempty"`
	Buyer    Body   `json:"buyer"`
	Unit     string `json:"unit,omitempty"`
	Number   string `json:"number,omitempty"`
	// Supplier has a CNPJ, a person's masked CPF, or else only a name.
	Supplier casefile.Party `json:"supplier"`
	// Day is that of the signing, or of the result.
	Day brazil.Date `json:"day,omitempty"`
	// Value is the initial one. GlobalValue follows amendments only at times, and can be many times too large.
	Value       brazil.Money `json:"value,omitempty"`
	GlobalValue brazil.Money `json:"globalValue,omitempty"`
	Object      string       `json:"object,omitempty"`
	// MayBeReserve marks a winner who is not the first in a price register. It then has no Value.
	MayBeReserve bool `json:"mayBeReserve,omitempty"`
	// NoPurchase marks income, a loan, a transfer or an agreement to co-operate.
	NoPurchase bool `json:"noPurchase,omitempty"`
}

func (c Contract) id() ID { return c.ID }

// UnderOwnPurchase holds for a deal that comes of its buyer's own purchase, as against an order under another's.
func (c Contract) UnderOwnPurchase() bool { return c.Purchase.Buyer() == c.ID.Buyer() }

// Contracts returns those that a buyer published in a period, by id.
func (r *Reading) Contracts(ctx context.Context, buyer brazil.CNPJ, published Period) ([]Contract, Tally, error) {
	const pageSize = 500
	isBuyers := func(c Contract) bool { return c.Buyer.CNPJ == buyer || c.ID.Buyer() == buyer }
	return list[Contract, wireContract](ctx, r, "/contratos?cnpjOrgao="+string(buyer), pageSize, published, isBuyers)
}

// wireBuyer is how contracts and purchases name who bought.
type wireBuyer struct {
	Body struct {
		CNPJ   string `json:"cnpj"`
		Name   string `json:"razaoSocial"`
		Sphere string `json:"esferaId"`
	} `json:"orgaoEntidade"`
	Unit struct {
		Code     httpjson.Text `json:"codigoUnidade"`
		Town     string        `json:"municipioNome"`
		TownCode httpjson.Text `json:"codigoIbge"`
		UF       string        `json:"ufSigla"`
	} `json:"unidadeOrgao"`
}

func (w wireBuyer) body() Body {
	return Body{
		CNPJ: source.CNPJ(w.Body.CNPJ), Name: source.Text(w.Body.Name), Sphere: source.Text(w.Body.Sphere),
		Town: source.Text(w.Unit.Town), UF: source.Text(w.Unit.UF),
	}
}

// wireSupplier is how contracts and results name who sold.
type wireSupplier struct {
	Kind     string        `json:"tipoPessoa"`
	Document httpjson.Text `json:"niFornecedor"`
	Name     string        `json:"nomeRazaoSocialFornecedor"`
}

// party goes by the kind and the check digits, since a foreigner's id is free text of any length.
func (w wireSupplier) party() casefile.Party {
	party := casefile.Party{Name: source.Text(w.Name)}
	digits := brazil.Digits(string(w.Document))
	switch {
	case w.Kind == "PE":
	case w.Kind != "PF" && source.CNPJ(string(w.Document)) != "":
		party.CNPJ = source.CNPJ(string(w.Document))
	case brazil.MaskCPFs(digits) != digits:
		party.Document = brazil.MaskCPFs(digits)
	}
	return party
}

type wireContract struct {
	wireBuyer
	wireSupplier
	ID          string        `json:"numeroControlePNCP"`
	Purchase    string        `json:"numeroControlePncpCompra"`
	Number      httpjson.Text `json:"numeroContratoEmpenho"`
	Signed      string        `json:"dataAssinatura"`
	Value       httpjson.Text `json:"valorInicial"`
	GlobalValue httpjson.Text `json:"valorGlobal"`
	Object      string        `json:"objetoContrato"`
	IsIncome    bool          `json:"receita"`
	Type        struct {
		ID int `json:"id"`
	} `json:"tipoContrato"`
}

func (w wireContract) kept() Contract {
	// Commitment notes and "other" are most of some buyers' orders, so only the types that are plainly no purchase are named.
	const loan, grant, transfer, cooperation, undertaking = 2, 6, 9, 10, 11
	return Contract{
		ID: ParseID(w.ID), Purchase: ParseID(w.Purchase), Buyer: w.body(), Unit: source.CaseNumber(string(w.Unit.Code)),
		Number: source.CaseNumber(string(w.Number)), Supplier: w.party(), Day: brazil.ParseDate(w.Signed),
		Value: brazil.ParseMoney(string(w.Value)), GlobalValue: brazil.ParseMoney(string(w.GlobalValue)), Object: source.Text(w.Object),
		NoPurchase: w.IsIncome || slices.Contains([]int{loan, grant, transfer, cooperation, undertaking}, w.Type.ID),
	}
}
