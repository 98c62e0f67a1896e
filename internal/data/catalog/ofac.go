package catalog

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const sdnExports = "https://sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/"

func ofac() *source.Source {
	return &source.Source{
		ID:            "ofac",
		Title:         "Sanções dos EUA (OFAC)",
		Summary:       "The US Treasury's SDN list, matched by the CNPJs and CPFs in its remarks",
		Publishers:    []source.Publisher{{Name: "ofac", PerMinute: 60, Notes: "A work of the US government, free of copyright"}},
		ManualURL:     "https://sanctionssearch.ofac.treas.gov/",
		Default:       true,
		Supplementary: true,
		Worldwide:     true,
		Holds:         source.Adverse,
		Bulk: &source.Bulk{
			URL:      sdnExports + "SDN.CSV",
			Cadence:  source.Daily(),
			Encoding: charmap.Windows1252,
			Custom:   &source.Custom{Fetch: fetchSDN, Recognises: isSDNFile, Read: readSDN},
		},
		Flag: &source.Flag{
			Rule:          "ofac_listed",
			Title:         "Sanção dos EUA (OFAC)",
			Severity:      casefile.High,
			OwnerSeverity: casefile.High,
			When:          "The company or an owner is on the SDN list under its Brazilian document",
			InnocentCause: "Removed since the download; a minority partner",
			Opening:       "Consta da lista SDN do Tesouro dos EUA.",
			Caveat:        "A lista obriga pessoas dos EUA e pagamentos em dólar, não a lei brasileira, e alcança empresas em que os listados têm metade ou mais.",
		},
	}
}

// fetchSDN also gets the file with the ends of long remarks, if there are any.
func fetchSDN(ctx context.Context, from source.Fetcher) ([]source.File, error) {
	main, err := from.Get(ctx, sdnExports+"SDN.CSV")
	if err != nil {
		return nil, err
	}
	files := []source.File{main}
	list, err := parseSDN(files)
	if err != nil || list.cutRemarks() == 0 {
		return files, err
	}
	// Without that file the list is still worth having, and says what it lacks.
	if comments, err := from.Get(ctx, sdnExports+"SDN_COMMENTS.CSV"); err == nil {
		if _, err := parseSDN([]source.File{main, comments}); err == nil {
			files = append(files, comments)
		}
	}
	return files, nil
}

func readSDN(_ context.Context, files []source.File, into source.Loader) (source.Summary, error) {
	list, err := parseSDN(files)
	if err != nil {
		return source.Summary{}, err
	}
	summary := source.Summary{Rows: len(list.entries) + list.damaged, Unmatchable: list.damaged, DataDate: source.Daily().DateInName(files[0].Name)}
	if cut := list.cutRemarks(); cut > 0 && len(list.comments) == 0 {
		summary.Lacks = fmt.Sprintf("Falta o arquivo SDN_COMMENTS.CSV, com o fim das observações de %d registro(s), onde pode haver um CNPJ ou CPF.", cut)
	}
	found := 0
	for _, entry := range list.entries {
		for party, record := range entry.records(list.comments[entry.number]) {
			found++
			if err := into.Add(party, record); err != nil {
				return summary, err
			}
		}
	}
	// The whole list has named Brazilians for years. Finding none would clear everybody.
	if found == 0 && len(list.entries) > 1000 {
		return summary, errors.New("it has no Brazilian document, so the form of its remarks must have changed")
	}
	return summary, nil
}

// brazilianDocument is the number in "Tax ID No. 11.222.333/0001-81 (Brazil)". Passports look alike, and fail the check digits.
var brazilianDocument = regexp.MustCompile(`([0-9A-Z][0-9A-Z./-]{10,17}) \(Brazil\)`)

// records returns the entry under the key of each valid document in its remarks, which are not kept.
func (e sdnEntry) records(endOfRemarks string) map[string]casefile.Record {
	remarks := e.remarks + endOfRemarks
	if !strings.Contains(remarks, "(Brazil)") {
		return nil
	}
	records := map[string]casefile.Record{}
	for _, found := range brazilianDocument.FindAllStringSubmatch(remarks, -1) {
		record := casefile.Record{
			Name:       source.Text(e.usualName()),
			Type:       "Specially Designated National",
			Authority:  "Departamento do Tesouro dos EUA",
			LegalBasis: source.Text(texts.Join(", ", strings.Split(e.programmes, "] [")...)),
			Process:    e.number,
		}
		document := brazil.Squeeze(found[1])
		if cnpj := brazil.CNPJ(document); cnpj.Valid() {
			record.CNPJ = cnpj
		} else if masked := brazil.MaskCPFs(document); masked != document {
			record.Document = masked
		}
		if party := (casefile.Party{Name: record.Name, CNPJ: record.CNPJ, Document: record.Document}).Key(); party != "" {
			records[party] = record
		}
	}
	return records
}

// usualName turns "SURNAME, Given Names" around.
func (e sdnEntry) usualName() string {
	if surname, given, ok := strings.Cut(e.name, ", "); ok && e.individual {
		return given + " " + surname
	}
	return e.name
}
