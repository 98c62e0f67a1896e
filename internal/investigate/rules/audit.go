package rules

import (
	"slices"
	"sync"
)

// The ids of the rules that only an audit of a buyer raises, and of those that it applies in a way of its own.
const (
	SignedWhileDebarred = "signed_while_debarred"
	LinkedSuppliers     = "linked_suppliers"
	WaiverOverLimit     = "waiver_over_limit"
	SplitPurchases      = "split_purchases"
	Concentration       = "concentration"

	Debarred      = "debarred"
	TooYoung      = "too_young"
	ThinCapital   = "thin_capital"
	TooBigForSize = "too_big_for_size"
)

// AuditRules describes the rules that need all of a buyer's contracts. They have no Apply, since package procurement applies them.
func AuditRules() []Rule { return slices.Clone(audit()) }

var audit = sync.OnceValue(func() []Rule {
	return []Rule{{
		ID:            SignedWhileDebarred,
		Title:         "Contratado durante sanção",
		Severity:      "High",
		When:          "A CEIS entry was in force on the signing day. It is low if the sanction does not bind that buyer",
		InnocentCause: "A court stay; a sanction registered late; an order under an older contract",
	}, {
		ID:       LinkedSuppliers,
		Title:    "Fornecedores ligados entre si",
		Severity: "Low",
		When: "Two suppliers of one buyer share an owner or a partner, or two weaker signs. " +
			"It is medium if both won in one purchase, or both had small waivers in one year, unless the tie held for only a part of the time",
		InnocentCause: "An open business group; different lots",
	}, {
		ID:            WaiverOverLimit,
		Title:         "Dispensa acima do limite",
		Severity:      "Medium",
		When:          "One small waiver was awarded for the limit or more",
		InnocentCause: "The wrong item was cited; several years' value; an executive agency; a typing slip",
	}, {
		ID:       SplitPurchases,
		Title:    "Possível fracionamento de compras",
		Severity: "Low",
		When: "Small waivers of one buyer, unit, year and item, each under the limit, add up to it, and go to one owner group or have like objects. " +
			"It is medium if both hold",
		InnocentCause: "A shop that sells unrelated things; an unforeseen need; a repeated publication; several managing units under one code",
	}, {
		ID:            Concentration,
		Title:         "Concentração em um grupo",
		Severity:      "Note",
		When:          "One owner group has half or more of a buyer's value in a year with 20 or more suppliers. Never on an incomplete list",
		InnocentCause: "One large work or outsourcing contract",
	}}
})
