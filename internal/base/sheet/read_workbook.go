package sheet

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
)

// days1904 is how many days the old Macintosh calendar is behind the usual one.
const days1904 = 1462

func parseWorkbook(ctx context.Context, content []byte) ([]Table, error) {
	found, err := inspect(content)
	if err != nil {
		return nil, err
	}
	tables, err := flight.Guard(func() ([]Table, error) {
		options := excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: inMemory}
		file, err := excelize.OpenReader(bytes.NewReader(content), options)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		book := workbook{file: file, formulas: found}
		return book.tables(ctx)
	})
	if casefile.CodeOf(err) == casefile.Internal && ctx.Err() == nil {
		return nil, damaged(err)
	}
	return tables, err
}

func damaged(cause error) error {
	return invalid(fmt.Sprintf("the workbook is damaged or was not saved whole (%v); %s", cause, saveAs))
}

type workbook struct {
	file     *excelize.File
	formulas formulas
	// visited counts the cells that were read. Blank ones count too, because they cost time.
	visited int
	// dayOffset turns the workbook's days into the usual ones.
	dayOffset float64
	limits    collector
}

func (w *workbook) tables(ctx context.Context) (tables []Table, err error) {
	if properties, err := w.file.GetWorkbookProps(); err == nil && properties.Date1904 != nil && *properties.Date1904 {
		w.dayOffset = days1904
	}
	for _, name := range w.file.GetSheetList() {
		visible, _ := w.file.GetSheetVisible(name) // It fails only for a name that the workbook lacks.
		table := Table{Name: name, Hidden: !visible}
		if err := w.read(ctx, &table); err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	return tables, nil
}

// read goes through a sheet twice: the stored values have every digit of a number, and only
// the shown ones tell a date from an amount.
func (w *workbook) read(ctx context.Context, table *Table) error {
	var cells []Cell
	hasNumbers := false
	err := w.eachRow(ctx, table.Name, true, func(number int, values []string) error {
		w.visited += len(values)
		if w.visited > 2*maxCells {
			return errTooManyCells
		}
		cells = cells[:0]
		for column, value := range values {
			if value == "" && w.formulas.uncalculated && w.formulas.readable {
				value = w.literalFormula(table.Name, column, number)
			}
			hasNumbers = hasNumbers || storedNumber.MatchString(value)
			cells = append(cells, Cell{Text: unwrapped(value)})
		}
		// A row whose cells all lack a value holds an uncalculated formula. The note keeps it from being dropped as blank.
		if w.formulas.uncalculated && len(cells) > 0 && !slices.ContainsFunc(cells, func(c Cell) bool { return c.Text != "" }) {
			cells[len(cells)-1].Text = "(fórmula sem valor: abra e salve a planilha)"
		}
		return w.limits.add(table, number, cells)
	})
	if err != nil || !hasNumbers {
		return err
	}
	rows := table.Rows
	return w.eachRow(ctx, table.Name, false, func(number int, shown []string) error {
		if len(rows) > 0 && rows[0].Number == number {
			for column := range min(len(shown), len(rows[0].Cells)) {
				rows[0].Cells[column] = w.typedCell(rows[0].Cells[column].Text, shown[column])
			}
			rows = rows[1:]
		}
		return nil
	})
}

func (w *workbook) eachRow(ctx context.Context, name string, stored bool, visit func(number int, values []string) error) error {
	rows, err := w.file.Rows(name)
	if err != nil {
		return err
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		values, err := rows.Columns(excelize.Options{RawCellValue: stored})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := visit(number, values); err != nil {
			return err
		}
	}
	return rows.Error()
}

// literalFormula returns a formula such as ="0012" that the program which wrote it never calculated.
func (w *workbook) literalFormula(name string, column, row int) string {
	formula, _ := w.file.GetCellFormula(name, Letter(column)+strconv.Itoa(row)) // Without one the cell stays blank.
	formula = "=" + strings.TrimPrefix(formula, "=")
	if unwrapped(formula) != formula {
		return formula
	}
	return ""
}

var (
	// An exponent needs its sign or a point before it, since 11222333000E10 is a CNPJ.
	storedNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+([Ee][+-]?\d+)?|[Ee][+-]\d+)?$`)
	shownDate    = regexp.MustCompile(`^(\d{1,2}[/-]\d{1,2}[/-]\d{2,4}|\d{1,2}\.\d{1,2}\.\d{2,4}|\d{4}[/-]\d\d[/-]\d\d)\b`)
	shownAmount  = regexp.MustCompile(`^[^\d\pL]*(R|US)?[^\d\pL]*(0|[1-9][\d,]*)(\.\d+)?[ )]*$`)
)

// typedCell tells the kind of a cell from its stored and its shown value. A long whole number may be a CNPJ,
// so it becomes text with all its digits, however the sheet shows it.
func (w *workbook) typedCell(stored, shown string) Cell {
	value, err := strconv.ParseFloat(stored, 64)
	tooLongForNumber := len(stored) > 15 && stored == shown // A spreadsheet's numbers have 15 digits at most.
	if err != nil || !storedNumber.MatchString(stored) || tooLongForNumber {
		return Cell{Text: stored}
	}
	plain := strconv.FormatFloat(value, 'f', -1, 64)
	whole := value == math.Trunc(value)
	long := whole && value >= 1e9
	switch {
	case long && (shown == stored || strings.ContainsAny(shown, "Ee")):
		return Cell{Text: plain}
	case long && value >= 1e11 && shownAmount.MatchString(shown):
		return Cell{Text: plain} // A number of this size is likelier to be a CNPJ than money.
	case shown == stored || shown == plain:
		return Cell{Text: plain, Kind: Number}
	case shownDate.MatchString(shown) && value < 3e6:
		cell := Cell{Text: strconv.FormatFloat(value+w.dayOffset, 'f', -1, 64), Kind: Moment}
		if whole {
			cell.Kind = Day
		}
		return cell
	case strings.HasSuffix(shown, "%"):
		return Cell{Text: plain, Kind: Percent}
	case shownAmount.MatchString(shown):
		return Cell{Text: plain, Kind: Amount}
	case long && strings.TrimLeft(brazil.Digits(shown), "0") != plain:
		return Cell{Text: plain} // The cell's format lost or added digits.
	}
	return Cell{Text: shown}
}
