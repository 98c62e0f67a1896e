package match

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestResembles(t *testing.T) {
	const official = "PADARIA SAO JOAO DO NORTE COMERCIO LTDA"
	for written, want := range map[string]bool{
		"Padaria São João": true, "Padar. Norte": true, "PSJN": true, "PadariaSaoJoao": true,
		"Mercado Sul Comércio Ltda": false, "Comércio Ltda": false, "": false,
	} {
		if Resembles(written, official) != want {
			t.Errorf("%q: want %v", written, want)
		}
	}
	WantEqual(t, []bool{Distinctive("Sol Ltda"), Distinctive("Comércio Ltda 2"), Distinctive("#REF!")}, []bool{true, false, false})
}
