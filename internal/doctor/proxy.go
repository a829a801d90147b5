package doctor

import (
	"context"

	"kedge/internal/provider"
	"kedge/internal/proxy"
	"kedge/internal/proxy/daemon"
)

// proxy does what a hook does for the proxy, and then sends a request the way that Codex would.
func (e *exam) proxy(ctx context.Context) {
	const name = "proxy"
	const rewire = "run `kedge install codex --proxy`, or `kedge uninstall codex --proxy` to do without it"
	wiring, err := e.machine.Store.Wiring()
	if err != nil {
		status, fix := remedy(err)
		e.add(status, name, fix, "%v", err)
		return
	}
	settings, err := daemon.CodexSettings()
	if err != nil {
		return // The check of Codex's files reports it.
	}
	inUse := provider.Default(settings)
	listen := daemon.InUse(settings, wiring)
	if listen == "" {
		switch {
		case daemon.PointsAt(inUse.BaseURL, e.Settings.Proxy.Listen) && !daemon.IsWired(wiring, e.Settings.Proxy.Listen):
			e.add(Warn, name, "keep your proxy running, or put the provider's own address back into Codex's config.toml",
				"Codex is pointed at %s, but kedge does not keep a proxy running there", e.Settings.Proxy.Listen)
		case len(daemon.Ports(wiring, daemon.CodexHome())) > 0:
			e.add(Warn, name, rewire, "the provider %s does not go through the proxy", inUse.ID)
		}
		return
	}

	if err := daemon.EnsureForJob(e.machine.Store, inUse.ID); err != nil {
		e.add(Fail, name, rewire, "%v", err)
		return
	}
	status, err := proxy.Check(ctx, inUse.BaseURL)
	if err != nil {
		e.add(Fail, name, "check the provider's address, and the HTTP proxy and certificates that Codex needs; or "+rewire,
			"a request through the proxy on %s did not arrive: %v", listen, err)
		return
	}
	e.ok(name, "serves Codex on %s; a request without a key reached the provider (%s)", listen, status)
}
