package pgfn

import (
	"bytes"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// This file tells whose a row is.

// isPerson holds for a masked CPF, such as XXX123.456XX. People's debts are dropped.
func isPerson(document []byte) bool {
	return bytes.HasPrefix(document, []byte("XXX")) || bytes.HasPrefix(document, []byte("***"))
}

// In these shapes of a whole CNPJ, each # is a digit or a capital letter.
const (
	plainCNPJ      = "##############"
	punctuatedCNPJ = "##.###.###/####-##"
)

// rootOf reads the root of a whole CNPJ, with all its punctuation or with none.
func rootOf(document []byte, root *[8]byte) bool {
	shape := plainCNPJ
	if len(document) != len(shape) {
		shape = punctuatedCNPJ
	}
	if len(document) != len(shape) {
		return false
	}
	filled := 0
	for i, c := range document {
		switch {
		case shape[i] != '#':
			if c != shape[i] {
				return false
			}
		case (c < '0' || c > '9') && (c < 'A' || c > 'Z'):
			return false
		case filled < len(root):
			root[filled] = c
			filled++
		}
	}
	return true
}

// addDamaged keeps a row whose document is no whole CNPJ from clearing its company. The row adds
// to no total. It marks the root if that is plain to see, and otherwise the company's name.
func (r *reader) addDamaged(columns layout, fields [][]byte) error {
	r.summary.Unmatchable++
	personType := brazil.Fold(string(cell(fields, columns.personType)))
	if personType == "PESSOA FISICA" {
		return nil
	}
	document := string(bytes.TrimSpace(cell(fields, columns.document)))
	record := casefile.Record{Name: source.Text(string(cell(fields, columns.name)))}
	party, err := source.Identify(&record, document, "J")
	if err != nil {
		return err
	}
	if party == "" {
		party = source.IdentifyDamaged(&record, document, "J")
	}
	switch {
	case record.CNPJ != "":
		return r.add(&debt{root: [8]byte([]byte(record.CNPJ)), system: columns.system, flags: damaged})
	case record.Document != "" || party == "" || personType != "PESSOA JURIDICA":
		// The name may be a person's, and is not kept.
		return nil
	}
	return r.into.Add(party, casefile.Record{List: systems[columns.system], Certainty: casefile.Probable})
}
