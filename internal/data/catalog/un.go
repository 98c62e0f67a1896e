package catalog

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// maxUNListBytes is many times the list's size. The list is read whole.
const maxUNListBytes = 64 << 20

func unitedNations() *source.Source {
	return &source.Source{
		ID:      "un",
		Title:   "Sanções da ONU (entidades)",
		Summary: "The Security Council's list, which has no documents. Only the names of organisations are compared, and never a person's",
		Publishers: []source.Publisher{{
			Name: "un", PerMinute: 60,
			Notes: "No licence was found for the list. The site's general terms allow only **personal, non-commercial use**, and no redistribution",
		}},
		ManualURL:     "https://main.un.org/securitycouncil/en/content/un-sc-consolidated-list",
		Default:       true,
		Supplementary: true,
		Holds:         source.Adverse,
		About:         source.Companies,
		Bulk: &source.Bulk{
			URL:      "https://scsanctions.un.org/resources/xml/en/consolidated.xml",
			Cadence:  source.Daily(),
			Encoding: unicode.UTF8BOM,
			ByName:   true,
			Custom: &source.Custom{
				Recognises: func(_ string, start []byte) bool { return bytes.Contains(start, []byte("<CONSOLIDATED_LIST")) },
				Read:       readUNList,
			},
		},
		Flag: &source.Flag{
			Rule:          "un_listed_name",
			Title:         "Nome igual ao de entidade sancionada pela ONU",
			Severity:      casefile.High,
			OwnerSeverity: casefile.High,
			When:          "The legal name of the company or of a corporate owner, without its legal form, equals a listed name of two or more words. It is only probable",
			InnocentCause: "A namesake",
			Opening:       "A razão social é igual ao nome de uma entidade da lista do Conselho de Segurança da ONU.",
			Caveat:        "Só o nome coincide, e pode ser outra entidade. Se for a mesma, a Lei 13.810/2019 proíbe pôr recursos à disposição dela.",
			QuotesText:    true,
		},
	}
}

type unList struct {
	XMLName     xml.Name   `xml:"CONSOLIDATED_LIST"`
	Generated   string     `xml:"dateGenerated,attr"`
	Individuals []struct{} `xml:"INDIVIDUALS>INDIVIDUAL"`
	Entities    []unEntity `xml:"ENTITIES>ENTITY"`
}

type unEntity struct {
	Name      string `xml:"FIRST_NAME"`
	Regime    string `xml:"UN_LIST_TYPE"`
	Reference string `xml:"REFERENCE_NUMBER"`
	ListedOn  string `xml:"LISTED_ON"`
	Aliases   []struct {
		Quality string `xml:"QUALITY"`
		Names   string `xml:"ALIAS_NAME"`
	} `xml:"ENTITY_ALIAS"`
}

func readUNList(_ context.Context, files []source.File, into source.Loader) (source.Summary, error) {
	list, err := decodeUNList(files)
	if err != nil {
		return source.Summary{}, err
	}
	summary := source.Summary{Rows: len(list.Individuals) + len(list.Entities), DataDate: brazil.ParseDate(list.Generated)}
	for _, entity := range list.Entities {
		if strings.TrimSpace(entity.Name) == "" {
			summary.Unmatchable++
		}
		for _, key := range entity.keys() {
			if err := into.Add(key, entity.record()); err != nil {
				return summary, err
			}
		}
	}
	return summary, nil
}

func decodeUNList(files []source.File) (list unList, err error) {
	if len(files) > 1 {
		return list, errors.New("the UN's list is one file")
	}
	for document, err := range files[0].Documents() {
		if err != nil {
			return list, err
		}
		decoder := xml.NewDecoder(io.LimitReader(document, maxUNListBytes))
		// The text has been decoded already, whatever its first line says.
		decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
		if decoder.Decode(&list) != nil {
			return list, errors.New("it is not the UN's list in XML, or is damaged or cut short")
		}
	}
	if len(list.Entities) == 0 {
		return list, errors.New("it names no organisation")
	}
	return list, nil
}

// keys are those of the entity's name and of its aliases. One alias can hold several names.
func (e unEntity) keys() []string {
	keys := []string{match.OrganisationKey(e.Name)}
	for _, alias := range e.Aliases {
		if strings.EqualFold(strings.TrimSpace(alias.Quality), "Low") {
			continue
		}
		for name := range strings.SplitSeq(alias.Names, ";") {
			keys = append(keys, match.OrganisationKey(name))
		}
	}
	return texts.Distinct(keys...)
}

func (e unEntity) record() casefile.Record {
	// Some dates end in a time zone.
	listedOn := strings.TrimSpace(e.ListedOn)
	listedOn = listedOn[:min(len(listedOn), len("2006-01-02"))]
	return casefile.Record{
		Name:      source.Text(e.Name),
		Type:      "Designação",
		Date:      brazil.ParseDate(listedOn),
		Authority: "Conselho de Segurança da ONU",
		Process:   source.Text(e.Reference),
		Text:      texts.Join(", ", "listada como "+source.Text(e.Name), texts.Prefixed("regime ", source.Text(e.Regime))),
		Certainty: casefile.Probable,
	}
}
