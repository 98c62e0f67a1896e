package catalog_test

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func notice(addressee, number, date, court string) Args {
	return Args{
		"numero_processo": number, "data_disponibilizacao": date, "nomeOrgao": court, "texto": "FULANO PRIVADO",
		"destinatarios": []Args{{"nome": addressee, "polo": "P"}},
	}
}

func notices(items ...Args) string {
	return JSON(Args{"status": "success", "count": len(items), "items": items})
}

func TestCourtNoticesGiveEachCaseOnceAndOnlyAsProbable(t *testing.T) {
	const name = "Padaria Exemplo Ltda."
	reply := notices(notice(name, "1", "2026-01-05", ""), notice(name, "1", "2026-03-05", ""), notice("PADARIA EXEMPLO DO SUL LTDA", "2", "2026-01-05", ""))
	shown := inquire(t, "court_notices", OK(reply)).shown()
	shown.Want(t, "records.*.date", `["2026-03-05"]`, "records.0.certainty", "probable", "records.0.status", "Polo passivo")
	WantNoText(t, shown.String(), "FULANO PRIVADO")
}

func TestCourtsAreNeverSearchedForASoleTradersName(t *testing.T) {
	i := inquire(t, "court_notices", OK(notices()))
	i.company.NaturezaJuridica.Codigo = "2135"
	i.shown().Want(t, "status", "not_applicable")
	WantEqual(t, len(i.Requests("")), 0)
}
