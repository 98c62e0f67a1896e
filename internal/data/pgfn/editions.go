package pgfn

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Reconcile chooses between a company's records in a doubtful edition and in a fuller, older one.
// Each edition has the whole stock, so the debts of one system and role all come from one of them.
func Reconcile(newer, older []casefile.Record) (fromNewer, fromOlder []casefile.Record) {
	olderAnswers := func(record casefile.Record) bool {
		return mayHaveLost(ofSystemAndRole(newer, record), ofSystemAndRole(older, record))
	}
	fromNewer = slices.DeleteFunc(slices.Clone(newer), olderAnswers)
	fromOlder = slices.DeleteFunc(slices.Clone(older), func(record casefile.Record) bool { return !olderAnswers(record) })
	return fromNewer, fromOlder
}

func ofSystemAndRole(records []casefile.Record, like casefile.Record) []casefile.Record {
	return slices.DeleteFunc(slices.Clone(records), func(record casefile.Record) bool {
		return record.List != like.List || record.Status != like.Status
	})
}

// mayHaveLost goes by what is overdue first, so that a large secured debt cannot hide a small overdue one.
func mayHaveLost(newer, older []casefile.Record) bool {
	if len(newer) == 0 {
		// The mark of a damaged row has no amount to compare, and must not be lost with the rest.
		return true
	}
	if sameDebts(newer, older) {
		return false
	}
	newerOverdue, newerTotal := sumsOf(newer)
	olderOverdue, olderTotal := sumsOf(older)
	return cmp.Or(olderOverdue.Cmp(newerOverdue), olderTotal.Cmp(newerTotal)) > 0
}

func sumsOf(records []casefile.Record) (overdue, total *big.Rat) {
	overdue, total = new(big.Rat), new(big.Rat)
	for _, record := range records {
		total.Add(total, record.Amount.Rat())
		if InCollection(record) {
			overdue.Add(overdue, record.Amount.Rat())
		}
	}
	return overdue, total
}

// sameDebts holds however the debts are grouped by situation, because a fingerprint is a sum. It is
// only the upper half of that sum, so each record may have dropped one carry.
func sameDebts(newer, older []casefile.Record) bool {
	newerSum, olderSum := sumOfFingerprints(newer), sumOfFingerprints(older)
	distance := min(newerSum-olderSum, olderSum-newerSum)
	return int64(distance) < int64(max(len(newer), len(older)))
}

func sumOfFingerprints(records []casefile.Record) (sum uint32) {
	for _, record := range records {
		// The mark of a damaged row has no fingerprint, and counts as zero.
		fingerprint, _ := strconv.ParseUint(record.Fingerprint, 36, 32)
		sum += uint32(fingerprint)
	}
	return sum
}
