package screening

import (
	"cmp"
	"strconv"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

// headline is the report in a few sentences, for a reader who may stop there.
func (r *Report) headline() string {
	news := texts.Join(" e ", counted(r.Alerts.New, "alerta novo", "alertas novos"), counted(r.Changed, "linha com mudança", "linhas com mudança"))
	unchecked, toldToday, remarked := r.Pending, 0, 0
	for i := range r.Rows {
		row := &r.Rows[i]
		if row.Status != Duplicate && row.isUnchecked() {
			unchecked++
		}
		if r.Urgency(row) == HadNewsToday {
			toldToday++
		}
		if len(row.notices)+len(row.Found) > 0 {
			remarked++
		}
	}
	var where string
	if unchecked > 0 {
		where = " no que foi verificado"
	}
	switch since := " desde a triagem de " + brazil.DateOf(r.PreviousRun).Formatted(); {
	case len(r.Rows)+r.Pending == 0:
		news = "Nenhum fornecedor foi verificado"
	case !r.PreviousRun.IsZero():
		news = cmp.Or(news, "Nada de novo"+where) + since
	case news == "" && r.Alerts.Reviewed > 0:
		news = "Nenhum alerta em aberto" + where
	case news == "":
		news = "Nenhum alerta" + where
	}
	return texts.Join(". ", news,
		counted(toldToday, "linha teve novidade hoje, em uma triagem anterior", "linhas tiveram novidade hoje, em uma triagem anterior"),
		counted(r.Alerts.Known, "alerta já conhecido segue sem revisão", "alertas já conhecidos seguem sem revisão"),
		counted(r.Alerts.Reviewed, "alerta revisado", "alertas revisados"),
		counted(unchecked, "linha NÃO foi verificada por inteiro", "linhas NÃO foram verificadas por inteiro"),
		counted(remarked, "linha tem aviso", "linhas têm aviso"),
		counted(r.People, "linha é de pessoa física, sem cadastro a verificar", "linhas são de pessoas físicas, sem cadastro a verificar"),
		counted(r.LeftCount, "fornecedor saiu da lista", "fornecedores saíram da lista")) + "."
}

// counted is empty for none.
func counted(count int, one, several string) string {
	switch count {
	case 0:
		return ""
	case 1:
		return "1 " + one
	}
	return strconv.Itoa(count) + " " + several
}
