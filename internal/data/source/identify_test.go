package source_test

import (
	"fmt"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestWhoseRowItIs(t *testing.T) {
	const ana = "982247ANAINVENTADA"
	for _, test := range []struct{ personType, document, party, certainty string }{
		{"J", Bakery, "11222333", ""},
		{"F", Bakery, "11222333", ""},
		{"", "11.222.333/0002-62", "11222333", ""},
		{"J", "11222333000182", "11222333", casefile.Probable},
		{"J", "456789000190", "00456789", ""},
		{"J", "191", "00000000", ""},
		{"F", "52998224725", ana, ""},
		{"", "***.982.247-**", ana, ""},
		{"", "52998224700", ana, ""},
		{"F", "00052998224725", ana, ""},
		{"J", "00052998224725", ana, ""},
		{"", "00.052.998/2247-25", ana, ""},
		// The check digits of any CPF that begins with 00 also suit a CNPJ.
		{"F", "00000123456797", "234567ANAINVENTADA", ""},
		{"J", "00000123456797", "00000123", ""},
		{"J", "11222333000181.0", "", ""},
		{"J", "8382753000110.0", "", ""},
		{"J", "302000160.0", "", ""},
		// This mistyped CPF has the digits of a CNPJ without its zeros.
		{"", "123.450.001-65", "450001ANAINVENTADA", ""},
		{"J", "123.450.001-65", "450001ANAINVENTADA", ""},
		{"", "12345000165", "00012345", ""},
		{"J", "11222333", "", ""},
		// With six zeros before it, this root is a valid CNPJ of another company.
		{"J", string(rootLikeACNPJ()), "", ""},
		{"J", "00000000000000", "", ""},
		{"", "SEM INFORMACAO X", "", ""},
		{"F", "", "", ""},
	} {
		record := casefile.Record{Name: "ANA INVENTADA"}
		party := Must(source.Identify(&record, test.document, test.personType))(t)
		if party != test.party || record.Certainty != test.certainty {
			t.Errorf("%+v gave %q and %+v", test, party, record)
		}
		WantNoText(t, JSON(record), "52998224725")
	}
}

func rootLikeACNPJ() brazil.CNPJ {
	for number := 11_222_300; ; number++ {
		if padded := brazil.CNPJ(fmt.Sprintf("%014d", number)); padded.Valid() {
			return padded[6:]
		}
	}
}
