package install

import (
	"slices"
	"strings"
	"time"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

// Both hosts list hooks alike: hooks.<event>[group].hooks[handler].
type (
	group struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}
	handler struct {
		Type    string   `json:"type"`
		Command string   `json:"command"`
		Args    []string `json:"args,omitempty"` // if set, there is no shell
		Timeout int      `json:"timeout"`
	}
)

func newGroup(w host.Wire, run handler) group {
	run.Type, run.Timeout = "command", int(w.Timeout/time.Second)
	return group{w.Matcher, []handler{run}}
}

// An entry is one of kedge's handlers in a hooks file.
type entry struct {
	event          string
	group, handler int
	command        Command
}

func (e entry) groupPlace() confedit.Place { return confedit.Place{"hooks", e.event, e.group} }

func (e entry) place() confedit.Place { return e.groupPlace().Below("hooks", e.handler) }

// A hooksFile is a document that lists hooks.
type hooksFile struct {
	*document
	// positional is set if the host knows hooks by their position. Codex does,
	// and would stop trusting a hook that moved up.
	positional bool
}

// entries finds kedge's handlers, whoever wrote them.
func (f hooksFile) entries() (all []entry) {
	events := confedit.Find[confedit.Table](f.Tree, "hooks")
	for _, event := range confedit.Keys(events) {
		for g, grp := range confedit.Find[confedit.List](events, event) {
			for h, run := range confedit.Find[confedit.List](grp, "hooks") {
				line := confedit.Find[string](run, "command")
				command, ours := parseCommand(line)
				if args := confedit.Find[confedit.List](run, "args"); args != nil {
					command, ours = Command{Program: line}, isKedge(line) && isHook(confedit.Strings(args))
				}
				if ours {
					all = append(all, entry{event, g, h, command})
				}
			}
		}
	}
	return all
}

// subscribe leaves kedge with one handler for each wire and no other. An entry
// is brought up to date where it stands, and a new one goes last. It returns the
// entries that it removed.
func (f hooksFile) subscribe(wiring []host.Wire, run handler) (removed []entry) {
	var kept []entry
	line := strings.Join(append([]string{run.Command}, run.Args...), " ")
	for _, w := range wiring {
		want := newGroup(w, run)
		entries := f.entries()
		i := slices.IndexFunc(entries, func(e entry) bool {
			grp := confedit.Find[confedit.Table](f.Tree, e.groupPlace()...)
			return e.event == w.Event && (len(confedit.Find[confedit.List](grp, "hooks")) == 1 || confedit.Find[string](grp, "matcher") == w.Matcher)
		})
		e := entry{event: w.Event, group: len(confedit.Find[confedit.List](f.Tree, "hooks", w.Event))}
		if i >= 0 {
			e = entries[i]
		}
		if len(confedit.Find[confedit.List](f.Tree, e.place().Parent()...)) > 1 {
			f.setShowing(e.place(), want.Hooks[0], line)
		} else {
			f.setShowing(e.groupPlace(), want, line)
		}
		kept = append(kept, e)
	}
	for _, e := range slices.Backward(f.entries()) {
		if !slices.ContainsFunc(kept, func(k entry) bool { return slices.Equal(k.place(), e.place()) }) {
			f.retire(e)
			removed = append(removed, e)
		}
	}
	return removed
}

// retire removes a handler, or leaves an idle one in its place if others must not move.
func (f hooksFile) retire(e entry) {
	groups, handlers := confedit.Find[confedit.List](f.Tree, e.groupPlace().Parent()...), confedit.Find[confedit.List](f.Tree, e.place().Parent()...)
	switch {
	case f.positional && e.handler < len(handlers)-1:
		f.set(e.place(), handler{Type: "command", Command: "exit 0", Timeout: 3})
	case len(handlers) > 1:
		f.remove(e.place())
	case f.positional && e.group < len(groups)-1:
		f.set(e.groupPlace(), group{Hooks: []handler{}})
	default:
		f.remove(e.groupPlace())
	}
}

// report adds the file's hooks to s, and any event that is missing or doubled.
func (f hooksFile) report(s *Status) {
	count := map[string]int{}
	for _, e := range f.entries() {
		if count[e.event]++; !slices.Contains(s.Hooks, e.command) {
			s.Hooks = append(s.Hooks, e.command)
		}
	}
	var missing, doubled []string
	for _, w := range s.Host.Wiring() {
		if n := count[w.Event]; n == 0 {
			missing = append(missing, w.Event)
		} else if n > 1 {
			doubled = append(doubled, w.Event)
		}
	}
	if len(count) > 0 && len(missing) > 0 && s.Plugin == "" {
		s.problem(s.reinstall(), "%s has no kedge hook for %s", f.Path, strings.Join(missing, ", "))
	}
	if len(doubled) > 0 {
		s.problem(s.reinstall(), "%s has kedge wired twice for %s", f.Path, strings.Join(doubled, ", "))
	}
}
