package catalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pgfn"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// TaxDebt is the id of the list of federal debts.
const TaxDebt = "tax_debt"

const pgfnIndex = "https://dadosabertos.pgfn.gov.br/"

func taxDebt() *source.Source {
	return &source.Source{
		ID:      TaxDebt,
		Title:   "Dívida ativa e FGTS (PGFN)",
		Summary: "PGFN's three files of federal debt, about 1.5 GB. Only each company's totals are kept. Finding none is no clearance certificate",
		Publishers: []source.Publisher{{
			Name: "pgfn", PerMinute: 60,
			Notes: "Open data (Decreto 8.777/2016), with no terms of its own. Its files include the secured and stayed debts that the official list of debtors leaves out",
		}},
		ManualURL:     "https://www.listadevedores.pgfn.gov.br/",
		Supplementary: true,
		Holds:         source.Adverse,
		About:         source.Companies,
		Totals:        debtTotals,
		Reconcile:     pgfn.Reconcile,
		Bulk: &source.Bulk{
			URL:          pgfnIndex,
			Large:        true,
			ResumesLater: true,
			Cadence:      source.Quarterly(),
			Encoding:     charmap.Windows1252,
			Custom:       &source.Custom{Fetch: fetchQuarter, Recognises: pgfn.Recognises, Caution: pgfn.Caution, Read: pgfn.Read},
		},
	}
}

func debtTotals(records []casefile.Record) *casefile.DebtTotals {
	owed, regular, coDebtor := new(big.Rat), new(big.Rat), new(big.Rat)
	for _, record := range records {
		sum := regular
		if pgfn.CoDebtor(record) {
			sum = coDebtor
		} else if pgfn.InCollection(record) {
			sum = owed
		}
		sum.Add(sum, record.Amount.Rat())
	}
	money := func(sum *big.Rat) brazil.Money { return brazil.Money(sum.FloatString(2)) }
	return &casefile.DebtTotals{Owed: money(owed), Regular: money(regular), CoDebtor: money(coDebtor)}
}

var (
	link          = regexp.MustCompile(`(?i)href\s*=\s*["']([^"']+)["']`)
	quarterFolder = regexp.MustCompile(`^(\d{4})_trimestre_0([1-4])$`)
)

// fetchQuarter gets the zips of the newest quarter that has all three. Quarters are never mixed.
func fetchQuarter(ctx context.Context, from source.Fetcher) ([]source.File, error) {
	folders, err := namesIn(ctx, from, pgfnIndex)
	if err != nil {
		return nil, err
	}
	folders = slices.DeleteFunc(folders, func(name string) bool { return !quarterFolder.MatchString(name) })
	slices.Sort(folders)
	slices.Reverse(folders)
	folders = slices.Compact(folders)
	for _, folder := range folders[:min(len(folders), 2)] {
		if quarterEnd(folder) <= from.StoredDate {
			return nil, source.ErrUnchanged
		}
		names, err := namesIn(ctx, from, pgfnIndex+folder+"/")
		if err != nil {
			return nil, err
		}
		if zips := pgfn.Zips(names); zips != nil {
			return fetchZips(ctx, from, folder, zips)
		}
	}
	return nil, errors.New("its index lists no recent quarter with all three files")
}

func quarterEnd(folder string) brazil.Date {
	parts := quarterFolder.FindStringSubmatch(folder)
	quarter := int(parts[2][0] - '0')
	return source.MonthEnd(brazil.Date(fmt.Sprintf("%s-%02d-01", parts[1], 3*quarter)))
}

// namesIn returns the last part of each link in an index page.
func namesIn(ctx context.Context, from source.Fetcher, url string) (names []string, err error) {
	file, err := from.Get(ctx, url)
	if err != nil {
		return nil, err
	}
	page, err := io.ReadAll(io.LimitReader(file.Content, 1<<20))
	for _, found := range link.FindAllSubmatch(page, -1) {
		names = append(names, path.Base(strings.TrimSpace(string(found[1]))))
	}
	return names, err
}

func fetchZips(ctx context.Context, from source.Fetcher, folder string, zips []string) (files []source.File, err error) {
	for _, name := range zips {
		file, err := from.Get(ctx, pgfnIndex+folder+"/"+name)
		if err != nil {
			return nil, err
		}
		// The quarter dates a member whose own name has no date.
		file.Name = string(quarterEnd(folder)) + " " + name
		files = append(files, file)
	}
	return files, nil
}
