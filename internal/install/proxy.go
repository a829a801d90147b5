package install

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"kedge/internal/confedit"
	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/internal/proxy/daemon"
	"kedge/state"
)

func proxyURL(listen string) string { return "http://" + listen + "/v1" }

// baseURL is where Codex reads a provider's address. The provider itself must
// stay, since Codex will not resume a thread under another.
func baseURL(provider string) confedit.Place {
	if provider == "openai" {
		return confedit.Place{"openai_base_url"}
	}
	return confedit.Place{"model_providers", provider, "base_url"}
}

// route points the provider in use at the proxy.
func (t codexTarget) route(p *Plan) {
	settings := t.config(p)
	id := provider(settings)
	old, err := p.Store.Wiring()
	switch {
	case err != nil:
	case !p.Covers(host.Codex):
		err = errors.New("--proxy is for Codex; run `kedge install codex --proxy`")
	case old.Listen != "" && cmp.Or(p.receipt.Proxied, settings.real) != settings.real:
		err = Problem{"the proxy already serves " + p.receipt.Proxied, "run `kedge uninstall codex` with that CODEX_HOME first"}
	case id != "openai" && confedit.Find[string](settings.Tree, baseURL(id)...) == "":
		err = Problem{fmt.Sprintf("the provider %s has no base_url in %s", id, settings.Path), "set one, or install without --proxy"}
	}
	if err != nil {
		p.refuse(err)
		return
	}

	next := state.Wiring{Upstream: confedit.Find[string](settings.Tree, baseURL(id)...)}
	if old.Listen != "" && next.Upstream == proxyURL(old.Listen) {
		next.Upstream = old.Upstream
	} else {
		restore(settings, old) // the user has switched providers
	}
	if next.Listen, err = freeAddress(p.Store, cmp.Or(old.Listen, config.Load("").Proxy.Listen), next.Upstream); err != nil {
		p.refuse(err)
		return
	}
	settings.set(baseURL(id), proxyURL(next.Listen))
	p.receipt.Proxied = settings.real
	p.note("Codex's requests go through kedge's proxy on %s. The hooks keep it running, so they must be trusted.", next.Listen)
	// Codex waits for ever on a proxy that is down, so it is told last.
	p.first = func() error {
		err := p.Store.Wire(next)
		if err != nil {
			return err
		}
		if err = daemon.Ensure(p.Store); err != nil && old.Listen == "" {
			return errors.Join(err, p.Store.Unwire())
		} else if err != nil {
			return errors.Join(err, p.Store.Wire(old))
		}
		return nil
	}
}

// freeAddress counts up from an address to one that is usable. It passes over the
// upstream's port: that may be a local relay which is not running just now.
func freeAddress(store *state.Store, listen, upstream string) (string, error) {
	name, digits, err := net.SplitHostPort(listen)
	first, _ := strconv.Atoi(digits)
	if err != nil || first <= 0 {
		return "", fmt.Errorf("proxy.listen must be an address with a port, such as 127.0.0.1:8787, not %q", listen)
	}
	relay, _ := url.Parse(upstream)
	for n := range 100 {
		port := strconv.Itoa(first + n)
		if relay != nil && relay.Port() == port {
			continue
		}
		address := net.JoinHostPort(name, port)
		if ok, err := daemon.Usable(store, address); ok || err != nil {
			return address, err
		}
	}
	return "", fmt.Errorf("no port is free near %s; set proxy.listen to another", listen)
}

// unroute gives Codex its own address back, and then lets the proxy go.
func (t codexTarget) unroute(p *Plan) {
	settings := t.config(p)
	if cmp.Or(p.receipt.Proxied, settings.real) != settings.real {
		return
	}
	wiring, err := p.Store.Wiring()
	if err != nil {
		p.note("The proxy's record is damaged. Put your own base URL back into %s; the backups in %s have it.", settings.Path, p.Backups())
	} else if wiring.Listen == "" {
		return
	}
	restore(settings, wiring)
	p.receipt.Proxied, p.last = "", p.Store.Unwire
}

// restore undoes a wiring wherever it is still in force.
func restore(settings *document, w state.Wiring) {
	for _, id := range append(confedit.Keys(confedit.Find[confedit.Table](settings.Tree, "model_providers")), "openai") {
		switch at := baseURL(id); {
		case w.Listen == "" || confedit.Find[string](settings.Tree, at...) != proxyURL(w.Listen):
		case w.Upstream == "":
			settings.remove(at)
		default:
			settings.setShowing(at, w.Upstream, "your own again") // an address can hold a key
		}
	}
}

// Routed reports whether the provider that Codex uses points at the proxy on listen.
func (m Machine) Routed(listen string) bool {
	settings := newCodex().config(&Plan{Machine: m})
	return confedit.Find[string](settings.Tree, baseURL(provider(settings))...) == proxyURL(listen)
}
