package sheet

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

var (
	currency = strings.NewReplacer("R$", "", "BRL", "", " ", "", "'", "", "’", "")
	// eitherWay could be a number of thousands, or have three decimals.
	eitherWay    = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	decimalComma = regexp.MustCompile(`^(\d+|\d{1,3}(\.\d{3})+)(,\d+([E][+-]?\d\d?)?)?$`)
	decimalPoint = regexp.MustCompile(`^(\d+|\d{1,3}(,\d{3})+)(\.\d+([E][+-]?\d\d?)?)?$`)
)

// Amounts reads a column of amounts in reais, and gives "" for each cell that has none or a negative one.
// It takes 1.500 for thousands only if the cell has "R$" or the other cells show the decimal mark to be the comma, and 1,500 likewise.
func Amounts(cells []Cell) []brazil.Money {
	amounts := make([]brazil.Money, len(cells))
	var doubtful []int
	var anyComma, anyPoint bool
	for i, cell := range cells {
		number := bareAmount(cell)
		switch {
		case cell.Kind == Number || cell.Kind == Amount:
			amounts[i] = brazil.ParseMoney(cell.Text)
		case cell.Kind != Text:
		case eitherWay.MatchString(number):
			doubtful = append(doubtful, i)
		case brazil.Digits(number) == number:
			amounts[i] = brazil.ParseMoney(number)
		case decimalComma.MatchString(number):
			anyComma = true
			amounts[i] = brazil.ParseMoney(strings.NewReplacer(".", "", ",", ".").Replace(number))
		case decimalPoint.MatchString(number):
			anyPoint = true
			amounts[i] = brazil.ParseMoney(strings.ReplaceAll(number, ",", ""))
		}
	}
	for _, i := range doubtful {
		number := bareAmount(cells[i])
		isThousands := anyPoint && !anyComma
		if strings.Contains(number, ".") {
			isThousands = !anyPoint && (anyComma || strings.Contains(cells[i].Text, "R$"))
		}
		if isThousands {
			amounts[i] = brazil.ParseMoney(brazil.Digits(number))
		}
	}
	for i, amount := range amounts {
		if len(amount) > len(largestAmount) {
			amounts[i] = ""
		}
	}
	return amounts
}

// largestAmount is far above any contract. A longer number is a code, such as a CNPJ.
const largestAmount = "999999999999.99"

func bareAmount(cell Cell) string {
	return currency.Replace(strings.ToUpper(brazil.CleanText(brazil.Shorten(cell.Text, 60))))
}

// CountCell returns a whole number as a cell that a spreadsheet can add up.
func CountCell(count int) Cell { return Cell{Text: strconv.Itoa(count), Kind: Number} }

// AmountCell returns an amount as a cell that a spreadsheet can add up. An unknown amount is a blank.
func AmountCell(amount brazil.Money) Cell {
	if amount == "" {
		return Cell{}
	}
	return Cell{Text: string(amount), Kind: Amount}
}
