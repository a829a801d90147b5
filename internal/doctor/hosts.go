package doctor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"kedge/internal/host"
	"kedge/internal/install"
	"kedge/state"
)

func (e *exam) hosts(ctx context.Context) {
	const recent = 200
	sessions, _ := e.Store.Sessions(recent) // the store's check reports failures
	wired := false
	for _, s := range e.machine.Inspect() {
		name := s.Host.Name
		switch {
		case s.Plugin != "":
			e.ok(name, "wired by the plugin %s", s.Plugin)
		case s.Wired():
			e.ok(name, "wired in the user's files")
		default:
			e.add(Warn, name, "run `kedge install "+name+"`", "%s is here, but kedge is not installed in it", s.Host.Title)
		}
		for _, p := range s.Problems {
			e.add(Fail, name, p.Fix, "%s", p.What)
		}
		if s.Plugin == "" && !s.Wired() {
			continue
		}
		wired = true
		e.commands(ctx, s)
		if s.Host.Name == host.Codex.Name {
			e.trust(ctx, len(s.Problems) > 0)
		}
		e.lastSeen(s.Host, sessions)
	}
	if !wired {
		e.add(Fail, "hosts", "run `kedge install`", "kedge is not installed in any host on this side")
	}
}

// commands runs what the host would run.
func (e *exam) commands(ctx context.Context, s install.Status) {
	name := s.Host.Name
	fix := "run `kedge install " + name + "` from the kedge that you want to keep"
	if s.Plugin != "" && len(s.Hooks) == 0 {
		s.Hooks = []install.Command{{Program: "kedge", Word: "kedge"}}
		fix = "the plugin runs kedge by name: run `kedge install`, and add the folder that it names to PATH"
		if s.Server == nil {
			s.Server = []string{"kedge", "mcp"}
		}
	}
	for _, hook := range s.Hooks {
		switch version, err := hook.Version(ctx); {
		case err != nil:
			e.add(Fail, name, fix, "the hooks' program %s does not run; was it moved or deleted?\n%v", hook.Program, err)
		case version != e.Version:
			e.add(Warn, name, fix, "the hooks run kedge %s at %s, but this is %s", version, hook.Program, e.Version)
		default:
			e.ok(name, "the hooks' program runs: %s", hook.Program)
		}
	}
	if s.Server == nil {
		return
	}
	if tools, err := install.ServerTools(ctx, s.Server); err != nil {
		e.add(Fail, name, fix, "the MCP handshake with %s failed: %v", s.Server[0], err)
	} else {
		e.ok(name, "the MCP server answers: %s", strings.Join(tools, ", "))
	}
}

// trust asks Codex itself, which also sees hooks in the project and in config.toml.
// With explained, the files have already shown why hooks may be missing or doubled.
func (e *exam) trust(ctx context.Context, explained bool) {
	name := host.Codex.Name
	hooks, err := e.machine.CodexHooks(ctx, e.Dir)
	switch {
	case err == nil:
		e.loaded(hooks, explained)
	case errors.Is(err, install.ErrNotLoaded):
		if !explained {
			e.add(Fail, name, "correct what Codex warns of, and run `kedge install codex`", "%v", err)
		}
	case e.machine.NeverTrusted():
		e.add(Fail, name, install.HowToTrust, "kedge's hooks are untrusted, and Codex skips them without a word")
	default:
		e.add(Warn, name, "start Codex and look at /hooks", "cannot tell whether the hooks are still trusted: %v", err)
	}
}

func (e *exam) loaded(hooks []install.CodexHook, explained bool) {
	name := host.Codex.Name
	var untrusted, off, sources []string
	for _, h := range hooks {
		if !h.Trusted {
			untrusted = append(untrusted, h.Event)
		}
		if !h.Enabled {
			off = append(off, h.Event)
		} else if !slices.Contains(sources, h.Source) {
			sources = append(sources, h.Source)
		}
	}
	if len(untrusted) > 0 {
		e.add(Fail, name, install.HowToTrust, "%d of kedge's hooks are untrusted, and Codex skips them without a word", len(untrusted))
	} else {
		e.ok(name, "all %d hooks are trusted", len(hooks))
	}
	if len(off) > 0 {
		e.add(Fail, name, "switch them on in Codex's /hooks", "these hooks are switched off: %s", strings.Join(off, ", "))
	}
	if len(sources) > 1 && !explained {
		e.add(Fail, name, "remove kedge's hooks from all but one", "kedge is wired twice: in %s", strings.Join(sources, " and "))
	}
}

func (e *exam) lastSeen(h host.Host, sessions []*state.Session) {
	if i := slices.IndexFunc(sessions, func(c *state.Session) bool { return c.Host == h.Name }); i >= 0 {
		e.ok(h.Name, "the hooks last ran %s", e.Ago(sessions[i].Updated))
	} else {
		e.add(Warn, h.Name, "send a prompt in a new "+h.Title+" conversation, then check again", "the hooks have not been seen to run")
	}
}
