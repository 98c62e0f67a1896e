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

// installation is a data folder, and every publisher on loopback.
type installation struct {
	*Mirror
	*datasets.ListStore
	t    *testing.T
	home string
}

func newStore(t *testing.T, home string) *store.Store {
	database := store.New(store.Options{Dir: home})
	t.Cleanup(func() { _ = database.Close() })
	return database
}

func newInstallation(t *testing.T) *installation {
	s := &installation{Mirror: NewMirror(t), t: t, home: t.TempDir()}
	s.ListStore = datasets.New(datasets.Options{
		Lists: catalog.Lists(), Client: unpacedClient(s.Mirror), Store: newStore(t, s.home), Home: s.home, Logger: slog.New(slog.DiscardHandler), Now: time.Now,
	})
	return s
}

// update downloads a list and opens it.
func (s *installation) update(id string) (*datasets.List, error) {
	_, err := s.Update(s.t.Context(), []string{id}, false, func(int64, int64) {})
	return s.Open(s.t.Context(), id), err
}

// recordsOf returns a party's records as a reply shows them.
func recordsOf(t *testing.T, list *datasets.List, party string) Value {
	t.Helper()
	return Parse(t, JSON(append([]casefile.Record{}, Must(list.Records(t.Context(), party))(t)...)))
}

// imported opens a list after importing some of the recorded risk files.
func imported(t *testing.T, id string, names ...string) *datasets.List {
	t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, RecordedPath(t, "risk", name))
	}
	s := newInstallation(t)
	Must(s.Import(t.Context(), paths, false))(t)
	// Whatever the files' age, nothing else is to be had.
	s.Route("", Reply(405, ""))
	return s.Open(t.Context(), id)
}

// published opens a list whose publisher serves text in the list's declared encoding. It also
// returns the data folder.
func published(t *testing.T, id, text string) (list *datasets.List, home string) {
	t.Helper()
	s := newInstallation(t)
	s.Route("", OK(Must(catalog.Find(id).Bulk.Encoding.NewEncoder().String(text))(t)))
	list, _ = s.update(id)
	return list, s.home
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
