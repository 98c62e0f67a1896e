package pgfn_test

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pgfn"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const (
	branch     = "11222333000262"
	collection = "Em cobrança"
)

// read returns the records of published files, by root.
func read(t testing.TB, contents ...string) (map[string][]casefile.Record, source.Summary, error) {
	var files []source.File
	for _, content := range contents {
		files = append(files, source.File{Content: io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))), Encoding: charmap.Windows1252})
	}
	scratch := Must(os.CreateTemp(t.TempDir(), ""))(t)
	defer scratch.Close()
	records := map[string][]casefile.Record{}
	summary, err := pgfn.Read(t.Context(), files, source.Loader{
		Add: func(root string, record casefile.Record) error {
			records[root] = append(records[root], record)
			return nil
		},
		Scratch: func() (*os.File, error) { return scratch, nil },
	})
	return records, summary, err
}

func file(system string, debts ...Debt) string { return Windows1252(Debts(system, debts...)) }

func debt(cnpj brazil.CNPJ, role, number, situation, amount string) Debt {
	return Debt{CNPJ: cnpj, Role: role, Number: number, Situation: situation, Amount: amount}
}

func TestADebtCountsOnceForARootAndAsItsOwnIfAnyRowSaysSo(t *testing.T) {
	sida := Zip(
		"arquivo_lai_SIDA_1_202609.csv", file("SIDA", debt(branch, "CORRESPONSAVEL", "1", collection, "10.00"), debt(Bakery, "SOLIDARIO", "2", collection, "5.5")),
		"arquivo_lai_SIDA_-9_202609.csv", file("SIDA", debt(Bakery, "PRINCIPAL", "1", collection, "10.00"), debt(branch, "CORRESPONSAVEL", "2", collection, "5.5")),
		"__MACOSX/._a.csv", "\x00", "md5_a.csv", "1f", "~$a.csv", "", "pasta/", "",
		"arquivo_lai_SIDA_NA_202609.csv", file("SIDA", debt(Bakery, "PRINCIPAL", "3", collection, ".33"), debt(Bakery, "PRINCIPAL", "4", "Não se aplica", ".00")))
	// A number in another system is another debt, and an undefined byte in a name does no harm.
	prev := strings.Replace(file("PREV", debt(Bakery, "Principal", "1", "Benefício Fiscal", "20")), "DEVEDORA", "DEVEDORA\x81", 1)
	records, summary, err := read(t, sida, prev, file("FGTS"))
	WantEqual(t, []any{summary, err, len(records)}, []any{source.Summary{Rows: 12, DataDate: "2026-09-30"}, nil, 1})
	Parse(t, JSON(records["11222333"])).Want(t,
		"*.amount", `["10.33","0.00","20.00","5.50"]`, "*.list", `["SIDA","SIDA","PREV","SIDA"]`, "*.type", `["Em cobrança","Não se aplica","Benefício Fiscal","Em cobrança"]`,
		"0.text", "2 inscrição(ões), 2 em juízo", "3.status", "corresponsável")
}

func TestTotalsEqualAPlainSum(t *testing.T) {
	Check(t, func(r *rapid.T) {
		type key struct{ root, number string }
		principal, debts := map[key]bool{}, []Debt{}
		for range rapid.IntRange(1, 40).Draw(r, "rows") {
			cnpj, number := brazil.UsualHeadOffice(fmt.Sprint(70000000+rapid.IntRange(0, 3).Draw(r, "root"))), rapid.IntRange(1, 6).Draw(r, "number")
			role := rapid.SampledFrom([]string{"PRINCIPAL", "CORRESPONSAVEL"}).Draw(r, "role")
			debts = append(debts, debt(cnpj, role, fmt.Sprint(number), collection, fmt.Sprint(number, ".00")))
			principal[key{cnpj.Root(), fmt.Sprint(number)}] = principal[key{cnpj.Root(), fmt.Sprint(number)}] || role == "PRINCIPAL"
		}
		want, got := map[string]float64{}, map[string]float64{}
		for k, own := range principal {
			want[fmt.Sprint(k.root, !own)] += float64(k.number[0] - '0')
		}
		records, _, _ := read(t, file("SIDA", debts...))
		for root, totals := range records {
			for _, total := range totals {
				got[fmt.Sprint(root, pgfn.CoDebtor(total))], _ = total.Amount.Rat().Float64()
			}
		}
		WantEqual(t, got, want)
	})
}

func TestAMalformedRowIsCountedAndMarksItsCompany(t *testing.T) {
	good := file("SIDA", debt(Bakery, "PRINCIPAL", "1", collection, "1.00"))
	for _, text := range []string{strings.Replace(good, "DEVEDORA INVENTADA", "A; B", 1), file("SIDA", debt(Bakery, "PRINCIPAL", "1", "", "1.00"))} {
		records, summary, _ := read(t, text)
		WantEqual(t, summary.Unmatchable, 1)
		Parse(t, JSON(records["11222333"])).Want(t, "0.certainty", "probable", "0.amount", "")
	}
}

func TestADamagedDocumentMarksItsCompanyAndGivesNobodyItsDebt(t *testing.T) {
	good := file("SIDA", debt(Bakery, "PRINCIPAL", "1", collection, "1.00"))
	name := source.DamagedKey("DEVEDORA INVENTADA - ME")
	for document, parties := range map[string][]string{
		"7000000000130.0":    {"07000000", name},
		"11.222.333/0001":    {"11222333", name},
		"11.222.333/0001 81": {"11222333", name},
		"12.222.333/0001-81": {"12222333", name},
		"00.000.000/0000-00": {name},
		"ilegivel":           {name},
	} {
		records, summary, err := read(t, strings.Replace(good, brazil.CNPJ(Bakery).Formatted(), document, 1))
		WantEqual(t, []any{document, err, summary.Unmatchable, slices.Sorted(maps.Keys(records))}, []any{document, nil, 1, parties})
		for _, marks := range records {
			Parse(t, JSON(marks)).Want(t, "0.certainty", "probable", "0.amount", "")
		}
	}
}

func TestAPersonsDebtIsDroppedEvenIfTheirPaddedCPFIsAValidCNPJ(t *testing.T) {
	text := strings.Replace(file("SIDA", debt(Bakery, "PRINCIPAL", "1", collection, "1.00")),
		Windows1252(brazil.CNPJ(Bakery).Formatted()+";Pessoa jurídica"), Windows1252("00000123456797;Pessoa física"), 1)
	records, summary, err := read(t, text)
	WantEqual(t, []any{len(records), summary.Unmatchable, err}, []any{0, 0, nil})
}

func TestAFingerprintChangesWithTheDebtsAndNotWithTheirAmountsOrOrder(t *testing.T) {
	fingerprint := func(amount string, numbers ...string) string {
		var debts []Debt
		for _, number := range numbers {
			debts = append(debts, debt(Bakery, "PRINCIPAL", number, collection, amount))
		}
		records, _, _ := read(t, file("SIDA", debts...))
		return records["11222333"][0].Fingerprint
	}
	// Flags' ids rest on it, so its value is fixed.
	WantEqual(t, []string{fingerprint("1.00", "1", "4"), fingerprint("2.00", "4", "1")}, []string{"k8fvs8", "k8fvs8"})
	WantEqual(t, fingerprint("1.00", "2", "3") == fingerprint("1.00", "1", "4"), false)
}

func TestFilesThatWouldGiveWrongTotalsAreRefused(t *testing.T) {
	good := file("SIDA", debt(Bakery, "PRINCIPAL", "6050100309711", collection, "1650.99"))
	for cause, contents := range map[string][]string{
		"cut short":    {strings.TrimSuffix(good, "9\r\n")},
		"damaged":      {Zip("a.csv", good)[:90]},
		"rounded":      {strings.Replace(good, "6050100309711", "6,0501E+12", 1)},
		"garbled":      {Debts("SIDA", debt(Bakery, "PRINCIPAL", "1", collection, "1.00"))},
		"not the head": {strings.ReplaceAll(good, ";", ",")},
		"two quarters": {Zip("a_202606.csv", good), Zip("b_202609.csv", file("FGTS"))},
	} {
		_, _, err := read(t, contents...)
		WantText(t, fmt.Sprint(err), cause)
	}
}

func TestEachSystemsZipIsKnownUnderItsDriftingNames(t *testing.T) {
	for _, general := range []string{"Dados_abertos_Nao_Previdenciario.zip", "Nao_Previdenciariozip.zip", "Dados_abertos_Sistema_SIDA.zip"} {
		WantEqual(t, pgfn.Zips([]string{"x_FGTS.zip", "x_Previdenciario.zip", general, "leia_SIDA.pdf"}), []string{general, "x_Previdenciario.zip", "x_FGTS.zip"})
		WantEqual(t, pgfn.Zips([]string{"x_FGTS.zip", general}), nil)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(file("SIDA", debt(Bakery, "PRINCIPAL", "1", collection, "1.00")))
	f.Fuzz(func(t *testing.T, content string) {
		records, _, _ := read(t, content)
		for root, totals := range records {
			if (len(root) != 8 && totals[0].Certainty == "") || totals[0].Amount.Rat().Sign() < 0 {
				t.Errorf("%q has %+v", root, totals)
			}
		}
	})
}
