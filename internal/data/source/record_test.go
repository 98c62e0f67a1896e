package source_test

import (
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// Histories store the identity, so its very text is part of a format.
func TestASanctionKeepsItsIdentityThroughSpellingAndANewEnd(t *testing.T) {
	for _, record := range []casefile.Record{
		{Type: "Suspensão", Start: "2024-01-02", End: "2025-01-02", Process: "00123/2024"},
		{Type: "SUSPENSAO", Start: "2024-01-02", End: "2026-01-02", Process: "123.2024", Authority: "Prefeitura"},
	} {
		WantEqual(t, source.Identity(record), "|2024-01-02|1232024|SUSPENSAO")
	}
	WantEqual(t, source.Identity(casefile.Record{List: "CEIS", Authority: "Órgão X"}), "CEIS||ORGAOX|")
}

func TestARecordIsTooOldAfter120Days(t *testing.T) {
	const today brazil.Date = "2026-12-30"
	fetchedInJanuary := time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
	for origin, want := range map[casefile.Provenance]bool{
		{DataDate: "2026-09-01"}: false, {DataDate: "2026-08-31"}: true,
		{DataDate: "2026-09"}: false, {DataDate: "2026-08"}: true,
		{FetchedAt: fetchedInJanuary}: true, {}: false,
	} {
		if source.TooOld(origin, today) != want {
			t.Errorf("%+v is too old: %t", origin, !want)
		}
	}
}

func TestOnlyALargeCapitalFromSomeProvidersIsApproximate(t *testing.T) {
	rounded := func(provider string, capital brazil.Money) bool {
		return source.CapitalMayBeRounded(casefile.CompanyRecord{Company: brazil.Company{CapitalSocial: capital}, Provenance: casefile.Provenance{Source: provider}})
	}
	WantEqual(t, rounded("minhareceita", "131072.01"), true)
	WantEqual(t, rounded("minhareceita", "131072.00"), false)
	WantEqual(t, rounded("opencnpj", "131072.01"), false)
}
