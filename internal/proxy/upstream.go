package proxy

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"kedge/internal/confedit"
	"kedge/internal/provider"
	"kedge/internal/proxy/daemon"
)

// Where Codex itself sends requests, by the kind of login.
const (
	chatGPTBase = "https://chatgpt.com/backend-api/codex"
	openAIBase  = "https://api.openai.com/v1"
)

// accountHeader is sent only with a ChatGPT login.
const accountHeader = "Chatgpt-Account-Id"

// Fallback settles the upstream of a proxy that the user runs on listen: the chosen
// one, or else that of the default provider in Codex's settings. In doubt it returns
// an error, since a wrong guess would send a key to the wrong party.
func Fallback(chosen, listen string, codex confedit.Table) (*daemon.Address, error) {
	itself := fmt.Errorf("the upstream would be the proxy itself; give the real one with --upstream or proxy.upstream: "+
		"your relay, %s for a ChatGPT login or %s for an OpenAI key", chatGPTBase, openAIBase)
	if chosen != "" {
		if daemon.PointsAt(chosen, listen) {
			return nil, itself
		}
		return &daemon.Address{Upstream: chosen}, daemon.CheckUpstream(chosen)
	}

	// A profile may choose any provider, so each one that was pointed here by hand counts.
	for _, p := range provider.All(codex) {
		_, named := daemon.ParseAddress(p.BaseURL)
		if p.ID != provider.BuiltIn && !named && daemon.PointsAt(p.BaseURL, listen) {
			return nil, itself
		}
	}
	inUse := provider.Default(codex)
	upstream := inUse.BaseURL
	if address, named := daemon.ParseAddress(upstream); named {
		upstream = address.Upstream
	} else if daemon.PointsAt(upstream, listen) {
		upstream = ""
	}
	if err := daemon.Obstacle(codex, inUse, upstream); err != nil {
		return nil, fmt.Errorf("cannot take the upstream from Codex's settings: %w; give it with --upstream", err)
	}
	return &daemon.Address{Upstream: upstream}, nil
}

// destinationOf works out where a request goes.
func (s *Server) destinationOf(r *http.Request) (destination, error) {
	base, path, err := s.upstreamOf(r)
	if err != nil {
		return destination{}, err
	}
	if base == "" && r.Header.Get("X-Openai-Fedramp") != "" {
		return destination{}, refusal{http.StatusBadRequest, "it does not serve FedRAMP accounts. Run `kedge uninstall codex --proxy`"}
	}
	if base == "" && r.Header.Get(accountHeader) != "" {
		base = chatGPTBase
	}
	u, err := join(cmp.Or(base, openAIBase), path, r.URL.RawQuery)
	if err != nil {
		return destination{}, refusal{http.StatusBadRequest, "the request's address is not valid"}
	}
	if r.Header.Get(accountHeader) != "" && strings.HasPrefix(u.String(), chatGPTBase+"/") {
		return s.inWorkspace(r, u)
	}
	return destination{url: u}, nil
}

// upstreamOf returns the base URL that a request is for, which is "" for OpenAI,
// and the escaped path below it.
func (s *Server) upstreamOf(r *http.Request) (base, path string, err error) {
	origin, path, named := daemon.CutOrigin(r.URL.EscapedPath())
	if named {
		wiring, err := s.Store.Wiring()
		if err != nil {
			return "", "", err
		}
		if !wiring.Allows(s.listen, origin) {
			return "", "", refusal{http.StatusBadRequest, "this address names an upstream that it was not wired to. " +
				"Run `kedge install codex --proxy`"}
		}
		return origin, path, nil
	}

	// Codex shows a 400 at once. It would try most other statuses again and again.
	if s.Fallback == nil {
		return "", "", refusal{http.StatusBadRequest, "this address names no upstream, so your key was sent nowhere. " +
			"Run `kedge install codex --proxy` and restart Codex. For another client, set proxy.upstream"}
	}
	if path == "/v1" || strings.HasPrefix(path, "/v1/") {
		path = strings.TrimPrefix(path, "/v1")
	}
	return s.Fallback.Upstream, path, nil
}

// join adds an escaped path and a query to a base URL, which may have both already.
func join(base, path, query string) (*url.URL, error) {
	base, baseQuery, _ := strings.Cut(base, "?")
	u, err := url.Parse(strings.TrimSuffix(base, "/") + path)
	if err != nil {
		return nil, err
	}
	u.RawQuery = strings.Trim(baseQuery+"&"+query, "&")
	return u, nil
}
