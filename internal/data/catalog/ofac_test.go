package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestOFACIsMatchedOnlyByValidBrazilianDocuments(t *testing.T) {
	list, home := published(t, "ofac",
		SDNRow(1, "PADARIA", "", "Tax ID No. 11.222.333/0002-62 (Brazil); alt. Tax ID No. 11222333000181 (Brazil).")+
			SDNRow(2, "INVENTADO, João", "individual", "DOB 01 Jan 1970; Passport 12345678901 (Brazil); alt. Identification Number "+wholeCPF+" (Brazil).")+
			SDNRow(3, "OUTRA", "", "Tax ID No. "+string(stranger)+" (Paraguay).")+"\x1a")
	WantEqual(t, []any{len(list.Gaps), list.Edition.Rows}, []any{0, 3})
	recordsOf(t, list, "11222333").Want(t, "#", 1, "0.legalBasis", "SDGT, IFSR", "0.process", "1")
	recordsOf(t, list, "982247JOAOINVENTADO").Want(t, "0.name", "João INVENTADO")
	recordsOf(t, list, "456789JOAOINVENTADO").Want(t, "#", 0)
	recordsOf(t, list, stranger.Root()).Want(t, "#", 0)
	WantNoText(t, Stored(t, home), wholeCPF, "01 Jan 1970")
}

func TestALongRemarkGoesOnInTheFileOfComments(t *testing.T) {
	const start = "; Tax ID No. 11.222.3"
	s := newInstallation(t)
	s.Route(OFAC+"SDN.CSV", Reply(302, "", "Location", "https://files.example/SDN.CSV?X-Amz-Signature=secret"))
	s.Route("files.example/", OK(SDNRow(7, "PADARIA", "", strings.Repeat("x", 1000-len(start))+start)))
	s.Route(OFAC+"SDN_COMMENTS.CSV", Reply(404, ""))
	list := Must(s.update("ofac"))(t)
	WantEqual(t, codes(list.Gaps), []casefile.GapCode{casefile.GapMissingData})

	s.Route(OFAC+"SDN_COMMENTS.CSV", OK("7,\"33/0001-81 (Brazil).\"\r\n\x1a"))
	list = Must(s.update("ofac"))(t)
	WantEqual(t, list.Gaps, nil)
	recordsOf(t, list, "11222333").Want(t, "#", 1)

	s.Route("files.example/", Reply(404, ""))
	_, err := s.update("ofac")
	WantNoText(t, Stored(t, s.home)+fmt.Sprint(err), "Signature")
}

func TestAWholeSDNListWithNoBrazilianIsRefused(t *testing.T) {
	list, _ := published(t, "ofac", strings.Repeat(SDNRow(1, "PADARIA", "", "CNPJ 11.222.333/0001-81, Brazil"), 1001))
	WantEqual(t, list.Searchable(), false)
}

func TestRecordedSDN(t *testing.T) {
	list := imported(t, "ofac", "ofac/sdn_2024-05.csv", "ofac/alt.csv")
	WantEqual(t, []int{list.Edition.Rows, list.Edition.Matchable}, []int{7, 7})
	for _, party := range []string{"35116112", "818283SAMIRALFULANI", "919293OMAREXEMPLOBELTRANO"} {
		recordsOf(t, list, party).Want(t, "*.legalBasis", `["SDGT"]`)
	}
	recordsOf(t, imported(t, "ofac", "ofac/sdn_2026-11_one_row.csv"), "50147517").Want(t, "0.legalBasis", "SDGT, ILLICIT-DRUGS-EO14059")
}
