package httpclient

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// defaultPause is how long a source is left alone after a 429 that names no time.
const defaultPause = 2 * time.Second

func (s *Source) send(parent context.Context, request Request) (*Response, error) {
	target, err := s.resolve(request.URL)
	if err != nil {
		return nil, &Error{Kind: BadReply, Reason: "its address is malformed"}
	}
	ctx, cancel := context.WithCancel(withRedirectRule(parent, !s.policy.NoRedirects))
	defer cancel()
	limit := time.AfterFunc(s.policy.Timeout, cancel)
	defer limit.Stop()

	call := s.client.resty.R().SetContext(ctx).SetHeaderMultiValues(request.Header)
	if request.Prepare != nil {
		request.Prepare(call.Header)
	}
	if request.Body != nil {
		call.SetBody(request.Body)
	}
	reply, err := call.Execute(cmp.Or(request.Method, http.MethodGet), target.String())
	var response *Response
	if err == nil {
		defer reply.RawBody().Close()
		target.User = nil
		response = &Response{Status: reply.StatusCode(), Header: reply.Header(), URL: target.String()}
		if request.Stream != nil && response.Status < http.StatusInternalServerError && response.Status != http.StatusTooManyRequests {
			err = request.Stream(response, watched{reply.RawBody(), func() { limit.Reset(s.policy.Timeout) }})
		} else {
			response.Body, err = readBody(reply.RawResponse, s.policy.MaxBytes)
		}
	}
	switch {
	case err == nil:
		return response, nil
	case errors.Is(parent.Err(), context.Canceled):
		return nil, context.Canceled
	case parent.Err() != nil:
		return nil, &Error{Kind: TimedOut, Reason: "no answer in the time left"}
	case ctx.Err() != nil:
		return nil, &Error{Kind: TimedOut, Reason: fmt.Sprintf("no answer within %s", s.policy.Timeout)}
	case response == nil && dropped(err):
		return nil, &Error{Kind: Unreachable, Reason: "it closed the connection without answering", Dropped: true}
	}
	return nil, describe(err)
}

// dropped holds for a connection that was made and then closed or reset by the other side.
func dropped(err error) bool {
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Op == "read" || failure.Op == "write"
	}
	return errors.Is(err, io.EOF)
}

// watched reports each read of a body.
type watched struct {
	body   io.Reader
	onRead func()
}

func (w watched) Read(buffer []byte) (int, error) {
	w.onRead()
	return w.body.Read(buffer)
}

// resolve moves an address to the source's self-hosted base, if it has one.
func (s *Source) resolve(address string) (*url.URL, error) {
	target, err := url.Parse(address)
	if base := s.client.options.URLs[s.name]; err == nil && base != nil {
		return url.Parse(strings.TrimRight(base.String(), "/") + target.RequestURI())
	}
	return target, err
}

// describe words a network error anew, because Go's own text quotes the URL.
func describe(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	reason := "the connection failed"
	switch {
	case errors.As(err, new(*net.DNSError)):
		reason = "its host name could not be resolved"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		reason = "its TLS certificate is not trusted"
	case errors.Is(err, syscall.ECONNREFUSED):
		reason = "the connection was refused"
	case errors.Is(err, io.ErrUnexpectedEOF):
		reason = "the reply was cut short"
	}
	return &Error{Kind: Unreachable, Reason: reason}
}

func readBody(reply *http.Response, limit int64) ([]byte, error) {
	tooLarge := &Error{Kind: BadReply, Reason: fmt.Sprintf("the reply is larger than the limit of %d MiB", limit>>20)}
	if reply.ContentLength > limit {
		return nil, tooLarge
	}
	var reader io.Reader = reply.Body
	switch encoding := strings.ToLower(reply.Header.Get("Content-Encoding")); {
	case encoding == "" || encoding == "identity" || reply.ContentLength == 0:
	case encoding == "gzip" || encoding == "x-gzip":
		unpacker, err := gzip.NewReader(reader)
		if err != nil {
			return nil, &Error{Kind: BadReply, Reason: "the reply is not valid gzip"}
		}
		reader = unpacker
	case encoding == "zstd":
		// RFC 9659 limits the window in HTTP to 8 MiB, which bounds the decoder's memory.
		unpacker, err := zstd.NewReader(reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20))
		if err != nil {
			return nil, err
		}
		defer unpacker.Close()
		reader = unpacker
	default:
		return nil, &Error{Kind: BadReply, Reason: "the reply is in an encoding that was not asked for"}
	}
	body, err := io.ReadAll(io.LimitReader(reader, limit+1))
	if int64(len(body)) > limit {
		return nil, tooLarge
	}
	return body, err
}

// judge decides whether a complete reply is a failure.
func (s *Source) judge(request Request, response *Response) error {
	pause, pauseGiven := requestedPause(response.Header, s.client.options.Now())
	if response.Status >= http.StatusInternalServerError {
		failure := &Error{Kind: Unreachable, Reason: fmt.Sprintf("it answered HTTP %d", response.Status), Status: response.Status}
		if response.Header.Get("Retry-After") != "" {
			failure.RetryAfter = pause
		}
		return failure
	}
	var err error
	if request.Read != nil {
		err = request.Read(response)
	}
	switch {
	case KindOf(err) != 0:
		return err
	case response.Status == http.StatusTooManyRequests:
		if !pauseGiven {
			pause = defaultPause
		}
		return &Error{Kind: Throttled, Reason: "it is throttling requests (HTTP 429)", RetryAfter: pause}
	case err != nil:
		return &Error{Kind: BadReply, Reason: err.Error()}
	}
	return nil
}
