package match

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestEveryTownOfTheIBGELeadsToTheReceitas(t *testing.T) {
	receita := map[string]string{}
	for line := range strings.Lines(Recorded(t, "receita", "codes/MUNICCSV.csv")) {
		code, name, _ := strings.Cut(line, ";")
		receita[strings.TrimLeft(brazil.Digits(code), "0")] = brazil.Squeeze(name)
	}
	rows := Must(csv.NewReader(strings.NewReader(Recorded(t, "receita", "codes/municipios-tom-ibge.csv"))).ReadAll())(t)
	column := map[string]int{}
	for i, name := range rows[0] {
		column[name] = i
	}
	for _, row := range rows[1:] {
		name := row[column["nome"]]
		got := brazil.Squeeze(name)
		if town, differs := ReceitaTown(name); differs {
			got = town.Name
		}
		WantEqual(t, got, receita[strings.TrimLeft(row[column["siafi_id"]], "0")])
	}
}
