package invoices

import (
	"cmp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// This file has the two layouts of an invoice, as far as they are needed.

// testEnvironment is the tpAmb of a document that has no fiscal value.
const testEnvironment = 2

type party struct {
	CNPJ      string `xml:"CNPJ"`
	CPF       string `xml:"CPF"`
	Name      string `xml:"xNome"`
	TradeName string `xml:"xFant"`
}

// asSupplier has neither a CNPJ nor a document for a foreigner, or for a number that is not valid.
func (p party) asSupplier() (supplier casefile.Party, tradeName string) {
	supplier.Name = cleanName(p.Name)
	supplier.CNPJ = p.cnpj()
	if cpf := brazil.Digits(p.CPF); supplier.CNPJ == "" && brazil.MaskCPFs(cpf) != cpf {
		supplier.Document = brazil.Document(cpf)
	}
	return supplier, cleanName(p.TradeName)
}

// cnpj is empty unless the party has a valid one.
func (p party) cnpj() brazil.CNPJ {
	if cnpj := brazil.CNPJ(brazil.Squeeze(p.CNPJ)); cnpj.Valid() {
		return cnpj
	}
	return ""
}

func cleanName(name string) string {
	return brazil.Shorten(brazil.MaskName(brazil.CleanText(brazil.Shorten(name, 400))), 120)
}

// goodsNote is an NF-e or an NFC-e.
type goodsNote struct {
	Info *struct {
		ID    string `xml:"Id,attr"`
		About struct {
			IssuedAt    string `xml:"dhEmi"`
			IssuedOn    string `xml:"dEmi"`
			Direction   string `xml:"tpNF"`
			Purpose     int    `xml:"finNFe"`
			Environment int    `xml:"tpAmb"`
		} `xml:"ide"`
		Issuer   party  `xml:"emit"`
		Customer party  `xml:"dest"`
		Total    string `xml:"total>ICMSTot>vNF"`
	} `xml:"infNFe"`
}

func (n goodsNote) item() Item {
	const entry, giveBack = "0", 4
	info := n.Info
	item := Item{
		key: keyOf(info.ID), Day: brazil.ParseDate(cmp.Or(info.About.IssuedAt, info.About.IssuedOn)), Value: brazil.ParseMoney(info.Total),
		isTest: info.About.Environment == testEnvironment, needsProtocol: true,
	}
	// An entry note is issued by whoever receives the goods, and a return by whoever sends them back. One that is both is the seller's.
	isEntry, isReturn := strings.TrimSpace(info.About.Direction) == entry, info.About.Purpose == giveBack
	seller := info.Issuer
	switch {
	case isEntry && isReturn:
		item.Reason = "É uma devolução ao emitente, e não uma compra."
	case isReturn:
		item.issuer = &info.Issuer
		seller, item.Reason = info.Customer, "É uma devolução, então vale o destinatário, que tinha vendido, e não o emitente."
	case isEntry:
		item.issuer = &info.Issuer
		seller, item.Reason = info.Customer, "É uma nota de entrada, então vale o remetente, que vendeu, e não o emitente."
	default:
		item.customer = info.Customer.cnpj()
	}
	item.Supplier, item.TradeName = seller.asSupplier()
	item.MayBeNoSale = isReturn
	return item
}

// serviceNote is an NFS-e in the national layout.
type serviceNote struct {
	Info *struct {
		ID       string `xml:"Id,attr"`
		Issuer   party  `xml:"emit"`
		Declared *struct {
			Environment int    `xml:"tpAmb"`
			IssuedAt    string `xml:"dhEmi"`
			IssuedBy    int    `xml:"tpEmit"`
			Replaces    string `xml:"subst>chSubstda"`
			Provider    party  `xml:"prest"`
			Customer    party  `xml:"toma"`
			Gross       string `xml:"valores>vServPrest>vServ"`
		} `xml:"DPS>infDPS"`
	} `xml:"infNFSe"`
}

func (n serviceNote) item() Item {
	const byProvider = 1
	declared := n.Info.Declared
	item := Item{
		key: keyOf(n.Info.ID), Day: brazil.ParseDate(declared.IssuedAt), Value: brazil.ParseMoney(declared.Gross),
		isTest: declared.Environment == testEnvironment, customer: declared.Customer.cnpj(),
	}
	provider := n.Info.Issuer
	if declared.IssuedBy > byProvider {
		provider, item.Reason = declared.Provider, "Foi emitida pelo tomador ou por um intermediário, então vale o prestador."
	}
	item.Supplier, item.TradeName = provider.asSupplier()
	return item
}

// replacement returns the cancellation of the note that this one replaces, if there is one.
func (n serviceNote) replacement() []event {
	replaced := keyOf(n.Info.Declared.Replaces)
	if replaced == "" || n.Info.Declared.Environment == testEnvironment {
		return nil
	}
	return []event{{key: replaced, effect: cancelled}}
}
