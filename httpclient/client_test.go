package httpclient_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var get = httpclient.Request{URL: "https://a.example/x"}

func source(t *testing.T, policy httpclient.Policy, handler http.HandlerFunc) (*httpclient.Source, *Mirror) {
	t.Helper()
	mirror := NewMirror(t)
	mirror.Route("a.example", handler)
	return httpclient.New(mirror.Options()).Source("a", policy), mirror
}

func wantKind(t *testing.T, err error, kind httpclient.Kind) {
	t.Helper()
	if httpclient.KindOf(err) != kind {
		t.Fatalf("got kind %d (%v), want %d", httpclient.KindOf(err), err, kind)
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return packed.String()
}

func TestUnpacksUpToTheCap(t *testing.T) {
	for encoding, pack := range map[string]func(string) string{
		"gzip": gzipped, "zstd": func(text string) string { return string(packed.Pack([]byte(text))) }, "identity": func(text string) string { return text },
	} {
		fits := strings.Repeat("a", 8<<20)
		s, mirror := source(t, httpclient.Policy{}, InTurn(Reply(200, pack(fits), "Content-Encoding", encoding), Reply(200, pack(fits+"a"), "Content-Encoding", encoding)))
		WantEqual(t, len(Must(s.Do(t.Context(), get))(t).Body), len(fits))
		_, err := s.Do(t.Context(), get)
		wantKind(t, err, httpclient.BadReply)
		WantText(t, err.Error(), "8 MiB")
		header := mirror.Requests("")[0].Header
		WantEqual(t, header.Get("User-Agent")+"; "+header.Get("Accept-Encoding"), "mcp-dadosbr; gzip, zstd")
	}
}

func TestDoRetriesWhatMayPassAndTryDoesNot(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"5xx":       Reply(502, ""),
		"429":       Reply(429, "slow down", "Retry-After", "0.05"),
		"cut short": Reply(200, "{", "Content-Length", "100"),
		"reset":     func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(name, func(t *testing.T) {
			s, mirror := source(t, httpclient.Policy{}, InTurn(fault, fault, OK("fine")))
			if _, err := s.Try(t.Context(), get); err == nil {
				t.Fatal("Try retried")
			}
			WantEqual(t, string(Must(s.Do(t.Context(), get))(t).Body), "fine")
			WantEqual(t, len(mirror.Requests("")), 3)
		})
	}
}

func TestRetryAfterHoldsTheSourceUntilItsTime(t *testing.T) {
	start := time.Now().Truncate(time.Second)
	for _, header := range [][]string{{"Retry-After", "120"}, {"Retry-After", start.Add(2 * time.Minute).UTC().Format(http.TimeFormat)}, {"X-RateLimit-Reset", "120, 999"}} {
		now, mirror := start, NewMirror(t)
		mirror.Route("", InTurn(Reply(429, "", header...), OK("")))
		options := mirror.Options()
		options.Now = func() time.Time { return now }
		s := httpclient.New(options).Source("a", httpclient.Policy{})
		for range 2 {
			_, err := s.Do(t.Context(), get)
			wantKind(t, err, httpclient.Throttled)
			WantText(t, err.Error(), "2m0s")
		}
		WantEqual(t, len(mirror.Requests("")), 1)
		now = now.Add(2 * time.Minute)
		Must(s.Do(t.Context(), get))(t)
	}
}

func TestAWaitingRequestHeedsAPauseThatBeganMeanwhile(t *testing.T) {
	s, mirror := source(t, httpclient.Policy{Rate: httpclient.Rate{Requests: 1, Per: time.Second}}, Reply(429, "", "Retry-After", "600"))
	var calls sync.WaitGroup
	for range 3 {
		calls.Go(func() { _, _ = s.Do(t.Context(), get) })
	}
	calls.Wait()
	WantEqual(t, len(mirror.Requests("")), 1)
}

func TestPaceNeverPassesItsLimitInAnyMinute(t *testing.T) {
	for _, limit := range []int{1, 3, 5, 40} {
		now, mirror := time.Now(), NewMirror(t)
		mirror.Route("", OK(""))
		options := mirror.Options()
		options.Now = func() time.Time { return now }
		s := httpclient.New(options).Source("a", httpclient.Policy{Rate: httpclient.PerMinute(limit)})
		for range 59 {
			for err := error(nil); err == nil; {
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				_, err = s.Try(ctx, get)
				cancel()
			}
			now = now.Add(time.Second)
		}
		if sent := len(mirror.Requests("")); sent > limit || sent < limit-1 {
			t.Errorf("%d requests at a pace of %d/m", sent, limit)
		}
	}
}

func TestBreakerCountsRubbishAndIsPerSource(t *testing.T) {
	mirror := NewMirror(t)
	mirror.Route("", OK("rubbish"))
	client := httpclient.New(mirror.Options())
	broken, other := client.Source("a", httpclient.Policy{}), client.Source("b", httpclient.Policy{})
	refusing := httpclient.Request{URL: get.URL, Read: func(*httpclient.Response) error { return errors.New("not JSON") }}
	for range 5 {
		_, err := broken.Do(t.Context(), refusing)
		wantKind(t, err, httpclient.BadReply)
	}
	_, err := broken.Do(t.Context(), get)
	wantKind(t, err, httpclient.BreakerOpen)
	WantEqual(t, len(mirror.Requests("")), 5)
	Must(other.Do(t.Context(), get))(t)
}

func TestTimeLimitAndCancellation(t *testing.T) {
	s, _ := source(t, httpclient.Policy{Timeout: 20 * time.Millisecond}, Hang)
	_, err := s.Do(t.Context(), get)
	wantKind(t, err, httpclient.TimedOut)

	s, mirror := source(t, httpclient.Policy{}, Hang)
	for range 7 { // More than it takes to open the breaker, which must not count them.
		ctx, cancel := context.WithCancel(t.Context())
		mirror.Route("a.example", func(w http.ResponseWriter, r *http.Request) { cancel(); Hang(w, r) })
		if _, err := s.Do(ctx, get); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
}

func TestKeysStayOnTheirHost(t *testing.T) {
	s, mirror := source(t, httpclient.Policy{}, InTurn(Reply(302, "", "Location", "/moved"), Reply(307, "", "Location", "https://cdn.a.example/y")))
	mirror.Route("cdn.a.example/y", OK("arrived"))
	request := httpclient.Request{URL: get.URL, Header: http.Header{"X-Subscription-Token": {"k"}, "Authorization": {"Bearer k"}}}
	WantEqual(t, string(Must(s.Do(t.Context(), request))(t).Body), "arrived")
	var keys []string
	for _, seen := range mirror.Requests("") {
		keys = append(keys, seen.Target+" "+seen.Header.Get("X-Subscription-Token")+seen.Header.Get("Authorization")+seen.Header.Get("Referer"))
	}
	WantEqual(t, keys, []string{"a.example/x kBearer k", "a.example/moved kBearer k" + get.URL, "cdn.a.example/y "})
}

func TestOfflineSendsNothing(t *testing.T) {
	mirror := NewMirror(t)
	options := mirror.Options()
	options.Offline = true
	_, err := httpclient.New(options).Source("a", httpclient.Policy{}).Do(t.Context(), get)
	wantKind(t, err, httpclient.Offline)
	WantEqual(t, len(mirror.Requests("")), 0)
}

func TestSelfHostedURLReplacesTheHost(t *testing.T) {
	own := NewMirror(t)
	own.Route("base/x", OK(""))
	options := NewMirror(t).Options()
	options.URLs = map[string]*url.URL{"a": Must(url.Parse(strings.Replace(own.URL, "//", "//user:secret@", 1) + "/base/"))(t)}
	WantEqual(t, Must(httpclient.New(options).Source("a", httpclient.Policy{}).Do(t.Context(), get))(t).URL, own.URL+"/base/x")
}

func Example() {
	service := httptest.NewServer(InTurn(Reply(503, ""), OK("second time lucky")))
	defer service.Close()

	source := httpclient.New(httpclient.Options{}).Source("example", httpclient.Policy{Rate: httpclient.PerMinute(60)})
	response, err := source.Do(context.Background(), httpclient.Request{URL: service.URL})
	fmt.Println(string(response.Body), err)
	// Output: second time lucky <nil>
}

func TestADroppedConnectionIsToldFromOtherFailures(t *testing.T) {
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		want    httpclient.Error
	}{
		"dropped":   {Drop, httpclient.Error{Kind: httpclient.Unreachable, Reason: "it closed the connection without answering", Dropped: true}},
		"a 500":     {Reply(500, ""), httpclient.Error{Kind: httpclient.Unreachable, Reason: "it answered HTTP 500", Status: 500}},
		"cut short": {Reply(200, "{", "Content-Length", "9"), httpclient.Error{Kind: httpclient.Unreachable, Reason: "the reply was cut short"}},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := source(t, httpclient.Policy{}, test.handler)
			_, err := s.Try(t.Context(), get)
			failure, _ := errors.AsType[*httpclient.Error](err)
			WantEqual(t, failure, &test.want)
		})
	}
}

func TestRetryForOutlastsABadSpell(t *testing.T) {
	t.Parallel()
	spell := func() http.HandlerFunc { return InTurn(Drop, Reply(500, ""), Drop, Drop, OK("{}")) }
	usual, _ := source(t, httpclient.Policy{}, spell())
	_, err := usual.Do(t.Context(), get)
	wantKind(t, err, httpclient.Unreachable)

	patient, mirror := source(t, httpclient.Policy{RetryFor: time.Minute}, spell())
	Must(patient.Do(t.Context(), get))(t)
	WantEqual(t, len(mirror.Requests("")), 5)

	hasty, mirror := source(t, httpclient.Policy{RetryFor: time.Minute}, spell())
	_, err = hasty.Try(t.Context(), get)
	wantKind(t, err, httpclient.Unreachable)
	WantEqual(t, len(mirror.Requests("")), 1)
}
