package roster

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestACNPJIsFoundInItsCell(t *testing.T) {
	for cell, beside := range map[string]string{
		"11.222.333/0001-81 - BETA & FILHOS LTDA": "BETA & FILHOS LTDA", "BETA LTDA (CNPJ: 11.222.333/0001-81)": "BETA LTDA",
		"11222333000181-BETA LTDA": "BETA LTDA", "BETA LTDA\n11222333000181": "BETA LTDA", "CNPJ nº 11.222.333/0001-81": "",
		"011.222.333/0001-81": "", "011222333000181": "", "00011222333000181": "", "0011222333000181 | BETA LTDA": "BETA LTDA",
		"11.222.333/0001-81 - ANA INVENTADA 52998224725": "ANA INVENTADA", "11.222.333/0001-81 BETA LTDA, fone 1130004321": "BETA LTDA, fone",
	} {
		e := readCell(1, cell)
		WantEqual(t, []string{cell, string(e.CNPJ), e.beside}, []string{cell, Bakery, beside})
		WantNoText(t, e.Input, "52998224725")
	}
}

func TestNoCNPJIsGuessed(t *testing.T) {
	for cell, problem := range map[string]string{
		"11.222.333/0001-82 - BETA LTDA":           "dígitos verificadores",
		"11.222.333/0001-81 e 00.456.789/0001-90":  "mais de um",
		"11.222.333/0001-81 ou 00.456.789/0001-91": "mais de um",
		"111222333000181":                          "15",
		"Contrato 12/2026":                         "",
	} {
		e := readCell(1, cell)
		WantEqual(t, e.hasParty() || e.Problem == "", false)
		WantText(t, e.Problem, problem)
	}
}

func TestACPFInEveryPublishedFormIsAPersons(t *testing.T) {
	for cell, document := range map[string]string{
		"529.982.247-25": "***982247**", "52998224725": "***982247**", "00052998224725": "***982247**", "CPF: 529.982.247-25": "***982247**",
		"***.982.247-**": "***982247**", "***982247**": "***982247**", "XXX.982.247-XX": "***982247**", "###.982.247-##": "***982247**",
		"•••.982.247-••": "***982247**", "529.982.247-**": "***982247**", "***.982.247-** - ANA INVENTADA": "***982247**",
		"529 982 247 25 ANA": "***982247**", "529. 982. 247-25 ANA": "***982247**", "ANA 529.982.247–25": "***982247**",
		"000.000.001-91": "***000001**", "1234567890": "***345678**",
		"529.***.***-25": "", "***.***.***-**": "", "529.982.247-26": "",
	} {
		e := readCell(1, cell)
		WantEqual(t, []any{cell, e.Person, e.Document, e.CNPJ}, []any{cell, true, document, brazil.CNPJ("")})
		WantNoText(t, brazil.Digits(e.Input+e.Problem), "529982247")
	}
}

func TestAKeyIsFoundInItsCell(t *testing.T) {
	key := Sale{Issuer: Bakery, Day: "2026-03-01"}.Key()
	printed := regexp.MustCompile(`.{4}`).ReplaceAllString(key, "$0 ")
	for _, cell := range []string{
		key, "NF 7 - " + key, key + "-nfe.xml", "11.222.333/0001-81 NF " + key, "NF 1234 " + printed, "NF 000.000.123 " + key, key + " prot 135260000000001",
	} {
		WantEqual(t, readCell(1, cell).CNPJ, Bakery)
	}
	for _, other := range []string{"00.456.789/0001-90", "00.456.789/0001-91", "456789000190", "529.982.247-25", key[1:]} {
		WantEqual(t, readCell(1, other+" "+printed).Problem, severalNumbers)
		WantEqual(t, readCell(1, other+" NF "+key).Problem, severalNumbers)
	}
	short := readCell(1, Sale{Issuer: "52998224725", Day: "2026-03-01"}.Key()[:43])
	WantText(t, short.Input+short.Problem, "***982247**", "chave de acesso")
}

func FuzzCell(f *testing.F) {
	for _, seed := range []string{"11.222.333/0001-81 - BETA LTDA", "ANA ***.982.247-**", "00052998224725", "4,50002E+13", strings.Repeat("1", 44)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		e := readCell(1, cell)
		if e.CNPJ.Valid() == (e.Problem != "") || (e.Person && e.CNPJ != "") {
			t.Errorf("%+v is both a company's and not, or neither", e)
		}
		if e.Person && len(brazil.Digits(e.Document)) > len("123456") {
			t.Errorf("%+v shows too much of a CPF", e)
		}
	})
}
