package install

import (
	"slices"
	"strings"

	"kedge/internal/confedit"
	"kedge/internal/host"
)

// A hooksFile is a document that lists hooks.
type hooksFile struct {
	*document
	// positional is set if the host knows hooks by their position. Codex does,
	// and would stop trusting a hook that moved up.
	positional bool
}

// A position is where a handler stands in a hooks file.
type position struct {
	event          string
	group, handler int
}

func (p position) groupPlace() confedit.Place { return confedit.Place{"hooks", p.event, p.group} }

func (p position) place() confedit.Place { return p.groupPlace().Below("hooks", p.handler) }

// An entry is one of kedge's handlers in a hooks file.
type entry struct {
	position
	route   host.Route
	command Command
}

// entries finds kedge's handlers, whoever wrote them.
func (f hooksFile) entries() []entry {
	var all []entry
	events := confedit.Find[confedit.Table](f.Tree, "hooks")
	for _, event := range confedit.Keys(events) {
		for g, groupTree := range confedit.Find[confedit.List](events, event) {
			for h, handlerTree := range confedit.Find[confedit.List](groupTree, "hooks") {
				if command, route, ours := readHandler(handlerTree); ours {
					all = append(all, entry{position{event, g, h}, route, command})
				}
			}
		}
	}
	return all
}

// groupCount returns how many groups an event has.
func (f hooksFile) groupCount(event string) int {
	return len(confedit.Find[confedit.List](f.Tree, "hooks", event))
}

// groupSize returns how many handlers the group at a position has.
func (f hooksFile) groupSize(at position) int {
	return len(confedit.Find[confedit.List](f.Tree, at.place().Parent()...))
}

// command returns how the file's hooks are to start kedge: as usual, unless the
// user has written it so that the file works on each of their machines.
func (f hooksFile) command(usual Command) Command {
	for _, e := range f.entries() {
		if !isPortable(e.command.Program, usual.Program) {
			continue
		}
		if !leadsTo(e.command.Program, usual.Program) {
			f.plan.note("The hooks in %s run %s, which is left as you wrote it. Keep that a copy of %s.",
				f.Path, e.command.Program, usual.Program)
		}
		if e.command.Word == "" && usesVariable(e.command.Program) {
			return Command{Program: e.command.Program, Word: quoteAfterRoot(e.command.Program)} // Only a shell expands it.
		}
		return e.command
	}
	return usual
}

// subscribe leaves kedge with one handler for each wire and no other. An entry
// is brought up to date where it stands, and a new one goes last. It returns the
// entries that it removed.
func (f hooksFile) subscribe(wiring []host.Wire, s spelling) (removed []entry) {
	var taken []position
	for _, w := range wiring {
		at := f.positionFor(w, taken)
		taken = append(taken, at)
		wanted := s.handler(w)
		if f.groupSize(at) > 1 {
			f.setShowing(at.place(), wanted, wanted.String())
		} else {
			f.setShowing(at.groupPlace(), group{Matcher: w.Matcher, Hooks: []handler{wanted}}, wanted.String())
		}
	}
	for _, e := range slices.Backward(f.entries()) {
		if !slices.Contains(taken, e.position) {
			f.retire(e.position)
			removed = append(removed, e)
		}
	}
	return removed
}

// unsubscribe removes all of kedge's entries, and returns them.
func (f hooksFile) unsubscribe() []entry { return f.subscribe(nil, spelling{}) }

// positionFor picks the entry that is to serve a wire, or else a new group.
func (f hooksFile) positionFor(w host.Wire, taken []position) position {
	usable := slices.DeleteFunc(f.entries(), func(e entry) bool {
		if e.event != w.Event || slices.Contains(taken, e.position) {
			return true
		}
		// The matcher of a group that holds someone else's hook is not kedge's to change.
		matcher := confedit.Find[string](f.Tree, e.groupPlace().Below("matcher")...)
		return f.groupSize(e.position) > 1 && matcher != w.Matcher
	})
	if len(usable) == 0 {
		return position{event: w.Event, group: f.groupCount(w.Event)}
	}
	if i := slices.IndexFunc(usable, func(e entry) bool { return e.route == w.Route }); i >= 0 {
		return usable[i].position
	}
	return usable[0].position
}

// retire removes a handler, or leaves an idle one in its place if others must not move.
func (f hooksFile) retire(at position) {
	switch {
	case f.positional && at.handler < f.groupSize(at)-1:
		f.set(at.place(), handler{Type: commandHandler, Command: "exit 0", Timeout: 3})
	case f.groupSize(at) > 1:
		f.remove(at.place())
	case f.positional && at.group < f.groupCount(at.event)-1:
		f.set(at.groupPlace(), group{Hooks: []handler{}})
	default:
		f.remove(at.groupPlace())
	}
}

// report adds the file's hooks to s, and any event that is missing or doubled.
func (f hooksFile) report(s *Status) {
	entries := f.entries()
	for _, e := range entries {
		if e.route == host.Server {
			s.Resident = true
			if server := confedit.Find[string](f.Tree, e.place().Below("server")...); server != serverName {
				s.problem(s.reinstall(), "the %s hook in %s calls the server %s, which only the plugin has", e.event, f.Path, server)
			}
		} else if !slices.Contains(s.Hooks, e.command) {
			s.Hooks = append(s.Hooks, e.command)
		}
	}

	var missing, doubled []string
	for _, w := range s.Host.Wiring() {
		switch countHandlers(entries, w.Event) {
		case 0:
			missing = append(missing, w.Event)
		case 1:
		default:
			doubled = append(doubled, w.Event)
		}
	}
	// A set-up from before StopFailure was wired only misses an offer to hand over.
	missing = slices.DeleteFunc(missing, func(event string) bool { return event == host.StopFailure })
	if len(entries) > 0 && len(missing) > 0 && s.Plugin == "" {
		s.problem(s.reinstall(), "%s has no kedge hook for %s", f.Path, strings.Join(missing, ", "))
	}
	if len(doubled) > 0 {
		s.problem(s.reinstall(), "%s has kedge wired twice for %s", f.Path, strings.Join(doubled, ", "))
	}
}

// countHandlers counts the entries that handle an event. The waker handles
// none, and neither does the server when it hears of a prompt.
func countHandlers(entries []entry, event string) int {
	count := 0
	for _, e := range entries {
		onlyListens := e.route == host.Waker || (e.route == host.Server && e.event == host.UserPromptSubmit)
		if e.event == event && !onlyListens {
			count++
		}
	}
	return count
}
