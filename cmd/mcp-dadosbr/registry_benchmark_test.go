package main

import (
	"flag"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var fullSize = flag.Bool("full-size", false, "also benchmark a registry of 74 million establishments")

// BenchmarkRegistry imports a synthetic release and searches it over MCP. Use -benchtime 1x.
func BenchmarkRegistry(b *testing.B) {
	if _, err := exec.LookPath("unzip"); err != nil {
		b.Skip("unzip is the yardstick, and it is not installed")
	}
	for _, size := range []int{500_000, 5_000_000, 74_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			if size > 5_000_000 && !*fullSize {
				b.Skip("the size of Brazil takes about an hour and 45 GB of disk; ask for it with -full-size")
			}
			for b.Loop() {
				w, dir := newWorld(b, "DADOSBR_OFFLINE=true"), b.TempDir()
				known, named := generate(b, dir, size)
				measureImport(b, w, dir)
				measureSearches(b, startRaw(b, w), known)
				measureRetyping(b, w.connect(), named)
			}
		})
	}
}

// generate writes a release, and returns some of its companies that have a person as partner, and a thousand head offices of any kind.
func generate(t testing.TB, dir string, size int) (known, named []brazil.Company) {
	generateEach(t, dir, size, func(i int, company brazil.Company) {
		if i%max(1, size/2000) == 0 && len(company.QSA) > 0 && company.QSA[0].Tipo == brazil.PessoaFisica {
			known = append(known, company)
		}
		if len(named) < 1000 && i >= len(named)*(size/1000) && company.MatrizFilial == brazil.Matriz {
			named = append(named, company)
		}
	})
	return known, named
}

func generateEach(t testing.TB, dir string, size int, visit func(int, brazil.Company)) {
	release, generator := Must(sample.NewRelease(dir, today()))(t), sample.NewGenerator(1)
	for i := range size {
		company := generator.Next()
		release.Add(company)
		visit(i, company)
	}
	if err := release.Close(); err != nil {
		t.Fatal(err)
	}
}

// watch runs a command, calling meanwhile ten times a second, and returns its peak memory in MiB.
func watch(t testing.TB, command *exec.Cmd, meanwhile func()) (peak float64) {
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case err := <-ended:
			return Must(peak, err)(t)
		case <-time.After(100 * time.Millisecond):
			peak = max(peak, memory(command.Process.Pid, "VmHWM"))
			meanwhile()
		}
	}
}

func sizeOf(dir string) (bytes float64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				bytes += float64(info.Size())
			}
		}
		return nil
	})
	return bytes
}

func cpuOf(command *exec.Cmd) float64 {
	return (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
}

func measureImport(b *testing.B, w *world, dir string) {
	unzip := exec.Command("unzip", "-p", filepath.Join(dir, "*.zip"))
	if err := unzip.Run(); err != nil {
		b.Fatal(err)
	}
	command, started, peakDisk := w.command("registry", "import", dir), time.Now(), 0.0
	peakMemory := watch(b, command, func() { peakDisk = max(peakDisk, sizeOf(w.home)) })
	for unit, figure := range map[string]float64{
		"wall-s": time.Since(started).Seconds(), "cpu-s": cpuOf(command), "cpu/unzip": cpuOf(command) / cpuOf(unzip), "peak-MiB": peakMemory,
		"zips-MB": sizeOf(dir) / 1e6, "disk/zips": sizeOf(w.home) / sizeOf(dir), "peak-disk/zips": peakDisk / sizeOf(dir),
	} {
		b.ReportMetric(figure, unit)
	}
}

func measureSearches(b *testing.B, s rawServer, known []brazil.Company) {
	common := []string{"ltda", "silva", "maria", "comercio", "comercio ltda", "maria silva", "servicos santos ltda", "jose santos silva"}
	times := map[string][]time.Duration{}
	timed := func(unit, tool string, args Args, want string) {
		times[unit] = append(times[unit], s.call(b, tool, args, want))
	}
	for _, c := range known {
		timed("lookup", "cnpj_lookup", Args{"cnpj": c.CNPJ}, c.RazaoSocial)
	}
	for i, c := range known {
		timed("partner", "company_find", Args{"partner": c.QSA[0].Nome}, `"qsa"`)
		timed("document", "company_find", Args{"partner_document": c.QSA[0].Documento}, c.QSA[0].Documento)
		timed("name", "company_find", Args{"name": strings.ToLower(c.RazaoSocial)}, `"razao_social"`)
		timed("common:"+strings.ReplaceAll(common[i%len(common)], " ", "+"), "company_find", Args{"name": common[i%len(common)]}, `"razao_social"`)
	}
	var slowest time.Duration
	for unit, all := range times {
		if strings.HasPrefix(unit, "common:") {
			slowest = max(slowest, median(all))
		} else {
			b.ReportMetric(micros(median(all))/1000, unit+"-ms")
		}
	}
	b.ReportMetric(micros(slowest)/1000, "slowest-common-ms")
}
