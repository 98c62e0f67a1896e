package catalog_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestTheUNsListHasOnlyOrganisationsOfTwoWordsOrMore(t *testing.T) {
	alias := func(quality, names string) string {
		return "<ENTITY_ALIAS><QUALITY>" + quality + "</QUALITY><ALIAS_NAME>" + names + "</ALIAS_NAME></ENTITY_ALIAS>"
	}
	s := newInstallation(t)
	s.Route(UN, Reply(302, "", "Location", "https://files.example/un.xml?sig=secret"))
	s.Route("files.example/", OK(UNList("NADA", "INVENTED WORKS CO., LTD."+alias("a.k.a.", "Obras Inventadas; Invented Works")+alias("Low", "Casa Velha")+alias("", ""))))
	list := Must(s.update("un"))(t)
	for name, count := range map[string]int{"Invented Works Ltda": 1, "OBRAS INVENTADAS S.A.": 1, "CASA VELHA": 0, "ANA INVENTADA": 0} {
		recordsOf(t, list, match.OrganisationKey(name)).Want(t, "#", count)
	}
	recordsOf(t, list, "name INVENTED WORKS").Want(t, "0.date", "2015-07-01", "0.process", "XXe.002", "0.certainty", "probable")
	WantNoText(t, Stored(t, s.home), "sig=secret", "ANA INVENTADA", `"NADA"`)
}

func TestRecordedUNList(t *testing.T) {
	list := imported(t, "un", "un/consolidated.xml")
	WantEqual(t, []any{string(list.Edition.DataDate), list.Edition.Rows}, []any{"2026-02-27", 6})
	for name, count := range map[string]int{"IRISL Benelux Ltda": 1, "National Aerospace Development Administration": 1, "Samir Exemplo": 0, "Omar Beltrano": 0} {
		recordsOf(t, list, match.OrganisationKey(name)).Want(t, "#", count)
	}
}
