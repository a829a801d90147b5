package install

import (
	"context"
	"errors"
	"fmt"

	"kedge/internal/host"
)

// A Status is what one host's user files say about kedge.
type Status struct {
	Host host.Host
	// Plugin is the id of kedge's plugin if it is enabled, and RemovePlugin the command that removes it.
	Plugin, RemovePlugin string
	// Hooks lists each way in which the host's own files start kedge as a hook.
	Hooks []Command
	// Server starts the MCP server. It is nil if the host's own files have none.
	Server []string
	// Resident is set if the host sends tool events to the server.
	Resident bool
	Problems []Problem

	target target
}

// Wired reports whether the host's own files name kedge.
func (s Status) Wired() bool { return len(s.Hooks) > 0 || s.Server != nil }

// Rejection asks the host itself whether it can load its settings, and returns
// its reason if it cannot. A file can be well formed and still be ignored whole.
func (s Status) Rejection(ctx context.Context) *Problem { return s.target.rejection(ctx) }

func (s *Status) problem(fix, format string, a ...any) {
	s.Problems = append(s.Problems, Problem{fmt.Sprintf(format, a...), fix})
}

// reinstall is the fix for whatever is missing.
func (s *Status) reinstall() string { return "run `kedge install " + s.Host.Name + "`" }

// replacePlugin is the fix for what the plugin cannot do.
func (s *Status) replacePlugin() string {
	return "run `" + s.RemovePlugin + "` and then `kedge install " + s.Host.Name + "`"
}

// A Problem is something wrong, and what to do about it.
type Problem struct{ What, Fix string }

func (p Problem) Error() string { return p.What + "; " + p.Fix }

func asProblem(err error) Problem {
	if p, ok := errors.AsType[Problem](err); ok {
		return p
	}
	return Problem{err.Error(), "check the file and its permissions"}
}

// Inspect returns the status of each host that is present.
func (m Machine) Inspect() []Status {
	var all []Status
	for _, t := range m.choose(nil) {
		all = append(all, m.inspect(t))
	}
	return all
}

func (m Machine) inspect(t target) Status {
	p := &Plan{Machine: m}
	s := t.inspect(p)
	s.target = t
	if len(p.refusals) > 0 {
		s.Problems = nil // They may only follow from the file that was not read.
	}
	for _, err := range p.refusals {
		s.Problems = append(s.Problems, asProblem(err))
	}
	return s
}

// checkParts finds a wiring that is doubled, or lacks its server.
func (s *Status) checkParts() {
	switch {
	case s.Plugin != "" && len(s.Hooks) > 0:
		s.problem("run `kedge uninstall "+s.Host.Name+"` to keep only the plugin",
			"kedge is wired twice: by the plugin %s and in the host's own files", s.Plugin)
	case s.Resident && s.Server == nil:
		s.problem(s.reinstall(), "the MCP server is not registered, so no tool call is checked and the model cannot delegate")
	case len(s.Hooks) > 0 && s.Server == nil:
		s.problem(s.reinstall(), "the MCP server is not registered, so the model cannot delegate")
	}
}

// checkRoute finds tool events that are sent to a server which they cannot reach.
// obstacle is what stands in the way in the host's settings, or "".
func (s *Status) checkRoute(m Machine, obstacle string) {
	if s.Plugin != "" {
		s.Resident = true
	}
	if !s.Resident {
		return
	}
	if obstacle == "" {
		obstacle = m.tooOld(s.Host)
	}
	if obstacle == "" {
		return
	}
	fix := s.reinstall()
	if s.Plugin != "" {
		fix = s.replacePlugin()
	}
	s.problem(fix+", which starts a process for them instead", "%s cannot send tool calls to kedge's server: %s",
		s.Host.Title, obstacle)
}
