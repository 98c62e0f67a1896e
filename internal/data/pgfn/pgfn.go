// Package pgfn adds up PGFN's files of federal debt, which have some 50 million rows, into a few
// records for each company: one for each system, role and situation in which it has debts.
//
// A debt can stand on several rows of one company, as when one branch is the co-debtor of
// another, and those rows can be in different files. So the rows are first partitioned on disk
// by company, and each partition is then sorted and added up alone.
package pgfn

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/spill"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// The systems, as Record.List names them: general debts, social security, and the workers' fund.
const (
	SIDA = "SIDA"
	PREV = "PREV"
	FGTS = "FGTS"
)

var systems = []string{SIDA, PREV, FGTS}

// The roles of a debtor, as Record.Status names them. Stored lists have these words.
const (
	rolePrincipal = "devedora principal"
	roleCoDebtor  = "corresponsável"
)

// CoDebtor holds for debts of others that the company also answers for.
func CoDebtor(record casefile.Record) bool { return record.Status == roleCoDebtor }

// InCollection holds for debts that are due and being collected. Any other situation, known or not, is not overdue.
func InCollection(record casefile.Record) bool { return brazil.Fold(record.Type) == "EM COBRANCA" }

// Zips returns the zip of each system among a folder's names, or nil if one is missing. The names drift.
func Zips(names []string) []string {
	bySystem := map[string]string{}
	for _, name := range names {
		switch folded := brazil.Squeeze(name); {
		case !strings.HasSuffix(name, ".zip"):
		case strings.Contains(folded, "NAOPREVIDENCIARIO"), strings.Contains(folded, SIDA):
			bySystem[SIDA] = name
		case strings.Contains(folded, "PREV"):
			bySystem[PREV] = name
		case strings.Contains(folded, FGTS):
			bySystem[FGTS] = name
		}
	}
	if len(bySystem) < len(systems) {
		return nil
	}
	return []string{bySystem[SIDA], bySystem[PREV], bySystem[FGTS]}
}

// Recognises tells one of the files by its header.
func Recognises(_ string, start []byte) bool {
	return bytes.Contains(start, []byte("VALOR_CONSOLIDADO")) && bytes.Contains(start, []byte("NUMERO_INSCRICAO"))
}

// Caution is for files that were taken out of their zips, since nothing in them tells whether one is missing.
func Caution(files []source.File) string {
	for _, file := range files {
		if archive, _ := file.Zip(); archive == nil {
			return "Each of PGFN's zips has several CSV files, and the debtors in any that was left out will show no debt. Import the three zips to be sure."
		}
	}
	return ""
}

const (
	// With this many partitions, one of 50 million rows' takes a few MiB.
	partitions  = 512
	spillBudget = 32 << 20
)

// Read adds up the files of one quarter.
func Read(ctx context.Context, files []source.File, into source.Loader) (source.Summary, error) {
	scratch, err := into.Scratch()
	if err != nil {
		return source.Summary{}, err
	}
	r := &reader{debts: spill.New(scratch, partitions, spillBudget), into: into, situationIDs: map[string]byte{}}
	for _, file := range files {
		for document, err := range file.Documents() {
			if err == nil {
				err = r.readDocument(ctx, document)
			}
			if err != nil {
				return source.Summary{}, err
			}
		}
	}
	r.summary.Lacks = r.lacking()
	return r.summary, r.addUp()
}

// lacking names the systems that were not read. Each is usable alone.
func (r *reader) lacking() string {
	missing := slices.DeleteFunc(slices.Clone(systems), func(system string) bool { return slices.Contains(r.loaded, system) })
	if len(missing) == 0 {
		return ""
	}
	return fmt.Sprintf("Dos três arquivos da PGFN, foram carregados só: %s. Faltam: %s. "+
		"Passe os três em um só `lists import`, pois cada importação substitui a anterior.", strings.Join(r.loaded, ", "), strings.Join(missing, ", "))
}
