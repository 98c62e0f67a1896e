package dossier_test

import (
	"context"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/evidence"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit/samplelist"
)

// office is the whole investigating half in one process: a data folder, the government on
// loopback, some companies' records and a clock that a test moves.
type office struct {
	*Mirror
	t        testing.TB
	home     string
	store    *store.Store
	registry *registry.Registry
	now      time.Time
	// records are those that a provider has. The registry answers for the others, if there is one.
	records   map[brazil.CNPJ]casefile.CompanyRecord
	providers []string
}

var bakery = Company(Bakery, "PADARIA EXEMPLO LTDA")

func newOffice(t testing.TB, companies ...brazil.Company) *office {
	o := &office{Mirror: NewMirror(t), t: t, home: t.TempDir(), now: time.Now(), records: map[brazil.CNPJ]casefile.CompanyRecord{}}
	o.store = store.New(store.Options{Dir: o.home})
	t.Cleanup(func() { _ = o.store.Close() })
	o.registry = registry.New(o.home)
	t.Cleanup(o.registry.Close)
	o.CleanGovernment()
	samplelist.ServeTheRest(t, o.Mirror)
	o.know(companies...)
	return o
}

func (o *office) clock() time.Time   { return o.now }
func (o *office) today() brazil.Date { return brazil.DateOf(o.now) }
func (o *office) pass(days int)      { o.now = o.now.AddDate(0, 0, days) }

func (o *office) know(companies ...brazil.Company) {
	for _, company := range companies {
		o.records[company.CNPJ] = casefile.CompanyRecord{Company: company}
	}
}

// load imports the companies as a registry of that day.
func (o *office) load(day brazil.Date, companies ...brazil.Company) {
	dir := o.t.TempDir()
	release := Must(sample.NewRelease(dir, day))(o.t)
	for _, company := range companies {
		release.Add(company)
	}
	WantEqual(o.t, release.Close(), nil)
	Must(o.registry.Import(o.t.Context(), dir, true, func(int64, int64) {}))(o.t)
}

func (o *office) lookUp(ctx context.Context, cnpj string) (casefile.CompanyRecord, error) {
	if record, known := o.records[brazil.CNPJ(cnpj)]; known {
		return record, nil
	}
	if record, _, err := o.registry.Lookup(ctx, brazil.CNPJ(cnpj)); err == nil {
		return record, nil
	}
	return casefile.CompanyRecord{}, casefile.Errorf(casefile.Unavailable, "no provider answered")
}

func (o *office) keeper() *evidence.Store {
	return evidence.NewStore(o.store, slog.New(slog.DiscardHandler))
}

// vetter returns that of a new process, which has cached nothing and remembers no failure.
func (o *office) vetter() *dossier.Vetter {
	client := httpclient.New(o.Options(catalog.Publishers()...))
	lists := datasets.New(datasets.Options{
		Lists: catalog.Lists(), Client: client, Store: o.store, Home: o.home, Logger: slog.New(slog.DiscardHandler), Now: o.clock,
	})
	return dossier.New(dossier.Services{
		Services: source.Services{Client: client}, Lookup: o.lookUp, Providers: o.providers, Lists: lists,
		Registry: o.registry, Keeper: o.keeper(), Cache: cache.New(cache.Options{}), Now: o.clock,
		Reviews: &reviews.Book{Store: o.store, Now: o.clock},
	})
}

func (o *office) vet(cnpj brazil.CNPJ, checks ...string) casefile.Dossier {
	o.t.Helper()
	return o.vetAs(dossier.Request{CNPJ: string(cnpj), Checks: checks})
}

func (o *office) vetAs(request dossier.Request) casefile.Dossier {
	o.t.Helper()
	return Must(o.vetter().Vet(o.t.Context(), request))(o.t)
}

// filed returns a dossier as it is read back from evidence.
func (o *office) filed(vetted casefile.Dossier) dossier.Filed {
	return Must(dossier.ReadFiled(Must(o.keeper().Get(o.t.Context(), vetted.Evidence))(o.t)))(o.t)
}

func (o *office) screen(checks []string, cnpjs ...string) (report screening.Report) {
	o.t.Helper()
	service := &screening.Service{Lookup: o.lookUp, KeptLookup: o.lookUp, Vetter: o.vetter(), Store: o.store, Keeper: o.keeper(), Now: o.clock}
	service.Reviews = &reviews.Book{Store: o.store, Now: o.clock}
	err := service.Screen(o.t.Context(), screening.Request{CNPJs: cnpjs, Checks: checks, List: "suppliers"}, func(whole screening.Report) error {
		report = whole
		return nil
	})
	return Must(report, err)(o.t)
}

func shown(t testing.TB, value any) Value { return Parse(t, JSON(value)) }

func numbered(number int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("7%07d", number)) }

func debarment(cnpj brazil.CNPJ) Sanction {
	return Sanction{Document: string(cnpj), Name: "INVENTADA", Category: "Suspensão", Start: "01/01/2020"}
}
