package source

import (
	"context"
	"errors"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// Failure is an error that already has the code and the Portuguese text of its gap.
type Failure struct {
	Code casefile.GapCode
	Text string
}

func (f Failure) Error() string { return f.Text }

// The failures that many sources share.
var (
	ErrUnreadable   = Failure{casefile.GapUnreadable, "A fonte respondeu em um formato inesperado."}
	ErrOtherCompany = Failure{casefile.GapInconclusive, "A fonte respondeu com dados de outra empresa, que não confirmam nem descartam nada."}
	ErrNoRecord     = Failure{casefile.GapMissingData, "Depende do cadastro da empresa, que não pôde ser obtido."}
)

// Explain tells a refusal from an outage, and words either for analysts.
func Explain(err error) Failure {
	if failure, ok := errors.AsType[Failure](err); ok {
		return failure
	}
	switch kind := httpclient.KindOf(err); {
	case kind == httpclient.Offline:
		return Failure{casefile.GapOffline, "O modo offline está ligado (DADOSBR_OFFLINE), e não há dados recentes guardados."}
	case kind == httpclient.Blocked:
		return Failure{casefile.GapRefused, "A fonte bloqueou o acesso deste programa. Não é uma queda, e repetir a consulta não adianta."}
	case kind == httpclient.TimedOut, errors.Is(err, context.DeadlineExceeded):
		return Failure{casefile.GapUnavailable, "A fonte não respondeu dentro do tempo limite."}
	case kind == httpclient.Throttled:
		return Failure{casefile.GapRateLimited, "A fonte está limitando as consultas; tente de novo em alguns minutos."}
	case kind == httpclient.Unreachable, kind == httpclient.BreakerOpen:
		return Failure{casefile.GapUnavailable, "A fonte está fora do ar ou inacessível."}
	case kind == httpclient.BadReply:
		return ErrUnreadable
	}
	return Failure{casefile.GapUnavailable, "A consulta não foi concluída."}
}

// Failed returns the outcome of a check that an error stopped.
func Failed(err error) Outcome {
	failure := Explain(err)
	return Unchecked(failure.Code, failure.Text)
}

// refusalPause is how long a service that refused this program is left alone.
const refusalPause = 10 * time.Minute

// Refusal returns the error that makes the HTTP client leave a service alone for a while.
// A refusal is reported, and never worked around. The reason is in English, for the operator.
func Refusal(reason string) error {
	return &httpclient.Error{Kind: httpclient.Blocked, Reason: reason, RetryAfter: refusalPause}
}
