package config

import (
	"encoding/hex"
	"fmt"
	"log/slog"
	"math/big"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

const hidden = "(hidden)"

// reader turns settings into values, collecting every failure so that all are named at once.
type reader struct {
	layers   []layer
	asked    map[string]bool
	settings []Setting
	secrets  []string
	warnings []string
	failures []error
}

// lookup treats an empty value as unset, which is how clients pass a field left blank.
func (r *reader) lookup(name string) (value, origin string) {
	for _, l := range r.layers {
		if value := strings.TrimSpace(l.values[name]); value != "" {
			return value, l.origin
		}
	}
	return "", "default"
}

func (r *reader) has(name string) bool {
	value, _ := r.lookup(name)
	return value != ""
}

func (r *reader) fail(name, format string, args ...any) {
	r.failures = append(r.failures, fmt.Errorf("bad setting %s: %s", name, fmt.Sprintf(format, args...)))
}

// shown reads a setting and adds it to the listed settings, in the form that show gives it.
func (r *reader) shown(name, fallback string, show func(string) string) string {
	r.asked[name] = true
	value, origin := r.lookup(name)
	if value == "" {
		value = fallback
	}
	if value != "" {
		r.settings = append(r.settings, Setting{Name: name, Value: show(value), Origin: origin})
	}
	return value
}

func (r *reader) text(name, fallback string) string {
	return r.shown(name, fallback, func(value string) string { return value })
}

func hide(string) string { return hidden }

func (r *reader) secret(name string) string {
	value := r.shown(name, "", hide)
	if !httpguts.ValidHeaderFieldValue(value) {
		r.fail(name, "it has a line break or a control character")
	}
	r.secrets = append(r.secrets, value)
	return value
}

func (r *reader) privateKey(name string) []byte {
	text := r.shown(name, "", hide)
	digits := strings.TrimPrefix(strings.ToLower(text), "0x")
	r.secrets = append(r.secrets, digits)
	key, err := hex.DecodeString(digits)
	if digits != "" && (err != nil || len(key) != 32) {
		r.fail(name, "it must be 64 hexadecimal digits, with or without 0x")
	}
	return key
}

func (r *reader) list(name, fallback string) []string {
	text := strings.ToLower(r.text(name, fallback))
	items := splitList(text)
	if text != "" && len(items) == 0 {
		r.fail(name, "the list is empty")
	}
	return items
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == ',' || c == ' ' })
}

// choice reads one of the allowed words, of which the first is the default.
func (r *reader) choice(name string, allowed ...string) string {
	value := strings.ToLower(r.text(name, allowed[0]))
	if !slices.Contains(allowed, value) {
		r.fail(name, "%q is not one of: %s", value, strings.Join(allowed, ", "))
	}
	return value
}

func (r *reader) boolean(name string) bool {
	word := r.choice(name, "false", "true", "0", "1", "no", "yes", "off", "on")
	return slices.Contains([]string{"true", "1", "yes", "on"}, word)
}

func (r *reader) level(name string) slog.Level {
	switch r.choice(name, "info", "debug", "warn", "warning", "error", "silent") {
	case "debug":
		return slog.LevelDebug
	case "warn", "warning":
		return slog.LevelWarn
	case "error":
		return slog.LevelError
	case "silent":
		return slog.LevelError + 1
	default:
		return slog.LevelInfo
	}
}

// number reads a whole number. It returns 0 for a setting without a value, and -1 for one
// that is set to 0, so that callers can tell the two apart.
func (r *reader) number(name, fallback string, least int) int {
	const most = 1_000_000_000_000
	text := r.text(name, fallback)
	number, err := strconv.ParseInt(text, 10, 0)
	switch {
	case text == "":
		return 0
	case err != nil || number < int64(least) || number > most:
		r.fail(name, "%q is not a whole number from %d to %d", text, least, int64(most))
	case number == 0:
		return -1
	}
	return int(number)
}

// coins reads an amount of a chain's own coin, and returns it in wei.
func (r *reader) coins(name, fallback string) *big.Int {
	text := r.text(name, fallback)
	amount, ok := new(big.Rat).SetString(text)
	if !ok || amount.Sign() < 0 || strings.Trim(text, "0123456789.") != "" {
		r.fail(name, "%q is not an amount such as 0.02", text)
		return nil
	}
	amount.Mul(amount, big.NewRat(1e18, 1))
	return new(big.Int).Quo(amount.Num(), amount.Denom())
}

func (r *reader) rate(name string) (httpclient.Rate, bool) {
	text := r.text(name, "")
	rate, err := httpclient.ParseRate(text)
	if text != "" && err != nil {
		r.fail(name, "%v", err)
	}
	return rate, err == nil
}

func (r *reader) header(nameSetting, valueSetting string) http.Header {
	name, value := r.text(nameSetting, ""), r.secret(valueSetting)
	switch {
	case name == "" && value == "":
		return nil
	case name == "" || value == "":
		r.fail(nameSetting, "it and %s must be set together", valueSetting)
	case !httpguts.ValidHeaderFieldName(name):
		r.fail(nameSetting, "it is not a valid header name")
	}
	return http.Header{http.CanonicalHeaderKey(name): {value}}
}

// url reads an address. Its errors never quote the address, which may hold a password or a key.
func (r *reader) url(name string, show func(*url.URL) string) *url.URL {
	var parsed *url.URL
	r.shown(name, "", func(text string) string {
		address, err := url.Parse(text)
		if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "" {
			r.fail(name, "it must be a URL that starts with http:// or https://")
			return hidden
		}
		parsed = address
		r.redactPassword(address)
		return show(address)
	})
	return parsed
}

func withoutCredentials(address *url.URL) string {
	shown := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	if address.User != nil || address.RawQuery != "" {
		return shown.String() + " " + hidden
	}
	return shown.String()
}

// base reads an address that paths are appended to.
func (r *reader) base(name string) *url.URL {
	address := r.url(name, withoutCredentials)
	if address != nil && (address.RawQuery != "" || address.Fragment != "") {
		r.fail(name, "a base URL cannot have a ? or # part")
	}
	return address
}

func (r *reader) address(name string) string { return addressText(r.url(name, withoutCredentials)) }

// secretAddress shows only the host, since hosted nodes put their key in the path.
func (r *reader) secretAddress(name string) string {
	return addressText(r.url(name, func(address *url.URL) string { return address.Scheme + "://" + address.Host }))
}

func addressText(address *url.URL) string {
	if address == nil {
		return ""
	}
	return address.String()
}
