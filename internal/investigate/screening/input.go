package screening

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
)

// maxInProse is the most companies that running text may name. A longer list belongs in a column.
const maxInProse = 1000

// readInput gives a job its roster, and a file's name for its list if it has none.
func (s *Service) readInput(ctx context.Context, j *job, request Request) (err error) {
	inputs := filter([]bool{len(request.CNPJs) > 0, request.Text != "", request.File != ""}, func(given bool) bool { return given })
	switch {
	case len(inputs) != 1:
		return invalid("give either cnpjs, text or file")
	case request.File == "" && request.DateColumn+request.ValueColumn != "":
		return invalid("date_column and value_column need a file; for cnpjs or text, give date and contract_value")
	case len(request.CNPJs) > 0:
		j.Input, err = roster.FromList(request.CNPJs)
	case request.Text != "":
		j.Input = &roster.Roster{Prose: request.Text}
	default:
		j.Input, err = j.readFile(ctx)
		if request.File != textfile.Stdin {
			// A folder may be given as ".".
			j.List = cmp.Or(j.List, ListName(filepath.Base(textfile.Absolute(request.File))))
		}
	}
	if err != nil {
		return err
	}
	if j.Input.Prose != "" {
		return s.readProse(ctx, j)
	}
	j.Input.DoubtFarDays(brazil.DateOf(s.Now()))
	return nil
}

func (j *job) readFile(ctx context.Context) (*roster.Roster, error) {
	request := j.Request
	return roster.FromFile(ctx, roster.Options{
		File: request.File, Sheet: request.Sheet, Column: request.Column, NameColumn: request.NameColumn,
		DateColumn: request.DateColumn, ValueColumn: request.ValueColumn, Terms: j.Terms, OwnHeadings: ownHeadings(),
	})
}

// readProse gives a job a row for each company and each mistyped number in its text, and the buyer that the text names.
func (s *Service) readProse(ctx context.Context, j *job) error {
	reading, err := bidders.Read(ctx, j.Input.Prose, bidders.Options{Lookup: s.KeptLookup, Buyer: j.Terms.Buyer, Most: maxInProse})
	if err != nil {
		return err
	}
	found, err := roster.FromNumbers(reading.Numbers)
	if err != nil {
		return err
	}
	found.SHA256 = j.Input.SHA256
	if j.Request.File != "" {
		found.Warn("O arquivo foi lido como texto corrido, e não como lista: quem aparece nele sem CNPJ não foi verificado, nem contado.")
	}
	found.Warn(reading.Warnings...)
	j.Input, j.Terms.Buyer = found, reading.Buyer.CNPJ
	return nil
}
