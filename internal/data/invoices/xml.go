package invoices

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

// contents is what one XML file holds. A file may hold several invoices, as a batch does.
type contents struct {
	// root is the name of its outermost element.
	root     string
	invoices []Item
	events   []event
	// summarised are the keys of the invoices of which it has only a summary.
	summarised []Key
	// hasOthers is set if it has a document of a known kind that is not read, such as a transport note or a city's own NFS-e.
	hasOthers bool
}

// parse reads a file by the local names of its elements, whatever their prefix and whatever wraps them.
func parse(content []byte) (contents, error) {
	decoder := xml.NewDecoder(bytes.NewReader(textfile.Decode(content)))
	// The text is UTF-8 by now, whichever encoding it declares.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	var found contents
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		if start, opens := token.(xml.StartElement); opens {
			found.root = cmp.Or(found.root, start.Name.Local)
			err = found.read(decoder, &start)
		}
		if err != nil {
			return contents{}, err
		}
	}
}

// read takes in an element that says something of an invoice. The caller goes on into any other.
func (c *contents) read(decoder *xml.Decoder, start *xml.StartElement) error {
	switch start.Name.Local {
	case "NFe":
		// Transport notes have an infNFe too, and São Paulo's own NFS-e has an NFe, but neither has one inside the other.
		return decode(decoder, start, func(note goodsNote) {
			if note.Info == nil {
				c.hasOthers = true
				return
			}
			c.invoices = append(c.invoices, note.item())
		})
	case "NFSe":
		return decode(decoder, start, func(note serviceNote) {
			if note.Info == nil || note.Info.Declared == nil {
				c.hasOthers = true
				return
			}
			c.invoices = append(c.invoices, note.item())
			c.events = append(c.events, note.replacement()...)
		})
	case "CompNfse", "Nfse", "InfNfse", "nfse", "NotaFiscal", "docZip", "infCte", "infCFe", "infNF3e", "infNFCom":
		c.hasOthers = true
	case "infProt", "infCanc":
		return decode(decoder, start, func(answer protocol) { c.events = append(c.events, answer.events()...) })
	case "infEvento", "resEvento":
		return decode(decoder, start, c.addEvent)
	case "resNFe":
		return decode(decoder, start, func(summary protocol) { c.summarised = append(c.summarised, keyOf(summary.Key)) })
	}
	return nil
}

func decode[T any](decoder *xml.Decoder, start *xml.StartElement, use func(T)) error {
	var element T
	if err := decoder.DecodeElement(&element, start); err != nil {
		return err
	}
	use(element)
	return nil
}

// keyOf is empty for a text that is no key.
func keyOf(text string) Key {
	key, _ := ParseKey(text)
	return key
}
