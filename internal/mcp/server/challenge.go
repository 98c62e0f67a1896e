package server

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/login"
)

// publishMetadata adds the document of RFC 9728, which tells a client where its user logs in.
func publishMetadata(routes *http.ServeMux, settings config.Service) {
	metadata := mcpserver.NewProtectedResourceMetadataHandler(mcpserver.ProtectedResourceMetadataConfig{
		Resource:               settings.PublicURL.String(),
		AuthorizationServers:   []string{settings.OAuth.Issuer},
		ScopesSupported:        settings.OAuth.Scopes,
		BearerMethodsSupported: []string{"header"},
		ResourceName:           "mcp-dadosbr",
	})
	routes.Handle(mcpserver.WellKnownProtectedResourcePath, metadata)
	// Clients add the resource's path, which a proxy may have rewritten. There is one resource, so any path gives it.
	routes.Handle(mcpserver.WellKnownProtectedResourcePath+"/", metadata)
}

// refuseToken answers a request whose token was not accepted. Only a 401 makes a client start a login.
func refuseToken(w http.ResponseWriter, settings config.Service, err error) {
	switch {
	case errors.Is(err, login.ErrUnavailable):
		retryAfter(w, 5*time.Second)
		refuse(w, http.StatusServiceUnavailable, casefile.Unavailable, err.Error())
	case errors.Is(err, login.ErrScope):
		w.Header().Set("WWW-Authenticate", challenge(settings, "insufficient_scope"))
		refuse(w, http.StatusForbidden, casefile.InvalidInput, err.Error())
	case errors.Is(err, errNoToken):
		w.Header().Set("WWW-Authenticate", challenge(settings, ""))
		refuse(w, http.StatusUnauthorized, casefile.InvalidInput, err.Error())
	default:
		w.Header().Set("WWW-Authenticate", challenge(settings, "invalid_token"))
		refuse(w, http.StatusUnauthorized, casefile.InvalidInput, err.Error())
	}
}

// challenge holds only settings, and nothing from the request.
func challenge(settings config.Service, fault string) string {
	header := `Bearer realm="mcp-dadosbr"`
	if settings.OAuth.Issuer == "" {
		return header
	}
	public := settings.PublicURL
	metadata := url.URL{Scheme: public.Scheme, Host: public.Host, Path: mcpserver.WellKnownProtectedResourcePath + public.Path}
	header += fmt.Sprintf(", resource_metadata=%q", metadata.String())
	if scopes := settings.OAuth.Scopes; len(scopes) > 0 {
		header += fmt.Sprintf(", scope=%q", strings.Join(scopes, " "))
	}
	if fault != "" {
		header += fmt.Sprintf(", error=%q", fault)
	}
	return header
}
