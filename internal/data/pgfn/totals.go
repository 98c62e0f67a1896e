package pgfn

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// debt is what is kept of one row until its partition is added up.
type debt struct {
	root [8]byte
	// number is a hash of the debt's number. Fingerprints rest on it, so the hash never changes.
	number                   uint64
	cents                    int64
	system, situation, flags byte
}

// The flags of a debt. A principal's row sorts before a co-debtor's.
const (
	sued = 1 << iota
	coDebtor
	damaged
)

const debtBytes = 8 + 8 + 8 + 3

func (d *debt) appendTo(encoded []byte) []byte {
	encoded = append(encoded, d.root[:]...)
	encoded = binary.BigEndian.AppendUint64(encoded, d.number)
	encoded = binary.BigEndian.AppendUint64(encoded, uint64(d.cents)) //nolint:gosec // An amount is not negative.
	return append(encoded, d.system, d.situation, d.flags)
}

func decodeDebts(debts []debt, data []byte) []debt {
	for encoded := range slices.Chunk(data, debtBytes) {
		debts = append(debts, debt{
			root:   [8]byte(encoded),
			number: binary.BigEndian.Uint64(encoded[8:]),
			cents:  int64(binary.BigEndian.Uint64(encoded[16:])), //nolint:gosec // It was written from an int64.
			system: encoded[24], situation: encoded[25], flags: encoded[26],
		})
	}
	return debts
}

func compareDebts(a, b debt) int {
	if a.root != b.root {
		return cmp.Compare(binary.BigEndian.Uint64(a.root[:]), binary.BigEndian.Uint64(b.root[:]))
	}
	return cmp.Or(cmp.Compare(a.system, b.system), cmp.Compare(a.number, b.number), cmp.Compare(a.flags, b.flags))
}

// addUp stores each company's totals, one partition at a time.
func (r *reader) addUp() error {
	var debts []debt
	var totals []total
	for partition := range partitions {
		data, err := r.debts.Take(partition)
		if err != nil {
			return err
		}
		debts = decodeDebts(debts[:0], data)
		slices.SortFunc(debts, compareDebts)
		for rest := debts; len(rest) > 0; {
			root := string(rest[0].root[:])
			totals, rest = totalsOfFirst(totals[:0], rest)
			for _, t := range totals {
				if err := r.into.Add(root, r.record(t)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// total is the sum of one company's debts of one kind.
type total struct {
	kind
	cents       int64
	count, sued int
	// numbers is the sum of the debts' hashes, and so does not depend on their order.
	numbers uint64
}

type kind struct{ system, situation, role byte }

// totalsOfFirst adds up the first company in sorted debts, and returns the debts of the others.
// A debt counts once, and as the company's own if any of its rows says so.
func totalsOfFirst(totals []total, debts []debt) ([]total, []debt) {
	end := 0
	for ; end < len(debts) && debts[end].root == debts[0].root; end++ {
		d := debts[end]
		if end > 0 && d.system == debts[end-1].system && d.number == debts[end-1].number && d.flags != damaged {
			continue
		}
		its := kind{d.system, d.situation, d.flags &^ sued}
		i := slices.IndexFunc(totals, func(t total) bool { return t.kind == its })
		if i < 0 {
			i = len(totals)
			totals = append(totals, total{kind: its})
		}
		totals[i].cents += d.cents
		totals[i].count++
		totals[i].numbers += d.number
		totals[i].sued += int(d.flags & sued)
	}
	slices.SortFunc(totals, func(a, b total) int {
		return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(a.system, b.system), cmp.Compare(a.situation, b.situation))
	})
	return totals, debts[end:]
}

func (r *reader) record(t total) casefile.Record {
	if t.role == damaged {
		text := fmt.Sprintf("%d linha(s) malformada(s), fora dos totais.", t.count)
		return casefile.Record{List: systems[t.system], Text: text, Certainty: casefile.Probable}
	}
	record := casefile.Record{
		List:   systems[t.system],
		Type:   r.situations[t.situation],
		Status: rolePrincipal,
		Amount: moneyOf(t.cents),
		Text:   strconv.Itoa(t.count) + " inscrição(ões), " + strconv.Itoa(t.sued) + " em juízo",
		// Half the bits are enough to tell one company's quarters apart, and take half the room.
		Fingerprint: strconv.FormatUint(t.numbers>>32, 36),
	}
	if t.role == coDebtor {
		record.Status = roleCoDebtor
	}
	return record
}

func moneyOf(cents int64) brazil.Money {
	// Adding 100 keeps the cents' leading zero.
	return brazil.Money(strconv.FormatInt(cents/100, 10) + "." + strconv.FormatInt(100+cents%100, 10)[1:])
}
