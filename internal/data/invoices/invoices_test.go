package invoices

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const (
	cpf      = "52998224725"
	customer = "00456789000190"
)

var sale = Sale{Number: 1, Issuer: Bakery, Name: "PÃO & CIA LTDA", Customer: customer, Day: "2026-03-31", Value: "1500.50"}

func changed(change func(*Sale)) Sale {
	invoice := sale
	change(&invoice)
	return invoice
}

func read(t *testing.T, members ...string) Value {
	t.Helper()
	return Parse(t, JSON(Must(Read(t.Context(), WriteFolder(t, "notas", members...)))(t)))
}

func TestRecordedInvoices(t *testing.T) {
	items := Parse(t, JSON(Must(Read(t.Context(), filepath.Dir(RecordedPath(t, "money", "invoices/nfe_authorised.xml"))))(t)))
	items.Want(t, "*.Kind", `["valid","test","test"]`, "*.Supplier.cnpj", `["75277525000178","59594315000157","01761135000132"]`,
		"*.Day", `["2022-05-27","2020-01-01","2022-09-28"]`, "*.Value", `["64237.04","14.00","999999999.99"]`,
		"0.Key", "42220575277525000178550030000292481295366801", "0.Doubt", "", "2.Key", "14001591201761135000132000000000000022097781063609")
}

func TestAnInvoiceReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := sale.Goods()
	for name, content := range map[string]string{
		"clean": clean, "bom": "\uFEFF" + clean, "a blank line first": "\r\n" + clean, "indented": strings.ReplaceAll(clean, "><", ">\r\n  <"),
		"latin-1":          Windows1252(strings.Replace(clean, "UTF-8", "ISO-8859-1", 1)),
		"wrongly declared": strings.Replace(clean, "UTF-8", "ISO-8859-1", 1),
		"utf-16":           Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean))(t),
		"prefixed":         regexp.MustCompile(`<(/?)(\w)`).ReplaceAllString(clean, "<${1}n:$2"),
		"old date":         regexp.MustCompile(`<dhEmi>(.{10}).*</dhEmi>`).ReplaceAllString(clean, "<dEmi>$1</dEmi>"),
		"inside a batch":   strings.Replace(clean, "?>", "?><lote>", 1) + "</lote>",
	} {
		t.Run(name, func(t *testing.T) {
			read(t, "NOTA.XML", content).Want(t, "#", 1, "0.Kind", Valid, "0.Supplier", JSON(Args{"cnpj": Bakery, "name": sale.Name}),
				"0.Day", sale.Day, "0.Value", sale.Value, "0.Key", sale.Key(), "0.Doubt", "")
		})
	}
}

func TestTheSupplierIsWhoeverSold(t *testing.T) {
	for _, c := range []struct {
		content, supplier string
		mayBeNoSale       bool
	}{
		{sale.Service(), Bakery, false},
		{changed(func(i *Sale) { i.IssuedByCustomer = true }).Service(), Bakery, false},
		{changed(func(i *Sale) { i.IsEntry = true }).Goods(), customer, true},
		{changed(func(i *Sale) { i.IsReturn = true }).Goods(), customer, true},
		{changed(func(i *Sale) { i.IsEntry, i.IsReturn = true, true }).Goods(), Bakery, true},
		{changed(func(i *Sale) { i.Issuer = "12ABC34501DE35" }).Goods(), "12ABC34501DE35", false},
	} {
		read(t, "a.xml", c.content).Want(t, "0.Supplier.cnpj", c.supplier, "0.MayBeNoSale", c.mayBeNoSale, "0.Value", sale.Value, "0.Day", sale.Day, "0.Doubt", "")
	}
}

func TestAPersonsCPFIsMaskedInTheSupplierTheKeyAndTheFileName(t *testing.T) {
	farmer := changed(func(i *Sale) { i.Issuer, i.Name = cpf, "ANA INVENTADA "+cpf })
	items := read(t, farmer.Key()+"-nfe.xml", farmer.Goods(), "110111"+farmer.Key()+"01.pdf", "%PDF").Want(t, "1.Supplier.document", "***982247**")
	WantNoText(t, items.String(), cpf)
}

func TestACPFIsMaskedInAKeyHoweverItIsDamaged(t *testing.T) {
	key := changed(func(i *Sale) { i.Issuer = cpf }).Key()
	for _, text := range []string{key, key[:43], key[1:] + ".pdf", "x" + key[:43] + "9_1", "NF 7 - " + key, sale.Key() + " " + key[:43],
		regexp.MustCompile(`.{4}`).ReplaceAllString(key[:42], "$0-")} {
		WantText(t, MaskCPFs(text), "***982247**")
	}
	for number := range 300 {
		ofCompany := changed(func(i *Sale) { i.Number = number }).Key()
		WantEqual(t, MaskCPFs(ofCompany), ofCompany)
	}
}

func TestBothPartiesOfAnEntryNoteAreVettedUnlessItsIssuerIsTheBuyer(t *testing.T) {
	refused := changed(func(i *Sale) { i.Number, i.IsEntry = 2, true })
	read(t, "1.xml", sale.Goods(), "2.xml", refused.Goods()).Want(t,
		"*.Supplier.cnpj", JSON([]string{Bakery, customer, Bakery}), "*.Kind", `["valid","valid","other_party"]`, "*.MayBeNoSale", "[false,true,true]")
	own := changed(func(i *Sale) { i.Issuer, i.Customer, i.IsEntry = customer, Bakery, true })
	read(t, "1.xml", sale.Service(), "2.xml", own.Goods()).Want(t, "*.Supplier.cnpj", JSON([]string{Bakery, Bakery}), "1.MayBeNoSale", false)
	// Each party is the buyer in some invoice.
	sold := changed(func(i *Sale) { i.Number, i.Issuer, i.Customer = 3, customer, Bakery })
	read(t, "1.xml", sale.Goods(), "2.xml", sold.Goods(), "3.xml", refused.Goods()).Want(t, "3.Supplier.cnpj", Bakery)
}

func TestWhatStandsBesideAnInvoiceIsNotLost(t *testing.T) {
	summary := "<resNFe><chNFe>" + changed(func(i *Sale) { i.Number = 2 }).Key() + "</chNFe></resNFe>"
	for _, other := range []string{summary, "<CompNfse><Nfse/></CompNfse>", "<NFe><ChaveNFe/></NFe>"} {
		read(t, "lote.xml", "<lote>"+sale.Service()+other+"</lote>").Want(t, "*.Kind", `["valid","unread"]`)
	}
	read(t, "notas.rar", "Rar!", "notas.xml", sale.Goods()).Want(t, "*.Kind", `["unread","valid"]`)
}

func TestWhatHappenedToAnInvoice(t *testing.T) {
	const cancellation, correction, registered, refused = 110111, 110110, 135, 501
	request, _, _ := strings.Cut(strings.SplitN(sale.Event(cancellation, registered), ">", 2)[1], "<retEvento>")
	replacement := strings.Replace(changed(func(i *Sale) { i.Number = 2 }).Service(), "<prest>", "<subst><chSubstda>"+sale.ServiceKey()+"</chSubstda></subst><prest>", 1)
	serviceCancelled := "<evento><infEvento><pedRegEvento><infPedReg><chNFSe>" + sale.ServiceKey() + "</chNFSe><e101101/></infPedReg></pedRegEvento></infEvento></evento>"
	for name, c := range map[string]struct{ first, second, kinds, doubt string }{
		"cancelled":               {sale.Goods(), sale.Event(cancellation, registered), `["cancelled","event"]`, ""},
		"cancelled, event first":  {sale.Event(cancellation, registered), sale.Goods(), `["event","cancelled"]`, ""},
		"cancellation refused":    {sale.Goods(), sale.Event(cancellation, refused), `["valid","event"]`, ""},
		"cancellation unanswered": {sale.Goods(), request, `["valid","event"]`, "pedido de cancelamento"},
		"corrected":               {sale.Goods(), sale.Event(correction, registered), `["valid","event"]`, ""},
		"copied":                  {sale.Goods(), sale.Goods(), `["valid","repeated"]`, ""},
		"altered copy":            {sale.Goods(), changed(func(i *Sale) { i.Value = "9.00" }).Goods(), `["valid","valid"]`, "mesma chave"},
		"a test with its key":     {changed(func(i *Sale) { i.IsTest = true }).Goods(), sale.Goods(), `["test","valid"]`, ""},
		"never authorised":        {changed(func(i *Sale) { i.NeverAuthorised = true }).Goods(), sale.Service(), `["valid","valid"]`, "autorização"},
		"denied":                  {strings.Replace(sale.Goods(), "<cStat>100", "<cStat>302", 1), sale.Service(), `["valid","valid"]`, "denegou"},
		"service replaced":        {sale.Service(), replacement, `["cancelled","valid"]`, ""},
		"service cancelled":       {sale.Service(), serviceCancelled, `["cancelled","event"]`, ""},
		"an event of no invoice":  {sale.Service(), sale.Event(correction, registered), `["valid","unread"]`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			items := read(t, "1.xml", c.first, "2.xml", c.second).Want(t, "*.Kind", c.kinds)
			doubts := items.At("0.Doubt").String() + items.At("1.Doubt").String()
			WantText(t, doubts, c.doubt)
			WantEqual(t, doubts == "", c.doubt == "")
		})
	}
}

func TestEveryFileIsAccountedFor(t *testing.T) {
	other := changed(func(i *Sale) { i.Number = 2 })
	members := []string{
		"a/nota.xml", sale.Goods(), "a/nota.pdf", "%PDF", "b " + sale.Key() + ".pdf", "%PDF", "c.pdf", "%PDF", "d.xml", sale.Goods()[:900], "e.xml", "",
		"f.xml", "<cteProc><CTe><infCte><infNFe><chave>1</chave></infNFe></infCte></CTe></cteProc>",
		"g.xml", "<resNFe><chNFe>" + other.Key() + "</chNFe></resNFe>", "h.zip", "PK damaged", "i.zip", Zip("dentro/n.xml", sale.Service()),
		"j/Thumbs.db", "x", "k.xml", strings.Repeat(" ", maxXMLBytes+1),
	}
	const kinds = `["companion","valid","companion","unread","unread","unread","unread","unread","unread","valid","system","unread"]`
	read(t, members...).Want(t, "*.Kind", kinds, "9.File", "i.zip/dentro/n.xml")
	Parse(t, JSON(Must(Read(t.Context(), WriteFile(t, "notas.zip", Zip(members...))))(t))).Want(t, "*.Kind", kinds)
}

func TestALinkInAFolderIsNotFollowed(t *testing.T) {
	folder := WriteFolder(t, "notas", "a.xml", sale.Goods())
	if err := os.Symlink(WriteFile(t, "fora.xml", sale.Service()), filepath.Join(folder, "b.xml")); err != nil {
		t.Skip("This system makes no links.")
	}
	Parse(t, JSON(Must(Read(t.Context(), folder))(t))).Want(t, "*.Kind", `["valid","unread"]`)
}

// declaring returns a zip of empty members, each of which claims to unpack to size bytes.
func declaring(t *testing.T, count int, size uint64) string {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for i := range count {
		Must(archive.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i, ".xml"), UncompressedSize64: size}))(t)
	}
	WantEqual(t, archive.Close(), nil)
	return content.String()
}

func TestWhatIsRefused(t *testing.T) {
	nested := Zip("n.xml", sale.Goods())
	for range maxZipDepth {
		nested = Zip("mais.zip", nested)
	}
	for says, root := range map[string]string{
		"3 zips":        WriteFile(t, "a.zip", nested),
		"10 levels":     WriteFolder(t, "notas", strings.Repeat("a/", maxFolderDepth+1)+"n.xml", sale.Goods()),
		"200,000 files": WriteFile(t, "a.zip", declaring(t, maxFiles+1, 0)),
		"4 GiB":         WriteFile(t, "a.zip", declaring(t, 500, maxXMLBytes)),
	} {
		_, err := Read(t.Context(), root)
		WantError(t, err, casefile.TooLarge, says)
	}
	_, err := Read(t.Context(), WriteFolder(t, "casa", "segredo.txt", "x", "b.xml", "<a/>"))
	WantError(t, err, casefile.InvalidInput, "none of its 2 file(s)")
	WantNoText(t, err.Error(), "segredo")
	_, err = Read(t.Context(), WriteFile(t, "a.zip", "PK"))
	WantError(t, err, casefile.InvalidInput, "damaged")
}

func TestKeys(t *testing.T) {
	const lettered = "35260812ABC34501DE35550010000001231123456780"
	for written, want := range map[string]string{
		lettered: "12ABC34501DE35 2026-08-01", "NFe" + sale.Key(): Bakery + " 2026-03-01", "NFS" + sale.ServiceKey(): Bakery + " 2026-03-01",
		regexp.MustCompile(`.{4}`).ReplaceAllString(sale.Key(), "$0 "): Bakery + " 2026-03-01",
		changed(func(i *Sale) { i.Issuer = cpf }).Key():                "***982247** 2026-03-01",
	} {
		key, isKey := ParseKey(written)
		WantEqual(t, isKey && key.Valid(), true)
		WantEqual(t, fmt.Sprint(string(key.Issuer().CNPJ)+key.Issuer().Document, " ", key.FirstDay()), want)
	}
	WantEqual(t, Key(lettered[:43]+"1").Valid(), false)
}

func wantSound(t *testing.T, items []Item) {
	for i, item := range items {
		if item.Kind == "" || (item.Supplier.CNPJ != "" && !item.Supplier.CNPJ.Valid()) || (item.Kind == Repeated && item.RepeatOf >= i) {
			t.Errorf("item %d is unsound: %+v", i, item)
		}
		if isInvoice := item.Kind == Valid || item.Kind == Repeated; !isInvoice && item.Reason == "" {
			t.Errorf("item %d is left out for no reason: %+v", i, item)
		}
	}
}

func FuzzXML(f *testing.F) {
	for _, seed := range []string{sale.Goods(), sale.Service(), sale.Event(110111, 135), "<NFe><infNFe/></NFe>", `<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		items := Must(Read(t.Context(), WriteFolder(t, "notas", "1.xml", sale.Goods(), "2.xml", content)))(t)
		WantEqual(t, len(items) >= 2, true)
		wantSound(t, items)
	})
}

func FuzzZip(f *testing.F) {
	f.Add([]byte(Zip("a.xml", sale.Service(), `b\c.zip`, Zip("d.xml", sale.Service()), "../e.pdf", "")))
	f.Fuzz(func(t *testing.T, content []byte) {
		items, err := Read(t.Context(), WriteFile(t, "notas.zip", string(content)))
		if casefile.CodeOf(err) == casefile.Internal {
			t.Fatal(err)
		}
		wantSound(t, items)
	})
}

func FuzzKey(f *testing.F) {
	f.Add("NFe " + sale.Key())
	f.Add(sale.ServiceKey())
	f.Fuzz(func(t *testing.T, text string) {
		key, isKey := ParseKey(text)
		if !isKey {
			return
		}
		WantEqual(t, len(key.Masked()), len(key))
		if key.Valid() && (key.FirstDay() == "" || key.Issuer().Key()+key.Issuer().Document == "") {
			t.Errorf("%s is valid without a month or an issuer", key)
		}
	})
}
