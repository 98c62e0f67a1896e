package main

import (
	"bufio"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const publicURL = "DADOSBR_PUBLIC_URL=https://MCP.example.com:443/"

func TestBadLoginSettingsStopTheStart(t *testing.T) {
	t.Parallel()
	w, issuer := newWorld(t), NewIssuer(t, OpenIDMetadata)
	good := "DADOSBR_OAUTH_ISSUER=" + issuer.URL
	for cause, settings := range map[string][]string{
		"DADOSBR_PUBLIC_URL: it is needed":     {good},
		"DADOSBR_OAUTH_ISSUER: it is needed":   {publicURL, tokens, "DADOSBR_OAUTH_AUDIENCE=api"},
		"must start with https://":             {publicURL, "DADOSBR_OAUTH_ISSUER=http://login.invalid"},
		"cannot hold a user name":              {good, "DADOSBR_PUBLIC_URL=https://ana:senha@mcp.example.com"},
		"is not a scope":                       {publicURL, good, `DADOSBR_OAUTH_SCOPES=a"b`},
		"names another issuer":                 {publicURL, good + "/"},
		"other machines can reach mcp.example": {publicURL},
	} {
		WantText(t, w.with(settings...).text(2, "serve", "--transport", "http"), cause)
	}
	offline := w.with(publicURL, "DADOSBR_OFFLINE=true")
	WantText(t, offline.with(good).text(0, "doctor"), "identity provider")
	WantText(t, offline.with(good+"/").text(1, "doctor"), "Nothing works for login")
	WantText(t, w.text(2, "sessions", "list", "--user", "oauth:ana"), "DADOSBR_OAUTH_ISSUER")
	WantText(t, w.text(2, "sessions", "list", "--user", "oauth+../ana"), "--user takes")
}

func TestTheChallengeAndTheMetadata(t *testing.T) {
	t.Parallel()
	issuer := NewIssuer(t, OpenIDMetadata)
	issuer.Down.Store(true)
	s := newWorld(t, tokens, publicURL, "DADOSBR_OAUTH_ISSUER="+issuer.URL, "DADOSBR_OAUTH_SCOPES=Use", "DADOSBR_HTTP_RATE=2/h").serveHTTP()
	for _, path := range []string{"/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/mcp"} {
		Parse(t, s.Do("GET", path, "").Body).Want(t,
			"resource", Audience, "authorization_servers", JSON([]string{issuer.URL}), "scopes_supported", `["Use"]`)
	}
	answer := func(token string) []any {
		response := s.as(token).Do("GET", "/metrics", "", "Host", "mcp.example.com")
		return []any{response.Status, response.Header.Get("WWW-Authenticate")}
	}
	const challenge = `Bearer realm="mcp-dadosbr", ` +
		`resource_metadata="https://mcp.example.com/.well-known/oauth-protected-resource/mcp", scope="Use"`
	scoped := Args{"scope": "Use"}

	// While the provider is down, a fixed token works, and nobody is told that their own is bad.
	WantEqual(t, answer(anaToken), []any{200, ""})
	WantEqual(t, answer(issuer.Token("ana", scoped)), []any{503, ""})
	issuer.Down.Store(false)
	WantEqual(t, answer(""), []any{401, challenge})
	WantEqual(t, answer("wrong"), []any{401, challenge + `, error="invalid_token"`})
	WantEqual(t, answer(issuer.Token("ana")), []any{403, challenge + `, error="insufficient_scope"`})
	WantEqual(t, s.Do("GET", "/metrics?access_token="+issuer.Token("ana", scoped), "").Status, 401)

	// The pace is a user's, whichever token they bring.
	var statuses []any
	for _, user := range []string{"ana", "ana", "ana", "bia"} {
		statuses = append(statuses, answer(issuer.Token(user, scoped))[0])
	}
	WantEqual(t, statuses, []any{200, 200, 429, 200})
}

func TestALoginHasDataOfItsOwn(t *testing.T) {
	t.Parallel()
	const cpf = "52998224725"
	issuer := NewIssuer(t, OpenIDMetadata)
	w := reviewWorld(t).with(tokens, publicURL, "DADOSBR_OAUTH_ISSUER="+issuer.URL, "DADOSBR_OAUTH_AUDIENCE=api://dadosbr")
	s := w.serveHTTP()
	token := func(subject string) string {
		return issuer.Token(subject, Args{"aud": "api://dadosbr", "email": "carla@example.com"})
	}
	WantEqual(t, s.as(issuer.Token(cpf)).Post("tools/list", Args{}).Status, 401)
	carla := s.as(token(cpf)).Initialized()
	flag := carla.Data("cnpj_intelligence", Args{"cnpj": Bakery}).At("flags.0.id")
	review := carla.Data("flag_review", Args{"flag": flag, "decision": "accepted", "note": "Liminar"})
	WantText(t, review.At("by").String(), "carla@example.com (oauth+")
	carla.Data("sequentialthinking", thought(1, "segredo"))
	s.as(anaToken).Data("sequentialthinking", thought(1, "outro"))

	// A renewed token goes on in the same connection.
	carla.Token = token(cpf)
	carla.Data("sequentialthinking", thought(2, "mais")).Want(t, "thoughtHistoryLength", 2)
	for _, subject := range []string{"ana", "local", "../ana"} {
		s.as(token(subject)).Data("listsessions", Args{}).Want(t, "count", 0)
	}
	w.json(0, "sessions", "list", "--user", "oauth:"+cpf).Want(t, "data.count", 1, "data.sessions.0.thoughtCount", 2)
	s.kill()
	WantNoText(t, <-s.log+w.stored(), cpf, carla.Token)
}

// loginScripts returns a folder in which the scripts of testdata/login can run.
func loginScripts(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	WantEqual(t, os.CopyFS(folder, os.DirFS(filepath.Join("testdata", "login"))), nil)
	WantEqual(t, os.Symlink(ServicePackages(t), filepath.Join(folder, "node_modules")), nil)
	return folder
}

// realProvider starts oidc-provider, and returns its issuer. Each one signs with the same built-in key.
func realProvider(t *testing.T, folder string) string {
	t.Helper()
	command := exec.Command(RecentNode(t), "provider.mjs")
	command.Dir = folder
	lines := bufio.NewScanner(Must(command.StdoutPipe())(t))
	WantEqual(t, command.Start(), nil)
	t.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	for lines.Scan() {
		if issuer, found := strings.CutPrefix(lines.Text(), "issuer "); found {
			return issuer
		}
	}
	t.Fatal("the provider did not start")
	return ""
}

// machineToken gets the token of a client, "fresh" or "expired", without a login.
func machineToken(t *testing.T, issuer, resource, client string) string {
	t.Helper()
	form := url.Values{
		"grant_type": {"client_credentials"}, "client_id": {client}, "client_secret": {"invented"}, "scope": {"dadosbr"}, "resource": {resource},
	}
	response := Must(http.PostForm(issuer+"/token", form))(t) //nolint:bodyclose // It is closed on the next line.
	defer response.Body.Close()
	return Parse(t, string(Must(io.ReadAll(response.Body))(t))).At("access_token").String()
}

func TestTheOfficialClientLogsIn(t *testing.T) {
	t.Parallel()
	folder := loginScripts(t)
	issuer, otherIssuer := realProvider(t, folder), realProvider(t, folder)
	// The service stands behind a proxy, as in production, whose address is known before the service starts.
	proxy := httptest.NewUnstartedServer(nil)
	resource := "http://" + proxy.Listener.Addr().String() + "/mcp"
	w := vettingWorld(t, "DADOSBR_PUBLIC_URL="+resource, "DADOSBR_OAUTH_ISSUER="+issuer, "DADOSBR_OAUTH_SCOPES=dadosbr")
	s := w.serveHTTP()
	proxy.Config.Handler = httputil.NewSingleHostReverseProxy(Must(url.Parse(s.URL))(t))
	proxy.Start()
	defer proxy.Close()

	call := func(user string, mode any, tool string, arguments Args) Value {
		settings := JSON(Args{"url": resource, "user": user, "mode": mode, "tool": tool, "arguments": arguments})
		return Parse(t, outputIn(t, folder, nil, RecentNode(t), "client.mjs", settings)).Want(t, "reply.ok", true)
	}
	ana := call("ana", "legacy", "sequentialthinking", thought(1, "segredo"))
	bia := call("bia", Args{"pin": "2026-07-28"}, "cnpj_lookup", Args{"cnpj": Bakery})
	bia.Want(t, "reply.data.razao_social", bakery.RazaoSocial)

	asAna, asBia := s.as(ana.At("token").String()), s.as(bia.At("token").String())
	session, evidence := Args{"key": ana.At("reply.data.sessionId")}, "evidence://"+bia.At("reply.data.evidence").String()
	WantText(t, asAna.Data("getsession", session).String(), "segredo")
	asBia.Call("getsession", session).Want(t, "code", "not_found")
	WantText(t, asBia.Post("resources/read", Args{"uri": evidence}).Body, bakery.RazaoSocial)
	Parse(t, asAna.Post("resources/read", Args{"uri": evidence}).Body).Want(t, "error.code", -32602)

	WantEqual(t, s.as(machineToken(t, issuer, resource, "fresh")).Post("tools/list", Args{}).Status, 200)
	claims := strings.Split(asAna.Token, ".")[1]
	for reason, token := range map[string]string{
		"expired":                  machineToken(t, issuer, resource, "expired"),
		"signed with a public key": base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + claims + ".",
		"audience":                 machineToken(t, issuer, "https://other.example.com/mcp", "fresh"),
		"different provider":       machineToken(t, otherIssuer, resource, "fresh"),
	} {
		refused := s.as(token).Post("tools/list", Args{})
		WantEqual(t, refused.Status, 401)
		WantText(t, refused.Body, reason)
	}
}
