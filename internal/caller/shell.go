package caller

import (
	"os"
	"slices"
	"strings"
	"time"

	"kedge/internal/host"
	"kedge/state"
)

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
			shells = append(shells, shell{inShellOf(store, session, id), session})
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
	recent, _ := store.Sessions(state.SearchedSessions)
	for _, parent := range recent {
		if parent.Agent(id) != nil {
			return parent
		}
	}
	return session
}

// inShellOf returns who runs a command in the shell that a host has labelled with id.
func inShellOf(store *state.Store, session *state.Session, id string) Caller {
	use, byModel := store.ShellUse(session)
	// A command that the user types passes through no hook. And when the user
	// breaks off a turn, no event tells that the model has left the shell.
	if session.Shell.Lingers {
		byModel = true
	} else if byModel && !isLive(session, use.Agent) {
		byModel = !host.Transcript(session.Transcript).Interrupted()
	}
	if !byModel {
		use = state.ToolUse{}
	}
	c := In(session, use)
	c.Threads = []string{session.ID}
	c.Typed = !byModel && id == session.ID
	if id != session.ID {
		c.Agent = id
	} else if c.host().NamesSubagentToShell {
		c.Agent = ""
	}
	return c
}

func isLive(session *state.Session, agent string) bool {
	a := session.Agent(agent)
	return a != nil && a.Live()
}

// NoteCommand records that a conversation's model is about to run a shell
// command. Any command may be a script that runs kedge.
//
// Claude Code gives all its agents' shells one label, and they work at once. So
// a command that does not name kedge leaves another agent's record in place if
// that one awaits the user's answer or is trusted less.
func NoteCommand(store *state.Store, session *state.Session, use state.ToolUse, namesKedge bool) error {
	last, found := store.ShellUse(session)
	if found && last == use {
		return nil
	}
	if found && !namesKedge && use.Agent != last.Agent {
		lessTrusted := use.Agent == "" || host.IsReadOnlyAgent(last.AgentType)
		if last.Asked || (lessTrusted && isLive(session, last.Agent)) {
			return nil
		}
	}
	return store.NoteShell(session, use)
}

// LeaveShell notes that the model has no command in the shell, unless one from an earlier turn lingers.
func LeaveShell(session *state.Session) {
	if !session.Shell.Lingers {
		session.Shell.LeftAt = time.Now()
	}
}

// EndTurn notes that the model has left the shell to the user. It has not if
// one of its commands that run on in the background may yet start kedge.
func EndTurn(session *state.Session, background []string) {
	session.Shell.Lingers = slices.ContainsFunc(background, startsKedgeLater)
	LeaveShell(session)
}

// startsKedgeLater reports whether a command names kedge after another part of it has ended.
func startsKedgeLater(command string) bool {
	before := command[:max(strings.LastIndex(command, "kedge"), 0)]
	return strings.ContainsAny(before, ";&|\n")
}
