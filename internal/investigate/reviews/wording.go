package reviews

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

// Choices are the decisions as a workbook offers them.
func Choices() []string { return []string{"Aceito", "Falso positivo", "Reabrir"} }

// decisionNamed reads a decision as the tool names it or as an analyst writes it, and gives "" for anything else.
// It takes no "sim" or "ok", which could mean either of the first two.
func decisionNamed(typed string) string {
	switch brazil.Squeeze(typed) {
	case "ACCEPTED", "ACCEPT", "ACEITO", "ACEITA", "ACEITAR", "RISCOACEITO":
		return casefile.Accepted
	case "FALSEMATCH", "FALSEPOSITIVE", "FALSOPOSITIVO", "HOMONIMO", "HOMONIMA":
		return casefile.FalseMatch
	case "OPEN", "REOPEN", "REABRIR", "REABERTO", "ABERTO", "EMABERTO":
		return casefile.Reopened
	}
	return ""
}

var decisionLabels = map[string]string{casefile.Accepted: "aceito", casefile.FalseMatch: "falso positivo", casefile.Reopened: "reaberto"}

// Label says in a few words where a flag stands, and is empty for one that is simply open.
func Label(flag casefile.Reviewed) string {
	switch {
	case flag.Review != nil:
		return "revisado: " + decisionLabels[flag.Review.Decision]
	case flag.ExpiredReview != nil:
		return "revisão vencida em " + flag.ExpiredReview.Until.Formatted()
	case flag.OutgrownReview != nil:
		return "mais grave que na revisão"
	}
	return ""
}

// Describe is Label in full, with who decided, when and why.
func Describe(flag casefile.Reviewed) string {
	switch {
	case flag.Review != nil:
		return "Revisado: " + DescribeReview(*flag.Review)
	case flag.ExpiredReview != nil:
		return "Em aberto de novo, pois a revisão venceu. Era: " + DescribeReview(*flag.ExpiredReview)
	case flag.OutgrownReview != nil:
		return "Em aberto, pois o alerta era menos grave quando foi revisado. Era: " + DescribeReview(*flag.OutgrownReview)
	}
	return ""
}

// DescribeReview words one review.
func DescribeReview(review casefile.Review) string {
	signed := "por " + review.By + " em " + brazil.DateOf(review.At).Formatted()
	decided := texts.Join(", ", decisionLabels[review.Decision], signed, texts.Prefixed("até ", review.Until.Formatted()))
	return decided + ". Justificativa: “" + review.Note + "”"
}
