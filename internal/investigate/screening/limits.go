package screening

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

// limits warns of what the report does not cover.
func (j *job) limits(report *Report) (warnings []string) {
	switch {
	case report.Pending > 0:
		warnings = append(warnings, fmt.Sprintf("Faltam %d linha(s), contadas como não verificadas; continue com nextCursor.", report.Pending))
	case len(report.Rows) == 0:
		warnings = append(warnings, "Nenhum fornecedor foi verificado, porque tudo o que foi lido ficou fora da triagem.")
	case !report.Complete && !slices.ContainsFunc(report.Rows, func(row Row) bool { return row.isUnchecked() }):
		warnings = append(warnings, "A triagem conta como incompleta só por ter pessoas físicas, "+
			"que são procuradas nas listas, mas não têm cadastro a verificar.")
	case !report.Complete:
		warnings = append(warnings, "A triagem está incompleta: nas linhas inválidas, não verificadas ou verificadas em parte, "+
			"a falta de alertas não significa que nada consta.")
	}
	if j.throttled {
		warnings = append(warnings, "As fontes limitaram as consultas. Repita a triagem mais tarde: ela continua de onde parou.")
	}
	switch {
	case j.List == "" && j.Request.List == "" && j.Request.File == "":
		warnings = append(warnings, "Sem um nome de lista (list), nada foi comparado com triagens anteriores nem salvo para a próxima.")
	case report.SimilarList != "":
		warnings = append(warnings, fmt.Sprintf("É a primeira triagem da lista “%s”, mas “%s” parece ser a mesma. "+
			"Para comparar com ela, repita com --list %[2]q (na ferramenta, list), e use sempre esse nome.", j.List, report.SimilarList))
	case j.List != "" && j.Number == 1:
		warnings = append(warnings, fmt.Sprintf("É a primeira triagem da lista “%s”, então não há com o que comparar.", j.List))
	}
	today := brazil.DateOf(report.GeneratedAt)
	if slices.ContainsFunc(j.agenda.questions, func(q question) bool { return q.day != "" && q.day < today }) {
		warnings = append(warnings, "Cada linha foi avaliada na sua data, mas com as listas e o cadastro publicados hoje: "+
			"uma sanção da época pode já ter saído das listas.")
	}
	return warnings
}

// ages warns when the lack of changes may only be a lack of data.
func (j *job) ages(today brazil.Date) (warnings []string) {
	notNewer, old, suppliers := 0, 0, j.suppliers()
	isOld := map[string]bool{}
	for _, r := range suppliers {
		if _, judged := isOld[r.DataDate]; !judged {
			isOld[r.DataDate] = casefile.Provenance{DataDate: r.DataDate}.Old(today)
		}
		if r.NotNewer {
			notNewer++
		}
		if isOld[r.DataDate] {
			old++
		}
	}
	if notNewer > 0 && j.Number > 1 {
		warnings = append(warnings, fmt.Sprintf("As fontes não têm cadastro mais novo que o da última triagem para %d de %d empresa(s); "+
			"nelas, a falta de mudanças não prova que nada mudou.", notNewer, len(suppliers)))
	}
	if old > 0 {
		warnings = append(warnings, fmt.Sprintf("O cadastro de %d empresa(s) tem mais de %d dias; "+
			"a situação e os sócios podem ter mudado desde então.", old, casefile.OldAfterDays))
	}
	var same []string
	for _, list := range j.Lists {
		if list.SHA256 != "" && list.SHA256 == j.PreviousEditions[list.Check] {
			same = append(same, dossier.Title(list.Check))
		}
	}
	if len(same) > 0 {
		warnings = append(warnings, "Sem dados mais novos que os da última triagem: "+strings.Join(same, "; ")+".")
	}
	return warnings
}
