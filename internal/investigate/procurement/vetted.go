package procurement

import (
	"fmt"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// This file has what an audit does differently with the flags of a dossier.

// IsConsortium holds for companies that have joined for one job, which is why they are new and have other companies as partners.
func IsConsortium(company *brazil.Company) bool { return company.NaturezaJuridica.Codigo == "2151" }

// ValueToVet returns the value to compare with a supplier's capital. It is empty for a doubtful one, and for a
// contract that is small enough to need no tender.
func ValueToVet(contract *pncp.Contract) brazil.Money {
	if Counted(contract.Value) <= LimitOn(contract.Day, pncp.Works, false).Value {
		return ""
	}
	return contract.Value
}

// InAudit returns a dossier's flag on a signing day as an audit shows it, and whether it does. The id stays, and so does any review.
func InAudit(flag casefile.Flag, supplier *brazil.Company, deal *pncp.Contract) (casefile.Flag, bool) {
	const fewDays = 30
	opened, day := supplier.DataInicioAtividade, deal.Day
	if deal.MayBeReserve {
		flag.Certainty = casefile.Probable
		flag.Text += " A empresa não é a primeira no registro de preços, e pode estar só no cadastro de reserva."
	}
	switch {
	// The year's sum stands in for the single contract.
	case flag.Rule == rules.TooBigForSize:
		return flag, false
	case flag.Rule == rules.TooYoung && IsConsortium(supplier):
		return flag, false
	case flag.Rule == rules.TooYoung && supplier.MatrizFilial != brazil.Filial && opened <= day && opened > day.AddDays(-fewDays):
		flag.Text += fmt.Sprintf(" Em %s, tinha menos de %d dias.", day.Formatted(), fewDays)
	case flag.Rule == rules.Debarred:
		flag.Rule = rules.SignedWhileDebarred
	}
	return flag, true
}
