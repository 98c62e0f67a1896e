package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
)

// The checks of the gaps that a row has when its own day or value could not be read.
const (
	CheckDate  = "date"
	CheckValue = "contract_value"
)

// Suggested has the arguments that would judge each row on its own day and value.
type Suggested struct {
	DateColumn  string `json:"date_column,omitempty"`
	ValueColumn string `json:"value_column,omitempty"`
}

// addTerms gives each entry its day and its value from the columns that were named, and suggests those that were not.
func (r *Roster) addTerms(beside []column, options Options) error {
	if options.DateColumn != "" {
		c, err := oneNamed(beside, "date", options.DateColumn)
		if err == nil {
			err = r.addDays(c, options.Terms.Date != "")
		}
		if err != nil {
			return err
		}
	}
	if options.ValueColumn != "" {
		c, err := oneNamed(beside, "value", options.ValueColumn)
		if err == nil {
			err = r.addValues(c, options.Terms.ContractValue != "")
		}
		if err != nil {
			return err
		}
	}
	r.suggestTerms(beside, options)
	return nil
}

func oneNamed(beside []column, what, name string) (column, error) {
	switch found := named(beside, name); len(found) {
	case 0:
		return column{}, invalid("there is no %s column %q beside the CNPJs; give its heading, its letter or its number", what, name)
	case 1:
		return found[0], nil
	default:
		return column{}, invalid("both %s and %s have that heading; give the letter of the %s column", found[0], found[1], what)
	}
}

// addDays leaves a blank cell without a gap if the user gave a day for all rows.
func (r *Roster) addDays(c column, hasDefault bool) error {
	cells := sheet.Column(r.Rows, c.index)
	days, order := sheet.Days(cells)
	if slices.Max(days) == "" {
		return invalid("%s has no dates that can be read only one way, such as 25/12/2026", c)
	}
	r.Layout.DateColumn = sheet.Letter(c.index)
	someHaveMonthFirst := fmt.Sprintf("A coluna %s tem datas que só existem com o mês antes do dia", r.Layout.DateColumn)
	if order == sheet.MonthFirst {
		r.Warn(someHaveMonthFirst + ", então todas foram lidas assim (MM/DD/AAAA).")
	}
	if order == sheet.UnknownOrder {
		r.Warn(someHaveMonthFirst + ", então as que valem nas duas ordens não foram lidas. Escreva todas como DD/MM/AAAA.")
	}
	for i, day := range days {
		e := &r.Entries[i]
		switch {
		case day != "":
			e.Day, e.MonthOnly = day, false
		// An access key has a month of its own.
		case e.Day != "", cells[i].Blank() && hasDefault:
		default:
			e.addGap(CheckDate, cells[i], "a data", "uma data única e válida", notOnItsDay)
		}
	}
	return nil
}

// DoubtFarDays makes a gap of each day that is over three months ahead. It is a mistyped year or the end of a
// contract, and on it a sanction that is in force today would seem to be over.
func (r *Roster) DoubtFarDays(today brazil.Date) {
	const daysAhead = 92
	latest := today.AddDays(daysAhead)
	for i := range r.Entries {
		if e := &r.Entries[i]; e.Day > latest && e.hasParty() {
			e.addGap(CheckDate, sheet.Cell{Text: e.Day.Formatted()}, "", "uma data passada ou próxima", notOnItsDay)
			e.Day, e.MonthOnly = "", false
		}
	}
}

const notOnItsDay = "A linha não foi avaliada no seu próprio dia."

// addValues is addDays for values.
func (r *Roster) addValues(c column, hasDefault bool) error {
	cells := sheet.Column(r.Rows, c.index)
	values := sheet.Amounts(cells)
	if slices.Max(values) == "" {
		return invalid("%s has no amount that can be read only one way, such as 1.500,00", c)
	}
	r.Layout.ValueColumn = sheet.Letter(c.index)
	for i, value := range values {
		e := &r.Entries[i]
		e.Value = value
		if value == "" && e.CNPJ != "" && (!cells[i].Blank() || !hasDefault) {
			e.addGap(CheckValue, cells[i], "o valor", "um valor positivo e sem dúvida, como 1.500,00",
				"O capital e o porte não foram comparados com o valor da linha.")
		}
	}
	return nil
}

// addGap says that a cell lacks what the row should be judged on. Only a supplier's row can have a gap.
func (e *Entry) addGap(check string, cell sheet.Cell, lacking, wanted, consequence string) {
	if !e.hasParty() {
		return
	}
	gap := casefile.Gap{Code: casefile.GapMissingData, Check: check, Text: "Falta " + lacking + ". " + consequence}
	if !cell.Blank() {
		gap.Code = casefile.GapUnreadable
		gap.Text = fmt.Sprintf("“%s” não é %s. %s", brazil.Shorten(shown(cell.Shown()), 40), wanted, consequence)
	}
	e.Gaps = append(e.Gaps, gap)
}

var (
	// signingHeading is that of the day that matters, and laterHeading that of one that seldom does.
	signingHeading = pattern(`ASSINATURA|ASSINADO|CELEBRACAO|EMISSAO|EMPENHO|COMPRA|HOMOLOGACAO|SIGN|ISSUE`)
	laterHeading   = pattern(`VENCIMENTO|FIM|FINAL|TERMINO|VALIDADE|ATUALIZA|CADASTRO|ABERTURA|NASCIMENTO|SITUACAO|FUNDACAO|DESDE`)
	valueHeading   = pattern(`VALOR|^VLR?|PRECO|TOTAL|MONTANTE|AMOUNT|VALUE`)
	// otherAmount is the heading of money that is not what was bought.
	otherAmount = pattern(`CAPITAL|UNIT|IMPOSTO|ICMS|DESCONTO|FRETE|LIMITE|SALDO|JUROS|MULTA|PARCELA`)
)

// suggestTerms names the columns that seem to have each row's day and value. It never uses them, since a wrong day accuses.
func (r *Roster) suggestTerms(beside []column, options Options) {
	const sampled = 200
	rows := r.Rows[:min(len(r.Rows), sampled)]
	var dates, values []column
	for _, c := range beside {
		cells, heading := sheet.Column(rows, c.index), brazil.Squeeze(c.title())
		days, _ := sheet.Days(cells)
		// Codes of five or eight digits can be read as days too.
		looksLikeDay := func(cell sheet.Cell) bool {
			return cell.Kind == sheet.Day || cell.Kind == sheet.Moment || strings.ContainsAny(cell.Text, "/-. ")
		}
		looksLikeMoney := func(cell sheet.Cell) bool { return strings.Contains(cell.Text, "R$") }
		switch {
		case mostlyRead(days) && slices.ContainsFunc(cells, looksLikeDay) && !valueHeading().MatchString(heading):
			if !laterHeading().MatchString(heading) {
				dates = append(dates, c)
			}
		case otherAmount().MatchString(heading):
		case (valueHeading().MatchString(heading) || slices.ContainsFunc(cells, looksLikeMoney)) && mostlyRead(sheet.Amounts(cells)):
			values = append(values, c)
		}
	}
	if signing := filter(dates, func(c column) bool { return signingHeading().MatchString(brazil.Squeeze(c.title())) }); len(signing) > 0 {
		dates = signing
	}
	if len(dates) > 0 && options.DateColumn == "" && options.Terms.Date == "" {
		r.Layout.Suggested.DateColumn = sheet.Letter(dates[0].index)
		r.Warn(suggestion(dates[0], "a data", "Para avaliar cada linha no seu dia, e não hoje", "date"))
	}
	if len(values) > 0 && options.ValueColumn == "" && options.Terms.ContractValue == "" {
		r.Layout.Suggested.ValueColumn = sheet.Letter(values[0].index)
		r.Warn(suggestion(values[0], "o valor", "Para compará-lo com o capital e o porte", "value"))
	}
}

func mostlyRead[T ~string](values []T) bool {
	return 2*len(filter(values, func(value T) bool { return value != "" })) > len(values)
}

func suggestion(c column, what, purpose, argument string) string {
	letter := sheet.Letter(c.index)
	return fmt.Sprintf("A coluna %s (“%s”) parece ter %s de cada linha, e não foi usada. %s, repita com --%s-column %s (na ferramenta, %[5]s_column).",
		letter, cmp.Or(c.title(), "sem título"), what, purpose, argument, letter)
}
