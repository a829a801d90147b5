package doctor

import "kedge/internal/proxy/daemon"

func (e *exam) proxy() {
	const name, rewire = "proxy", "run `kedge install codex --proxy`"
	wiring, err := e.Store.Wiring()
	switch {
	case err != nil:
		e.add(Fail, name, "run `kedge uninstall codex`, check the base URL in Codex's config.toml, and install again", "%v", err)
	case wiring.Listen == "":
		if listen := e.Settings.Proxy.Listen; e.machine.Routed(listen) {
			e.add(Warn, name, "keep your proxy running, or put the provider's own address back into Codex's config.toml",
				"Codex is pointed at %s, but kedge does not keep a proxy running there", listen)
		}
	case !e.machine.Routed(wiring.Listen):
		e.add(Warn, name, rewire, "the provider that Codex uses does not point at the proxy on %s", wiring.Listen)
	default:
		if err := daemon.Ensure(e.Store); err != nil {
			e.add(Fail, name, rewire+", which finds a free port", "%v", err)
		} else {
			e.ok(name, "serves Codex on %s", wiring.Listen)
		}
	}
}
