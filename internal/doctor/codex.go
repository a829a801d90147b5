package doctor

import (
	"context"
	"os"
	"strings"
	"time"

	"kedge/codex/launch"
)

// route starts Codex the way that a job would.
func (e *exam) route(ctx context.Context) {
	const name = "delegate"
	ctx, cancel := context.WithTimeout(ctx, time.Minute) // WSL may have to boot
	defer cancel()
	route, output, err := launch.Probe(ctx, e.Settings.Codex, e.Store.Dir, "--version")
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
	_, _, err = launch.Probe(ctx, e.Settings.Codex, e.Store.Dir, "login", "status")
	switch {
	case err == nil:
		e.ok(name, "Codex is logged in")
	case os.Getenv("CODEX_API_KEY") != "":
		e.ok(name, "Codex is not logged in, but CODEX_API_KEY is set")
	default:
		e.add(Warn, name, "run `codex login` there, unless its provider has a key of its own", "Codex is not logged in (%s)", route)
	}
}
