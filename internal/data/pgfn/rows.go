package pgfn

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/spill"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const maxLineBytes = 1 << 20

// reader turns rows into debts. It works on bytes and makes no strings of its cells, because that
// is where a load spends its time.
type reader struct {
	debts   *spill.Spill
	into    source.Loader
	summary source.Summary
	loaded  []string
	// situations are the distinct ones met so far, which a debt names by place.
	situations   []string
	situationIDs map[string]byte

	fields  [][]byte
	encoded []byte
}

// layout has the places of the columns that are read, in one document.
type layout struct {
	system                                          byte
	width                                           int
	document, role, number, situation, sued, amount int
	// personType and name are read only in a row whose document is damaged, and are -1 in a file without them.
	personType, name int
}

func (r *reader) readDocument(ctx context.Context, document source.Document) error {
	if err := r.noteDate(document.Name); err != nil {
		return err
	}
	lines := bufio.NewReaderSize(document, maxLineBytes)
	columns, err := r.readHeader(lines)
	if err != nil {
		return err
	}
	for number := 2; ; number++ {
		line, err := lines.ReadSlice('\n')
		last := errors.Is(err, io.EOF)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			return fmt.Errorf("its line %d is over %d MiB", number, maxLineBytes>>20)
		case err != nil && !last:
			return err
		case number%100_000 == 0 && ctx.Err() != nil:
			return ctx.Err()
		}
		if err := r.readRow(columns, bytes.TrimRight(line, "\r\n"), last); err != nil {
			return fmt.Errorf("%s, line %d: %w", strings.TrimSpace(document.Name), number, err)
		}
		if last {
			return nil
		}
	}
}

func (r *reader) noteDate(name string) error {
	date, before := source.Quarterly().DateInName(name), r.summary.DataDate
	if date == "" {
		return nil
	}
	// The files of one quarter may be stamped with different months of it.
	const daysInTwoMonths = 62
	if before != "" && min(before, date).AddDays(daysInTwoMonths) < max(before, date) {
		return fmt.Errorf("its files are of %s and of %s, and two quarters must not be added up", before, date)
	}
	r.summary.DataDate = max(before, date)
	return nil
}

func (r *reader) readHeader(lines *bufio.Reader) (layout, error) {
	line, err := lines.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return layout{}, err
	}
	headings := strings.Split(string(line), ";")
	for i := range headings {
		headings[i] = brazil.Fold(headings[i])
	}
	var missing bool
	place := func(name string) int {
		missing = missing || !slices.Contains(headings, name)
		return slices.Index(headings, name)
	}
	columns := layout{
		width: len(headings), document: place("CPF CNPJ"), role: place("TIPO DEVEDOR"), number: place("NUMERO INSCRICAO"),
		situation: place("TIPO SITUACAO INSCRICAO"), sued: place("INDICADOR AJUIZADO"), amount: place("VALOR CONSOLIDADO"),
		personType: slices.Index(headings, "TIPO PESSOA"), name: slices.Index(headings, "NOME DEVEDOR"),
	}
	if missing {
		return layout{}, errors.New("its first line is not the header of one of PGFN's files, split by semicolons" + source.UseTheOriginal)
	}

	system := SIDA
	if slices.Contains(headings, "ENTIDADE RESPONSAVEL") {
		system = FGTS
	} else if slices.Contains(headings, "TIPO CREDITO") {
		system = PREV
	}
	if !slices.Contains(r.loaded, system) {
		r.loaded = append(r.loaded, system)
	}
	columns.system = byte(slices.Index(systems, system)) //nolint:gosec // There are three.
	return columns, nil
}

// readRow takes one line, without its end. The files quote nothing.
func (r *reader) readRow(columns layout, line []byte, unterminated bool) error {
	if len(bytes.TrimLeft(line, "; \x1a")) == 0 {
		return nil
	}
	r.summary.Rows++
	fields := r.split(line)
	if unterminated && (len(fields) != columns.width || !endsInCents(fields[columns.amount])) {
		return errors.New("the file ends inside this row, so it is cut short")
	}
	var d debt
	document := cell(fields, columns.document)
	if isPerson(document) || (mayBePaddedCPF(document) && personType(columns, fields) == naturalPerson) {
		return nil
	}
	if !rootOf(document, &d.root) {
		return r.addDamaged(columns, fields)
	}
	whole, err := r.fill(&d, columns, fields)
	if err != nil {
		return err
	}
	if !whole {
		r.summary.Unmatchable++
		d.flags = damaged
	}
	return r.add(&d)
}

func cell(fields [][]byte, place int) []byte {
	if place < 0 || place >= len(fields) {
		return nil
	}
	return fields[place]
}

func (r *reader) add(d *debt) error {
	r.encoded = d.appendTo(r.encoded[:0])
	return r.debts.Add(int(crc32.ChecksumIEEE(r.encoded[:len(d.root)])%partitions), r.encoded)
}

func (r *reader) split(line []byte) [][]byte {
	r.fields = r.fields[:0]
	for {
		end := bytes.IndexByte(line, ';')
		if end < 0 {
			r.fields = append(r.fields, line)
			return r.fields
		}
		r.fields = append(r.fields, line[:end])
		line = line[end+1:]
	}
}

// fill reports whether the row is whole.
func (r *reader) fill(d *debt, columns layout, fields [][]byte) (whole bool, err error) {
	d.system = columns.system
	if len(fields) != columns.width {
		return false, nil
	}
	number, role := fields[columns.number], fields[columns.role]
	if bytes.Contains(number, []byte("E+")) {
		return false, errors.New("a spreadsheet has rounded the numbers of its debts" + source.UseTheOriginal)
	}
	d.cents, whole = centsOf(fields[columns.amount])
	if !whole || len(number) == 0 || len(role) == 0 || len(bytes.TrimSpace(fields[columns.situation])) == 0 {
		return false, nil
	}
	d.number = xxhash.Sum64(number)
	if !bytes.EqualFold(role, []byte("PRINCIPAL")) {
		d.flags |= coDebtor
	}
	if bytes.EqualFold(fields[columns.sued], []byte("SIM")) {
		d.flags |= sued
	}
	d.situation, err = r.situationID(fields[columns.situation])
	return true, err
}

// situationID goes by the kind of situation alone. The column beside it is display text, which misleads.
func (r *reader) situationID(raw []byte) (byte, error) {
	if id, known := r.situationIDs[string(raw)]; known {
		return id, nil
	}
	if len(r.situationIDs) > math.MaxUint8 {
		return 0, errors.New("its column TIPO_SITUACAO_INSCRICAO has hundreds of different values, so its columns have shifted")
	}
	// Read in the wrong encoding, "Em cobrança" would pass for an unknown situation, and so for a regular one.
	name := source.Text(string(raw))
	if folded := brazil.Fold(name); strings.HasPrefix(folded, "EM COBRAN") && folded != "EM COBRANCA" {
		return 0, errors.New("its accents are garbled" + source.UseTheOriginal)
	}
	i := slices.IndexFunc(r.situations, func(other string) bool { return brazil.Fold(other) == brazil.Fold(name) })
	if i < 0 {
		i = len(r.situations)
		r.situations = append(r.situations, name)
	}
	r.situationIDs[string(raw)] = byte(i) //nolint:gosec // The limit is checked above.
	return r.situationIDs[string(raw)], nil
}

func endsInCents(amount []byte) bool {
	return len(amount) >= len(".00") && bytes.ContainsAny(amount[len(amount)-3:len(amount)-2], ".,")
}

// centsOf reads "1650.99", ".33" or "12". A spreadsheet may have made the point a comma.
func centsOf(amount []byte) (cents int64, ok bool) {
	const mostDigits = 15
	if len(amount) == 0 || len(amount) > mostDigits {
		return 0, false
	}
	decimals := -1
	for _, c := range amount {
		switch {
		case (c == '.' || c == ',') && decimals < 0:
			decimals = 0
		case c < '0' || c > '9' || decimals == 2:
			return 0, false
		case decimals >= 0:
			decimals++
			fallthrough
		default:
			cents = cents*10 + int64(c-'0')
		}
	}
	for range 2 - max(decimals, 0) {
		cents *= 10
	}
	return cents, true
}
