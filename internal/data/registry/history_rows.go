package registry

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

// historyFormat must change with the rows that this file defines.
//
// A history has rows only for the roots whose partners differ between its releases; any other root
// had the registry's partners in all of them. A row is a partner row cut after the entry date, which
// is called its fact, and then one mark for each release, in order. The index leads from the key of
// each partner whom the registry lacks to the root keys of their companies.
const historyFormat = 1

// The marks of a history's row.
const (
	listed   = '1'
	unlisted = '0'
)

// factOf leaves out the age band and the representative, whose changes are nobody's departure, and
// writes the role and a company's document one way, as the Receita has not always done.
func factOf(partnerRow string) string {
	f := strings.SplitN(partnerRow, fieldMark, partnerSince+2)[:partnerSince+1]
	f[0] = ""
	f[partnerRole] = strings.TrimLeft(f[partnerRole], "0")
	if cnpj := brazil.CNPJ(f[partnerDocument]); cnpj.Valid() {
		f[partnerDocument] = cnpj.Root()
	}
	return strings.Join(f, fieldMark)
}

// splitHistoryRow takes a row without its root and kind.
func splitHistoryRow(row string) (fact, marks string) {
	end := strings.LastIndex(row, fieldMark)
	return row[:end], row[end+len(fieldMark):]
}

// partnerOf returns a fact's partner, in the form that records have. It has none if the fact names nobody.
func partnerOf(fact string, c codes) (brazil.Partner, bool) {
	f := fieldsOf(fact)
	raw := brazil.Partner{
		Nome: f[partnerFullName], Documento: f[partnerDocument], Tipo: f[partnerKind],
		Qualificacao: c.label(receita.Roles, f[partnerRole]), DataEntrada: brazil.Date(f[partnerSince]),
	}
	partners := brazil.Company{QSA: []brazil.Partner{raw}}.Normalized().QSA
	if len(partners) == 0 {
		return brazil.Partner{}, false
	}
	return partners[0], true
}

// presence has one root's facts, each with its marks.
type presence map[string][]byte

// presenceOf reads a root's rows in a history of that many releases. If it has none, its rows in the registry stand for them all.
func presenceOf(historyRows, registryRows []string, releases int) presence {
	facts := presence{}
	for _, row := range historyRows {
		fact, marks := splitHistoryRow(row[rootLength+1:])
		facts[fact] = []byte(marks)
	}
	if len(historyRows) > 0 {
		return facts
	}
	for _, row := range registryRows {
		facts[factOf(row)] = bytes.Repeat([]byte{listed}, releases)
	}
	return facts
}

func (p presence) facts() []string { return slices.Sorted(maps.Keys(p)) }

// entries returns the partners that any of the first releases lists.
func (p presence) entries(releases int, c codes) (entries []tenure.Entry) {
	for _, fact := range p.facts() {
		in := make([]bool, releases)
		for i := range in {
			in[i] = p[fact][i] == listed
		}
		if partner, named := partnerOf(fact, c); named && slices.Contains(in, true) {
			entries = append(entries, tenure.Entry{Partner: partner, In: in})
		}
	}
	return entries
}

// slot is where a release goes among those of a history.
type slot struct {
	place int
	// replaces is set when the history has a release of that date already.
	replaces bool
	// releases counts them with this one.
	releases int
}

// add marks a release's partner rows, and drops the facts that no release has any more.
func (p presence) add(at slot, rows []string) {
	for fact, marks := range p {
		if at.replaces {
			marks[at.place] = unlisted
		} else {
			p[fact] = slices.Insert(marks, at.place, unlisted)
		}
	}
	for _, row := range rows {
		fact := factOf(row)
		if p[fact] == nil {
			p[fact] = bytes.Repeat([]byte{unlisted}, at.releases)
		}
		p[fact][at.place] = listed
	}
	maps.DeleteFunc(p, func(_ string, marks []byte) bool { return !slices.Contains(marks, listed) })
}

// changed reports whether any release lacks any of the facts.
func (p presence) changed() bool {
	for _, marks := range p {
		if slices.Contains(marks, unlisted) {
			return true
		}
	}
	return false
}
