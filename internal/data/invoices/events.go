package invoices

import (
	"cmp"
	"slices"
)

// event is something that a file says has happened to an invoice. Cancelling one does not change its own file.
type event struct {
	key    Key
	effect effect
}

// effect is in the order in which one outweighs another, for the same invoice.
type effect int

const (
	// noEffect is that of a letter of correction, an acknowledgement, or a request that was refused.
	noEffect effect = iota
	authorised
	denied
	// cancelAsked is a request to cancel that was saved without the tax office's answer.
	cancelAsked
	cancelled
)

// protocol is the tax office's answer about an NF-e.
type protocol struct {
	Key    string `xml:"chNFe"`
	Status int    `xml:"cStat"`
}

// events is empty for the answer about any other kind of document.
func (p protocol) events() []event {
	answer := event{key: keyOf(p.Key)}
	switch p.Status {
	case 100, 150:
		answer.effect = authorised
	case 101, 151, 155:
		answer.effect = cancelled
	case 110, 301, 302, 303:
		answer.effect = denied
	}
	if answer.key == "" {
		return nil
	}
	return []event{answer}
}

// eventElement is an NF-e's event, the answer to it or its summary, or else the event of an NFS-e.
type eventElement struct {
	Key         string `xml:"chNFe"`
	Type        int    `xml:"tpEvento"`
	Environment int    `xml:"tpAmb"`
	Status      int    `xml:"cStat"`
	Protocol    string `xml:"nProt"`
	Service     struct {
		Key         string    `xml:"chNFSe"`
		Environment int       `xml:"tpAmb"`
		Cancelled   *struct{} `xml:"e101101"`
		Replaced    *struct{} `xml:"e105102"`
		OnAppeal    *struct{} `xml:"e105104"`
		ByTaxOffice *struct{} `xml:"e305101"`
	} `xml:"pedRegEvento>infPedReg"`
}

func (c *contents) addEvent(e eventElement) {
	const cancellation, replacement = 110111, 110112
	service := e.Service
	happened := event{key: keyOf(cmp.Or(e.Key, service.Key))}
	isAnswer := e.Status != 0
	isRegistered := slices.Contains([]int{135, 136, 155}, e.Status) || (!isAnswer && e.Protocol != "")
	switch {
	case isAnswer && !isRegistered:
		c.withdrawRequest(happened.key)
	case e.Environment == testEnvironment || service.Environment == testEnvironment:
	case cmp.Or(service.Cancelled, service.Replaced, service.OnAppeal, service.ByTaxOffice) != nil:
		happened.effect = cancelled
	case e.Type != cancellation && e.Type != replacement:
	case isRegistered:
		happened.effect = cancelled
	default:
		happened.effect = cancelAsked
	}
	if happened.key != "" {
		c.events = append(c.events, happened)
	}
}

// withdrawRequest undoes the file's request to cancel an invoice, which was refused. A refusal may leave the key out.
func (c *contents) withdrawRequest(key Key) {
	for i, earlier := range c.events {
		if earlier.effect == cancelAsked && (key == "" || earlier.key == key) {
			c.events[i].effect = noEffect
		}
	}
}
