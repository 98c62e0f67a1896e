package login

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
)

const (
	// fetchLimit is below the ten seconds that claude.ai waits for each step of a login.
	fetchLimit       = 8 * time.Second
	maxDocumentBytes = 1 << 20
)

// ErrOtherIssuer means that the provider calls itself something else, so none of its tokens would be accepted.
var ErrOtherIssuer = errors.New("the provider names another issuer")

// publishedKeys returns the public signing keys that the issuer's metadata points to.
func publishedKeys(ctx context.Context, issuer string) ([]jose.JSONWebKey, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	address, err := keysAddress(ctx, issuer)
	if err != nil {
		return nil, err
	}
	var set struct{ Keys []json.RawMessage }
	if err := getJSON(ctx, address, &set); err != nil {
		return nil, err
	}
	var keys []jose.JSONWebKey
	for _, encoded := range set.Keys {
		// RFC 7517 has a reader skip the keys that it does not understand.
		var key jose.JSONWebKey
		if key.UnmarshalJSON(encoded) == nil && key.IsPublic() && key.Use != "enc" {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s has no public signing key", address)
	}
	return keys, nil
}

// keysAddress reads the issuer's metadata. MCP lets a provider publish it as OpenID Connect does, or as RFC 8414 does.
func keysAddress(ctx context.Context, issuer string) (string, error) {
	base, err := url.Parse(strings.TrimSuffix(issuer, "/"))
	if err != nil {
		return "", err
	}
	origin := base.Scheme + "://" + base.Host
	var failures []error
	for _, address := range []string{
		base.String() + "/.well-known/openid-configuration",
		origin + "/.well-known/oauth-authorization-server" + base.EscapedPath(),
	} {
		var metadata struct {
			Issuer string `json:"issuer"`
			Keys   string `json:"jwks_uri"`
		}
		err := getJSON(ctx, address, &metadata)
		switch {
		case err != nil:
			failures = append(failures, err)
		case metadata.Issuer == "" || metadata.Keys == "":
			failures = append(failures, fmt.Errorf("%s lacks issuer or jwks_uri", address))
		case metadata.Issuer != issuer:
			return "", fmt.Errorf("%w, %q, which the setting must equal letter for letter", ErrOtherIssuer, metadata.Issuer)
		default:
			return metadata.Keys, nil
		}
	}
	return "", errors.Join(failures...)
}

// getJSON does not use the client of the sources, because the provider is part of the service, as its
// database is. So neither DADOSBR_OFFLINE nor DADOSBR_MIRROR applies.
func getJSON(ctx context.Context, address string, document any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", "mcp-dadosbr")
	client := http.Client{Transport: privateTransport{}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %d", address, response.StatusCode)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxDocumentBytes)).Decode(document); err != nil {
		return fmt.Errorf("%s did not answer with the expected JSON: %w", address, err)
	}
	return nil
}

// privateTransport refuses plain HTTP, after a redirect too, since whoever could change the keys on their way could log in as anybody.
type privateTransport struct{}

func (privateTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !config.IsPrivateLink(request.URL) {
		return nil, errors.New("keys are only fetched over HTTPS")
	}
	return http.DefaultTransport.RoundTrip(request)
}
