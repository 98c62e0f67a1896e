package pncp

import (
	"context"
	"fmt"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// Town is a municipality, with its IBGE code and its city hall's CNPJ.
type Town struct {
	Code       string      `json:"code"`
	Name       string      `json:"name"`
	UF         string      `json:"uf"`
	CityHall   brazil.CNPJ `json:"cityHall,omitempty"`
	Population int         `json:"population,omitempty"`
}

type townsPage struct {
	Towns []Town `json:"towns"`
	// Next is the offset of the next page, or 0.
	Next int `json:"next,omitempty"`
}

// Towns returns every municipality, from the Treasury's SICONFI, since PNCP knows them only by code.
// The error is a source.Failure, unless ctx has ended.
func (r *Reading) Towns(ctx context.Context) (towns []Town, err error) {
	const mostPages = 50
	for offset, pages := 0, 0; pages < mostPages; pages++ {
		q := query{base: townsBase}
		if offset > 0 {
			q.path = fmt.Sprint("?offset=", offset)
		}
		page, err := fetch(ctx, r, q, func(response *httpclient.Response) (townsPage, error) { return readTowns(response, offset) })
		towns = append(towns, page.Towns...)
		if err != nil || page.Next == 0 {
			return towns, err
		}
		offset = page.Next
	}
	return nil, source.ErrUnreadable
}

func readTowns(response *httpclient.Response, offset int) (page townsPage, err error) {
	var reply struct {
		HasMore bool
		Items   []struct {
			Code       httpjson.Text `json:"cod_ibge"`
			Name       string        `json:"ente"`
			UF         string        `json:"uf"`
			Sphere     string        `json:"esfera"`
			CNPJ       httpjson.Text `json:"cnpj"`
			Population int           `json:"populacao"`
		}
	}
	if err := httpjson.DecodeOK(response, &reply); err != nil || len(reply.Items) == 0 {
		return townsPage{}, source.ErrUnreadable
	}
	for _, item := range reply.Items {
		if item.Sphere != Municipal {
			continue
		}
		// Without a CNPJ that can be read, the city hall is found by its purchases.
		cityHall, _, _ := brazil.ParseCNPJ(string(item.CNPJ))
		page.Towns = append(page.Towns, Town{
			Code: brazil.Digits(string(item.Code)), Name: source.Text(item.Name), UF: brazil.Squeeze(item.UF), CityHall: cityHall, Population: item.Population,
		})
	}
	if reply.HasMore {
		page.Next = offset + len(reply.Items)
	}
	return page, nil
}
