package doctor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"kedge/internal/install"
)

// trust asks Codex itself, which also sees hooks in the project and in config.toml.
func (e *exam) trust(ctx context.Context, s install.Status) {
	name := s.Host.Name
	hooks, err := e.machine.CodexHooks(ctx, e.Dir)
	switch {
	case err == nil:
		e.loadedHooks(s, hooks)
	case errors.Is(err, install.ErrNotLoaded):
		if len(s.Problems) == 0 { // Otherwise the files have already shown why.
			e.fail(name, "correct what Codex warns of, and run `kedge install codex`", "%v", err)
		}
	case e.machine.NeverTrusted():
		e.fail(name, install.HowToTrust, "kedge's hooks are untrusted, and Codex skips them without a word")
	default:
		e.warn(name, "start Codex and look at /hooks", "cannot tell whether the hooks are still trusted: %v", err)
	}
}

func (e *exam) loadedHooks(s install.Status, hooks []install.CodexHook) {
	name := s.Host.Name
	untrusted := 0
	var off, sources []string
	for _, h := range hooks {
		if !h.Trusted {
			untrusted++
		}
		if !h.Enabled {
			off = append(off, h.Event)
		} else if !slices.Contains(sources, h.Source) {
			sources = append(sources, h.Source)
		}
	}
	if untrusted > 0 {
		e.fail(name, install.HowToTrust, "%d of kedge's hooks are untrusted, and Codex skips them without a word", untrusted)
	} else {
		e.ok(name, "all %d hooks are trusted", len(hooks))
	}
	if len(off) > 0 {
		e.fail(name, "switch them on in Codex's /hooks", "these hooks are switched off: %s", strings.Join(off, ", "))
	}
	if len(sources) > 1 && len(s.Problems) == 0 {
		e.fail(name, "remove kedge's hooks from all but one", "kedge is wired twice: in %s", strings.Join(sources, " and "))
	}
}
