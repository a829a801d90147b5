package install

import (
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
	Server   []string
	Problems []Problem
}

// Wired reports whether the host's own files name kedge.
func (s Status) Wired() bool { return len(s.Hooks) > 0 || s.Server != nil }

func (s *Status) problem(fix, format string, a ...any) {
	s.Problems = append(s.Problems, Problem{fmt.Sprintf(format, a...), fix})
}

// reinstall is the fix for whatever is missing.
func (s *Status) reinstall() string { return "run `kedge install " + s.Host.Name + "`" }

// A Problem is something wrong, and what to do about it.
type Problem struct{ What, Fix string }

func (p Problem) Error() string { return p.What + "; " + p.Fix }

// Inspect returns the status of each host that is present.
func (m Machine) Inspect() []Status {
	var all []Status
	for _, t := range m.choose(nil) {
		p := &Plan{Machine: m}
		s := t.inspect(p)
		s.Host = t.host()
		if len(p.refusals) > 0 {
			s.Problems = nil // they may only follow from the file that was not read
		}
		for _, err := range p.refusals {
			s.Problems = append(s.Problems, asProblem(err))
		}
		all = append(all, s)
	}
	return all
}

// checkParts finds a wiring that is doubled, or lacks its server.
func (s *Status) checkParts() {
	switch {
	case s.Plugin != "" && len(s.Hooks) > 0:
		s.problem("run `kedge uninstall "+s.Host.Name+"` to keep only the plugin",
			"kedge is wired twice: by the plugin %s and in the host's own files", s.Plugin)
	case len(s.Hooks) > 0 && s.Server == nil:
		s.problem(s.reinstall(), "the MCP server is not registered, so the model cannot delegate")
	}
}
