package source

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Identity is equal for two copies of one sanction, however each is spelt and wherever its end
// date has moved. Screening histories store it and the ids of flags rest on it, so it never changes.
func Identity(record casefile.Record) string {
	caseDigits := strings.TrimLeft(brazil.Digits(record.Process), "0")
	origin := cmp.Or(caseDigits, brazil.Squeeze(record.Authority))
	return strings.Join([]string{record.List, string(record.Start), origin, brazil.Squeeze(record.Type)}, "|")
}

// Reversed holds for a period that starts after it ends, so that one of its dates is wrong.
func Reversed(period casefile.Period) bool { return period.End != "" && period.Start > period.End }

// ExactCapitalLimit is the largest amount whose cents survive in 32 bits.
const ExactCapitalLimit = 131_072

// RoundsCapital holds for the CNPJ providers that keep an amount in 32 bits, and for a user's
// own service, which may be one of them.
func RoundsCapital(provider string) bool {
	return provider == "minhareceita" || provider == "brasilapi" || provider == "custom"
}

// CapitalMayBeRounded holds for a record whose share capital is only approximate.
func CapitalMayBeRounded(record casefile.CompanyRecord) bool {
	return RoundsCapital(record.Source) && record.CapitalSocial.Rat().Cmp(big.NewRat(ExactCapitalLimit, 1)) > 0
}

// TooOldAfterDays is the age past which a company's record, or the registry, is a gap.
const TooOldAfterDays = 120

// DataDay returns the day of an answer's data. Where the source gives a month it is the month's
// first day, and where it gives nothing it is "".
func DataDay(origin casefile.Provenance) brazil.Date {
	if len(origin.DataDate) == len("2006-01") {
		return brazil.Date(origin.DataDate + "-01")
	}
	return brazil.Date(origin.DataDate)
}

// KnownDay is DataDay or, failing that, the day of the answer, which its data cannot be newer than.
func KnownDay(origin casefile.Provenance) brazil.Date {
	if origin.DataDate != "" || origin.FetchedAt.IsZero() {
		return DataDay(origin)
	}
	return brazil.DateOf(origin.FetchedAt)
}

// TooOld reports whether a company's record, or the registry, is known to be too old to rely on.
func TooOld(origin casefile.Provenance, today brazil.Date) bool {
	day := KnownDay(origin)
	return day != "" && day < today.AddDays(-TooOldAfterDays)
}
