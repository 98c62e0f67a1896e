package screening

import (
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
)

// question is what a row asks: a company on a day and for a value, or a person on a day. Rows that ask the same share one result.
type question struct {
	cnpj brazil.CNPJ
	// document has a person's public digits, and names each cell of the row that may be their name, one to a line.
	document, names string
	day             brazil.Date
	monthOnly       bool
	value           brazil.Money
}

// questionOf reports whether an entry has anybody to vet.
func questionOf(e *roster.Entry) (q question, asks bool) {
	q = question{cnpj: e.CNPJ, day: e.Day, monthOnly: e.MonthOnly}
	switch {
	case e.Aside != "":
		return question{}, false
	case e.Person:
		q.document, q.names = e.Document, strings.Join(wholeNames(e.Names), "\n")
		return q, q.document != "" && q.names != ""
	case e.Invoice == nil || !e.Invoice.NoContract:
		q.value = e.Value
	}
	return q, q.cnpj != ""
}

// agenda is a roster's questions, each once. Those of one supplier stand together, in the order in which the suppliers first appear.
type agenda struct {
	questions []question
	// places has, for each entry, the index of its question, or noQuestion.
	places []int
}

const noQuestion = -1

func newAgenda(entries []roster.Entry) agenda {
	var suppliers []string
	bySupplier, placeOf := map[string][]question{}, map[question]int{}
	asked := make([]question, len(entries))
	for i := range entries {
		q, asks := questionOf(&entries[i])
		if !asks {
			continue
		}
		asked[i] = q
		if _, repeated := placeOf[q]; repeated {
			continue
		}
		placeOf[q] = noQuestion
		supplier := q.party()
		if bySupplier[supplier] == nil {
			suppliers = append(suppliers, supplier)
		}
		bySupplier[supplier] = append(bySupplier[supplier], q)
	}

	a := agenda{questions: make([]question, 0, len(placeOf)), places: make([]int, len(entries))}
	for _, supplier := range suppliers {
		for _, q := range bySupplier[supplier] {
			placeOf[q] = len(a.questions)
			a.questions = append(a.questions, q)
		}
	}
	placeOf[question{}] = noQuestion
	for i, q := range asked {
		a.places[i] = placeOf[q]
	}
	return a
}

func (q question) party() string { return string(q.cnpj) + q.document }

// leads holds for the first question about a supplier, whose result also has what is true of the supplier on any day.
func (a agenda) leads(place int) bool {
	return place == 0 || a.questions[place-1].party() != a.questions[place].party()
}

// companies returns the CNPJs in the questions from start up to end, each once.
func (a agenda) companies(start, end int) []brazil.CNPJ {
	cnpjs := []brazil.CNPJ{}
	for place := start; place < end; place++ {
		if cnpj := a.questions[place].cnpj; cnpj != "" && (place == start || a.leads(place)) {
			cnpjs = append(cnpjs, cnpj)
		}
	}
	return cnpjs
}

// span is the questions from start up to end, which are all about one supplier.
type span struct{ start, end int }

// spans cuts the questions from start up to end by their supplier.
func (a agenda) spans(start, end int) (spans []span) {
	for place := start; place < end; place++ {
		if place == start || a.leads(place) {
			spans = append(spans, span{start: place})
		}
		spans[len(spans)-1].end = place + 1
	}
	return spans
}
