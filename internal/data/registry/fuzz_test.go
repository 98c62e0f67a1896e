package registry

import (
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
)

// FuzzRows takes rows of each table through the stored form and the index to a record.
func FuzzRows(f *testing.F) {
	f.Add(`"11222333";"ANA 52998224725";"2135";"50";"1000,00";"01";""`+"\n",
		`"11222333";"S";"20100101";"00000000";"N";"00000000";"00000000"`,
		`"11222333";"2";"JO`+"\xc3"+`O";"***123456**";"49";"20100304";"";"***000000**";"";"00";"5"`+"\n",
		`"11222333";"0001";"81";"1";"P ""A""";"02";"20100304";"00";"";"";"20100304";"1091102";"4721102,5611203";`+
			`"RUA";"A";"10";"SALA 1";"CENTRO";"01001000";"SP";"7107";"11";"30004321";"";"";"";"";"A@B.COM";"";""`)
	f.Fuzz(func(t *testing.T, companies, simples, partners, establishments string) {
		var stored []byte
		tables := map[string]string{
			receita.Companies: companies, receita.Simples: simples,
			receita.Partners: partners, receita.Establishments: establishments,
		}
		for table, text := range tables {
			receita.Rows(table, []byte(text), func(fields []string) bool {
				_, ok := identify(rowKinds[table], fields)
				if ok {
					stored = appendRow(stored, rowKinds[table], fields)
				}
				return ok
			})
		}
		for text := sortRows(string(stored)); text != ""; {
			var root entity
			root, text = nextEntity(text)
			if len(root.establishments) > 0 {
				(&index{codes: codes{}}).addEntity(root, 0)
			}
			for _, row := range root.establishments {
				company := root.record(row, codes{})
				if len(company.CNPJ) != 14 || strings.Contains(company.RazaoSocial+" ", " 52998224725 ") {
					t.Errorf("%q gave %+v", row, company)
				}
			}
		}
	})
}
