package catalog_test

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestADisqualificationRunsFromItsFinalRuling(t *testing.T) {
	list, _ := published(t, "tcu_disqualified", JSON([]Args{Ruling("987.123.456-00", "ANA INVENTADA", "16/07/2022", "16/07/2027")}))
	recordsOf(t, list, ana).Want(t, "0.start", "2022-07-16", "0.end", "2027-07-16", "0.legalBasis", "Lei 8.443, art. 60")
}

// The TCU's list of debarred companies has the very same fields.
func TestAListOfCompaniesIsNotTakenForTheDisqualifiedPeople(t *testing.T) {
	list, _ := published(t, "tcu_disqualified", JSON([]Args{Ruling(Bakery, "PADARIA", "16/07/2022", "16/07/2027")}))
	WantEqual(t, list.Searchable(), false)
}

func TestRecordedDisqualifications(t *testing.T) {
	recordsOf(t, imported(t, "tcu_disqualified", "tcu/inabilitados.json"), "111213ALDOFICTICIODEMATOS").Want(t, "0.start", "2022-07-16", "0.end", "2027-07-16")
}
