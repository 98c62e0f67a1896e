package receita

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

const (
	serverName = "the Receita's server"

	refusalAdvice = "The likely cause is that the server refuses addresses outside Brazil. " +
		"Set HTTPS_PROXY to a proxy in Brazil, or download the zips on another machine and copy them here: " +
		"`mcp-dadosbr registry import DIR` takes them wherever they came from"
	outageAdvice = "This is an outage of the server and not a refusal; such spells pass, so try again later"
	resumeAdvice = "Run the command again to go on from here"
)

// isRefusal reports whether the server closed the connection without a byte, which is how it
// turns away addresses outside Brazil.
func isRefusal(err error) bool {
	failure, ok := errors.AsType[*httpclient.Error](err)
	return ok && failure.Dropped
}

// isOutage reports whether the server answered with a 5xx status.
func isOutage(err error) bool {
	failure, ok := errors.AsType[*httpclient.Error](err)
	return ok && failure.Status != 0
}

// explain says what failed and, for a refusal or an outage, what the user can do about it.
func explain(what string, err error) string {
	text := fmt.Sprintf("%s: %v", what, err)
	switch {
	case isRefusal(err):
		return text + ". " + refusalAdvice
	case isOutage(err):
		return text + ". " + outageAdvice
	}
	return text
}

// downloadError is the error of a download that stopped at what, which is the server or a file.
func downloadError(ctx context.Context, what string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// After a refusal, running the command again as it is would only be refused again.
	if isRefusal(err) {
		return casefile.Errorf(casefile.Unavailable, "%s", explain(what, err))
	}
	return casefile.Errorf(casefile.Unavailable, "%s. %s", explain(what, err), resumeAdvice)
}
