package cnpj

import (
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

func copyOf(dataDate string, statusChanged brazil.Date) found {
	company := brazil.Company{RazaoSocial: "EXEMPLO LTDA", SituacaoCadastral: brazil.Ativa, DataSituacaoCadastral: statusChanged}
	return found{Answer: answer{Value: company, DataDate: dataDate}, FetchedAt: time.Date(2026, 12, 1, 15, 0, 0, 0, time.UTC)}
}

func TestTheNewerCopyOfARecordWins(t *testing.T) {
	local := copyOf("2026-09-12", "2020-05-05")
	closed := copyOf("2026-10", "2019-01-01")
	closed.Value.SituacaoCadastral = brazil.Baixada
	for name, test := range map[string]struct {
		online             found
		fresh, whenExpired bool
	}{
		"a later day":                        {copyOf("2026-10-11", "2020-05-05"), true, true},
		"a later month":                      {copyOf("2026-10", "2020-05-05"), true, true},
		"the same month":                     {copyOf("2026-09", "2020-05-05"), true, false},
		"an earlier day":                     {copyOf("2026-08-10", "2020-05-05"), false, false},
		"later, but without a past change":   {copyOf("2026-10-11", "2010-01-01"), false, false},
		"later, with a backdated closure":    {closed, true, true},
		"much later, whatever its status":    {copyOf("2027-06-01", "2010-01-01"), true, true},
		"no date":                            {copyOf("", "2020-05-05"), true, false},
		"no date, and without a past change": {copyOf("", "2010-01-01"), false, false},
		"no date, but a later change":        {copyOf("", "2026-10-01"), true, true},
	} {
		fresh := supersedes(test.online, local)
		test.online.Stale = true
		if whenExpired := supersedes(test.online, local); fresh != test.fresh || whenExpired != test.whenExpired {
			t.Errorf("%s: it wins when fresh: %t, and when expired: %t", name, fresh, whenExpired)
		}
	}
}
