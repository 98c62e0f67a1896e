package links

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// KindOf returns the kind of link that sharing the contact makes.
func KindOf(contact match.Contact) string {
	switch contact.Kind {
	case match.Phone:
		return Phone
	case match.Email, match.Domain:
		return Email
	}
	return Address
}

// Describe words one of holder's contacts, with phones and e-mails masked. Set personal when a sole
// trader has the contact too: their address is a home, so it is hidden along with their domain.
func Describe(contact match.Contact, holder brazil.Company, personal bool) string {
	key, address := contact.Key, holder.Endereco
	switch {
	case contact.Kind == match.Phone:
		return "(" + key[:2] + ") ****-**" + key[len(key)-2:]
	case personal && KindOf(contact) == Email:
		return "e-mail de empresário individual"
	case contact.Kind == match.Email:
		user, host, _ := strings.Cut(key, "@")
		return string([]rune(user)[:1]) + "***@" + host
	case contact.Kind == match.Domain:
		return "domínio " + key
	case personal:
		return "endereço de empresário individual em " + address.Municipio + "/" + address.UF
	}
	address.Bairro, address.CEP = "", ""
	if contact.Kind == match.Building {
		address.Complemento = ""
	}
	return address.String()
}

// sharedContacts gives at most one link of each kind. It prefers a whole address to a building,
// and a whole e-mail to a domain.
func sharedContacts(a, b *Party) []Link {
	var found []Link
	for _, kind := range []string{match.Address, match.Building, match.Phone, match.Email, match.Domain} {
		i := slices.IndexFunc(a.Contacts, func(contact match.Contact) bool {
			return contact.Kind == kind && slices.Contains(b.Contacts, contact)
		})
		if i < 0 {
			continue
		}
		link := contactLink(a.Contacts[i], a, b)
		if !slices.ContainsFunc(found, func(other Link) bool { return other.Kind == link.Kind }) {
			found = append(found, link)
		}
	}
	return found
}

func contactLink(contact match.Contact, a, b *Party) Link {
	personal := a.SoleTrader() || b.SoleTrader()
	link := Link{Kind: KindOf(contact), Strength: Weak, Certainty: casefile.Certain, Via: Describe(contact, a.Company, personal)}
	switch {
	case link.Kind == Address && match.MayBeTwoPlaces(a.Endereco, b.Endereco):
		link.Certainty = casefile.Probable
		link.Via += " (o CEP ou o km difere, e podem ser dois lugares)"
	case contact.Kind == match.Address:
		link.Strength = Medium
	case contact.Kind == match.Building && match.SameAddress(a.Endereco, b.Endereco):
		link.Via += " (sem complemento em nenhuma)"
	case contact.Kind == match.Building:
		link.Via += " (complemento diferente ou ausente)"
	case link.Kind == Email && likelyAccountant(contact.Key):
		link.Via += " (provável contador)"
	}
	return link
}

var accountantWords = []string{"contab", "contador", "fiscal", "assessoria", "escritorio"}

func likelyAccountant(email string) bool {
	return slices.ContainsFunc(accountantWords, func(word string) bool { return strings.Contains(email, word) })
}
