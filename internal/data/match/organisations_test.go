package match

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestAnOrganisationsKeyIgnoresItsLegalFormAndNeedsTwoWords(t *testing.T) {
	for _, name := range []string{"Máquinas Inventadas Ltda.", "MAQUINAS INVENTADAS S/A", "Maquinas Inventadas Co., Ltd", "MAQUINAS INVENTADAS E CIA LTDA - ME"} {
		WantEqual(t, OrganisationKey(name), "name MAQUINAS INVENTADAS")
	}
	for _, name := range []string{"NADA LTDA", "MAKIN S.A.", "LTDA", ""} {
		WantEqual(t, OrganisationKey(name), "")
	}
}
