package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestAWaiverIsAuditedWithoutItsContractOrItsValue(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	w.Register(unrelated(1))
	w.Publish("ceis", Sanctions("ceis", impediment(unrelated(1))))
	w.waive(cityHall, "2025-04-01", 3000, "Pneus", unrelated(1))
	w.sign(cityHall, bakery, "2025-06-01", 100_000).Purchase = w.waive(cityHall, "2025-05-01", 0, "Merenda").ID()
	w.waive(cityHall, "2025-07-01", 2000, "Sem resultado")
	audited := w.audit(cityHall.CNPJ, "--report", filepath.Join(t.TempDir(), "a.html")).Want(t, "gaps.*.check", `["winners"]`, "flags.0.bindsBuyer", "unknown")
	WantEqual(t, raisedIn(audited), []string{"signed_while_debarred high", "waiver_over_limit medium"})
	WantText(t, audited.Want(t, "flags.1.certainty", "probable").At("flags.1.text").String(), "R$ 100.000,00", "a soma dos seus contratos")
	WantText(t, w.text(0, "audit", string(cityHall.CNPJ), "--from", "2025-01-01"), "pode não alcançar")
}

func TestEveryWinnerOfASmallWaiverIsVetted(t *testing.T) {
	t.Parallel()
	debarred := unrelated(1)
	for name, plant := range map[string]func(*auditWorld){
		"only the other winner has a contract": func(w *auditWorld) {
			w.pncp.Contracts[0].Purchase = w.waive(cityHall, "2025-04-01", 50_000, "Pneus", bakery, debarred).ID()
		},
		"the other winner's contract is larger than the award": func(w *auditWorld) {
			w.pncp.Contracts[0].Purchase = w.waive(cityHall, "2025-04-01", 20_000, "Pneus", bakery, debarred).ID()
		},
		"the waiver has one contract and no value": func(w *auditWorld) {
			waiver := w.waive(cityHall, "2025-04-01", 50_000, "Pneus", bakery, debarred)
			waiver.Awarded, w.pncp.Contracts[0].Purchase = 0, waiver.ID()
		},
		"the waiver has no value": func(w *auditWorld) { w.waive(cityHall, "2025-04-01", 3000, "Pneus", debarred).Awarded = 0 },
		"it is a price register":  func(w *auditWorld) { w.waive(cityHall, "2025-04-01", 3000, "Pneus", debarred).IsPriceRegister = true },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newAuditWorld(t)
			w.Register(debarred)
			w.Publish("ceis", Sanctions("ceis", impediment(debarred)))
			w.sign(cityHall, bakery, "2025-04-02", 25_000)
			plant(w)
			out := filepath.Join(t.TempDir(), "contratos.csv")
			WantEqual(t, raisedIn(w.audit(cityHall.CNPJ, "--out", out).Want(t, "complete", true)), []string{"signed_while_debarred high"})
			WantEqual(t, strings.Count(contentOf(t, out), bakery.RazaoSocial), 1)
		})
	}
}

func TestAnAwardAndItsContractCountOnce(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: Bakery, Category: unfit, Basis: "LEI 14133 - ART. 156, IV", Start: "01/03/2025", End: "30/09/2025"}))
	w.sign(healthFund, bakery, "2025-04-02", 40_000).Purchase = w.waive(cityHall, "2025-04-01", 40_000, "Pneus", bakery).ID()
	// This contract does not say which purchase it came from.
	w.sign(cityHall, bakery, "2025-05-02", 30_000)
	w.waive(cityHall, "2025-05-01", 30_000, "Pneus", bakery)
	w.audit(cityHall.CNPJ+" "+healthFund.CNPJ).Want(t, "totals.value", "70000.00",
		"flags.*.rule", `["signed_while_debarred","split_purchases"]`, "flags.*.value", `["70000.00","70000.00"]`)
}

func TestAGroupNeedsItsTieFromEachSuppliersFirstContract(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		joinedEarlier, joinedLater brazil.Date
		want                       []string
	}{
		"the partner joined the later supplier late":   {"2020-01-01", "2025-11-01", []string{"linked_suppliers medium", "split_purchases medium"}},
		"the partner joined the earlier supplier late": {"2025-11-01", "2020-01-01", []string{"linked_suppliers low", "split_purchases low"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newAuditWorld(t)
			for i, joined := range []brazil.Date{c.joinedEarlier, c.joinedLater} {
				supplier, partner := unrelated(i+1), person("ANA INVENTADA", 101101)
				partner.DataEntrada = joined
				supplier.QSA = append(supplier.QSA, partner)
				w.Register(supplier)
				w.waive(cityHall, []brazil.Date{"2025-02-01", "2025-12-01"}[i], 40_000, "Pneus", supplier)
			}
			WantEqual(t, slices.Sorted(slices.Values(raisedIn(w.audit(cityHall.CNPJ)))), c.want)
		})
	}
}
