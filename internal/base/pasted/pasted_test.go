package pasted_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func wantRead(t *testing.T, text string, cnpjs []brazil.CNPJ, unreadable ...string) {
	t.Helper()
	numbers := pasted.Read(text)
	if !slices.Equal(numbers.CNPJs(), cnpjs) || !slices.Equal(numbers.Unreadable(), unreadable) {
		t.Errorf("%q gave %v and %q, want %v and %q", text, numbers.CNPJs(), numbers.Unreadable(), cnpjs, unreadable)
	}
}

func TestANumberIsReadHoweverItIsBroken(t *testing.T) {
	for _, cnpj := range []brazil.CNPJ{Bakery, "A1B2C3D4000193"} {
		written := cnpj.Formatted()
		for place := 1; place < len(written); place++ {
			for _, gap := range []string{"\n", "\r\n", " \n\n  ", "\n> ", " ", "\u00a0", "\u00ad\n", "\u200b"} {
				wantRead(t, "CONSTRUTORAS\n"+written[:place]+gap+written[place:]+"\n2. Outra", []brazil.CNPJ{cnpj})
			}
		}
	}
}

func TestANumberIsReadHoweverItIsWritten(t *testing.T) {
	for _, text := range []string{
		"11222333000181", "(11222333/0001-81).", "CNPJ11222333000181", "nº11.222.333/0001–81", "LTDA11.222.333/0001-81R$ 10,00", "1.11.222.333/0001-81",
		"11 222 333 0001 81", "11.222.333.0001-81", "11,222,333/0001-81", "11.222.333/0001.81", "11.222.333 / 0001 - 81", "11.222.333/0001-\n-81",
		"CNPJ/MF sob o nº 1122233\n3000181", "１１.２２２.３３３/０００１-８１", "_11.222.333/0001-81_", `11\.222\.333/0001\-81`, `11.222.333\0001-81`,
		"11.222.333/<br>0001-81", `11.222.333\/0001-\n81`, "11222333000181-1-000012/2026", Bakery + " e de novo 11.222.333/0001-81",
	} {
		wantRead(t, text, []brazil.CNPJ{Bakery})
	}
}

func TestAMistypedNumberIsReportedAndNeverCorrected(t *testing.T) {
	for _, written := range []string{
		"11.222.333/0001-18", "11222333000118", "11.222.333/0001-8", "11.222.333/0001", "11.222.33/0001-81", "11.2222.333/0001-81",
		"11.222.333/00001-81", "11.222.333/OOO1-81", "11.***.***/0001-**", "1122233000181", "112223333000181", "00.000.000/0000-00", "60.000.009/0001-00",
		"11.222.333/01-81", "11.222.333/1-81", "1.222.333/0001", "11.222.33/0001", "11.222.333/0123",
		"1122233/0002-62", "11.22333/0002-62", "11.222/0001-81", "1.222.333/1001-81", "11.222.000/0001", "00.000.000/0001",
	} {
		wantRead(t, "Licitante "+written+", com proposta", nil, written)
	}
	for text, written := range map[string]string{
		"11.222.333/    R$ 799.000,00\nOBRAS   0001-81": "11.222.333/", "CNPJ nº 11.222.333, de": "11.222.333",
		"11.222.333/   11.000,00\nOBRAS   0001-81": "11.222.333/", "11.222.333/   1º\nOBRAS   0001-81": "11.222.333/", "e sua filial /0105-70": "/0105-70",
		"CNPJ 12.ABC.345/01DE-3": "12.ABC.345/01DE-3", "11.222.333/OOO1-8l": "11.222.333/OOO1-8L", "CNPJ 529.982.247-25/2026": "***982247**/2026",
	} {
		wantRead(t, text, nil, written)
	}
	// A lost leading zero looks like any other lost digit.
	short := brazil.UsualHeadOffice("01222333")
	wantRead(t, Bakery+","+string(short[1:]), []brazil.CNPJ{Bakery}, string(short[1:]))
	wantRead(t, "CNPJ 1122233300281", nil, "1122233300281")
	wantRead(t, "11.222.333/0001-\n18 e 11222333000118", nil, "11.222.333/0001-18")
	wantRead(t, "CNPJ 000.529.982.247-25 ou 00052998224725", nil, "000.***982247**", "***982247**")
}

func TestANumberThatAPageBreakCutsIsNeverLostInSilence(t *testing.T) {
	const written = "11.222.333/0001-81"
	for _, number := range []string{written, "11222333000181", "12.ABC.345/01DE-35", "11.222.333/0123-50"} {
		for place := 1; place < len(number); place++ {
			for _, pageBreak := range []string{"\n\nPágina 2 de 3.\n\n", "\n\n(2)\n\f"} {
				wantRead(t, "CNPJ "+number[:place]+pageBreak+number[place:]+", de Vila", nil, number[:place]+"…"+number[place:])
			}
		}
	}
	wantRead(t, "Licitante 11.222.333/\n\n2\n\f0001-81", nil, "11.222.333/…0001-81")
	wantRead(t, "CPF/CNPJ: 63000030000\n118", nil, "***000300**…118")
	wantRead(t, "Licitante 11.222.\nPágina dois\n333/0001-81. Assina: "+written, []brazil.CNPJ{Bakery})
	wantRead(t, "Matriz "+written+", filial 11.222.333/\nPágina dois\n0002-62", []brazil.CNPJ{Bakery}, "11.222.333/…0002-62")
	wantRead(t, "Matriz "+written+", filial 11.222.333/ R$ 10,00", []brazil.CNPJ{Bakery}, "11.222.333/")
	wantRead(t, "CNPJ raiz 11.222.333, matriz "+written, []brazil.CNPJ{Bakery})
	wantRead(t, "CNPJ 63000030000\n118", []brazil.CNPJ{"63000030000118"})
}

func TestACellThatWrapsAtTheSlashIsReportedWhateverItsRoot(t *testing.T) {
	for _, root := range []string{"11.222.333/", "12.ABC.345/", "68.123.000/", "62345682/"} {
		for _, nextColumn := range []string{"R$ 12.000,00", "12.000,00", "Habilitada", "1º"} {
			for _, ending := range []string{"0001-88", "01DE-35", "0001 - 88"} {
				wantRead(t, "GAMA COMERCIO   "+root+"   "+nextColumn+"\nLTDA   "+ending+"\n", nil, root)
			}
		}
	}
	wantRead(t, "GAMA   12.ABC.345 /   R$ 10,00\nLTDA   0001-88", nil, "12.ABC.345/")
	for _, ending := range []string{"", "LTDA0001-81", "000181", "0001-8"} {
		wantRead(t, "GAMA   11.222.333/   12.000,00\n"+ending, nil, "11.222.333/")
	}
}

func TestAnIdentityCardIsNoMistypedCNPJ(t *testing.T) {
	for _, card := range []string{"RG 12.345.678/ SSP-SP", "R.G. nº 12.345.678 / SSP", "RG sob o nº 12.345.678/ SSP", "RG 12345678/ SSP", "identidade 12.345.678/\nSSP"} {
		wantRead(t, "CNPJ "+Bakery+", representada por Ana, "+card+", que assina o Lote-01 em 2026-03-15.", []brazil.CNPJ{Bakery})
	}
	wantRead(t, "COMERCIAL RG LTDA CNPJ 11.222.333/ R$ 10,00", nil, "11.222.333/")
	wantRead(t, "COMERCIAL RG 11.222.333/   R$ 10,00\nLTDA   0001-81", nil, "11.222.333/")
}

func TestANumberWhosePiecesCannotBeJoinedIsStillReported(t *testing.T) {
	const written = "11.222.333/0001-81"
	for place := 1; place < len(written); place++ {
		for _, label := range []string{"ALFA ", "CNPJ n.", "LTDA-", "LTDA,"} {
			for _, between := range []string{"\nPágina 2 de 3 ", "    R$ 10,00\nOBRAS    ", " Página dois ", strings.Repeat("\nRodapé", 20) + "\n", "\nRodapé\n"} {
				text := label + written[:place] + between + written[place:] + ", que venceu."
				if numbers := pasted.Read(text); len(numbers.Unreadable()) == 0 || len(numbers.CNPJs()) > 0 {
					t.Errorf("%q gave %v", text, numbers)
				}
			}
		}
	}
	wantRead(t, "CNPJ "+written+", e suas filiais /0002-62 e (/0003-43)", []brazil.CNPJ{Bakery}, "/0002-62", "/0003-43")
	wantRead(t, "OBRAS 333/0001-81. Assina: "+written, []brazil.CNPJ{Bakery})
	wantRead(t, "OBRAS /0001-81. Assina: "+written, []brazil.CNPJ{Bakery}, "/0001-81")
}

func TestOtherNumbersAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"Pregão 12/2026, em 01/12/2026 às 10:30, de R$ 1.500.000,00", "Processo 23000.012345/2026-11 e PA 001.234/2026-11", "0001234-56.2026.8.26.0100",
		"CPF 529.982.247-25, CNPJ/CPF 52998224725", "+55 11 98765-4321, 5511987654321", "arquivo 20261229104937", "ev_0123456789abcdef e 7c9e6679-7425-40de-944b-e07fc1f90ae7",
		"1122233\n3000181", "11\n222\n333\n0001\n81", "CNPJ " + strings.Repeat("7", 44), "O CNPJ do licitante 12 falta",
		"CPF/CNPJ 52998224725 150,00", "R$ 15.000,00/30 dias, R$ 12.500.000/ ano, 1.500.000/12 meses", "www.gov.br/2026-12", "Lei 14.133/2021-A",
		"Dotação 02.05.01/04.122.0002, em 01.12.2026/09h30, item 10.12.13/01", "Processo 2026.01.123/001, 12.500.000/06 meses",
		"Contrato 45/2026-01, empenho 2026/0012-01", "Dotação 04.122.0002/2004 - 3.3.90.30", "consumo de 10.000.000 / ano",
		"Processo 2026.01.123/2026-11", "CNPJ consultado em 01.12.2026/09h30", "dotação 12.361.0012/0001, natureza 33.90.39/0001, ficha 02.05.01/0045",
	} {
		wantRead(t, text, nil)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("CNPJ 11.222.333/0001-\n81, 11.222.333/0001-18 e a1.b2c.3d4/0001-93")
	f.Fuzz(func(t *testing.T, text string) {
		numbers := pasted.Read(text)
		for _, number := range numbers {
			if (number.CNPJ != "" && !number.CNPJ.Valid()) || number.Text == "" || len(number.Text) > 45 {
				t.Errorf("%q gave %+v", text, number)
			}
		}
		if found := brazil.FindCNPJs(text); len(found) > 0 && len(numbers) == 0 {
			t.Errorf("%q has %v", text, found)
		}
	})
}
