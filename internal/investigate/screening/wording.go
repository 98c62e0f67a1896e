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

// Outcome is the row's result in a few words. Only one that was checked in full is green.
func (r Row) Outcome() (string, sheet.Tone) {
	var flagged string
	if len(r.Flags) > 0 {
		flagged = ", com alerta"
	}
	switch tone := cmp.Or(r.flagTone(), sheet.Grey); {
	case r.Status == Invalid:
		return "CNPJ INVÁLIDO", sheet.Grey
	case r.Status == Duplicate:
		return "Duplicada" + flagged, r.flagTone()
	case r.Status == NotChecked:
		return "NÃO VERIFICADA" + flagged, tone
	case r.Partial:
		return "Verificada EM PARTE" + flagged, tone
	case flagged != "":
		return "Com alerta", tone
	case len(r.Changes) > 0:
		return "Mudou, sem alerta", sheet.Yellow
	case len(r.notices) > 0:
		return "Sem alerta, com aviso", sheet.Yellow
	}
	return "Sem alerta", sheet.Green
}

func (r Row) flagTone() sheet.Tone {
	switch {
	case slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == casefile.High }):
		return sheet.Red
	case len(r.Findings) > 0:
		return sheet.Yellow
	}
	return sheet.Plain
}

// DescribeFlags names each of the row's flags once, with its severity and any doubt.
func (r Row) DescribeFlags() string {
	var names []string
	for _, f := range r.Findings {
		var doubt string
		if f.Certainty == casefile.Probable {
			doubt = ", a confirmar"
		}
		if name := fmt.Sprintf("%s (%s%s)", dossier.Label(f.Rule), strings.ToLower(dossier.Label(f.Severity)), doubt); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " | ")
}

func (r Row) details() string {
	texts := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		texts[i] = f.Text
	}
	return strings.Join(texts, " | ")
}

// Remarks is the reason, with what else the row has to tell.
func (r Row) Remarks() string {
	remarks := append([]string{r.Reason}, r.notices...)
	if r.New {
		remarks = append(remarks, "Nova na lista.")
	}
	for _, check := range slices.Sorted(maps.Keys(r.Found)) {
		remarks = append(remarks, dossier.Title(check)+": "+strconv.Itoa(r.Found[check])+" registro(s).")
	}
	return texts.Join(" ", remarks...)
}
