package search

import (
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// site is a domain with its subdomains, and optionally a path within it.
type site struct{ host, path string }

var hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

func parseSite(text string) (site, error) {
	address := strings.TrimRight(strings.ToLower(text), ",;")
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	host, path, _ := strings.Cut(address, "/")
	host = asciiHost(strings.TrimLeft(host, "*."))
	// A host without a dot must be a real top-level domain, such as br.
	_, topLevel := publicsuffix.PublicSuffix(host)
	isDomain := hostName.MatchString(host) && (topLevel || strings.Contains(host, "."))
	if !isDomain || strings.Contains(path, " ") {
		return site{}, casefile.Errorf(casefile.InvalidInput, "site: needs a domain such as gov.br, not %q", text)
	}
	path = strings.TrimRight(path, "/*")
	if path != "" {
		path = "/" + path
	}
	return site{host: host, path: path}, nil
}

func asciiHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

// holds compares whole labels and path segments: gov.br holds www.gov.br, but neither
// notgov.br nor gov.br.example.com.
func (s site) holds(page *url.URL) bool {
	return strings.HasSuffix("."+asciiHost(page.Hostname()), "."+s.host) &&
		strings.HasPrefix(strings.ToLower(page.Path)+"/", s.path+"/")
}

func siteNames(sites []site) []string {
	var names []string
	for _, s := range sites {
		names = append(names, s.host+s.path)
	}
	return names
}
