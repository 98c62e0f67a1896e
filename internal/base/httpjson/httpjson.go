// Package httpjson decodes outside services' JSON, whose types wobble from one reply to
// the next.
package httpjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// ErrUnknownShape is JSON that is not what the service is known to send.
var ErrUnknownShape = errors.New("the reply has an unknown shape")

// Text is a JSON string, number or boolean, exactly as written. Null is "".
type Text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(t))
	case '{', '[':
		return ErrUnknownShape
	case 'n':
		*t = ""
	default:
		*t = Text(data)
	}
	return nil
}

// Decode reads a JSON body into target. JSON is UTF-8, so a byte that is not becomes U+FFFD and
// spoils nothing else. Its errors never quote the body.
func Decode(body []byte, target any) error {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	switch {
	case len(body) == 0:
		return errors.New("the reply is blank")
	case body[0] == '<':
		return errors.New("it sent a web page instead of data")
	case body[0] != '{' && body[0] != '[':
		return errors.New("the reply is not JSON")
	}
	err := json.Unmarshal(body, target)
	if errors.As(err, new(*json.SyntaxError)) {
		return errors.New("the reply is cut short or is not JSON")
	}
	if err != nil {
		return ErrUnknownShape
	}
	return nil
}

// DecodeOK is Decode for a reply that must have status 200.
func DecodeOK(response *httpclient.Response, target any) error {
	if response.Status != http.StatusOK {
		return Refused(response)
	}
	return Decode(response.Body, target)
}

// Refused is the error for a status that the service should not have sent.
func Refused(response *httpclient.Response) error {
	return fmt.Errorf("it refused the request (HTTP %d)", response.Status)
}

// IsNotFound reports a 404 from the service itself. One with a page or plain text comes
// from a gateway or a wrong address, and says nothing about the data.
func IsNotFound(response *httpclient.Response) bool {
	return response.Status == http.StatusNotFound && Decode(response.Body, &struct{}{}) == nil
}

// PostJSON returns a request that posts body, which must be a value that JSON can hold.
func PostJSON(url string, body any) httpclient.Request {
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return httpclient.Request{
		Method: http.MethodPost, URL: url, Body: encoded,
		Header: http.Header{"Content-Type": {"application/json"}},
	}
}
