package testkit

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// Audience is the public address that an Issuer's tokens are for.
const Audience = "https://mcp.example.com/mcp"

// Issuer is an identity provider on loopback that publishes one key, and signs whatever a test asks for.
type Issuer struct {
	URL string
	// Down makes it answer 503.
	Down atomic.Bool
	// KeyRequests counts the times that its keys were asked for.
	KeyRequests atomic.Int32

	t   testing.TB
	key atomic.Pointer[jose.JSONWebKey]
}

// NewIssuer starts an Issuer whose URL has a path, as a realm's or a tenant's has. It serves its metadata at metadataPath.
func NewIssuer(t testing.TB, metadataPath string) *Issuer {
	issuer := &Issuer{t: t}
	issuer.ReplaceKey()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case issuer.Down.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == metadataPath:
			_ = json.NewEncoder(w).Encode(Args{"issuer": "http://" + r.Host + "/team", "jwks_uri": "http://" + r.Host + "/keys"})
		case r.URL.Path == "/keys":
			issuer.KeyRequests.Add(1)
			_ = json.NewEncoder(w).Encode(Args{"keys": []any{Args{"kty": "not known yet"}, issuer.key.Load().Public()}})
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	issuer.URL = server.URL + "/team"
	return issuer
}

// The two places where a provider may publish its metadata.
const (
	OpenIDMetadata = "/team/.well-known/openid-configuration"
	OAuthMetadata  = "/.well-known/oauth-authorization-server/team"
)

// ReplaceKey withdraws the key, and publishes a new one.
func (i *Issuer) ReplaceKey() {
	private := Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(i.t)
	i.key.Store(&jose.JSONWebKey{Key: private, KeyID: rand.Text(), Use: "sig"})
}

// Token returns a good token for the subject, with any changes made to its claims.
func (i *Issuer) Token(subject string, changes ...Args) string {
	claims := map[string]any{"iss": i.URL, "sub": subject, "aud": Audience, "exp": time.Now().Add(time.Hour).Unix()}
	for _, change := range changes {
		maps.Copy(claims, change)
	}
	signer := Must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: i.key.Load()}, nil))(i.t)
	return Must(jwt.Signed(signer).Claims(claims).Serialize())(i.t)
}
