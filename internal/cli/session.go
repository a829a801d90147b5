package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"kedge/internal/caller"
	"kedge/internal/folder"
	"kedge/state"
)

// givenSession returns the conversation that --session or the host names, or nil.
func givenSession(c *cli.Context, store *state.Store) (*state.Session, error) {
	return sessionFor(caller.InShell(store), c.String("session"), store)
}

// sessionFor returns the conversation that a caller names, or else its own, or nil.
func sessionFor(who caller.Caller, id string, store *state.Store) (*state.Session, error) {
	if id == "" && who.Session == "" {
		return nil, nil
	}
	if id == "" {
		return store.Session(who.Session)
	}
	session, err := sessionByID(store, id)
	if err != nil {
		return nil, err
	}
	if err := who.MayReach(session.ID); err != nil {
		return nil, err
	}
	return session, nil
}

// sessionByID also takes the start of a long id, as `kedge status` shows it.
func sessionByID(store *state.Store, id string) (*state.Session, error) {
	named, err := store.SessionsNamed(id)
	if err != nil || len(named) == 0 {
		return &state.Session{ID: id}, err
	}
	return onlyOne(named)
}

// chosenSession is the conversation that a command changes: the given one, or
// else the only one that the user can mean from this folder.
func chosenSession(c *cli.Context, store *state.Store) (*state.Session, error) {
	return findSession(c, store, func(inFolder []*state.Session) []*state.Session {
		return prefer(inFolder, func(s *state.Session) bool { return !s.Ended })
	})
}

// latestSession is the conversation that a command only reads: the given one,
// or else the latest in this folder.
func latestSession(c *cli.Context, store *state.Store) (*state.Session, error) {
	return findSession(c, store, func(inFolder []*state.Session) []*state.Session { return inFolder[:1] })
}

// findSession returns the given conversation, or the one that narrow leaves of
// those in this folder. They come to it newest first.
func findSession(c *cli.Context, store *state.Store, narrow func([]*state.Session) []*state.Session) (*state.Session, error) {
	session, err := givenSession(c, store)
	if err != nil {
		return nil, err
	}
	if session != nil {
		if !session.Stored() {
			warn("%v", unknownSession(session.ID))
		}
		return session, nil
	}
	candidates, err := lastUsedSessions(store)
	if len(candidates) == 0 {
		return nil, errors.Join(errors.New("there is no conversation yet; start one in a host, or see `kedge try`"), err)
	}
	if slices.ContainsFunc(candidates, inThisFolder) {
		candidates = narrow(prefer(candidates, inThisFolder))
	}
	session, err = onlyOne(candidates)
	if err == nil {
		nameChoice(session)
	}
	return session, err
}

func unknownSession(id string) error {
	return fmt.Errorf("conversation %s is not one that kedge knows; `kedge status` lists them", id)
}

// lastUsedSessions returns the recent conversations, the one last used first.
func lastUsedSessions(store *state.Store) ([]*state.Session, error) {
	sessions, err := store.Sessions(state.SearchedSessions)
	slices.SortStableFunc(sessions, func(a, b *state.Session) int { return b.LastUsed().Compare(a.LastUsed()) })
	return sessions, err
}

// nameChoice tells a user at a terminal which conversation was picked for them.
func nameChoice(session *state.Session) {
	if isTerminal(os.Stderr) {
		warn("conversation %s, last active %s in %s", session.ID, ago(session.LastUsed()), session.Project)
	}
}

func inThisFolder(s *state.Session) bool {
	dir, _ := os.Getwd() // With no folder, no conversation is in it.
	_, below := folder.Rel(s.Project, dir)
	return below
}

// prefer returns the conversations that pass a test, or all if none does.
func prefer(sessions []*state.Session, test func(*state.Session) bool) []*state.Session {
	if !slices.ContainsFunc(sessions, test) {
		return sessions
	}
	return slices.DeleteFunc(sessions, func(s *state.Session) bool { return !test(s) })
}

func onlyOne(candidates []*state.Session) (*state.Session, error) {
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	var list strings.Builder
	for _, s := range candidates[:min(len(candidates), 10)] {
		fmt.Fprintf(&list, "\n  %s  %s  %s  %s", clip(s.ID, 60), ago(s.LastUsed()), clip(s.Project, 40), clip(s.Anchor.Subject(), 50))
	}
	return nil, fmt.Errorf("which conversation? Give one of these to --session:%s", &list)
}

// shellCaller says who asks for Codex on the command line, and for which conversation.
func shellCaller(c *cli.Context, store *state.Store) (caller.Caller, error) {
	who := caller.InShell(store)
	session, err := sessionFor(who, c.String("session"), store)
	if session != nil {
		who.Session = session.ID
	}
	return who, err
}
