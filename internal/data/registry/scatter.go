package registry

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
)

type chunk struct {
	part receita.Part
	text []byte
}

// scatter reads the zips and sends each row to the partition of its root.
func (b *build) scatter(ctx context.Context, parts []receita.Part) error {
	group, ctx := errgroup.WithContext(ctx)
	chunks := make(chan chunk, b.workers)
	group.Go(func() error {
		defer close(chunks)
		readers, ctx := errgroup.WithContext(ctx)
		readers.SetLimit(b.workers)
		for _, part := range parts {
			readers.Go(func() error {
				return part.Chunks(func(text []byte) error {
					select {
					case chunks <- chunk{part, text}:
						return ctx.Err()
					case <-ctx.Done():
						return ctx.Err()
					}
				})
			})
		}
		return readers.Wait()
	})
	for range b.workers {
		group.Go(func() error {
			for c := range chunks {
				if err := b.scatterChunk(c); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return b.checkReadable(parts)
}

// mostLostPartners bounds Summary.LostPartnersOf. A release with more is damaged as a whole.
const mostLostPartners = 200

// rowKinds gives the kind of stored row that each table becomes. The code tables become none.
var rowKinds = map[string]byte{
	receita.Companies:      companyRow,
	receita.Simples:        simplesRow,
	receita.Partners:       partnerRow,
	receita.Establishments: establishmentRow,
}

func (b *build) scatterChunk(c chunk) (err error) {
	kind, isRows := rowKinds[c.part.Table]
	labels := map[string]string{}
	read := 0
	var row []byte
	unreadable := receita.Rows(c.part.Table, c.text, func(fields []string) bool {
		if !isRows {
			code := strings.TrimLeft(fields[0], "0")
			labels[code] = brazil.CleanText(fromLatin1(fields[1]))
			read++
			return true
		}
		root, ok := identify(kind, fields)
		if !ok {
			return false
		}
		partition := partitionOf(root, b.summary.Partitions)
		if kind == establishmentRow {
			b.establishments[partition].Add(1)
		}
		row = appendRow(row[:0], kind, fields)
		err = cmp.Or(err, b.rows.Add(partition, row))
		if kind == partnerRow && b.partners != nil {
			err = cmp.Or(err, b.partners.Add(partition, row))
		}
		read++
		return true
	})

	b.mu.Lock()
	defer b.mu.Unlock()
	b.rowsRead[c.part.Name] += read
	for _, root := range unreadable {
		b.summary.Unreadable[c.part.Name]++
		if _, isRoot := rootNumber(root); isRoot && kind == partnerRow && len(b.summary.LostPartnersOf) < mostLostPartners {
			b.summary.LostPartnersOf = append(b.summary.LostPartnersOf, strings.ToUpper(root))
		}
	}
	if b.codes[c.part.Table] == nil {
		b.codes[c.part.Table] = labels
	} else {
		maps.Copy(b.codes[c.part.Table], labels)
	}
	b.advance(float64(len(c.text)) * scatterWeight)
	return err
}

// identify returns the number of a row's root, which it puts in upper case, and whether the row's
// part of a CNPJ is well formed.
func identify(kind byte, fields []string) (int64, bool) {
	fields[0] = strings.ToUpper(fields[0])
	root, ok := rootNumber(fields[0])
	if kind == establishmentRow {
		// Padded to a root's length, the rest of the CNPJ can be checked for letters and digits in the same way.
		_, alphanumeric := rootNumber(fields[order] + fields[checkDigits] + "00")
		ok = ok && alphanumeric && len(fields[order]) == 4
	}
	return root, ok
}

// appendRow writes a row in its stored form. CPFs are masked here, so that none is ever stored or indexed.
func appendRow(row []byte, kind byte, fields []string) []byte {
	row = append(row, fields[0]...)
	row = append(row, kind)
	for i, field := range fields[1:] {
		field = strings.TrimSpace(field)
		if countDigits(field) >= cpfDigits {
			field = mask(kind, i+1, field)
		}
		row = append(row, fieldMark...)
		start := len(row)
		row = append(row, field...)
		// Control bytes become spaces, so that no field holds a fieldMark or a line break.
		for j := start; j < len(row); j++ {
			row[j] = max(row[j], ' ')
		}
	}
	return append(row, '\n')
}

const cpfDigits = 11

// mask hides the CPFs in a field. The capital and the list of activities have many digits, but no CPF.
func mask(kind byte, place int, field string) string {
	switch {
	case kind == companyRow && place == companyCapital, kind == establishmentRow && place == otherActivities:
		return field
	case kind == partnerRow && (place == partnerDocument || place == agentDocument):
		return brazil.Document(field)
	case kind != establishmentRow || place == tradeFullName:
		return brazil.MaskName(field)
	}
	return brazil.MaskCPFs(field)
}

func countDigits(text string) (count int) {
	for i := range len(text) {
		if text[i] >= '0' && text[i] <= '9' {
			count++
		}
	}
	return count
}

// checkReadable tolerates a few bad rows. Many mean that the release's layout has changed.
func (b *build) checkReadable(parts []receita.Part) error {
	for _, part := range parts {
		bad, good := b.summary.Unreadable[part.Name], b.rowsRead[part.Name]
		if bad > 10 && bad > good/100 {
			return casefile.Errorf(casefile.InvalidInput,
				"%d of the %d rows of %s cannot be read, so its layout is not the one known", bad, bad+good, part.Name)
		}
	}
	return nil
}
