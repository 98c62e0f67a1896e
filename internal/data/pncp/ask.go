package pncp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	// Each of the tries makes up to three attempts.
	tries = 2
	// PNCP's throttling names no time. It can lift in seconds, and always has within a minute.
	firstPause, longestPause = 5 * time.Second, time.Minute
	mostWaiting              = 3 * time.Minute
)

// ask returns what read makes of a reply, as JSON. It sits out throttling, and tries again after any other failure.
func ask[T any](ctx context.Context, service Service, url string, read func(*httpclient.Response) (T, error)) ([]byte, error) {
	var value T
	// fault is the last reply's own, which says more than the kind of the error.
	var fault error
	pause := firstPause
	request := httpclient.Request{URL: url, Read: func(response *httpclient.Response) error {
		fault = nil
		switch {
		case response.Status == http.StatusTooManyRequests && response.Header.Get("Retry-After") != "":
			return nil
		case response.Status == http.StatusTooManyRequests:
			throttled := &httpclient.Error{Kind: httpclient.Throttled, Reason: "it is throttling requests (HTTP 429)", RetryAfter: pause}
			pause = min(3*pause, longestPause)
			return throttled
		case isRejection(response):
			fault = errRefused
			return fault
		case response.Status == http.StatusNotFound:
			fault = errAbsent
		default:
			value, fault = read(response)
		}
		if fault == nil {
			return nil
		}
		// Under load PNCP answers 404, 422 or an empty page, so these are tried again like an outage.
		return &httpclient.Error{Kind: httpclient.Unreachable, Reason: "its reply is not the one expected"}
	}}
	failures, waited := 0, time.Duration(0)
	for {
		_, err := service.Do(ctx, request)
		failure, isFailure := errors.AsType[*httpclient.Error](err)
		switch {
		case err == nil:
			return json.Marshal(value)
		case !isFailure || failure.Kind == httpclient.Offline:
			return nil, err
		case failure.Kind != httpclient.Throttled:
			failures++
		}
		wait := max(failure.RetryAfter, time.Second)
		if waited += wait; failures == tries || waited > mostWaiting {
			return nil, explained(fault, err)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func explained(fault, err error) error {
	if _, isFailure := errors.AsType[source.Failure](fault); isFailure {
		return fault
	}
	if fault != nil {
		return source.ErrUnreadable
	}
	return err
}

// isRejection holds for the page of PNCP's firewall, which comes with status 200.
func isRejection(response *httpclient.Response) bool {
	isPage := bytes.HasPrefix(bytes.TrimSpace(response.Body), []byte("<"))
	return response.Status == http.StatusForbidden || (isPage && bytes.Contains(response.Body, []byte("Request Rejected")))
}
