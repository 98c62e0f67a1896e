package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// screeningBench has a release of 500,000 establishments, a CEIS of 24,000 rows, and the rows of
// a workbook of 100,000 suppliers.
type screeningBench struct {
	b         *testing.B
	release   string
	ceis      string
	rows      [][]any
	companies []brazil.CNPJ
}

func newScreeningBench(b *testing.B) *screeningBench {
	s := &screeningBench{b: b, release: b.TempDir(), rows: [][]any{{"Código", "Fornecedor", "CNPJ"}}}
	var sanctions []Sanction
	generateEach(b, s.release, 500_000, func(i int, company brazil.Company) {
		s.companies = append(s.companies, company.CNPJ)
		if i%5 == 0 {
			s.rows = append(s.rows, []any{i, company.RazaoSocial, company.CNPJ.Formatted()})
		}
		if i%21 == 0 {
			sanctions = append(sanctions, Sanction{Document: string(company.CNPJ), Name: "INVENTADA", Category: unfit, Start: "01/01/2020"})
		}
	})
	s.ceis = Sanctions("ceis", sanctions...)
	return s
}

// install returns a machine on which a program has stored the registry and the lists.
func (s *screeningBench) install(program string) *world {
	w := vettingWorld(s.b).with("DADOSBR_CNPJ_PROVIDERS=registry")
	w.program = program
	w.Publish("ceis", s.ceis)
	w.json(0, "registry", "import", s.release)
	w.json(0, "lists", "update")
	return w
}

// installWithEveryList also stores the other lists at about their real sizes, but for the debts,
// which name one company in five.
func (s *screeningBench) installWithEveryList() *world {
	w := s.install(binary)
	var debts []Debt
	var offices, embargoes []string
	var accounts, penalties []Args
	for i, company := range s.companies {
		name, document := fmt.Sprint("PESSOA INVENTADA ", i), fmt.Sprintf("***%06d**", i+1)
		if i/5%5 == 0 {
			debts = append(debts, Debt{CNPJ: company, Role: "PRINCIPAL", Number: fmt.Sprint(i), Situation: "Em cobrança", Amount: "1500.00"})
		}
		if i%501 == 1 {
			document = string(company)
		}
		if i < 130_000 {
			offices = append(offices, fmt.Sprintf("***%06d**;%s;01/01/2021;31/12/2024;31/12/2029", i+1, name))
		}
		if i < 110_000 {
			embargoes = append(embargoes, document+";"+name+";2020-01-01;N;;")
		}
		if i < 48_000 {
			accounts = append(accounts, Ruling(document, name, "01/01/2020", ""))
		}
		if i < 17_000 {
			penalties = append(penalties, Penalty(document, name, "MULTA", "2024-01-01", 1000))
		}
	}
	w.PublishDebts(today(), debts...)
	w.Route(CGU+"pep/", OK(Windows1252(Offices(offices...))))
	w.Route(Accounts, OK(JSON(accounts)))
	w.Route(IBAMA, OK(Embargoes(embargoes...)))
	w.Route(BCB, OK(JSON(Args{"value": penalties})))
	w.json(0, "lists", "update", "pep", "tcu_accounts", "tax_debt", "embargoes", "central_bank")
	return w
}

func (s *screeningBench) workbook(size int) string {
	return WriteFile(s.b, fmt.Sprint(size, ".xlsx"), workbook(s.b, nil, s.rows[:size+1]...))
}

func timeScreening(b *testing.B, w *world, args ...string) (took time.Duration, peak float64) {
	command := w.command(append([]string{"screen", "--out", filepath.Join(b.TempDir(), "out.xlsx")}, args...)...)
	started := time.Now()
	peak = watch(b, command, func() {})
	return time.Since(started), peak
}

// BenchmarkScreening screens a workbook into a workbook: a list's first run, and its second. Use -benchtime 1x.
func BenchmarkScreening(b *testing.B) {
	bench := newScreeningBench(b)
	w := bench.installWithEveryList()
	for _, size := range []int{10_000, 100_000} {
		file := bench.workbook(size)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				for _, run := range []string{"first", "second"} {
					took, peak := timeScreening(b, w, file)
					b.ReportMetric(took.Seconds(), run+"-s")
					b.ReportMetric(peak, run+"-MiB")
				}
			}
		})
	}
}

// invoices returns a folder with an NF-e from each of the workbook's first suppliers, on the days of the last year in turn.
func (s *screeningBench) invoices(size int) string {
	folder := s.b.TempDir()
	for i, row := range s.rows[1 : size+1] {
		invoice := Sale{Number: i, Issuer: brazil.Squeeze(fmt.Sprint(row[2])), Name: fmt.Sprint(row[1]), Day: today().AddDays(-i % 365), Value: "1500.00"}
		WantEqual(s.b, os.WriteFile(filepath.Join(folder, invoice.Key()+".xml"), []byte(invoice.Goods()), 0o600), nil)
	}
	return folder
}

// BenchmarkInvoices screens 10,000 rows, 10,000 invoices and 100,000 invoices in turn, three times each
// and each time as a new list, and gives the medians and the highest peak. Use -benchtime 1x.
func BenchmarkInvoices(b *testing.B) {
	bench := newScreeningBench(b)
	w := bench.installWithEveryList()
	inputs := []string{bench.workbook(10_000), bench.invoices(10_000), bench.invoices(100_000)}
	for b.Loop() {
		times, highest := make([][]time.Duration, len(inputs)), 0.0
		for round := range 3 {
			for i, input := range inputs {
				took, peak := timeScreening(b, w, input, "--list", fmt.Sprint("round ", round, ", input ", i))
				times[i], highest = append(times[i], took), max(highest, peak)
			}
		}
		for i, name := range []string{"10000-rows-s", "10000-invoices-s", "100000-invoices-s"} {
			b.ReportMetric(median(times[i]).Seconds(), name)
		}
		b.ReportMetric(highest, "peak-MiB")
	}
}

// BenchmarkBesideBaseline screens 10,000 rows with this binary and with another in turn, seven
// times each, and gives the medians. Use -benchtime 1x.
func BenchmarkBesideBaseline(b *testing.B) {
	baseline := os.Getenv("DADOSBR_TEST_BASELINE")
	if baseline == "" {
		b.Skip("DADOSBR_TEST_BASELINE does not name a binary to compare with.")
	}
	bench := newScreeningBench(b)
	ours, theirs := bench.installWithEveryList(), bench.install(baseline)
	file := bench.workbook(10_000)
	for b.Loop() {
		times := map[*world][]time.Duration{}
		for round := range 7 {
			for _, w := range []*world{ours, theirs} {
				took, _ := timeScreening(b, w, file, "--list", fmt.Sprint("round ", round))
				times[w] = append(times[w], took)
			}
		}
		b.ReportMetric(median(times[ours]).Seconds(), "ours-s")
		b.ReportMetric(median(times[theirs]).Seconds(), "baseline-s")
		b.ReportMetric(median(times[ours]).Seconds()/median(times[theirs]).Seconds(), "ratio")
	}
}

// BenchmarkLocalDossier times dossiers of different companies with every list stored and the
// registry imported, leaving out the TCU's certificate, which is the only work that is not local. Use -benchtime 1x.
func BenchmarkLocalDossier(b *testing.B) {
	bench := newScreeningBench(b)
	w := bench.installWithEveryList()
	for b.Loop() {
		s := startRaw(b, w.with("DADOSBR_SKIP_CHECKS=tcu"))
		var times []time.Duration
		for i := 0; i < len(bench.companies); i += 997 {
			times = append(times, s.call(b, "cnpj_intelligence", Args{"cnpj": bench.companies[i]}, `"check":"central_bank"`))
		}
		b.ReportMetric(micros(median(times))/1000, "ms")

		clean := w.with("DADOSBR_CNPJ_PROVIDERS=opencnpj").connect().Call("cnpj_intelligence", Args{"cnpj": Bakery}).Want(b, "data.complete", true, "data.flags", "[]")
		b.ReportMetric(float64(len(clean.String())), "clean-bytes")
	}
}
