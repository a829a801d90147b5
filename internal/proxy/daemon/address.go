package daemon

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

const (
	// pathPrefix starts the path of every Address.
	pathPrefix = "/kedge-to/"
	// openAIPath follows pathPrefix where Codex had no base URL of its own.
	openAIPath = "openai/v1"
)

// An Address is a base URL that leads through the proxy and names its upstream:
//
//	https://relay.example/v1  becomes  http://127.0.0.1:8787/kedge-to/https/relay.example/v1
//
// So every saved copy of Codex's settings sends its key to its own provider, and
// the original URL can be put back without any record. A user and password stay
// before the host, where Codex turns them into a header.
type Address struct {
	Listen string
	// Upstream is the base URL as the user wrote it, or "" for OpenAI.
	Upstream string
}

// String returns the base URL to give to Codex.
func (a Address) String() string {
	if a.Upstream == "" {
		return "http://" + a.Listen + pathPrefix + openAIPath
	}
	u := splitURL(a.Upstream)
	return "http://" + u.user + a.Listen + pathPrefix + u.scheme + "/" + u.host + u.rest
}

// Origin returns the upstream's scheme and host, or "" for OpenAI. It holds no credentials.
func (a Address) Origin() string {
	if a.Upstream == "" {
		return ""
	}
	u := splitURL(a.Upstream)
	host := u.host
	if unescaped, err := url.PathUnescape(host); err == nil {
		host = unescaped
	}
	return strings.ToLower(u.scheme + "://" + host)
}

// Destination names the upstream for people.
func (a Address) Destination() string {
	if a.Upstream == "" {
		return "OpenAI"
	}
	return a.Origin()
}

// ParseAddress is the reverse of String. It reports whether baseURL is an Address.
func ParseAddress(baseURL string) (Address, bool) {
	u := splitURL(baseURL)
	listen, err := Loopback(u.host)
	named, found := strings.CutPrefix(u.rest, pathPrefix)
	if u.scheme != "http" || err != nil || !found {
		return Address{}, false
	}
	if strings.TrimSuffix(named, "/") == openAIPath {
		return Address{Listen: listen}, true
	}
	scheme, rest, _ := strings.Cut(named, "/")
	address := Address{Listen: listen, Upstream: scheme + "://" + u.user + rest}
	return address, CheckUpstream(address.Upstream) == nil
}

// CutOrigin splits the escaped path of a request to an Address into the origin that
// it names and the path there. It reports whether the path is one of an Address.
// The origin may be anything, so check it against the wiring.
func CutOrigin(path string) (origin, rest string, found bool) {
	named, found := strings.CutPrefix(path, pathPrefix)
	if !found {
		return "", path, false
	}
	if rest, isOpenAI := strings.CutPrefix(named, openAIPath); isOpenAI {
		return "", rest, true
	}
	scheme, rest, _ := strings.Cut(named, "/")
	upstream := scheme + "://" + rest
	return Address{Upstream: upstream}.Origin(), splitURL(upstream).rest, true
}

// CheckUpstream returns an error unless the proxy can send requests to baseURL.
// The error does not repeat the URL, which may hold a password.
func CheckUpstream(baseURL string) error {
	parsed, err := url.Parse(WithoutLogin(baseURL))
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return errors.New("the upstream must be an http:// or https:// address")
	}
	return nil
}

// WithoutLogin returns baseURL without its user and password.
func WithoutLogin(baseURL string) string {
	u := splitURL(baseURL)
	return u.scheme + "://" + u.host + u.rest
}

// PointsAt reports whether baseURL leads to the loopback address listen.
func PointsAt(baseURL, listen string) bool {
	actual, err := Loopback(splitURL(baseURL).host)
	wanted, _ := Loopback(listen)
	return err == nil && actual == wanted
}

// Loopback returns the one spelling of an address that only this machine can reach.
func Loopback(listen string) (string, error) {
	numeric := strings.Replace(strings.ToLower(listen), "localhost:", "127.0.0.1:", 1)
	addr, err := netip.ParseAddrPort(numeric)
	if err != nil || !addr.Addr().IsLoopback() {
		return "", fmt.Errorf("the proxy listens only on loopback: give an address such as 127.0.0.1:8787, not %q", listen)
	}
	return addr.String(), nil
}

// urlParts is a URL cut into pieces that keep their bytes, which url.URL would not.
type urlParts struct {
	scheme string
	user   string // with its @, or ""
	host   string // with its port
	rest   string // the path and the query
}

func splitURL(raw string) urlParts {
	scheme, rest, _ := strings.Cut(raw, "://")
	hostEnd := strings.IndexAny(rest, "/?#")
	if hostEnd < 0 {
		hostEnd = len(rest)
	}
	hostStart := strings.LastIndex(rest[:hostEnd], "@") + 1
	return urlParts{scheme: scheme, user: rest[:hostStart], host: rest[hostStart:hostEnd], rest: rest[hostEnd:]}
}
