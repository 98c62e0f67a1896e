package datasets

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const ceisFiles = CGU + "ceis/"

// machine is a data folder, a publisher on loopback and a clock that a test moves.
type machine struct {
	*Mirror
	t     testing.TB
	home  string
	store *store.Store
	now   time.Time
}

func newMachine(t testing.TB) *machine {
	m := &machine{Mirror: NewMirror(t), t: t, home: t.TempDir(), now: time.Date(2026, 6, 30, 15, 0, 0, 0, time.UTC)}
	m.store = store.New(store.Options{Dir: m.home, Now: m.clock})
	t.Cleanup(func() { _ = m.store.Close() })
	return m
}

func (m *machine) clock() time.Time   { return m.now }
func (m *machine) today() brazil.Date { return brazil.DateOf(m.now) }
func (m *machine) pass(days int)      { m.now = m.now.AddDate(0, 0, days) }

// lists returns the store of a new process, which remembers no earlier failure.
func (m *machine) lists(sources ...*source.Source) *ListStore {
	if sources == nil {
		sources = catalog.Lists()
	}
	client := httpclient.New(m.Options(catalog.Publishers()...))
	return New(Options{Lists: sources, Client: client, Store: m.store, Home: m.home, Logger: slog.New(slog.DiscardHandler), Now: m.clock})
}

func (m *machine) open(id string) *List { return m.lists().Open(m.t.Context(), id) }

// update publishes text as today's CEIS and downloads it.
func (m *machine) update(text string, force bool) error {
	m.Publish("ceis", text)
	_, err := m.lists().Update(m.t.Context(), []string{"ceis"}, force, unwatched)
	return err
}

func (m *machine) importFile(name, content string) (Inventory, error) {
	return m.lists().Import(m.t.Context(), []string{WriteFile(m.t, name, content)}, false)
}

func company(number int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("7%07d", number)) }

// ceisOf returns a CEIS of that many rows, with the companies from 1 up and a bystander.
func ceisOf(rows int) string {
	var sanctions []Sanction
	for number := 1; number < rows; number++ {
		sanctions = append(sanctions, Sanction{Document: string(company(number)), Name: "INVENTADA", Category: "Suspensão", Start: "01/01/2020"})
	}
	return Sanctions("ceis", sanctions...)
}

func recordsOf(t testing.TB, list *List, cnpj brazil.CNPJ) []casefile.Record {
	t.Helper()
	return Must(list.Records(t.Context(), cnpj.Root()))(t)
}

func gapCodes(list *List) string {
	var codes []string
	for _, gap := range list.Gaps {
		codes = append(codes, string(gap.Code))
	}
	return strings.Join(codes, " ")
}

func unwatched(int64, int64) {}
