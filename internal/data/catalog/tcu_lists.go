package catalog

import (
	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// This file has what the TCU's two lists share.

const (
	tcuListsPage = "https://certidoes.apps.tcu.gov.br/"
	rulingFinal  = "DATATRANSITOEMJULGADO"
	rulingCase   = "NUMEROPROCESSOFORMATADO"
	rulingLink   = "LINKDELIBERACOESPROCESSO"
)

// tcuLists has a pool of its own, because the firewall that rejects programs guards only the certificate.
func tcuLists() []source.Publisher {
	return []source.Publisher{{
		Name: "tcu", Pool: "lists", PerMinute: 120,
		Notes: "It documents its lists as open data, yet its portal's terms are reported to **forbid commercial use** without permission",
	}}
}

// tcuList asks for a whole list. Its filters cannot be used, as a masked CPF silently matches nothing.
func tcuList(slug string, read func(*source.Row) casefile.Record) *source.Bulk {
	return &source.Bulk{
		URL:        tcuListsPage + "api/publico/" + slug,
		PostBody:   "{}",
		Page:       tcuListsPage,
		Cadence:    source.Weekly(),
		Encoding:   unicode.UTF8BOM,
		JSON:       true,
		Document:   "NUMEROREGISTRO",
		Name:       "NOME",
		Columns:    []string{rulingCase, rulingFinal},
		NeverBlank: []string{rulingFinal},
		Read:       read,
	}
}

func readRuling(row *source.Row, kind string) casefile.Record {
	return casefile.Record{
		Type:      kind,
		Authority: "Tribunal de Contas da União",
		Process:   source.CaseNumber(row.Cell(rulingCase)),
		Text:      texts.Prefixed("Acórdão ", row.Text("NUMEROACORDAOFORMATADO")),
		URL:       source.Link(row.Cell(rulingLink)),
	}
}
