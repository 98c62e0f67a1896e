package roster

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/invoices"
)

// Invoice is what an entry has when it is an invoice, or the access key of one.
type Invoice struct {
	// Key has any CPF in it masked.
	Key string `json:"key,omitempty"`
	// Remark explains whose invoice it is. Doubt is set when it may not be valid.
	Remark string `json:"remark,omitempty"`
	Doubt  string `json:"doubt,omitempty"`
	// RepeatOf is the row of an earlier copy.
	RepeatOf int `json:"repeatOf,omitempty"`
	// NoContract marks a return or an everyday purchase, whose value says nothing of the supplier's capital or size.
	NoContract bool `json:"noContract,omitempty"`
}

// everydayPurchase is up to what a MEI may bill in a year, which is the lowest of the limits on size.
const everydayPurchase brazil.Money = "81000.00"

// InvoiceTally accounts for every invoice in a folder or a zip, and for every file that has none.
type InvoiceTally struct {
	Valid     int `json:"valid"`
	Repeated  int `json:"repeated"`
	Cancelled int `json:"cancelled"`
	Test      int `json:"test"`
	// Events and Others are files that need no reading: the latter are pictures, summaries and system files.
	Events int `json:"events"`
	Others int `json:"others"`
	Unread int `json:"unread"`
}

func (t *InvoiceTally) add(kind invoices.Kind) {
	switch kind {
	case invoices.Valid:
		t.Valid++
	case invoices.Repeated:
		t.Repeated++
	case invoices.Cancelled:
		t.Cancelled++
	case invoices.Test:
		t.Test++
	case invoices.Event:
		t.Events++
	case invoices.Unread:
		t.Unread++
	case invoices.Companion, invoices.System:
		t.Others++
	case invoices.OtherParty:
		// Its invoice has been counted.
	}
}

func fromInvoices(ctx context.Context, options Options) (*Roster, error) {
	if options.NamesColumns() || options.Sheet != "" || options.Terms.Date != "" || options.Terms.ContractValue != "" {
		return nil, invalid("invoices have no sheets or columns, and each has its own date and value, so leave those options out")
	}
	items, err := invoices.Read(ctx, options.File)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", options.File, err)
	}
	// An invoice's names are its issuer's own word, so they need no column to be recognised.
	r := &Roster{Entries: make([]Entry, len(items)), Invoices: &InvoiceTally{}, Trust: []trust{chosen, chosen}}
	digest := sha256.New()
	for i, item := range items {
		r.Entries[i] = invoiceEntry(i+1, item)
		r.Invoices.add(item.Kind)
		fmt.Fprintln(digest, item.File, item.Kind, item.Key, item.Supplier, item.Day, item.Value)
	}
	r.SHA256 = fmt.Sprintf("%x", digest.Sum(nil))
	r.addInvoiceRows()
	r.Warn("Ler o XML não prova que a nota é autêntica, nem que não foi cancelada: só valem os eventos que estão entre os arquivos.")
	return r, nil
}

func invoiceEntry(row int, item invoices.Item) Entry {
	e := Entry{Row: row, Input: item.File, Names: []string{item.Supplier.Name, item.TradeName}, Day: item.Day, Value: item.Value}
	if item.Key != "" || item.Kind == invoices.Valid || item.Kind == invoices.OtherParty {
		e.Invoice = &Invoice{Key: item.Key}
	}
	switch item.Kind {
	case invoices.Valid, invoices.OtherParty:
	case invoices.Repeated:
		e.Invoice.RepeatOf = item.RepeatOf + 1
	case invoices.Unread:
		e.Problem = item.Reason
		return e
	default:
		e.Aside, e.Problem = string(item.Kind), item.Reason
		return e
	}
	e.Invoice.Remark, e.Invoice.Doubt = item.Reason, item.Doubt
	e.Invoice.NoContract = item.MayBeNoSale || item.Value.Rat().Cmp(everydayPurchase.Rat()) <= 0
	e.setParty(item.Supplier, "O fornecedor da nota é estrangeiro, ou não tem um CNPJ ou CPF válido.")
	if item.Day == "" {
		e.addGap(CheckDate, sheet.Cell{}, "a data de emissão", "", "A nota não foi avaliada no seu próprio dia.")
	}
	return e
}

// setParty makes the entry a company's or a person's. lacking is its problem if it is neither.
func (e *Entry) setParty(party casefile.Party, lacking string) {
	switch {
	case party.CNPJ != "":
		e.CNPJ = party.CNPJ
	case party.Document != "":
		person := personWith(party.Document, party.Document)
		e.Person, e.Document, e.Problem = true, person.Document, person.Problem
	default:
		e.Problem = lacking
	}
}

// keyEntry returns the entry of a cell with an access key, which tells the issuer and the month.
func keyEntry(key invoices.Key) Entry {
	e := Entry{Input: key.Masked(), Invoice: &Invoice{Key: key.Masked()}}
	switch {
	case !key.Valid():
		e.Problem = "Tem a forma de uma chave de acesso, mas não é válida; compare com o documento original."
	case key.OneOff():
		e.Problem = "É a chave de uma nota avulsa, que traz o CNPJ do fisco e não o do fornecedor; use o XML da nota."
	default:
		e.Day, e.MonthOnly = key.FirstDay(), true
		e.setParty(key.Issuer(), "")
	}
	return e
}

// addInvoiceRows gives invoices the columns that the output shows in place of the user's own.
func (r *Roster) addInvoiceRows() {
	for _, title := range []string{"Arquivo", "Chave de acesso", "Fornecedor na nota", "Emissão", "Valor"} {
		r.Header.Cells = append(r.Header.Cells, sheet.Cell{Text: title})
	}
	r.Rows = make([]sheet.Row, len(r.Entries))
	for i, e := range r.Entries {
		var key string
		if e.Invoice != nil {
			key = e.Invoice.Key
		}
		r.Rows[i].Cells = []sheet.Cell{{Text: e.Input}, {Text: key}, {Text: e.Names[0]}, sheet.DayCell(e.Day), sheet.AmountCell(e.Value)}
	}
}

// markRepeatedKeys makes each key in a column that an earlier row has a repeat of that row.
func (r *Roster) markRepeatedKeys() {
	firsts := map[string]int{}
	for _, e := range r.Entries {
		if e.Invoice == nil || !e.hasParty() {
			continue
		}
		e.Invoice.RepeatOf = firsts[e.Invoice.Key]
		if e.Invoice.RepeatOf == 0 {
			firsts[e.Invoice.Key] = e.Row
		}
	}
	if len(firsts) > 0 {
		r.Warn("Uma chave de acesso só dá o emitente e o mês. Ela não diz o valor, nem se a nota foi cancelada, é de teste ou é de entrada; o XML diz.")
	}
}
