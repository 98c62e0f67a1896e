package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const maxDetailLength = 150

// DescribePeriod words the dates of a record for analysts.
func DescribePeriod(start, end brazil.Date) string {
	switch {
	case start != "" && end != "":
		return "de " + start.Formatted() + " a " + end.Formatted()
	case start != "":
		return "desde " + start.Formatted()
	}
	return texts.Prefixed("até ", end.Formatted())
}

// describe words one sanction, for a flag about the establishment with that CNPJ.
func describe(from *source.Source, record casefile.Record, about brazil.CNPJ, day brazil.Date) string {
	for _, earlier := range record.EarlierPeriods {
		if earlier.Covers(day) {
			record.Start, record.End = earlier.Start, earlier.End
		}
	}
	parts := []string{cmp.Or(record.Type, record.Text, "Registro"), DescribePeriod(record.Start, record.End), record.Amount.Formatted()}
	if !from.Holds.Periodic() {
		parts = append(parts, texts.Prefixed("em ", record.Date.Formatted()))
	}
	if from.Holds == source.Offices {
		parts = append(parts, describeOffice(record, day))
	}
	if from.Flag.QuotesText && record.Type != "" {
		parts = append(parts, record.Text)
	}
	parts = append(parts, texts.Prefixed("situação: ", record.Status))
	if record.Binds != "" && record.End == "" && record.Certainty == "" {
		parts = append(parts, "sem data final (confirme se continua em vigor)")
	}
	detail := func(label, value string) {
		parts = append(parts, texts.Prefixed(label, brazil.Shorten(value, maxDetailLength)))
	}
	detail("órgão: ", record.Authority)
	detail("base legal: ", record.LegalBasis)
	detail("processo: ", record.Process)
	detail("abrangência informada: ", record.Scope)
	if record.CNPJ != about {
		detail("registrada no estabelecimento ", record.CNPJ.Formatted())
	}
	return strings.TrimSuffix(texts.Join("; ", parts...), ".") + "." + texts.Prefixed(" Alcance: ", record.Binds)
}

func describeOffice(record casefile.Record, day brazil.Date) string {
	if record.End == "" || day <= record.End {
		return "em exercício"
	}
	return "fora do cargo, mas exposta até " + record.GraceEnd.Formatted()
}

// describeAll words the first sanctions, up to most, and counts the rest.
func describeAll(from *source.Source, records []casefile.Record, about brazil.CNPJ, day brazil.Date, most int) string {
	var sentences []string
	for _, record := range records[:min(len(records), most)] {
		sentences = append(sentences, describe(from, record, about, day))
	}
	if len(records) > most {
		sentences = append(sentences, fmt.Sprintf("Há mais %d registro(s).", len(records)-most))
	}
	return strings.Join(sentences, " ")
}
