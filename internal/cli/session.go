package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/codex"
	"kedge/internal/host"
	"kedge/state"
)

const recentSessions = 200

// hostSessions returns the conversations whose shell this command runs in,
// latest first. There are two when one host runs inside another.
func hostSessions(store *state.Store) (sessions []*state.Session) {
	for _, h := range host.All() {
		if id := os.Getenv(h.SessionVariable); id != "" {
			sessions = append(sessions, sessionOfShell(store, id))
		}
	}
	slices.SortStableFunc(sessions, func(a, b *state.Session) int { return b.Updated.Compare(a.Updated) })
	return sessions
}

// sessionOfShell also takes a subagent's id, which is what Codex and dsh give its shell.
func sessionOfShell(store *state.Store, id string) *state.Session {
	session, _ := store.Session(id) // unreadable is as good as unknown
	if !session.Stored() {
		recent, _ := store.Sessions(recentSessions)
		if i := slices.IndexFunc(recent, func(s *state.Session) bool { return s.Agent(id) != nil }); i >= 0 {
			return recent[i]
		}
	}
	return session
}

// runByModel reports whether a model, rather than the user, is running kedge in a host's shell.
func runByModel(hosts []*state.Session) bool {
	return slices.ContainsFunc(hosts, func(s *state.Session) bool { return s.Command != nil })
}

// givenSession returns the conversation that --session or the host names, or nil.
func givenSession(c *cli.Context, store *state.Store) (*state.Session, error) {
	hosts, id := hostSessions(store), c.String("session")
	if id == "" {
		if len(hosts) == 0 {
			return nil, nil
		}
		return store.Session(hosts[0].ID)
	}
	session, err := sessionByID(store, id)
	if err == nil && runByModel(hosts) && !slices.ContainsFunc(hosts, func(s *state.Session) bool { return s.ID == session.ID }) {
		return nil, errors.New("a model can reach only its own conversation; leave out --session")
	}
	return session, err
}

// sessionByID also takes the start of a long id, as `kedge status` shows it.
func sessionByID(store *state.Store, id string) (*state.Session, error) {
	named, err := store.SessionsNamed(id)
	if err != nil || len(named) == 0 {
		return &state.Session{ID: id}, err
	}
	return onlyOne(named)
}

// chosenSession is the conversation that a command is about: the given one, or
// else the only one that the user can mean from this folder.
func chosenSession(c *cli.Context, store *state.Store) (*state.Session, error) {
	if session, err := givenSession(c, store); session != nil || err != nil {
		if err == nil && !session.Stored() {
			warn("conversation %s is not one that kedge knows; `kedge status` lists them", session.ID)
		}
		return session, err
	}
	candidates, err := store.Sessions(recentSessions)
	if len(candidates) == 0 {
		return nil, errors.Join(errors.New("there is no conversation yet; start one in a host, or see `kedge try`"), err)
	}
	dir, _ := os.Getwd()
	for _, likelier := range []func(*state.Session) bool{
		func(s *state.Session) bool {
			rel, err := filepath.Rel(s.Project, dir)
			return err == nil && filepath.IsLocal(rel)
		},
		func(s *state.Session) bool { return !s.Ended },
	} {
		if !slices.ContainsFunc(candidates, likelier) {
			break
		}
		candidates = slices.DeleteFunc(candidates, func(s *state.Session) bool { return !likelier(s) })
	}
	session, err := onlyOne(candidates)
	if err == nil && isTerminal(os.Stderr) {
		warn("conversation %s, last active %s in %s", session.ID, ago(session.Updated), session.Project)
	}
	return session, err
}

func onlyOne(candidates []*state.Session) (*state.Session, error) {
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	var list strings.Builder
	for _, s := range candidates[:min(len(candidates), 10)] {
		fmt.Fprintf(&list, "\n  %s  %s  %s  %s", clip(s.ID, 60), ago(s.Updated), clip(s.Project, 40), clip(s.Anchor.Task, 50))
	}
	return nil, fmt.Errorf("which conversation? Give one of these to --session:%s", &list)
}

// shellCaller says who asks for Codex on the command line. In a host's shell
// the conversation's limits hold, whoever typed the command.
func shellCaller(c *cli.Context, store *state.Store) (codex.Caller, error) {
	var caller codex.Caller
	for i, session := range hostSessions(store) {
		in := codex.CallerIn(session)
		if i == 0 {
			caller = in
		}
		caller.ReadOnly = caller.ReadOnly || in.ReadOnly || session.Command != nil && session.Command.ReadOnly
		caller.Rollout = cmp.Or(caller.Rollout, in.Rollout)
		caller.Threads = append(caller.Threads, session.ID)
	}
	session, err := givenSession(c, store)
	if session != nil {
		caller.Session = session.ID
	}
	return caller, err
}
