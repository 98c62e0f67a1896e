package catalog_test

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/search"
)

const stranger brazil.CNPJ = "K7M2P9X4000304"

var bakery = Company(Bakery, "PADARIA EXEMPLO LTDA")

func unpacedClient(mirror *Mirror) *httpclient.Client {
	return httpclient.New(mirror.Options(append(catalog.Publishers(), "duckduckgo", "opencnpj")...))
}

// published opens a list whose publisher serves text in the list's declared encoding. It also
// returns the data folder.
func published(t *testing.T, id, text string) (list *datasets.List, home string) {
	t.Helper()
	mirror, home := NewMirror(t), t.TempDir()
	mirror.Route("", OK(Must(catalog.Find(id).Bulk.Encoding.NewEncoder().String(text))(t)))
	database := store.New(store.Options{Dir: home})
	t.Cleanup(func() { _ = database.Close() })
	lists := datasets.New(datasets.Options{
		Lists: catalog.Lists(), Client: unpacedClient(mirror), Store: database, Home: home, Logger: slog.New(slog.DiscardHandler), Now: time.Now,
	})
	return lists.Open(t.Context(), id), home
}

// bakeryIn returns the bakery's records in a list that is published as text.
func bakeryIn(t *testing.T, id, text string) []casefile.Record {
	t.Helper()
	list, _ := published(t, id, text)
	WantEqual(t, list.Gaps, nil)
	return Must(list.Records(t.Context(), bakery.CNPJ.Root()))(t)
}

// inquiry is a question to a live source on loopback. By default it is about the bakery.
type inquiry struct {
	*Mirror
	t          testing.TB
	check      string
	live       *source.Live
	company    casefile.CompanyRecord
	headOffice brazil.CNPJ
	key        string
	asker      *source.Asker
}

func inquire(t testing.TB, check string, reply http.HandlerFunc) *inquiry {
	i := &inquiry{Mirror: NewMirror(t), t: t, check: check, live: catalog.Find(check).Live, company: casefile.CompanyRecord{Company: bakery}, headOffice: Bakery}
	i.Route("", reply)
	return i
}

func (i *inquiry) ask() source.Outcome {
	if i.asker == nil {
		client := unpacedClient(i.Mirror)
		i.asker = new(i.live.Connect(source.Services{Client: client, TransparenciaKey: i.key, Search: webSearch(i.t, client)}))
	}
	return i.asker.Ask(i.t.Context(), source.Question{
		Check: i.check, CNPJ: i.company.CNPJ, Cache: cache.New(cache.Options{}), Keeper: kindKeeper{}, Now: time.Now,
		Company:    func() (casefile.CompanyRecord, error) { return i.company, nil },
		HeadOffice: func() brazil.CNPJ { return i.headOffice },
	})
}

// shown returns the answer as a reply shows it.
func (i *inquiry) shown() Value { return Parse(i.t, JSON(i.ask().Check(i.check))) }

func webSearch(t testing.TB, client *httpclient.Client) func(context.Context, string) ([]casefile.Record, casefile.Provenance, error) {
	engine := Must(search.New(client, cache.New(cache.Options{}), search.Options{}))(t)
	return func(ctx context.Context, query string) (records []casefile.Record, origin casefile.Provenance, err error) {
		result, err := engine.Search(ctx, strings.Split(query, " site:")[0], 10)
		for _, hit := range result.Results {
			records = append(records, casefile.Record{Name: hit.Title, Text: hit.Snippet, URL: hit.URL})
		}
		return records, result.Provenance, err
	}
}

type kindKeeper struct{}

func (kindKeeper) Keep(_ context.Context, evidence casefile.Evidence, _ any) string {
	return "ev_" + evidence.Kind
}

func codes(gaps []casefile.Gap) (list []casefile.GapCode) {
	for _, gap := range gaps {
		list = append(list, gap.Code)
	}
	return list
}
