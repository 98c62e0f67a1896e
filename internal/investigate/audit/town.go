package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// findBuyers adds a town's city hall, every municipal body that published a purchase there, and those that the registry has.
// It also takes the town's waivers, which are among those purchases.
func (g *gathering) findBuyers(ctx context.Context) error {
	town, err := g.findTown(ctx)
	if err != nil {
		return err
	}
	g.Town = town.Name + "/" + town.UF
	if town.CityHall != "" {
		name := "MUNICIPIO DE " + strings.ToUpper(town.Name)
		g.addBuyer(pncp.Body{CNPJ: town.CityHall, Name: name, Sphere: pncp.Municipal, Town: town.Name, UF: town.UF}, asCityHall)
	}
	var others []pncp.Body
	var seen pncp.Tally
	for _, method := range []pncp.Method{pncp.Waiver, pncp.Auction, pncp.NoCompetition} {
		purchases, tally, err := g.reading.PurchasesIn(ctx, town, method, g.job.Period)
		if err != nil {
			return err
		}
		seen.Add(tally)
		for _, purchase := range purchases {
			if body := purchase.Buyer; body.Sphere == pncp.Municipal && body.CNPJ != "" {
				g.addBuyer(body, byPurchases)
			} else if !slices.Contains([]string{"F", "E", "D"}, body.Sphere) {
				others = append(others, body)
			}
		}
		if method == pncp.Waiver {
			g.addWaivers(purchases, tally, casefile.Party{})
		}
	}
	g.noteShortfall(checkBuyers, casefile.Party{}, seen, "compras do município, pelas quais se acham os compradores", "Pode faltar algum comprador.")
	g.findInRegistry(ctx, town)
	g.warnOfTheChoice(town, others)
	return nil
}

func (g *gathering) findTown(ctx context.Context) (pncp.Town, error) {
	wanted := g.job.Target
	towns, err := g.reading.Towns(ctx)
	if err != nil {
		return pncp.Town{}, casefile.Errorf(casefile.Unavailable, "the Treasury's list of towns could not be had, so nothing was audited (%v); "+
			"give the CNPJs of the city hall and its funds instead", err)
	}
	typed := townKey(wanted.Town)
	var near []string
	for _, town := range towns {
		switch name := townKey(town.Name); {
		case name == typed && town.UF == wanted.UF:
			return town, nil
		case name == typed, town.UF == wanted.UF && match.Compare(match.ParseName(wanted.Town), match.ParseName(town.Name)).Close():
			near = append(near, town.Name+"/"+town.UF)
		}
	}
	const mostSuggested = 8
	suggestion := texts.Prefixed("; it has ", strings.Join(near[:min(len(near), mostSuggested)], ", "))
	return pncp.Town{}, casefile.Errorf(casefile.NotFound, "the Treasury's list has no town %s/%s%s", wanted.Town, wanted.UF, suggestion)
}

// townKey is the same with or without accents, and with or without words such as "Prefeitura de".
func townKey(name string) string {
	key := brazil.Fold(name)
	for _, prefix := range []string{"PREFEITURA MUNICIPAL DE ", "PREFEITURA DE ", "MUNICIPIO DE "} {
		key = strings.TrimPrefix(key, prefix)
	}
	return brazil.Squeeze(key)
}

// findInRegistry finds the bodies that only order under others' purchases, and so publish none.
func (g *gathering) findInRegistry(ctx context.Context, town pncp.Town) {
	const mostPerWord = 100
	for _, word := range []string{"fundo", "camara", "municipal"} {
		query := registry.Query{Name: word, UF: town.UF, Municipio: town.Name, Status: brazil.Ativa, Limit: mostPerWord}
		page, err := g.Registry.Find(ctx, query)
		if err != nil {
			g.Warn("Sem o cadastro local, um fundo que só compra pelas atas de outros órgãos não é encontrado.")
			return
		}
		for _, found := range page.Matches {
			if rules.IsMunicipal(found.Company) {
				g.addBuyer(pncp.Body{CNPJ: found.CNPJ, Name: found.RazaoSocial, Sphere: pncp.Municipal, Town: town.Name, UF: town.UF}, inRegistry)
			}
		}
	}
}

func (g *gathering) warnOfTheChoice(town pncp.Town, withoutSphere []pncp.Body) {
	const smallTown, mostNamed = 20_000, 5
	var others []string
	for _, body := range withoutSphere {
		if named := texts.Join(" ", body.Name, body.CNPJ.Formatted()); !g.audits(body.CNPJ) && !slices.Contains(others, named) {
			others = append(others, named)
		}
	}
	g.Warn(fmt.Sprintf("Confira a lista de %d comprador(es) de %s. Para corrigi-la, repita a auditoria com os CNPJs que quiser.", len(g.Buyers), g.Town))
	if len(others) > 0 {
		g.Warn(fmt.Sprintf("Não foram auditados %d órgão(s) com endereço no município e sem esfera definida, como consórcios: %s.",
			len(others), strings.Join(others[:min(len(others), mostNamed)], "; ")))
	}
	if town.Population > 0 && town.Population <= smallTown {
		g.Warn("Um município de até 20 mil habitantes não é obrigado a publicar no PNCP até abril de 2027, então pode faltar muito do que ele compra.")
	}
}

// addBuyer keeps the first way in which a body was found.
func (g *gathered) addBuyer(body pncp.Body, foundBy string) {
	if !g.audits(body.CNPJ) {
		g.Buyers = append(g.Buyers, &buyer{Body: body, FoundBy: foundBy})
	}
}
