package proxy

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"kedge/internal/config"
	"kedge/internal/proxy/daemon"
	"kedge/state"
)

// Where Codex itself sends requests, by the kind of login.
const (
	chatGPTBase = "https://chatgpt.com/backend-api/codex"
	openAIBase  = "https://api.openai.com/v1"
)

// Upstream settles the base URL of a proxy on listen: the one chosen by the
// user, else the one that the wiring replaced, else the relay in Codex's
// config.toml. It is nil for OpenAI's own. Where it is in doubt there is an
// error, since a wrong guess would send a key to the wrong party.
func Upstream(chosen, listen string, wiring state.Wiring, codexConfig string) (*url.URL, error) {
	base, provider := chosen, ""
	if chosen == "" && !sameAddress(listen, wiring.Listen) {
		var err error
		if base, provider, err = codexRelay(codexConfig, listen); err != nil {
			return nil, fmt.Errorf("cannot tell the upstream from %s: %w; give it with --upstream", codexConfig, err)
		}
	}
	if chosen == "" && (sameAddress(listen, wiring.Listen) || pointsAt(base, wiring.Listen)) {
		base = wiring.Upstream
	}
	switch self := pointsAt(base, listen); {
	case base == "", self && provider == "openai":
		return nil, nil
	case self:
		return nil, fmt.Errorf("the upstream would be the proxy itself; give the real one with --upstream or proxy.upstream: "+
			"your relay, %s for a ChatGPT login or %s for an OpenAI key", chatGPTBase, openAIBase)
	}
	u, err := url.Parse(base)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the upstream must be an http:// or https:// address")
	}
	return u, nil
}

// codexRelay returns Codex's provider and the base URL that it has been given, if any.
// A provider that points at listen comes first: a profile may choose it.
func codexRelay(path, listen string) (base, provider string, err error) {
	var c struct {
		Provider  string `toml:"model_provider"`
		OpenAI    string `toml:"openai_base_url"`
		Providers map[string]struct {
			Base string `toml:"base_url"`
		} `toml:"model_providers"`
	}
	data, err := config.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	if err := toml.Unmarshal(data, &c); err != nil {
		return "", "", err
	}
	for id, p := range c.Providers {
		if pointsAt(p.Base, listen) {
			return p.Base, id, nil
		}
	}
	if c.Provider == "" || c.Provider == "openai" {
		return c.OpenAI, "openai", nil
	}
	if base = c.Providers[c.Provider].Base; base == "" {
		return "", "", fmt.Errorf("the provider %q has no base_url", c.Provider)
	}
	return base, c.Provider, nil
}

func pointsAt(base, listen string) bool {
	u, err := url.Parse(base)
	return err == nil && sameAddress(u.Host, listen)
}

func sameAddress(a, b string) bool {
	x, err := daemon.Loopback(a)
	y, _ := daemon.Loopback(b)
	return err == nil && x == y
}

// target is where a request goes: the upstream takes the place of the client's /v1.
func target(upstream *url.URL, r *http.Request) *url.URL {
	if upstream == nil {
		base := openAIBase
		if r.Header.Get("Chatgpt-Account-Id") != "" {
			base = chatGPTBase
		}
		upstream, _ = url.Parse(base)
	}
	join := func(base, path string) string {
		if path == "/v1" || strings.HasPrefix(path, "/v1/") {
			path = path[len("/v1"):]
		}
		return strings.TrimSuffix(base, "/") + path
	}
	u := *upstream
	u.Path, u.RawPath = join(u.Path, r.URL.Path), join(u.EscapedPath(), r.URL.EscapedPath())
	u.RawQuery = strings.Trim(u.RawQuery+"&"+r.URL.RawQuery, "&")
	return &u
}
