package login

import (
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func providerOf(issuer string, scopes ...string) *Provider {
	return New(config.OAuth{Issuer: issuer, Audience: Audience, Scopes: scopes}, slog.New(slog.DiscardHandler))
}

func refusal(t *testing.T, provider *Provider, token string) error {
	t.Helper()
	user, err := provider.Identify(t.Context(), token)
	if err == nil {
		t.Fatalf("a token was accepted for %v", user)
	}
	return err
}

func TestAUserIsAnIssuerAndASubject(t *testing.T) {
	// Stored data goes by this name, so its value is frozen.
	WantEqual(t, Owner("https://login.example.com", "ana"), "oauth+601308678ce981551d41df3407941739")
	for _, path := range []string{OpenIDMetadata, OAuthMetadata} {
		issuer := NewIssuer(t, path)
		token := issuer.Token("ana", Args{"aud": []string{"other", Audience}, "preferred_username": "529.982.247-25"})
		WantEqual(t, Must(providerOf(issuer.URL).Identify(t.Context(), token))(t), User{Owner(issuer.URL, "ana"), "***982247**"})
	}
}

func TestABadTokenIsRefusedForItsOwnReason(t *testing.T) {
	issuer, stranger := NewIssuer(t, OpenIDMetadata), NewIssuer(t, OpenIDMetadata)
	provider := providerOf(issuer.URL)
	ana, bia := strings.Split(issuer.Token("ana"), "."), strings.Split(issuer.Token("bia"), ".")
	sharedSecret := Must(jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: make([]byte, 32)}, nil))(t)
	withSecret := Must(sharedSecret.Sign(Must(base64.RawURLEncoding.DecodeString(ana[1]))(t)))(t)
	for _, c := range []struct{ token, reason string }{
		{issuer.Token("ana", Args{"exp": time.Now().Add(-time.Second).Unix()}), "expired"},
		{issuer.Token("ana", Args{"exp": nil}), "refused"},
		{issuer.Token("ana", Args{"nbf": time.Now().Add(time.Hour).Unix()}), "not before"},
		{issuer.Token("ana", Args{"aud": Audience + "/"}), "audience"},
		{issuer.Token("ana", Args{"iss": stranger.URL}), "different provider"},
		{issuer.Token(""), "no subject"},
		{stranger.Token("ana", Args{"iss": issuer.URL}), "signature"},
		{ana[0] + "." + bia[1] + "." + ana[2], "signature"},
		{base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + ana[1] + ".", "signed with a public key"},
		{Must(withSecret.CompactSerialize())(t), "signed with a public key"},
		{"opaque", "signed with a public key"},
	} {
		WantText(t, refusal(t, provider, c.token).Error(), c.reason)
	}
}

func TestEveryScopeIsNeeded(t *testing.T) {
	issuer := NewIssuer(t, OpenIDMetadata)
	provider := providerOf(issuer.URL, "read", "api://dadosbr/use")
	for _, granted := range []Args{{"scope": "api://dadosbr/use x read"}, {"scp": "use read"}, {"scp": []string{"read", "use"}}} {
		Must(provider.Identify(t.Context(), issuer.Token("ana", granted)))(t)
	}
	for _, granted := range []Args{{}, {"scope": "read"}, {"scope": "read use"}, {"scp": "reader use"}} {
		WantEqual(t, errors.Is(refusal(t, provider, issuer.Token("ana", granted)), ErrScope), true)
	}
}

func TestANewKeyIsLearnedAndAWithdrawnOneDropped(t *testing.T) {
	issuer := NewIssuer(t, OpenIDMetadata)
	provider, old := providerOf(issuer.URL), issuer.Token("ana")
	Must(provider.Identify(t.Context(), old))(t)
	issuer.ReplaceKey()
	WantEqual(t, provider.FetchKeys(t.Context()), nil)
	WantText(t, refusal(t, provider, old).Error(), "signature")
	issuer.ReplaceKey()
	Must(provider.Identify(t.Context(), issuer.Token("ana")))(t)
}

func TestAnOutageLogsNobodyOut(t *testing.T) {
	issuer := NewIssuer(t, OpenIDMetadata)
	provider, token := providerOf(issuer.URL), issuer.Token("ana")
	issuer.Down.Store(true)
	WantEqual(t, errors.Is(refusal(t, provider, token), ErrUnavailable), true)
	issuer.Down.Store(false)
	Must(provider.Identify(t.Context(), token))(t)
	issuer.Down.Store(true)
	WantText(t, fmt.Sprint(provider.FetchKeys(t.Context())), "answered 503")
	Must(provider.Identify(t.Context(), token))(t)
}

func TestWhoeverWaitedForAFailedFetchMakesNoOther(t *testing.T) {
	issuer := NewIssuer(t, OpenIDMetadata)
	keys, answer := providerOf(issuer.URL).keys, make(chan error)
	keys.looks = rate.NewLimiter(rate.Every(time.Hour), 1)
	keys.fetching.Lock()
	go func() {
		_, err := keys.named(t.Context(), "new")
		answer <- err
	}()
	// The caller takes its turn from the limiter just before it waits for the lock.
	for keys.looks.Tokens() >= 1 {
		runtime.Gosched()
	}
	issuer.Down.Store(true)
	keys.refresh(t.Context())
	issuer.Down.Store(false)
	keys.fetching.Unlock()
	WantEqual(t, errors.Is(<-answer, ErrUnavailable), true)
	WantEqual(t, issuer.KeyRequests.Load(), 0)
}

func TestStrangersCannotFloodTheProvider(t *testing.T) {
	issuer := NewIssuer(t, OpenIDMetadata)
	provider, forged := providerOf(issuer.URL), NewIssuer(t, OpenIDMetadata).Token("ana")
	provider.keys.looks.SetLimit(0)
	for range 20 {
		_ = refusal(t, provider, forged)
	}
	WantEqual(t, issuer.KeyRequests.Load(), lookBurst)
}

func TestAProviderThatCannotBeTrustedGivesNoKeys(t *testing.T) {
	issuer := NewIssuer(t, OpenIDMetadata)
	WantEqual(t, errors.Is(providerOf(issuer.URL+"/").FetchKeys(t.Context()), ErrOtherIssuer), true)

	plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, JSON(Args{"issuer": "http://" + r.Host, "jwks_uri": "http://keys.invalid/keys"}))
	}))
	defer plain.Close()
	WantText(t, fmt.Sprint(providerOf(plain.URL).FetchKeys(t.Context())), "only fetched over HTTPS")
}
