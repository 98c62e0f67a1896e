package main

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// BenchmarkAudit audits 10,000 stored contracts, each with another supplier and one in ten under a small waiver, into a workbook.
// It screens the same suppliers in turn, five times each, and gives the medians. Use -benchtime 1x.
func BenchmarkAudit(b *testing.B) {
	const size = 10_000
	bench := newScreeningBench(b)
	w := &auditWorld{bench.installWithEveryList().with("DADOSBR_PNCP_RATE=0"), &sample.PNCP{}}
	w.Route(PNCP, Answering(w.pncp.Answer))
	for i, row := range bench.rows[1 : size+1] {
		day, company := today().AddDays(-i%360), brazil.Company{CNPJ: brazil.CNPJ(brazil.Squeeze(fmt.Sprint(row[2]))), RazaoSocial: fmt.Sprint(row[1])}
		contract := w.sign(cityHall, company, day, float64(1000+i*37%200_000))
		if i%10 == 0 {
			contract.Purchase = w.waive(cityHall, day, contract.Value/4, company.RazaoSocial).ID()
		}
	}
	w.json(0, "audit", string(cityHall.CNPJ)).Want(b, "data.totals.audited", size)
	file := bench.workbook(size)
	for b.Loop() {
		var audits, screenings []time.Duration
		highest := 0.0
		for round := range 5 {
			started := time.Now()
			peak := watch(b, w.command("audit", string(cityHall.CNPJ), "--out", filepath.Join(b.TempDir(), "out.xlsx")), func() {})
			audits, highest = append(audits, time.Since(started)), max(highest, peak)
			took, _ := timeScreening(b, w.world, file, "--list", fmt.Sprint("round ", round))
			screenings = append(screenings, took)
		}
		b.ReportMetric(median(audits).Seconds(), "audit-s")
		b.ReportMetric(median(screenings).Seconds(), "screening-s")
		b.ReportMetric(median(audits).Seconds()/median(screenings).Seconds(), "ratio")
		b.ReportMetric(highest, "peak-MiB")
	}
}
