package datasets

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// mostRowsScanned is the size of the largest list whose names can be read through in a second or two.
const mostRowsScanned = 300_000

// Named is a company as a list names it.
type Named struct {
	CNPJ brazil.CNPJ `json:"cnpj"`
	Name string      `json:"name"`
}

// Scanned has the ids of the stored lists whose names were read, and of those that were not, being too large or damaged.
type Scanned struct{ Read, Skipped []string }

// EachCompany calls visit with every company that a stored list names, and that list's id. It downloads nothing.
func (s *ListStore) EachCompany(ctx context.Context, visit func(list string, company Named)) (scanned Scanned) {
	for _, list := range s.options.Lists {
		if list.About == source.People || list.Bulk.ByName {
			continue
		}
		editions, err := s.editions(ctx, s.updaters[list.ID])
		switch {
		case err == nil && len(editions) == 0:
		case err != nil || editions[0].Rows > mostRowsScanned || s.scan(ctx, editions[0], list.ID, visit) != nil:
			scanned.Skipped = append(scanned.Skipped, list.ID)
		default:
			scanned.Read = append(scanned.Read, list.ID)
		}
	}
	return scanned
}

func (s *ListStore) scan(ctx context.Context, edition store.Edition, list string, visit func(string, Named)) error {
	for number := range edition.RecordBlocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		block, err := s.blocks.block(ctx, edition.ID, number)
		if err != nil {
			return err
		}
		for line := range bytes.Lines(block) {
			_, encoded, _ := bytes.Cut(line, []byte("\t"))
			var company Named
			if err := json.Unmarshal(encoded, &company); err != nil {
				return err
			}
			if company.CNPJ.Valid() {
				visit(list, company)
			}
		}
	}
	return nil
}
