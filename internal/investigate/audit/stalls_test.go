package audit

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/evidence"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const cityHall = "00456789000190"

// silent is a service that never answers.
type silent struct{}

func (silent) Do(ctx context.Context, _ httpclient.Request) (*httpclient.Response, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

// stuckService has no list, and a lookup that hangs for all but the buyer.
func stuckService(t *testing.T, portal pncp.Service) *Service {
	home, quiet := t.TempDir(), slog.New(slog.DiscardHandler)
	database, client := store.New(store.Options{Dir: home}), httpclient.New(httpclient.Options{Offline: true})
	t.Cleanup(func() { _ = database.Close() })
	s := &Service{
		PNCP: pncp.NewOver(portal, cache.New(cache.Options{})), Registry: registry.New(home), Reviews: &reviews.Book{Store: database, Now: time.Now},
		Store: database, Keeper: evidence.NewStore(database, quiet), Now: time.Now, Stretch: 400 * time.Millisecond,
	}
	s.Lookup = func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error) {
		if cnpj != cityHall {
			<-ctx.Done()
		}
		return casefile.CompanyRecord{}, casefile.Errorf(casefile.Unavailable, "no provider answered")
	}
	lists := datasets.New(datasets.Options{Lists: catalog.Lists(), Client: client, Store: database, Home: home, Logger: quiet, Now: time.Now})
	s.Vetter = dossier.New(dossier.Services{
		Services: source.Services{Client: client}, Lookup: s.Lookup, Lists: lists, Registry: s.Registry, Keeper: s.Keeper, Reviews: s.Reviews, Now: time.Now,
	})
	return s
}

func followed(t *testing.T, s *Service) (Audit, error) {
	request := Request{Buyer: cityHall}
	for range 20 {
		reply, err := s.handle(t.Context(), request, nil)
		if !reply.Pending {
			return reply, err
		}
		request = Request{Cursor: reply.NextCursor}
	}
	t.Fatal("the cursor does not end")
	return Audit{}, nil
}

func TestTheCursorEndsWhileASuppliersRecordHangs(t *testing.T) {
	signed := sample.Contract{Buyer: sample.Body{CNPJ: cityHall, Sphere: "M"}, Sequence: 1, Supplier: Bakery, Signed: brazil.DateOf(time.Now()), Value: 10}
	audited := Must(followed(t, stuckService(t, &sample.PNCP{Contracts: []sample.Contract{signed}})))(t)
	WantEqual(t, []any{audited.Complete, audited.Totals.Unchecked}, []any{false, 1})
}

func TestAJobIsStoredOnceHoweverManyCursorsItHas(t *testing.T) {
	s := stuckService(t, silent{})
	j := Must(s.newJob(Request{Buyer: cityHall}))(t)
	var cursors []string
	for range 2 {
		j.Gathered = &gathered{}
		cursors = append(cursors, Must(s.suspend(t.Context(), j))(t).NextCursor)
	}
	WantEqual(t, len(slices.Compact(slices.Clone(cursors))), 2)
	WantEqual(t, Must(s.resume(t.Context(), cursors[0]))(t).Stretches, 2)
}

func TestTheCursorEndsWhilePNCPHangs(t *testing.T) {
	_, err := followed(t, stuckService(t, silent{}))
	WantError(t, err, casefile.Unavailable, "not even whether there are any")
}
