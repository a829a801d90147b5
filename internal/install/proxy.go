package install

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"

	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/internal/provider"
	"kedge/internal/proxy/daemon"
	"kedge/state"
)

// A proxyPlan is the part of a plan that points Codex at the proxy, or away from it.
//
// Only base URLs change. The providers themselves must stay, since Codex will not
// resume a thread under another.
type proxyPlan struct {
	*Plan
	codex    *document // Codex's config.toml
	wiring   state.Wiring
	settings config.Proxy
}

// A proxied provider goes through the proxy, or is about to.
type proxied struct {
	provider.Provider
	address daemon.Address
}

func (p *Plan) planProxy() proxyPlan {
	wiring, err := p.Store.Wiring()
	if err != nil {
		p.refuse(err)
	}
	return proxyPlan{Plan: p, codex: newCodex().config(p), wiring: wiring, settings: config.Load("").Proxy}
}

// wireProxy brings the providers that go through the proxy up to date: their
// addresses, and the proxy that runs. With add, it also wires the default provider.
func (p *Plan) wireProxy(add bool) {
	if !p.Covers(host.Codex) {
		if add {
			p.refuse(errors.New("--proxy is for Codex; run `kedge install codex --proxy`"))
		}
		return
	}
	plan := p.planProxy()
	if add {
		if err := plan.checkDefault(); err != nil {
			p.refuse(err)
			return
		}
	}
	providers, unnamedLeft := plan.findProxied(add)
	if len(providers) == 0 {
		if plan.ownsUnnamed() {
			p.afterWrites = func() error { return plan.settleUnnamed(unnamedLeft) }
		}
		return
	}
	listen, err := plan.freeAddress(providers)
	if err != nil {
		p.refuse(err)
		return
	}
	changed := false
	for i := range providers {
		each := &providers[i]
		each.address.Listen = listen
		changed = changed || each.BaseURL != each.address.String()
		// The address itself is not shown, since it can hold a key.
		p.setBaseURL(each.Provider, each.address.String(), "through the proxy on "+listen+" to "+each.address.Destination())
	}
	p.exemptFromHTTPProxy(listen)
	if changed {
		p.note("Codex's requests go through kedge's proxy on %s.\nIf Codex is running, %s.", listen, daemon.HowToRestart)
	}

	// Codex waits for ever on a proxy that is down, so its settings change only once one runs.
	p.beforeWrites = func() error { return plan.startProxy(listen, providers) }
	p.afterWrites = func() error {
		// The installed binary takes over from this one.
		return errors.Join(plan.settleUnnamed(unnamedLeft), daemon.Start(p.Store, p.Program, listen))
	}
}

func (p *Plan) setBaseURL(of provider.Provider, baseURL, shown string) {
	newCodex().config(p).setShowing(of.BaseURLPlace(), baseURL, shown)
}

// checkDefault says why the default provider cannot go through the proxy, or returns nil.
func (p proxyPlan) checkDefault() error {
	inUse := provider.Default(p.codex.Tree)
	address, _, err := p.addressOf(inUse)
	if err != nil {
		return err
	}
	if chosen := p.settings.Upstream; chosen != "" && chosen != address.Upstream {
		return Problem{"proxy.upstream is not the address of Codex's provider, and a key goes only to its own provider",
			"make it the provider's base URL in " + p.codex.Path + ", or remove proxy.upstream"}
	}
	if err := daemon.Obstacle(p.codex.Tree, inUse, address.Upstream); err != nil {
		return Problem{"Codex cannot go through the proxy: " + err.Error(), "change that, or install without --proxy"}
	}
	return nil
}

// addressOf returns the address that leads to a provider's own upstream, and reports
// whether the provider points at the proxy now. If it does not, Listen is "".
func (p proxyPlan) addressOf(of provider.Provider) (address daemon.Address, wired bool, err error) {
	if address, named := daemon.ParseAddress(of.BaseURL); named {
		return address, true, nil
	}
	if listen := p.unnamedListen(of.BaseURL); listen != "" {
		upstream, err := p.unnamedUpstream(of)
		return daemon.Address{Listen: listen, Upstream: upstream}, true, err
	}
	return daemon.Address{Upstream: of.BaseURL}, false, nil
}

// findProxied returns the providers that point at the proxy, and with add the default
// one too. It also reports whether an address without an upstream stays as it is.
func (p proxyPlan) findProxied(add bool) (found []proxied, unnamedLeft bool) {
	defaultID := provider.Default(p.codex.Tree).ID
	for _, each := range provider.All(p.codex.Tree) {
		address, wired, err := p.addressOf(each)
		_, named := daemon.ParseAddress(each.BaseURL)
		switch {
		case err != nil:
			p.note("%v.", err)
			unnamedLeft = true
		case add && each.ID == defaultID:
			found = append(found, proxied{each, address})
		case wired && !named && p.settings.Upstream != "":
			unnamedLeft = true // Its requests go to proxy.upstream, and its key may be for that.
		case wired:
			found = append(found, proxied{each, address})
		}
	}
	return found, unnamedLeft
}

// freeAddress counts up to an address that is usable, from the one in use or else from proxy.listen.
func (p proxyPlan) freeAddress(providers []proxied) (string, error) {
	home := daemon.CodexHome()
	candidates := []string{daemon.InUse(p.codex.Tree, p.wiring)}
	for _, each := range providers {
		candidates = append(candidates, each.address.Listen)
	}
	candidates = append(candidates, daemon.Ports(p.wiring, home)...)
	first, err := daemon.Loopback(cmp.Or(append(candidates, p.settings.Listen)...))
	if err != nil {
		return "", err
	}
	start := netip.MustParseAddrPort(first)
	if start.Port() == 0 {
		return "", fmt.Errorf("proxy.listen must be an address with a port, such as 127.0.0.1:8787, not %q", p.settings.Listen)
	}

	for port := start.Port(); port != 0 && port-start.Port() < 100; port++ {
		listen := netip.AddrPortFrom(start.Addr(), port).String()
		// An upstream on this machine may just not be running now.
		isUpstream := slices.ContainsFunc(providers, func(each proxied) bool { return daemon.PointsAt(each.address.Upstream, listen) })
		// Each Codex home has its own network settings, and so its own proxy.
		isAnotherHomes := slices.ContainsFunc(p.wiring.Routes, func(r state.Route) bool { return r.Listen == listen && r.Home != home })
		if !isUpstream && !isAnotherHomes && daemon.Usable(p.Store, listen) {
			return listen, nil
		}
	}
	return "", fmt.Errorf("no port is free near %s; set proxy.listen to another", first)
}

// startProxy adds the providers' routes and starts the proxy. If it fails, the wiring is as before.
func (p proxyPlan) startProxy(listen string, providers []proxied) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	err = p.Store.UpdateWiring(func(w *state.Wiring) {
		for _, each := range providers {
			w.Add(each.address.Route())
		}
	})
	if err != nil {
		return err
	}
	if err := daemon.Start(p.Store, self, listen); err != nil {
		return errors.Join(err, p.Store.UpdateWiring(func(w *state.Wiring) { *w = p.wiring }))
	}
	return nil
}

// UninstallProxy plans to take the proxy out of Codex, and to leave the rest of kedge.
func (m Machine) UninstallProxy(names []string) (*Plan, error) {
	return m.plan(func(p *Plan) {
		isProxied := func(t target) bool { return t.host().Proxied }
		if len(names) > 0 && !slices.ContainsFunc(m.choose(names), isProxied) {
			p.refuse(errors.New("--proxy is for Codex; run `kedge uninstall codex --proxy`"))
			return
		}
		p.Hosts = append(p.Hosts, host.Codex)
		p.unwireProxy()
	})
}

// unwireProxy gives each provider its own address back, and then ends the proxy.
func (p *Plan) unwireProxy() {
	plan := p.planProxy()
	for _, each := range provider.All(plan.codex.Tree) {
		address, wired, err := plan.addressOf(each)
		switch {
		case err != nil:
			p.note("%v.", err)
		case wired && address.Upstream == "":
			plan.codex.remove(each.BaseURLPlace())
		case wired:
			p.setBaseURL(each, address.Upstream, "straight to "+address.Destination())
		}
	}
	p.removeHTTPProxyExemption()

	home := daemon.CodexHome()
	ports := daemon.Ports(plan.wiring, home)
	if len(ports) == 0 && !plan.ownsUnnamed() {
		return
	}
	p.note("A copy of %s that you saved while it used the proxy still points there.\n"+
		"After bringing one back, run `kedge uninstall codex --proxy` again.", plan.codex.Path)
	p.afterWrites = func() error {
		err := p.Store.UpdateWiring(func(w *state.Wiring) {
			w.Routes = slices.DeleteFunc(w.Routes, func(r state.Route) bool { return r.Home == home })
		})
		if err != nil {
			return err
		}
		return errors.Join(plan.forgetUnnamed(), daemon.StopUnwired(p.Store, ports...))
	}
}
