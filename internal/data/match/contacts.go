package match

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Contact is a phone, e-mail, domain, building or address in the form in which it is compared.
type Contact struct{ Kind, Key string }

// Kinds of Contact. The registry hashes the kind together with the key.
const (
	Phone = "phone"
	Email = "email"
	// Domain is that of an e-mail address, unless it is a public provider's.
	Domain = "domain"
	// Building is a city, a street and a number.
	Building = "building"
	// Address is a Building and a unit inside it.
	Address = "address"
)

// HubCompanies is the most companies that may share a contact. A contact of more is a hub, such
// as an accountant or a co-working space, and links none of them.
const HubCompanies = 10

// Exact reports whether c is a whole phone, e-mail or address, as opposed to a domain or a building.
func (c Contact) Exact() bool { return c.Kind != Domain && c.Kind != Building }

// ContactsOf returns the contacts that identify somebody, each once, in the order of the kinds
// above. Blanks and fillers are left out.
func ContactsOf(phones []string, email string, address brazil.Address) []Contact {
	var contacts []Contact
	add := func(kind, key string) {
		contact := Contact{Kind: kind, Key: key}
		if key != "" && !slices.Contains(contacts, contact) {
			contacts = append(contacts, contact)
		}
	}
	for _, phone := range phones {
		add(Phone, phoneKey(phone))
	}
	if mailbox := emailKey(email); mailbox != "" {
		add(Email, mailbox)
		add(Domain, brazil.OwnDomain(mailbox))
	}
	at := placeOf(address)
	add(Building, at.building)
	if at.unit != "" {
		add(Address, at.building+"|"+at.unit)
	}
	return contacts
}

// phoneKey is the area code and the number. It is empty for a filler, which ends in seven equal digits.
func phoneKey(phone string) string {
	digits := strings.TrimLeft(brazil.Digits(phone), "0")
	if len(digits) < 10 || len(digits) > 11 {
		return ""
	}
	ending := digits[len(digits)-7:]
	if strings.Count(ending, ending[:1]) == len(ending) {
		return ""
	}
	return digits
}

// fillerMailboxes are what people type before the @ when a form demands an e-mail that they lack.
var fillerMailboxes = []string{"naotem", "naopossui", "naoinformado", "sememail", "nao", "sem", "email", "teste"}

// emailKey is the address in lower case. It is empty for a filler, such as xxx@ or naotem@.
func emailKey(email string) string {
	email = strings.ToLower(strings.TrimSpace(email))
	user, host, _ := strings.Cut(email, "@")
	filler := strings.Trim(user, "x0") == "" || slices.Contains(fillerMailboxes, user)
	if filler || !strings.Contains(host, ".") {
		return ""
	}
	return email
}
