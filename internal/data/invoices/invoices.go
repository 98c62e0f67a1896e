// Package invoices reads who sold, when and for how much from a folder or a zip of NF-e and national NFS-e
// files, and accounts for every file in it. Reading an invoice does not prove it genuine, or still valid.
package invoices

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

// Kind is what an Item is.
type Kind string

// The kinds of Item. The first four are invoices.
const (
	Valid     Kind = "valid"
	Repeated  Kind = "repeated"
	Cancelled Kind = "cancelled"
	Test      Kind = "test"
	// OtherParty follows an invoice either of whose parties may be the supplier.
	OtherParty Kind = "other_party"
	// Event is a file that only says what happened to an invoice.
	Event Kind = "event"
	// Companion is the picture or the summary of an invoice whose XML is there too.
	Companion Kind = "companion"
	// System is a file that an operating system left.
	System Kind = "system"
	// Unread is any other file, which may well be an invoice.
	Unread Kind = "unread"
)

// Item is an invoice, or a file that has none. It holds no whole CPF, and its texts are in Portuguese.
type Item struct {
	File string
	Kind Kind
	// Reason explains its kind, or why the supplier is not the issuer. Doubt is set when it may not be a valid invoice.
	Reason, Doubt string
	Key           string
	// Supplier has only a name if it has no valid Brazilian document.
	Supplier  casefile.Party
	TradeName string
	Day       brazil.Date
	Value     brazil.Money
	// MayBeNoSale marks a return, and a note of which it is not known who sold.
	MayBeNoSale bool
	// RepeatOf is the index of the item that a Repeated one repeats.
	RepeatOf int

	key                   Key
	isTest, needsProtocol bool
	// customer is the buyer in an ordinary sale. issuer is set where the Supplier is the other party.
	customer brazil.CNPJ
	issuer   *party
}

// Holds reports whether a path is one that Read takes: a folder, a .zip or an .xml.
func Holds(root string) bool {
	if extension := strings.ToLower(filepath.Ext(root)); extension == ".zip" || extension == ".xml" {
		return true
	}
	info, err := os.Stat(root)
	return err == nil && info.IsDir()
}

// Read returns an item for each invoice and for each other file, in the order of their names.
// It fails if there is no invoice at all, and then names no file.
func Read(ctx context.Context, root string) ([]Item, error) {
	files, err := walk(ctx, root)
	if err != nil {
		return nil, err
	}
	all := indexOf(files)
	switch {
	case all.count > maxFiles:
		return nil, errTooManyFiles
	case all.count == 0 && len(files) == 1 && (files[0].problem == notOpened || files[0].problem == damagedXML):
		return nil, casefile.Errorf(casefile.InvalidInput, "no invoice could be read: the only file is damaged, has a password or cannot be opened")
	case all.count == 0:
		return nil, casefile.Errorf(casefile.InvalidInput, "none of its %d file(s) is the XML of an NF-e or of a national NFS-e; "+
			"PDFs, summaries, transport notes and cities' own NFS-e layouts are not read", len(files))
	}
	items := make([]Item, 0, len(files))
	for _, f := range files {
		name := brazil.Shorten(MaskCPFs(brazil.CleanText(f.name)), 300)
		if len(f.contents.invoices) == 0 {
			kind, reason := all.otherFile(f)
			items = append(items, Item{File: name, Kind: kind, Reason: reason})
		}
		for _, invoice := range f.contents.invoices {
			invoice.File = name
			items = append(items, all.eachParty(all.judged(invoice, items))...)
		}
		if len(f.contents.invoices) > 0 && (f.contents.hasOthers || slices.ContainsFunc(f.contents.summarised, all.lacks)) {
			items = append(items, Item{File: name, Kind: Unread, Reason: "O arquivo tem também resumos ou documentos de outro leiaute, que não foram lidos."})
		}
		f.contents = contents{}
	}
	return items, nil
}

// index is what all the files say together.
type index struct {
	count int
	// effects has the weightiest thing that happened to each invoice.
	effects map[Key]effect
	// read has the key of each invoice, and stems the name of each invoice's file without its extension.
	read  map[Key]bool
	stems map[string]bool
	// firsts has the place among the items of each valid invoice so far.
	firsts map[Key]int
	// customers has the roots of the buyers in the ordinary sales, and so of whoever the files belong to.
	customers map[string]bool
}

func indexOf(files []*file) *index {
	all := &index{effects: map[Key]effect{}, read: map[Key]bool{}, stems: map[string]bool{}, firsts: map[Key]int{}, customers: map[string]bool{}}
	for _, f := range files {
		for _, happened := range f.contents.events {
			all.effects[happened.key] = max(all.effects[happened.key], happened.effect)
		}
		for _, invoice := range f.contents.invoices {
			all.count++
			all.read[invoice.key] = invoice.key != ""
			all.stems[stemOf(f.name)] = true
			all.customers[invoice.customer.Root()] = invoice.customer != ""
		}
	}
	return all
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func (all *index) lacks(key Key) bool { return !all.read[key] }

// eachParty adds an item for the issuer of an entry note or a return, unless the other invoices show that the files are
// the issuer's. A supplier issues such notes too, as for a refused delivery, and nothing in the note tells which party is the user.
func (all *index) eachParty(invoice Item) []Item {
	if invoice.Kind != Valid || invoice.issuer == nil {
		return []Item{invoice}
	}
	issuer, tradeName := invoice.issuer.asSupplier()
	if all.customers[issuer.CNPJ.Root()] && !all.customers[invoice.Supplier.CNPJ.Root()] {
		return []Item{invoice}
	}
	const unknown = " Não se sabe qual das duas partes é a sua empresa, então ambas foram verificadas."
	invoice.MayBeNoSale = true
	invoice.Reason = "É a outra parte de uma nota de entrada ou de devolução, cujo emitente está na linha seguinte." + unknown
	return []Item{invoice, {
		File: invoice.File, Kind: OtherParty, Key: invoice.Key, Supplier: issuer, TradeName: tradeName, Day: invoice.Day, MayBeNoSale: true,
		Reason: "É o emitente da nota da linha anterior." + unknown,
	}}
}

// judged gives an invoice its kind, in the light of the events and of the items before it.
func (all *index) judged(invoice Item, before []Item) Item {
	invoice.Kind, invoice.Key = Valid, invoice.key.Masked()
	effect := all.effects[invoice.key]
	first, repeated := all.firsts[invoice.key]
	switch {
	case invoice.isTest:
		invoice.Kind, invoice.Reason = Test, "É do ambiente de testes (homologação), e não tem valor fiscal."
	case effect == cancelled:
		invoice.Kind, invoice.Reason = Cancelled, "A nota foi cancelada ou substituída."
	case repeated && sameSale(invoice, before[first]):
		invoice.Kind, invoice.RepeatOf = Repeated, first
	case repeated:
		invoice.Doubt = fmt.Sprintf("O arquivo %s tem a mesma chave, com outro fornecedor, data ou valor; confira pela chave.", before[first].File)
	case invoice.key == "" || !invoice.key.Valid():
		invoice.Doubt = "A nota não tem uma chave de acesso válida."
	}
	if invoice.Kind != Valid {
		return invoice
	}
	if !repeated && invoice.key != "" {
		all.firsts[invoice.key] = len(before)
	}
	switch {
	// The request may have been refused, so the supplier is still vetted.
	case effect == cancelAsked:
		invoice.Doubt = texts.Join(" ", invoice.Doubt, "Há um pedido de cancelamento, salvo sem a resposta do fisco; confira pela chave.")
	case effect == denied:
		invoice.Doubt = texts.Join(" ", invoice.Doubt, "O fisco denegou o uso desta nota.")
	case effect != authorised && invoice.needsProtocol:
		invoice.Doubt = texts.Join(" ", invoice.Doubt, "O arquivo não traz a autorização do fisco; confira pela chave.")
	}
	return invoice
}

func sameSale(a, b Item) bool {
	return a.Supplier.CNPJ == b.Supplier.CNPJ && a.Supplier.Document == b.Supplier.Document && a.Day == b.Day && a.Value == b.Value
}

// otherFile says what a file without an invoice is.
func (all *index) otherFile(f *file) (kind Kind, reason string) {
	isRead := func(key Key) bool { return all.read[key] }
	isPicture := slices.Contains([]string{".pdf", ".htm", ".html", ".png", ".jpg", ".jpeg"}, strings.ToLower(path.Ext(f.name)))
	found := f.contents
	switch {
	case isSystemFile(f.name):
		return System, "É um arquivo do sistema operacional."
	case f.problem == notXML && isPicture && (all.stems[stemOf(f.name)] || slices.ContainsFunc(keysIn(path.Base(f.name)), isRead)):
		return Companion, "Pelo nome, acompanha uma nota cujo XML foi lido."
	case f.problem != "":
		return Unread, f.problem
	case slices.ContainsFunc(found.summarised, all.lacks):
		return Unread, "É só o resumo de uma nota, cujo XML não está aqui."
	case found.hasOthers:
	case len(found.summarised) > 0:
		return Companion, "É o resumo de uma nota cujo XML foi lido."
	case len(found.events) > 0:
		return all.eventFile(found.events)
	case found.root == "":
		return Unread, damagedXML
	}
	return Unread, "Não é uma NF-e nem uma NFS-e nacional, e sim um XML “" + cleanName(found.root) + "”, como os de transporte ou de leiaute municipal."
}

func (all *index) eventFile(events []event) (kind Kind, reason string) {
	cancels := slices.ContainsFunc(events, func(e event) bool { return e.effect >= cancelAsked })
	// Such an invoice was issued and still stands, so its issuer would go unchecked unseen.
	lacksInvoice := slices.ContainsFunc(events, func(e event) bool { return !all.read[e.key] && all.effects[e.key] != cancelled })
	switch {
	case lacksInvoice:
		return Unread, "É um evento ou protocolo de uma nota cujo XML não está aqui."
	case cancels:
		return Event, "É o cancelamento de uma nota, ou o pedido dele."
	}
	return Event, "É um evento ou protocolo que não cancela a nota."
}
