package rules

import (
	"cmp"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// Judge returns a source's records as of a day: whether each sanction is in force, and whom it
// binds. The sanctions in force come first, and among them those that bind the most buyers.
func Judge(from *source.Source, records []casefile.Record, day brazil.Date) []casefile.Record {
	if !from.Holds.Periodic() || len(records) == 0 {
		return records
	}
	records = slices.Clone(records)
	for i := range records {
		record := &records[i]
		flag := from.Flag
		if record.List != "" {
			flag = flagOfRegister(record.List)
			// The certificate's other registers, such as that of convictions, give no period.
			if flag == nil {
				continue
			}
		}
		judgePeriods(record, day)
		if flag != nil && flag.Debars {
			_, record.Binds = reachOf(*record)
		}
	}
	return widestFirst(records)
}

// flagOfRegister returns the flag that a register of the TCU's certificate raises, if any does.
func flagOfRegister(register string) *source.Flag {
	for _, s := range catalog.All() {
		if s.Flag != nil && s.Flag.Register == register {
			return s.Flag
		}
	}
	return nil
}

func judgePeriods(record *casefile.Record, day brazil.Date) {
	covered := false
	latest := casefile.Period{Start: cmp.Or(record.Start, record.Date), End: max(record.End, record.GraceEnd)}
	for _, period := range append([]casefile.Period{latest}, record.EarlierPeriods...) {
		// Either date of a reversed period may be the wrong one, so its end is taken as unknown.
		if source.Reversed(period) {
			period = casefile.Period{Start: period.End}
			record.Certainty = casefile.Probable
		}
		covered = covered || period.Covers(day)
	}
	record.InForce = &covered
}

// InForce holds for a sanction that was judged to be in force.
func InForce(record casefile.Record) bool { return record.InForce != nil && *record.InForce }

// AllInForce returns those of the records that are in force.
func AllInForce(records []casefile.Record) []casefile.Record {
	return slices.DeleteFunc(slices.Clone(records), func(record casefile.Record) bool { return !InForce(record) })
}

// widestFirst sorts in place, so that the sanction that matters most is never the one left out of a text.
func widestFirst(records []casefile.Record) []casefile.Record {
	type ranked struct {
		record casefile.Record
		rank   int
	}
	order := make([]ranked, len(records))
	for i, record := range records {
		order[i].record = record
		if record.Binds != "" {
			order[i].rank = int(widestClaim(record))
		}
		if InForce(record) {
			order[i].rank += int(everyBuyer) + 1
		}
	}
	slices.SortStableFunc(order, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(b.record.Start, a.record.Start))
	})
	for i := range order {
		records[i] = order[i].record
	}
	return records
}
