package links

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// DropHubs takes from the parties each contact for which isHub holds, such as an accountant's, which would link everyone.
// It asks once about each contact, in the order in which they first appear.
func DropHubs(parties []Party, isHub func(contact match.Contact, holders []*Party) bool) {
	holders := map[match.Contact][]*Party{}
	var contacts []match.Contact
	for i := range parties {
		for _, contact := range parties[i].Contacts {
			if holders[contact] == nil {
				contacts = append(contacts, contact)
			}
			holders[contact] = append(holders[contact], &parties[i])
		}
	}
	for _, contact := range contacts {
		if !isHub(contact, holders[contact]) {
			continue
		}
		for _, holder := range holders[contact] {
			holder.Contacts = slices.DeleteFunc(holder.Contacts, func(own match.Contact) bool { return own == contact })
		}
	}
}
