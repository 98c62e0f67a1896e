package screening

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

// DescribeChanges words changes for analysts.
func DescribeChanges(changes []Change) string {
	texts := make([]string, len(changes))
	for i, c := range changes {
		texts[i] = c.describe()
	}
	return strings.Join(texts, " | ")
}

var fieldTitles = map[string]string{
	"situacao_cadastral": "Situação", "situacao_especial": "Situação especial", "razao_social": "Razão social", "nome_fantasia": "Nome fantasia",
	"endereco": "Endereço", "cnae_principal": "Atividade principal", "cnaes_secundarios": "Atividades secundárias", "capital_social": "Capital social",
	"porte": "Porte", "opcao_simples": "Simples Nacional", "opcao_mei": "MEI",
}

var plainValues = map[string]string{"": "(nada)", "true": "sim", "false": "não"}

func (c Change) describe() string {
	value := func(text string) string {
		if worded, ok := plainValues[text]; ok {
			return worded
		}
		if c.Field == "capital_social" {
			return brazil.Money(text).Formatted()
		}
		return text
	}
	switch title := fieldTitles[c.Field]; {
	case title != "":
		return title + ": " + value(c.From) + " → " + value(c.To)
	case c.Field == "qsa" && c.From == "":
		return "Entrou no quadro: " + c.To
	case c.Field == "qsa":
		return "Saiu do quadro: " + c.From
	case c.From != "" && c.To != "":
		return "Mudou o prazo em " + dossier.Title(c.Field) + ": " + c.From + " → " + c.To
	case c.From == "":
		return "Novo registro em " + dossier.Title(c.Field) + ": " + c.To
	}
	return "Deixou de valer ou de constar em " + dossier.Title(c.Field) + ": " + c.From
}

// Outcome is the row's result in a few words. Only a company that was checked in full is green.
func (r *Row) Outcome() (string, sheet.Tone) {
	var flagged string
	switch r.flagTone() {
	case sheet.Plain:
	case sheet.Blue:
		flagged = ", com alerta revisado"
	default:
		flagged = ", com alerta"
	}
	// A review does not make up for what was not checked.
	doubtful := sheet.Grey
	if slices.ContainsFunc(r.Findings, Finding.IsOpen) {
		doubtful = r.flagTone()
	}
	switch {
	case r.Kind == Person && r.unsearched:
		return "Pessoa física NÃO VERIFICADA" + flagged, doubtful
	case r.Kind == Person && r.Partial:
		return "Pessoa física, verificada EM PARTE" + flagged, doubtful
	case r.Kind == Person:
		return "Pessoa física" + cmp.Or(flagged, ", nada nas listas"), r.flagTone()
	case r.Kind == UnreadFile:
		return "ARQUIVO NÃO LIDO", sheet.Grey
	case r.Status == Invalid && r.InvoiceKey != "":
		return "NOTA NÃO VERIFICADA", sheet.Grey
	case r.Status == Invalid:
		return "CNPJ INVÁLIDO", sheet.Grey
	case r.Status == Duplicate:
		return "Duplicada" + flagged, r.flagTone()
	case r.Status == NotChecked:
		return "NÃO VERIFICADA" + flagged, doubtful
	case r.Partial:
		return "Verificada EM PARTE" + flagged, doubtful
	}
	return r.checkedOutcome()
}

// checkedOutcome is that of a company that was checked in full.
func (r *Row) checkedOutcome() (string, sheet.Tone) {
	switch reviewed := len(r.Findings) > 0; {
	case slices.ContainsFunc(r.Findings, Finding.IsOpen):
		return "Com alerta", r.flagTone()
	case reviewed && len(r.Changes) > 0:
		return "Mudou, com alerta revisado", sheet.Yellow
	case reviewed && len(r.notices) > 0:
		return "Alerta revisado, com aviso", sheet.Yellow
	case reviewed:
		return "Alerta revisado", sheet.Blue
	case len(r.Changes) > 0:
		return "Mudou, sem alerta", sheet.Yellow
	case len(r.notices) > 0:
		return "Sem alerta, com aviso", sheet.Yellow
	}
	return "Sem alerta", sheet.Green
}

func (r *Row) flagTone() sheet.Tone {
	tone := sheet.Plain
	for _, f := range r.Findings {
		if f.Tone() == sheet.Red {
			return sheet.Red
		}
		if tone != sheet.Yellow {
			tone = f.Tone()
		}
	}
	return tone
}

// Tone is blue for a finding that has been reviewed.
func (f Finding) Tone() sheet.Tone {
	switch {
	case !f.IsOpen():
		return sheet.Blue
	case f.Severity == casefile.High:
		return sheet.Red
	}
	return sheet.Yellow
}

// Title names a finding, with its severity, any doubt and any review.
func (f Finding) Title() string {
	return dossier.FlagTitle(f.Rule, f.Severity, f.Certainty, f.Reviewed)
}

// Novelty says whether a finding is new, known or reviewed.
func (f Finding) Novelty() string {
	switch {
	case f.New && f.ExpiredReview != nil:
		return "REABERTO"
	case f.New && f.FirstSeen != "":
		return "AGRAVADO"
	case f.New:
		return "NOVO"
	case f.IsOpen():
		return "Conhecido desde " + f.FirstSeen.Formatted()
	}
	return "Revisado"
}

// eachFinding words each of the row's findings, and leaves out repeats.
func (r *Row) eachFinding(word func(Finding) string) string {
	worded := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		worded[i] = word(f)
	}
	return strings.Join(texts.Distinct(worded...), " | ")
}

func (f Finding) details() string { return texts.Join(" ", f.Text, reviews.Describe(f.Reviewed)) }

// Who names the row's supplier or, if it has none, what the row has instead.
func (r *Row) Who() string {
	if r.Name != "" && strings.Contains(brazil.Fold(r.Input), brazil.Fold(r.Name)) {
		return r.Input
	}
	return texts.Join(" ", cmp.Or(r.CNPJ.Formatted(), r.Input), r.RazaoSocial, r.Name)
}

// Terms words the row's own day and value.
func (r *Row) Terms() string { return texts.Join(", ", r.Date.Formatted(), r.Value.Formatted()) }

// Describe names the rows, and is empty if there are none.
func (a *Alike) Describe() string {
	if a == nil {
		return ""
	}
	numbers := make([]string, len(a.Rows))
	for i, row := range a.Rows {
		numbers[i] = strconv.Itoa(row)
	}
	named := "O mesmo vale para a(s) linha(s) " + strings.Join(numbers, ", ")
	if more := a.Count - len(a.Rows); more > 0 {
		named += fmt.Sprintf(" e mais %d", more)
	}
	return named + "."
}

// Describe gives the changes after their day, and is empty if there are none.
func (c *DatedChanges) Describe() string {
	if c == nil {
		return ""
	}
	return c.On.Formatted() + ": " + DescribeChanges(c.Changes)
}

// Remarks is the reason, with what else the row has to tell.
func (r *Row) Remarks() string {
	remarks := append([]string{r.Reason}, r.notices...)
	if r.New {
		remarks = append(remarks, "Nova na lista.")
	}
	for _, check := range slices.Sorted(maps.Keys(r.Found)) {
		remarks = append(remarks, dossier.Title(check)+": "+strconv.Itoa(r.Found[check])+" registro(s).")
	}
	return texts.Join(" ", remarks...)
}
