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

// In these shapes of a whole CNPJ, each # is one of its fourteen characters.
const (
	plainCNPJ      = "##############"
	punctuatedCNPJ = "##.###.###/####-##"
)

// rootOf reads the root of a whole and valid CNPJ, with all its punctuation or with none.
func rootOf(document []byte, root *[8]byte) bool {
	shape := plainCNPJ
	if len(document) != len(shape) {
		shape = punctuatedCNPJ
	}
	if len(document) != len(shape) {
		return false
	}
	plain := make([]byte, 0, len(plainCNPJ))
	for i, c := range document {
		if shape[i] == '#' {
			plain = append(plain, c)
		} else if c != shape[i] {
			return false
		}
	}
	copy(root[:], plain)
	return brazil.CNPJ(plain).Valid()
}

// mayBePaddedCPF holds for a document that can be a valid CNPJ by chance, so that only the row's type tells.
func mayBePaddedCPF(document []byte) bool { return bytes.HasPrefix(document, []byte("000")) }

func personType(columns layout, fields [][]byte) string {
	return brazil.Fold(string(cell(fields, columns.personType)))
}

// The values of the column TIPO_PESSOA, folded.
const (
	naturalPerson = "PESSOA FISICA"
	legalPerson   = "PESSOA JURIDICA"
)

// addDamaged keeps a row whose document is no whole CNPJ from clearing its company. The row adds
// to no total. It marks the root that it seems to have and, as that may be wrong, the company's name.
func (r *reader) addDamaged(columns layout, fields [][]byte) error {
	r.summary.Unmatchable++
	kind := personType(columns, fields)
	if kind == naturalPerson {
		return nil
	}
	name := source.DamagedKey(source.Text(string(cell(fields, columns.name))))
	if kind == legalPerson && name != "" {
		if err := r.into.Add(name, casefile.Record{List: systems[columns.system], Certainty: casefile.Probable}); err != nil {
			return err
		}
	}

	var record casefile.Record
	document := string(bytes.TrimSpace(cell(fields, columns.document)))
	if _, err := source.Identify(&record, document, "J"); err != nil {
		return err
	}
	if record.CNPJ == "" {
		source.IdentifyDamaged(&record, document, "J")
	}
	if record.CNPJ == "" {
		return nil
	}
	return r.add(&debt{root: [8]byte([]byte(record.CNPJ)), system: columns.system, flags: damaged})
}
