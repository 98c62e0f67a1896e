package brazil_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestParseCNPJAccepts(t *testing.T) {
	for input, want := range map[string]brazil.CNPJ{
		"11.222.333/0001-81":                                 "11222333000181",
		"A1.B2C.3D4/0001-93":                                 "A1B2C3D4000193",
		"a1.b2c.3d4/0001-93":                                 "A1B2C3D4000193",
		"IOUQF000000114":                                     "IOUQF000000114",
		"12.ABC.345/01DE-35":                                 "12ABC34501DE35",
		"ZZ.ZZZ.ZZZ/ZZZZ-62":                                 "ZZZZZZZZZZZZ62",
		"K7.M2P.9X4/0003-04":                                 "K7M2P9X4000304",
		"K7.M2P.9X4/0009-08":                                 "K7M2P9X4000908",
		"11222333000E10":                                     "11222333000E10",
		"\u202a11.222.333/\u200b0001-81\u202c\u00a0":         "11222333000181",
		"CNPJ: 11.222.333/0001–81":                           "11222333000181",
		"cnpj/MF nº 11 222 333 0001 81":                      "11222333000181",
		"C.N.P.J. n.º 11.222.333/0001−81":                    "11222333000181",
		"CNPJ sob o nº “11222333000181”":                     "11222333000181",
		"CPF/CNPJ 11222333000181":                            "11222333000181",
		`="11222333000181"`:                                  "11222333000181",
		"11222333000181.0":                                   "11222333000181",
		"１１２２２３３３０００１８１":                                     "11222333000181",
		string(brazil.UsualHeadOffice("CNPJ1234")):           brazil.UsualHeadOffice("CNPJ1234"),
		"CNPJ " + string(brazil.UsualHeadOffice("NO123456")): brazil.UsualHeadOffice("NO123456"),
	} {
		if got, warning, err := brazil.ParseCNPJ(input); got != want || warning != "" || err != nil {
			t.Errorf("ParseCNPJ(%q) = %q, %q, %v; want %q", input, got, warning, err, want)
		}
	}
}

func TestParseCNPJNamesTheCause(t *testing.T) {
	for input, cause := range map[string]string{
		"":                      "empty",
		"A1B2C3D4000115":        "check digits",
		"12.ABC.345/01DE-45":    "check digits",
		"00.000.000/EO8G-12":    "check digits",
		"11.111.111/1111-11":    "check digits",
		"12.ABC.345/01DE-3A":    "has a letter",
		"12.ABÇ.345/01DE-35":    "stray character, 'Ç'",
		"ıOUQF000000114":        "stray character",
		"11.222.333/0001_81":    "stray character, '_'",
		"11.222.xyz333/0001-81": "has 17",
		"00.000.000/0000-00":    "all zeros",
		"123.456.789-09":        "CPF (***456789**)",
		"00000000191":           "CPF (***000001**) and, with leading zeros, the valid CNPJ 00.000.000/0001-91",
		"11.222.333":            "head office is usually 11.222.333/0001-81",
		"4,50002E+13":           "spreadsheet rounded",
		"4.50002e13":            "spreadsheet rounded",
		"5E+13":                 "spreadsheet rounded",
		"11.222.004/0001-3":     "a part is missing",
		"11.222.015/0001":       "a part is missing",
		"CPF: 123.456.789-09":   "CPF (***456789**)",
		"00012345678909":        "CPF (***456789**)",
		"456789000191":          "check digits do not agree",
	} {
		if got, _, err := brazil.ParseCNPJ(input); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("ParseCNPJ(%q) = %q, %v; want an error with %q", input, got, err, cause)
		}
	}
}

// withCheckDigits is the official arithmetic, written apart from the package's own.
func withCheckDigits(body string) string {
	weights := []int{6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2}
	for range 2 {
		sum := 0
		for i, weight := range weights[len(weights)-len(body):] {
			sum += int(body[i]-48) * weight
		}
		body += fmt.Sprint(map[bool]int{true: 11 - sum%11}[sum%11 >= 2])
	}
	return body
}

func validCNPJ(pattern string) *rapid.Generator[string] {
	return rapid.Map(rapid.StringMatching(pattern), withCheckDigits)
}

func TestAnyValidCNPJSurvivesNoise(t *testing.T) {
	noise := rapid.SampledFrom([]string{"", "", " ", "/", "-", "—", "\u200b", "\ufeff", "\u00ad", "'", "\t"})
	Check(t, func(t *rapid.T) {
		cnpj := validCNPJ(`[0-9A-Z]{7}[1-9A-Z][0-9A-DF-Z]{4}`).Draw(t, "cnpj")
		typed := rapid.SampledFrom([]string{"", "CNPJ: ", "cnpj/mf nº "}).Draw(t, "label")
		for _, r := range strings.ToLower(cnpj) {
			typed += string(r) + noise.Draw(t, "noise")
		}
		got, warning, err := brazil.ParseCNPJ(typed)
		if string(got) != cnpj || warning != "" || err != nil {
			t.Fatalf("ParseCNPJ(%q) = %q, %q, %v", typed, got, warning, err)
		}
		if found := brazil.FindCNPJs("ver (" + got.Formatted() + "), e " + cnpj + "."); len(found) != 1 || found[0] != got {
			t.Fatalf("FindCNPJs = %v", found)
		}
	})
}

func TestAnyOtherCheckDigitsAreRefused(t *testing.T) {
	Check(t, func(t *rapid.T) {
		cnpj := validCNPJ(`[0-9A-Z]{12}`).Draw(t, "cnpj")
		other := cnpj[:12] + rapid.StringMatching(`\d\d`).Filter(func(digits string) bool { return digits != cnpj[12:] }).Draw(t, "digits")
		if got, _, err := brazil.ParseCNPJ(other); err == nil {
			t.Fatalf("ParseCNPJ(%q) = %q", other, got)
		}
	})
}

func TestLostZerosAreRestoredOrRefusedButNeverMisread(t *testing.T) {
	Check(t, func(t *rapid.T) {
		cnpj := validCNPJ(`0[0-9]{10}[1-9]`).Draw(t, "cnpj")
		short := strings.TrimLeft(cnpj, "0")
		got, warning, err := brazil.ParseCNPJ(short)
		if ambiguous := len(short) == 8 || len(short) == 11; err != nil && ambiguous && strings.Contains(err.Error(), brazil.CNPJ(cnpj).Formatted()) {
			return
		}
		if string(got) != cnpj || warning == "" {
			t.Fatalf("ParseCNPJ(%q) = %q, %q, %v", short, got, warning, err)
		}
	})
}

func TestParsersGiveAValidValueOrAnError(t *testing.T) {
	Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[0-9A-Ea.,/+ -]{0,20}`)).Draw(t, "text")
		if cnpj, _, err := brazil.ParseCNPJ(text); cnpj.Valid() == (err != nil) {
			t.Fatalf("ParseCNPJ(%q) = %q, %v", text, cnpj, err)
		}
		if cep, _, err := brazil.ParseCEP(text); (len(brazil.Digits(string(cep))) == 8) == (err != nil) {
			t.Fatalf("ParseCEP(%q) = %q, %v", text, cep, err)
		}
	})
}

func TestParseCEP(t *testing.T) {
	for input, want := range map[string]string{
		"01001-000": "01001000", "CEP: 20.031–170\u200b": "20031170", "1001000": "01001000 padded", "1001-000": "01001000 padded",
		"20031-17": "has 7", "20.031.17": "has 7", "0100100": "has 7", "010010000": "has 9", "O1001-000": "letters", "00000-000": "all zeros", "01001_000": "stray",
	} {
		cep, warning, err := brazil.ParseCEP(input)
		got := string(cep) + map[bool]string{true: " padded"}[warning != ""]
		if (err == nil && got != want) || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("ParseCEP(%q) = %q, %v; want %q", input, got, err, want)
		}
	}
}

func TestMaskCPFs(t *testing.T) {
	for input, want := range map[string]string{
		"CPF 123.456.789-09.":                   "CPF ***456789**.",
		"12345678909":                           "***456789**",
		"sala 12 123.456.789-09 e x98765432100": "sala 12 ***456789** e x***654321**",
		"123 456 789 09, 123456789-09":          "***456789**, ***456789**",
		"123.456.789—09 123 . 456 . 789-09 123,456,789-09 CPF:00012345678909": "***456789** ***456789** ***456789** CPF:***456789**",
		"123.456.789/09":                    "***456789**",
		"typo 123.456.789-00":               "typo ***456789**",
		"0.052.998/2247-25 052.998/2247-25": "***982247** ***982247**",
		"00.052.998/2247-25":                "***982247**",
	} {
		WantEqual(t, brazil.MaskCPFs(input), want)
	}
	for _, kept := range []string{"11.222.333/0001-81", "11222333000181", "fone 11987654321", "R$ 205.431.960.490,52", "0008659-09.2014.8.22.0005", "123456789091"} {
		WantEqual(t, brazil.MaskCPFs(kept), kept)
	}
	WantEqual(t, brazil.MaskURL("https://x.example/?q=JOSE%2012345678909&b=123.456.789%2D09"), "https://x.example/?q=JOSE%20***456789**&b=***456789**")
	WantEqual(t, brazil.MaskName("JOSE INVENTADO 12345678900"), "JOSE INVENTADO ***456789**")
}

func TestDocument(t *testing.T) {
	for input, want := range map[string]string{
		"***123456**": "***123456**", "***.123.456-**": "***123456**", "123.456.789-09": "***456789**", "00012345678909": "***456789**",
		"11.222.333/0001-81": Bakery, "11222333": "11222333", "***000000**": "", "": "", "********": "", "1234567": "",
	} {
		WantEqual(t, brazil.Document(input), want)
	}
}
