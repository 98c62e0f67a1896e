package pncp

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const today brazil.Date = "2026-12-25"

var cityHall = sample.Body{CNPJ: testkit.Bakery, Name: "MUNICIPIO DE VILA EXEMPLO", Sphere: Municipal}

// answering is a Service that needs no network.
type answering func(address *url.URL) (status int, body []byte)

func (a answering) Do(_ context.Context, request httpclient.Request) (*httpclient.Response, error) {
	address, _ := url.Parse(request.URL)
	response := &httpclient.Response{}
	response.Status, response.Body = a(address)
	return response, request.Read(response)
}

func readingOf(service Service) *Reading {
	return NewOver(service, cache.New(cache.Options{})).Resume(&Progress{Today: today})
}

func recording(t *testing.T, name string) *httpclient.Response {
	return &httpclient.Response{Status: http.StatusOK, Body: []byte(testkit.Recorded(t, "money", "pncp/"+name))}
}

func anyRow[T any](T) bool { return true }

func TestRecordedContracts(t *testing.T) {
	read := func(name string) testkit.Value {
		return testkit.Parse(t, testkit.JSON(testkit.Must(readPage[Contract, wireContract](recording(t, name), anyRow))(t)))
	}
	read("contratos_whole_window.json").Want(t, "rows.#", 49, "total", 49, "pages", 1)
	read("contratos_municipal_wire.json").Want(t, "rows.#", 35, "rows.0.id", "83102277000152-2-000018/2025", "rows.0.purchase", "83102277000152-1-000013/2025",
		"rows.0.supplier.cnpj", "18356265000192", "rows.0.day", "2025-03-11", "rows.0.value", "39000.00", "rows.0.number", "029/2025", "rows.0.unit", "1",
		"rows.0.buyer", `{"cnpj":"83102277000152","name":"MUNICIPIO DE ITAJAI","sphere":"M","town":"Itajaí","uf":"SC"}`, "rows.1.noPurchase", "")

	var inflated wireContract
	testkit.WantEqual(t, json.Unmarshal(recording(t, "contrato_inflated_global.json").Body, &inflated), nil)
	testkit.WantEqual(t, []brazil.Money{inflated.kept().Value, inflated.kept().GlobalValue}, []brazil.Money{"7668926.94", "304428575.07"})
}

func TestTheRecordedUnstablePagesAreSeenToBeShort(t *testing.T) {
	// A test can only be skipped from its own goroutine, so the recordings are read here.
	pages := map[string][]byte{}
	for _, page := range []string{"1", "2", "3", "4"} {
		pages[page] = recording(t, "contratos_unstable_p"+page+".json").Body
	}
	reading := readingOf(answering(func(address *url.URL) (int, []byte) {
		return http.StatusOK, pages[address.Query().Get("pagina")]
	}))
	_, tally, err := reading.Contracts(t.Context(), "00531640000128", Period{"2025-06-02", "2025-06-02"})
	testkit.WantEqual(t, []any{tally.Read, tally.Expected, tally.Whole(), err}, []any{123, 152, false, nil})
}

func TestRecordedPurchasesAndWinners(t *testing.T) {
	read := func(name string) testkit.Value {
		return testkit.Parse(t, testkit.JSON(testkit.Must(readPage[Purchase, wirePurchase](recording(t, name), anyRow))(t)))
	}
	read("contratacoes_one_buyer.json").Want(t, "rows.#", 30, "rows.0.buyer.cnpj", "27142058000126", "rows.0.item", "")
	read("contratacoes_by_municipality.json").Want(t, "rows.*.buyer.sphere", `["E","M"]`, "rows.0.awarded", "231000.00", "rows.0.published", "2026-05-27")

	purchase, results, items := recording(t, "compra_direct_75_II.json"), recording(t, "resultados.json"), recording(t, "itens.json")
	reading := readingOf(answering(func(address *url.URL) (int, []byte) {
		switch {
		case strings.HasSuffix(address.Path, "/compras/2026/24"):
			return http.StatusOK, purchase.Body
		case strings.HasSuffix(address.Path, "/compras/2026/308/itens/1/resultados"):
			return http.StatusOK, results.Body
		}
		return http.StatusOK, items.Body
	}))
	testkit.Parse(t, testkit.JSON(testkit.Must(reading.Purchase(t.Context(), "02205357000131-1-000024/2026"))(t))).Want(t, "item", Goods, "awarded", "1764.00", "unit", "030101", "void", "")
	winners, tally, err := reading.Winners(t.Context(), Purchase{ID: "43052497000102-1-000308/2026"})
	testkit.WantEqual(t, tally.Whole() && err == nil, true)
	testkit.Parse(t, testkit.JSON(winners)).Want(t, "#", 1, "0.supplier.cnpj", "20321273000145", "0.day", "2026-07-01", "0.value", "231000.00")
}

func TestTheRecordedFailuresAreNoAnswer(t *testing.T) {
	for _, name := range []string{"http429_start.html", "http500_database.txt", "termos_of_inflated.json", "termos_with_termination.json"} {
		_, err := readPage[Contract, wireContract](recording(t, name), anyRow)
		testkit.WantEqual(t, err != nil, true)
	}
}

func TestEveryContractIsReadHoweverPagesAreShuffled(t *testing.T) {
	testkit.Check(t, func(r *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		fake := &sample.PNCP{Shuffle: random.Shuffle}
		count, spread := rapid.IntRange(0, 400).Draw(r, "count"), rapid.SampledFrom([]int{8, 40, 700}).Draw(r, "spread")
		for i := range count {
			fake.Purchases = append(fake.Purchases, sample.Purchase{Buyer: cityHall, Sequence: i + 1, Published: today.AddDays(-random.IntN(spread))})
		}
		rows, tally, err := readingOf(fake).Waivers(t.Context(), testkit.Bakery, Period{today.AddDays(-700), today})
		if err != nil || len(rows) != count || tally.Expected != count || !tally.Whole() {
			r.Fatalf("read %d of %d: %+v, %v", len(rows), count, tally, err)
		}
	})
}

func TestAnAuditThatIsResumedNextDayAsksOnlyForTheOpenDays(t *testing.T) {
	fake := &sample.PNCP{}
	for i := range 700 {
		fake.Purchases = append(fake.Purchases, sample.Purchase{Buyer: cityHall, Sequence: i + 1, Published: today.AddDays(-i / 2)})
	}
	var ends []string
	client := NewOver(answering(func(address *url.URL) (int, []byte) {
		ends = append(ends, address.Query().Get("dataFinal"))
		return fake.Answer(address)
	}), cache.New(cache.Options{}))
	for _, day := range []brazil.Date{today, today.AddDays(1)} {
		ends = nil
		_, tally, _ := client.Resume(&Progress{Today: day}).Waivers(t.Context(), testkit.Bakery, Period{"2026-01-01", day})
		testkit.WantEqual(t, tally.Read, 700)
	}
	testkit.WantEqual(t, ends, []string{"20261226", "20261226"})
}

func TestPartsThatDoNotAddUpAreAskedAgain(t *testing.T) {
	fake := &sample.PNCP{}
	for i := range 120 {
		fake.Purchases = append(fake.Purchases, sample.Purchase{Buyer: cityHall, Sequence: i + 1, Published: today.AddDays(-1 - i)})
	}
	withholds := true
	client := NewOver(answering(func(address *url.URL) (int, []byte) {
		if withholds && address.Query().Get("dataInicial") != "20260101" {
			return http.StatusNoContent, nil
		}
		return fake.Answer(address)
	}), cache.New(cache.Options{}))
	for _, want := range []int{50, 120} {
		_, tally, _ := client.Resume(&Progress{Today: today, Started: time.Unix(int64(want), 0)}).Waivers(t.Context(), testkit.Bakery, Period{"2026-01-01", today})
		testkit.WantEqual(t, []int{tally.Read, tally.Expected}, []int{want, 120})
		withholds = false
	}
}

func TestAnotherBuyersRowsAndAnEmptyPageAreNoAnswer(t *testing.T) {
	isBakerys := func(c Contract) bool { return c.ID.Buyer() == testkit.Bakery }
	for body, want := range map[string]error{
		`{"totalRegistros":1,"data":[{"numeroControlePNCP":"00456789000190-2-000001/2026"}]}`: source.ErrOtherCompany,
		`{"totalRegistros":0,"data":[]}`: source.ErrUnreadable, `{}`: source.ErrUnreadable,
	} {
		_, err := readPage[Contract, wireContract](&httpclient.Response{Status: http.StatusOK, Body: []byte(body)}, isBakerys)
		testkit.WantEqual(t, err, want)
	}
}

func TestASupplierIsKnownByItsKindAndCheckDigits(t *testing.T) {
	for wire, want := range map[wireSupplier]casefile.Party{
		{"PJ", testkit.Bakery, "PADARIA"}:        {Name: "PADARIA", CNPJ: testkit.Bakery},
		{"PE", testkit.Bakery, "ACME"}:           {Name: "ACME"},
		{"PJ", "11222333000182", "ERRADA"}:       {Name: "ERRADA"},
		{"PF", "52998224725", "ANA 52998224725"}: {Name: "ANA ***982247**", Document: "***982247**"},
		{"PJ", "00052998224725", "ANA"}:          {Name: "ANA", Document: "***982247**"},
	} {
		testkit.WantEqual(t, wire.party(), want)
	}
}

func TestCancelledAndReserveResultsAreNoWinners(t *testing.T) {
	result := func(more string) string {
		return fmt.Sprintf(`{"tipoPessoa":"PJ","niFornecedor":%q%s}`, testkit.Bakery, more)
	}
	body := "[" + strings.Join([]string{
		result(`,"ordemClassificacaoSrp":1,"situacaoCompraItemResultadoId":2`),
		result(`,"ordemClassificacaoSrp":2,"situacaoCompraItemResultadoId":2`),
		result(`,"ordemClassificacaoSrp":2,"valorTotalHomologado":5`),
		result(`,"ordemClassificacaoSrp":5,"situacaoCompraItemResultadoId":2`),
		result(`,"ordemClassificacaoSrp":3,"valorTotalHomologado":6`),
		result(`,"ordemClassificacaoSrp":4,"reservaRemanescente":{"codigo":3}`),
	}, ",") + "]"
	awards := testkit.Must(readAwards(&httpclient.Response{Status: http.StatusOK, Body: []byte(body)}))(t)
	testkit.Parse(t, testkit.JSON(awards)).Want(t, "*.mayBeReserve", "[null,true]", "*.value", `["5.00",null]`)
}

func TestIDs(t *testing.T) {
	const id ID = testkit.Bakery + "-1-000024/2026"
	for _, text := range []string{
		string(id), testkit.Bakery + "-1-24/2026", string(id) + "-000003", " https://pncp.gov.br/app/editais/" + testkit.Bakery + "/2026/24?x=1",
		"https://pncp.gov.br/api/consulta/v1/orgaos/" + testkit.Bakery + "/compras/2026/24",
	} {
		testkit.WantEqual(t, ParseID(text), id)
	}
	testkit.WantEqual(t, id.URL(), "https://pncp.gov.br/app/editais/"+testkit.Bakery+"/2026/24")
	testkit.WantEqual(t, ParseID(testkit.Bakery+"-2-000100/2025").URL(), "https://pncp.gov.br/app/contratos/"+testkit.Bakery+"/2025/100")
	testkit.WantEqual(t, ParseID("https://pncp.gov.br/app/contratos/"+testkit.Bakery+"/2025/100"), "")
}

func FuzzContracts(f *testing.F) {
	f.Add(`{"totalRegistros":1,"data":[{"numeroControlePNCP":"11222333000181-2-000001/2026","tipoPessoa":"PF","niFornecedor":"52998224725","valorInicial":1e3}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		read, _ := readPage[Contract, wireContract](&httpclient.Response{Status: http.StatusOK, Body: []byte(body)}, anyRow)
		for _, contract := range read.Rows {
			testkit.WantEqual(t, ParseID(string(contract.ID)), contract.ID)
			testkit.WantText(t, contract.ID.URL(), "https://pncp.gov.br/app/")
			testkit.WantEqual(t, len(brazil.Digits(contract.Supplier.Document)) <= len("123456"), true)
		}
	})
}
