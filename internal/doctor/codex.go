package doctor

import (
	"context"
	"os"
	"strings"
	"time"

	"kedge/codex"
)

// route starts Codex the way that a job would.
func (e *exam) route(ctx context.Context) {
	const name = "delegate"
	ctx, cancel := context.WithTimeout(ctx, time.Minute) // WSL may have to boot
	defer cancel()
	route, output, err := codex.Probe(ctx, e.Settings.Codex, e.Store.Dir, "--version")
	if err != nil {
		status := Fail
		if !e.Settings.Reminder.Enabled {
			status = Warn
		}
		e.add(status, name, "install Codex, or correct codex.bin, codex.backend or codex.distro; if you never delegate, set reminder.enabled = false",
			"%s", strings.TrimSpace(err.Error()+"\n"+output))
		return
	}
	version, _, _ := strings.Cut(output, "\n")
	e.ok(name, "%s: %s", route, version)

	// The output can hold part of a key, and knows nothing of key variables and relays.
	_, _, err = codex.Probe(ctx, e.Settings.Codex, e.Store.Dir, "login", "status")
	switch {
	case err == nil:
		e.ok(name, "Codex is logged in")
	case os.Getenv("CODEX_API_KEY") != "":
		e.ok(name, "Codex is not logged in, but CODEX_API_KEY is set")
	default:
		e.add(Warn, name, "run `codex login` there, unless its provider has a key of its own", "Codex is not logged in (%s)", route)
	}
}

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
		if err := e.StartProxy(); err != nil {
			e.add(Fail, name, rewire+", which finds a free port", "%v", err)
		} else {
			e.ok(name, "serves Codex on %s", wiring.Listen)
		}
	}
}
