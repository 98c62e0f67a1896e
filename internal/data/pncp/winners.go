package pncp

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	itemsPageSize = 100
	maxItemPages  = 50
)

// item is one of a purchase's.
type item struct {
	Number    int  `json:"numeroItem"`
	HasResult bool `json:"temResultado"`
}

// award is one item's result.
type award struct {
	Supplier     casefile.Party `json:"supplier"`
	Day          brazil.Date    `json:"day,omitempty"`
	Value        brazil.Money   `json:"value,omitempty"`
	MayBeReserve bool           `json:"mayBeReserve,omitempty"`
}

// Winners returns what each supplier won in a purchase on each day. The tally counts the items that have a result.
// PNCP does not publish the losing bidders.
func (r *Reading) Winners(ctx context.Context, purchase Purchase) (winners []Contract, tally Tally, err error) {
	items, err := r.items(ctx, purchase)
	if failure, failed := errors.AsType[source.Failure](err); failed {
		tally = Tally{Failure: failure, Uncounted: []Period{{}}}
	} else if err != nil {
		return nil, Tally{}, err
	}
	for _, item := range items {
		if !item.HasResult {
			continue
		}
		q := query{base: resultsBase, path: fmt.Sprintf("%s/itens/%d/resultados", purchase.ID.path(), item.Number), variant: string(purchase.Awarded)}
		awards, err := fetch(ctx, r, q, readAwards)
		if failure, failed := errors.AsType[source.Failure](err); failed {
			tally.Add(Tally{Expected: 1, Failure: failure})
			continue
		} else if err != nil {
			return nil, Tally{}, err
		}
		tally.Add(Tally{Read: 1, Expected: 1})
		for _, won := range awards {
			winners = withAward(winners, purchase, won)
		}
		if r.OnReply != nil {
			r.OnReply(1)
		}
	}
	return winners, tally, nil
}

// items returns those that it could read, also when it fails. PNCP gives no total, so it reads on until a page has nothing new.
func (r *Reading) items(ctx context.Context, purchase Purchase) (all []item, err error) {
	read := func(response *httpclient.Response) (items []item, err error) {
		if response.Status == http.StatusNoContent {
			return nil, nil
		}
		err = httpjson.DecodeOK(response, &items)
		return items, err
	}
	for number := 1; number <= maxItemPages; number++ {
		// A new result changes the awarded value, and makes the saved items out of date.
		path := fmt.Sprintf("%s/itens?pagina=%d&tamanhoPagina=%d", purchase.ID.path(), number, itemsPageSize)
		items, err := fetch(ctx, r, query{base: resultsBase, path: path, variant: string(purchase.Awarded)}, read)
		items = slices.DeleteFunc(items, func(one item) bool { return slices.Contains(all, one) })
		switch {
		case err == nil && len(all)+len(items) == 0:
			return nil, source.ErrUnreadable
		case err != nil || len(items) == 0:
			return all, err
		}
		all = append(all, items...)
	}
	return all, source.Failure{Code: casefile.GapOverLimit, Text: "A compra tem mais itens que o limite de 5.000."}
}

// readAwards leaves out a result that was cancelled, and a supplier that is only in reserve.
func readAwards(response *httpclient.Response) ([]award, error) {
	const cancelled, reserve = 2, 3
	var results []struct {
		wireSupplier
		Day       string        `json:"dataResultado"`
		Value     httpjson.Text `json:"valorTotalHomologado"`
		Situation int           `json:"situacaoCompraItemResultadoId"`
		Rank      int           `json:"ordemClassificacaoSrp"`
		Reserve   struct {
			Code int `json:"codigo"`
		} `json:"reservaRemanescente"`
	}
	if err := httpjson.DecodeOK(response, &results); err != nil || len(results) == 0 {
		return nil, source.ErrUnreadable
	}
	// The first place passes down from a rank all of whose results were cancelled.
	cancelledAt, standsAt := map[int]bool{}, map[int]bool{}
	for _, result := range results {
		if result.Situation == cancelled {
			cancelledAt[result.Rank] = true
		} else {
			standsAt[result.Rank] = true
		}
	}
	firstRank := 1
	for cancelledAt[firstRank] && !standsAt[firstRank] {
		firstRank++
	}
	var awards []award
	for _, result := range results {
		won := award{Supplier: result.party(), Day: brazil.ParseDate(result.Day), MayBeReserve: result.Rank > firstRank}
		if !won.MayBeReserve {
			won.Value = brazil.ParseMoney(string(result.Value))
		}
		if result.Situation != cancelled && result.Reserve.Code != reserve {
			awards = append(awards, won)
		}
	}
	return awards, nil
}

func withAward(winners []Contract, purchase Purchase, won award) []Contract {
	i := slices.IndexFunc(winners, func(winner Contract) bool {
		return winner.Supplier == won.Supplier && winner.Day == won.Day && winner.MayBeReserve == won.MayBeReserve
	})
	if i >= 0 && won.Value == "" {
		return winners
	}
	if i >= 0 {
		winners[i].Value = brazil.Money(new(big.Rat).Add(winners[i].Value.Rat(), won.Value.Rat()).FloatString(2))
		return winners
	}
	return append(winners, Contract{
		ID: purchase.ID, Purchase: purchase.ID, Buyer: purchase.Buyer, Unit: purchase.Unit, Object: purchase.Object,
		Supplier: won.Supplier, Day: won.Day, Value: won.Value, MayBeReserve: won.MayBeReserve,
	})
}
