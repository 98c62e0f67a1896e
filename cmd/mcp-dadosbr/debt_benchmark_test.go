package main

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/klauspost/compress/flate"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// writeDebts writes a SIDA zip in six members, with the real file's columns and about its shares
// of people, co-debtors and situations. There is one company for every six rows, in no order.
func writeDebts(b *testing.B, rows int) (path string) {
	path = filepath.Join(b.TempDir(), "SIDA.zip")
	file := Must(os.Create(path))(b)
	archive := zip.NewWriter(file)
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, 5) })
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(values ...string) func() string {
		for i := range values {
			values[i] = Windows1252(values[i])
		}
		return func() string { return values[random.IntN(len(values))] }
	}
	role := pick("PRINCIPAL", "PRINCIPAL", "CORRESPONSAVEL")
	place := pick("SP;SAO PAULO", "MG;SETE LAGOAS", "RS;PORTO ALEGRE", "BA;BAHIA", "PE;RECIFE")
	situation := pick("Em cobrança;ATIVA AJUIZADA", "Em cobrança;ATIVA NAO PRIORIZADA PARA AJUIZAMENTO", "Em cobrança;ATIVA EM COBRANCA",
		"Benefício Fiscal;ATIVA AJUIZADA NEGOCIADA NO SISPAR", "Garantia;ATIVA AJUIZADA - GARANTIA - PENHORA")
	revenue := pick("Receita da dívida ativa - COFINS", "Receita da dívida ativa - IRPJ", "Receita da dívida ativa - Simples Nacional", "R D Ativa - Multa Isolada")
	trade, sued := pick("COMERCIO DE ALIMENTOS", "TRANSPORTES", "CONSTRUTORA", "SERVICOS GERAIS"), pick("SIM", "NAO")
	company, person := Windows1252("Pessoa jurídica"), Windows1252("Pessoa física")

	for member := range 6 {
		out := bufio.NewWriter(Must(archive.Create(fmt.Sprintf("arquivo_lai_SIDA_%d.csv", member+1)))(b))
		fmt.Fprint(out, "CPF_CNPJ;TIPO_PESSOA;TIPO_DEVEDOR;NOME_DEVEDOR;UF_DEVEDOR;UNIDADE_RESPONSAVEL;NUMERO_INSCRICAO;TIPO_SITUACAO_INSCRICAO;",
			"SITUACAO_INSCRICAO;RECEITA_PRINCIPAL;DATA_INSCRICAO;INDICADOR_AJUIZADO;VALOR_CONSOLIDADO\n")
		for row := member; row < rows; row += 6 {
			number := random.IntN(rows / 6)
			party := brazil.UsualHeadOffice(strconv.Itoa(10_000_000+number)).Formatted() + ";" + company
			if row%10 < 3 {
				party = fmt.Sprintf("XXX%03d.%03dXX;%s", number/1000%1000, number%1000, person)
			}
			fmt.Fprintf(out, "%s;%s;INVENTADA %d %s LTDA;%s;%d;%s;%s;%02d/%02d/%d;%s;%d.%02d\n", party, role(), number, trade(), place(), 8e12+random.Int64N(1e12),
				situation(), revenue(), 1+random.IntN(28), 1+random.IntN(12), 1995+random.IntN(31), sued(), random.IntN(90_000), random.IntN(100))
		}
		WantEqual(b, out.Flush(), nil)
	}
	WantEqual(b, archive.Close(), nil)
	WantEqual(b, file.Close(), nil)
	return path
}

// BenchmarkDebts downloads and loads 5 million rows of federal debt, or as many as
// DADOSBR_TEST_DEBT_ROWS says. Use -benchtime 1x.
func BenchmarkDebts(b *testing.B) {
	rows, err := strconv.Atoi(os.Getenv("DADOSBR_TEST_DEBT_ROWS"))
	if err != nil {
		rows = 5_000_000
	}
	path := writeDebts(b, rows)
	for b.Loop() {
		w := vettingWorld(b)
		w.Route(w.PublishDebts(today())+generalDebts, func(rw http.ResponseWriter, r *http.Request) { http.ServeFile(rw, r, path) })
		update, started := w.command("lists", "update", "tax_debt"), time.Now()
		b.ReportMetric(watch(b, update, func() {}), "MiB")
		b.ReportMetric(time.Since(started).Seconds(), "s")
		WantText(b, w.json(0, "lists", "status").String(), `"rows":`+JSON(rows+2))

		unzip := exec.Command("unzip", "-p", path)
		WantEqual(b, unzip.Run(), nil)
		b.ReportMetric(cpuOf(update), "cpu-s")
		b.ReportMetric(cpuOf(update)/cpuOf(unzip), "×unzip")
		b.ReportMetric(sizeOf(path)/1e6, "zip-MB")
		b.ReportMetric(sizeOf(w.home)/1e6, "stored-MB")
	}
}
