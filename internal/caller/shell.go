package caller

import (
	"os"
	"slices"

	"kedge/internal/host"
	"kedge/state"
)

// recentSessions is how many conversations are searched for a subagent.
const recentSessions = 200

// InShell returns whoever runs this process from a shell. In a host's shell the
// conversation's limits hold, whoever typed the command.
func InShell(store *state.Store) Caller {
	type shell struct {
		Caller
		session *state.Session
	}
	// There are two when one host runs inside another.
	var shells []shell
	for _, h := range host.All() {
		if id := os.Getenv(h.SessionVariable); id != "" {
			session := sessionOfShell(store, id)
			if !session.Stored() {
				session.Host = h.Name
			}
			shells = append(shells, shell{inShellOf(session, id), session})
		}
	}
	if len(shells) == 0 {
		return Caller{}
	}
	slices.SortStableFunc(shells, func(a, b shell) int { return b.session.Updated.Compare(a.session.Updated) })
	c := shells[0].Caller
	for _, outer := range shells[1:] {
		c.outer = append(c.outer, outer.Caller)
		c.Typed = c.Typed && outer.Typed
		c.ReadOnly = c.ReadOnly || outer.ReadOnly
		c.Threads = append(c.Threads, outer.Threads...)
	}
	return c
}

// sessionOfShell also takes a subagent's id, which is what Codex and dsh give its shell.
func sessionOfShell(store *state.Store, id string) *state.Session {
	session, _ := store.Session(id) // One that is unreadable is as good as unknown.
	if session.Stored() {
		return session
	}
	recent, _ := store.Sessions(recentSessions)
	for _, parent := range recent {
		if parent.Agent(id) != nil {
			return parent
		}
	}
	return session
}

// inShellOf returns who runs a command in the shell that a host has labelled with id.
func inShellOf(session *state.Session, id string) Caller {
	var use state.ToolUse
	if session.Command != nil {
		use = *session.Command
	}
	c := In(session, use)
	c.Threads = []string{session.ID}
	if c.host().NamesSubagentToShell {
		c.Agent = ""
	}
	if id != session.ID {
		c.Agent = id
		return c
	}
	c.Typed = !modelHasShell(session)
	if c.Typed {
		c.ToolUse = state.ToolUse{}
	}
	return c
}

// modelHasShell reports whether a command of the model's may be running. A
// command that the user types into the host's shell passes through no hook.
func modelHasShell(session *state.Session) bool {
	if session.Command == nil {
		return false
	}
	if agent := session.Agent(session.Command.Agent); agent != nil && agent.Live() {
		return true
	}
	return !host.Transcript(session.Transcript).Interrupted()
}

// NoteCommand records in a conversation that its model is about to run a shell
// command. Any command may be a script that runs kedge, but a write for each
// would be slow. So one that does not name kedge is recorded only if it is the
// first of its turn, or if it would otherwise get more than it should.
func NoteCommand(session *state.Session, use state.ToolUse, namesKedge bool) {
	last := session.Command
	if last == nil || namesKedge {
		session.Command = &use
		return
	}
	if last.Asked {
		// The question may still be open while other agents work. Once the
		// same agent goes on, its answer is spent.
		if use.Agent == last.Agent {
			session.Command = &use
		}
		return
	}
	fromSubagent := use.Agent != "" && last.Agent == ""
	lessTrusted := host.IsReadOnlyAgent(use.AgentType) && !host.IsReadOnlyAgent(last.AgentType)
	if fromSubagent || lessTrusted || (use.Agent == last.Agent && use.Mode != last.Mode) {
		session.Command = &use
	}
}
