package pncp

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// ID names a purchase or a contract, as in 11222333000181-1-000024/2026. After the buyer's CNPJ, 1 is a purchase and 2 a contract.
type ID string

var (
	idShape = regexp.MustCompile(`^([0-9A-Z]{14})-([12])-0*(\d{1,9})/(\d{4})(-\d+)?$`)
	// inAddress is how the portal's pages and its API name a purchase.
	inAddress = regexp.MustCompile(`(?:/EDITAIS/([0-9A-Z]{14})|/ORGAOS/([0-9A-Z]{14})/COMPRAS)/(\d{4})/0*(\d{1,9})(?:$|[/?#])`)
)

// ParseID returns "" for a text that is neither an id nor the address of a purchase. A price register's id gives its purchase.
func ParseID(text string) ID {
	text = strings.ToUpper(strings.TrimSpace(text))
	if parts := idShape.FindStringSubmatch(text); parts != nil {
		return ID(fmt.Sprintf("%s-%s-%06s/%s", parts[1], parts[2], parts[3], parts[4]))
	}
	if parts := inAddress.FindStringSubmatch(text); parts != nil {
		return ID(fmt.Sprintf("%s-1-%06s/%s", parts[1]+parts[2], parts[4], parts[3]))
	}
	return ""
}

// Buyer is the body that published it.
func (id ID) Buyer() brazil.CNPJ {
	cnpj, _, _ := strings.Cut(string(id), "-")
	return brazil.CNPJ(cnpj)
}

// IsPurchase holds for a purchase's id, and not for a contract's.
func (id ID) IsPurchase() bool { return strings.Contains(string(id), "-1-") }

// place is the year and the sequence number, as addresses have them.
func (id ID) place() string {
	number, year, _ := strings.Cut(string(id[strings.LastIndex(string(id), "-")+1:]), "/")
	return year + "/" + strings.TrimLeft(number, "0")
}

// URL is its page on the portal.
func (id ID) URL() string {
	section := "contratos"
	if id.IsPurchase() {
		section = "editais"
	}
	return "https://pncp.gov.br/app/" + section + "/" + string(id.Buyer()) + "/" + id.place()
}

// path is that of a purchase in both APIs.
func (id ID) path() string { return "/orgaos/" + string(id.Buyer()) + "/compras/" + id.place() }
