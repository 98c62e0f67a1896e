package pncp

import (
	"context"
	"fmt"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// Method is how a purchase was made.
type Method int

// The methods by which nearly all is bought.
const (
	Auction       Method = 6
	Waiver        Method = 8
	NoCompetition Method = 9
)

// The two items of art. 75 of Lei 14.133 that waive a tender because of the value.
const (
	// Works is for works, engineering and the upkeep of vehicles.
	Works = "I"
	Goods = "II"
)

// Purchase is a tender, or a purchase without one.
type Purchase struct {
	ID    ID     `json:"id"`
	Buyer Body   `json:"buyer"`
	Unit  string `json:"unit,omitempty"`
	// Item is Works or Goods for a small waiver, and is empty for any other purchase.
	Item      string      `json:"item,omitempty"`
	Published brazil.Date `json:"published,omitempty"`
	// Awarded is empty until there is a result.
	Awarded brazil.Money `json:"awarded,omitempty"`
	// Summed is set by a caller that has put the sum of its contracts and results in place of a missing Awarded.
	Summed bool   `json:"summed,omitempty"`
	Object string `json:"object,omitempty"`
	// Void marks one that was revoked or annulled.
	Void bool `json:"void,omitempty"`
	// PriceRegister marks one whose value is a ceiling, often for several buyers.
	PriceRegister bool `json:"priceRegister,omitempty"`
	// Origin is its page in the system where it ran, which may show the losing bids.
	Origin string `json:"origin,omitempty"`

	townCode string
}

func (p Purchase) id() ID { return p.ID }

const purchasesPageSize = 50

// Waivers returns the purchases without a tender that a buyer published in a period.
func (r *Reading) Waivers(ctx context.Context, buyer brazil.CNPJ, published Period) ([]Purchase, Tally, error) {
	path := fmt.Sprintf("/contratacoes/publicacao?cnpj=%s&codigoModalidadeContratacao=%d", buyer, Waiver)
	isBuyers := func(p Purchase) bool { return p.Buyer.CNPJ == buyer || p.ID.Buyer() == buyer }
	return list[Purchase, wirePurchase](ctx, r, path, purchasesPageSize, published, isBuyers)
}

// PurchasesIn returns those of one method by every unit whose address is in a town, state and federal ones too.
func (r *Reading) PurchasesIn(ctx context.Context, town Town, method Method, published Period) ([]Purchase, Tally, error) {
	path := fmt.Sprintf("/contratacoes/publicacao?codigoMunicipioIbge=%s&codigoModalidadeContratacao=%d", town.Code, method)
	return list[Purchase, wirePurchase](ctx, r, path, purchasesPageSize, published, func(p Purchase) bool { return p.townCode == town.Code })
}

// Purchase returns one by its id. The error is a source.Failure, unless ctx has ended.
func (r *Reading) Purchase(ctx context.Context, id ID) (Purchase, error) {
	return fetch(ctx, r, query{base: queriesBase, path: id.path(), variant: string(r.Today)}, func(response *httpclient.Response) (Purchase, error) {
		var wire wirePurchase
		if err := httpjson.DecodeOK(response, &wire); err != nil {
			return Purchase{}, err
		}
		if ParseID(wire.ID) != id {
			return Purchase{}, source.ErrUnreadable
		}
		return wire.kept(), nil
	})
}

type wirePurchase struct {
	wireBuyer
	ID            string        `json:"numeroControlePNCP"`
	Published     string        `json:"dataPublicacaoPncp"`
	Awarded       httpjson.Text `json:"valorTotalHomologado"`
	Object        string        `json:"objetoCompra"`
	Situation     httpjson.Text `json:"situacaoCompraId"`
	PriceRegister bool          `json:"srp"`
	Origin        string        `json:"linkSistemaOrigem"`
	Basis         struct {
		Code httpjson.Text `json:"codigo"`
	} `json:"amparoLegal"`
}

func (w wirePurchase) kept() Purchase {
	const revoked, annulled = "2", "3"
	return Purchase{
		ID: ParseID(w.ID), Buyer: w.body(), Unit: source.CaseNumber(string(w.Unit.Code)), townCode: string(w.Unit.TownCode),
		Item: map[httpjson.Text]string{"18": Works, "19": Goods}[w.Basis.Code], Published: brazil.ParseDate(w.Published),
		Awarded: brazil.ParseMoney(string(w.Awarded)), Object: source.Text(w.Object),
		Void: w.Situation == revoked || w.Situation == annulled, PriceRegister: w.PriceRegister, Origin: source.Link(w.Origin),
	}
}
