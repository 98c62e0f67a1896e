package httpclient

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const maxRedirects = 5

type followRedirectsKey struct{}

func withRedirectRule(ctx context.Context, follow bool) context.Context {
	return context.WithValue(ctx, followRedirectsKey{}, follow)
}

// checkRedirect lets only harmless headers leave the first host. Go's own rule knows
// Authorization and cookies, but not keys such as X-Subscription-Token.
func checkRedirect(next *http.Request, previous []*http.Request) error {
	if follow, _ := next.Context().Value(followRedirectsKey{}).(bool); !follow {
		return http.ErrUseLastResponse
	}
	if len(previous) > maxRedirects {
		return &Error{Kind: BadReply, Reason: "it redirects without end"}
	}
	if sameOrigin(next.URL, previous[0].URL) {
		return nil
	}
	for name := range next.Header {
		if !slices.Contains([]string{"User-Agent", "Accept", "Accept-Encoding", "Content-Type", "Range", "Depth"}, name) {
			next.Header.Del(name)
		}
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

// mirrorTransport rewrites addresses below the client, so that redirects are resolved
// and judged by the real hosts' names and then rewritten in their turn.
type mirrorTransport struct {
	mirror *url.URL
	next   http.RoundTripper
}

func (t mirrorTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	first := request
	for first.Response != nil {
		first = first.Response.Request
	}
	selfHosted := request.URL.Scheme == "http" && sameOrigin(request.URL, first.URL)
	if selfHosted || sameOrigin(request.URL, t.mirror) {
		return t.next.RoundTrip(request)
	}

	target, err := url.Parse(strings.TrimRight(t.mirror.String(), "/") + "/" + request.URL.Host + request.URL.RequestURI())
	if err != nil {
		return nil, err
	}
	mirrored := request.Clone(request.Context())
	mirrored.URL, mirrored.Host = target, ""
	if password, ok := target.User.Password(); ok && mirrored.Header.Get("Authorization") == "" {
		mirrored.SetBasicAuth(target.User.Username(), password)
	}
	response, err := t.next.RoundTrip(mirrored)
	if response != nil {
		response.Request = request
	}
	return response, err
}
