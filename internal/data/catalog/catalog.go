// Package catalog has every source that a dossier can check, one a file. The names in schemas,
// settings, help, doctor and the manual all derive from it.
package catalog

import (
	"slices"
	"sync"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// sources are in the order in which a dossier lists its checks.
var sources = sync.OnceValue(func() []*source.Source {
	return []*source.Source{
		ceis(),
		cnep(),
		cepim(),
		forcedLabour(),
		tcu(),
		cvm(),
		leniency(),
		contracts(),
		gazettes(),
		courtNotices(),
		domain(),
		web(),
		exposedPersons(),
		irregularAccounts(),
		disqualifiedPeople(),
		ofac(),
		unitedNations(),
		taxDebt(),
		embargoes(),
		centralBank(),
	}
})

// All returns every source. Callers share the sources, and must not change them.
func All() []*source.Source { return slices.Clone(sources()) }

// Defaults returns the sources that are checked when none is named, on a machine with nothing stored or turned off.
func Defaults() []*source.Source {
	return slices.DeleteFunc(All(), func(s *source.Source) bool { return !s.Default })
}

// Lists returns the sources that are downloaded whole.
func Lists() []*source.Source {
	return slices.DeleteFunc(All(), func(s *source.Source) bool { return s.Bulk == nil })
}

// Find returns the source with that id, or nil.
func Find(id string) *source.Source {
	for _, s := range sources() {
		if s.ID == id {
			return s
		}
	}
	return nil
}

// Publishers returns the names of the services that the sources ask.
func Publishers() []string {
	var names []string
	for _, s := range sources() {
		for _, publisher := range s.Publishers {
			names = append(names, publisher.Name)
		}
	}
	return texts.Distinct(names...)
}
