package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// BenchmarkHistory imports one synthetic release with and without the month before it. Use -benchtime 1x.
func BenchmarkHistory(b *testing.B) {
	for _, size := range []int{500_000, 5_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				earlier, later := twoMonths(b, size)
				alone, second := newWorld(b, "DADOSBR_OFFLINE=true"), newWorld(b, "DADOSBR_OFFLINE=true")
				// The first import of each data folder has no history to keep, and their mean is the yardstick.
				plain := (alone.cpuOf("registry", "import", later) + second.cpuOf("registry", "import", earlier)) / 2
				withHistory := second.cpuOf("registry", "import", later)
				b.ReportMetric(plain, "import-cpu-s")
				b.ReportMetric(100*(withHistory/plain-1), "added-cpu-%")
				b.ReportMetric(100*(sizeOf(second.home)/sizeOf(alone.home)-1), "added-disk-%")
				b.ReportMetric(100*alone.cpuOf("registry", "history", earlier)/plain, "earlier-month-cpu-%")
			}
		})
	}
}

func (w *world) cpuOf(args ...string) float64 {
	command := w.command(args...)
	Must(command.Output())(w.t)
	return cpuOf(command)
}

// twoMonths writes two releases, in the second of which one partner in a hundred has given way to another.
func twoMonths(b *testing.B, size int) (earlierDir, laterDir string) {
	earlierDir, laterDir = b.TempDir(), b.TempDir()
	earlier := Must(sample.NewRelease(earlierDir, today().AddDays(-30)))(b)
	partners := 0
	later, generator := Must(sample.NewRelease(laterDir, today()))(b), sample.NewGenerator(1)
	for range size {
		company := generator.Next()
		earlier.Add(company)
		company.QSA = slices.Clone(company.QSA)
		for i := range company.QSA {
			if partners++; partners%100 == 0 {
				company.QSA[i] = generator.Partner()
				company.QSA[i].DataEntrada = today().AddDays(-partners % 29)
			}
		}
		later.Add(company)
	}
	WantEqual(b, []error{earlier.Close(), later.Close()}, []error{nil, nil})
	return earlierDir, laterDir
}

// BenchmarkCooperatives compares 50 companies of 9,000 partners each, flags included. Use -benchtime 1x.
func BenchmarkCooperatives(b *testing.B) {
	for name, step := range map[string]int{"strangers": 9000, "the same members": 0} {
		b.Run(name, func(b *testing.B) {
			companies := cooperatives(50, 9000, step)
			w := vettingWorld(b).with("DADOSBR_CNPJ_PROVIDERS=registry").load(companies...)
			w.vet(string(companies[0].CNPJ)) // This downloads the lists.
			c := w.connect()
			for b.Loop() {
				graph := c.Data("cnpj_links", Args{"cnpjs": cnpjsOf(companies)})
				vetted := slices.DeleteFunc(graph.At("nodes").Items(), func(node Value) bool { return node.At("partial").String() != "" })
				b.ReportMetric(float64(len(vetted)), "vetted")
			}
		})
	}
}

// cooperatives share members unless step, by which the first member's number grows, is at least their number.
func cooperatives(count, members, step int) (companies []brazil.Company) {
	for n := range count {
		company := unrelated(n + 1)
		company.QSA = nil
		for member := n * step; member < n*step+members; member++ {
			company.QSA = append(company.QSA, person(fmt.Sprint("COOPERADO INVENTADO ", member), member+1))
		}
		companies = append(companies, company)
	}
	return companies
}

func cnpjsOf(companies []brazil.Company) (cnpjs []brazil.CNPJ) {
	for _, company := range companies {
		cnpjs = append(cnpjs, company.CNPJ)
	}
	return cnpjs
}
