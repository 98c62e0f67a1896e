package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/login"
)

// actAsUser makes the command act for whoever --user names.
func (a *app) actAsUser(command *cobra.Command) error {
	owner, err := ownerNamed(a.user, a.config.Service.OAuth.Issuer)
	if err != nil {
		return err
	}
	command.SetContext(caller.With(command.Context(), &caller.Connection{Owner: owner}))
	return nil
}

// ownerNamed reads a fixed token's name, the name that the log gives somebody who logged in, or oauth:SUBJECT.
func ownerNamed(name, issuer string) (string, error) {
	subject, isSubject := strings.CutPrefix(name, "oauth:")
	switch {
	case isSubject && issuer == "":
		return "", casefile.Errorf(casefile.InvalidInput, "--user oauth:SUBJECT needs DADOSBR_OAUTH_ISSUER, as the service has it")
	case isSubject && subject != "":
		return login.Owner(issuer, subject), nil
	case config.UserName.MatchString(strings.TrimPrefix(name, login.OwnerPrefix)):
		return name, nil
	}
	return "", casefile.Errorf(casefile.InvalidInput, "--user takes a token's name or oauth:SUBJECT, not %q", name)
}
