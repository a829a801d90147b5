// Package caller is the one home of who asks kedge for something, and of what
// they may do.
//
// A [Caller] is worked out from a hook event, an MCP call or a shell's
// environment, which is quick. Its [Rights] to files and commands are read from
// its host's settings, and only when they are needed.
package caller

import (
	"errors"
	"os"
	"slices"
	"strconv"

	"kedge/internal/anchor"
	"kedge/internal/host"
	"kedge/state"
)

// A Caller is whoever asks. The zero value is the user at a terminal.
type Caller struct {
	// Model is set for a call from within a host, where the limits of the
	// conversation's model hold.
	Model bool
	// Typed is set if it is the user who typed the command into the host's shell.
	Typed bool

	Host    string // "": not known
	Session string // "": not known
	Project string // where the host was started; "": not known, so a model may not write
	state.ToolUse

	// ReadOnly is set in plan mode and in a read-only sandbox.
	ReadOnly bool
	// Threads are the ids and the thread source that the host gave for this
	// call. They tell a Codex that is itself a job.
	Threads []string

	process    int             // the host's, whose flags may hold limits
	transcript host.Transcript // the host's record of the conversation
	sandbox    string          // a calling Codex's permission profile, as JSON
	modelName  string          // a calling Codex's model
	sources    []string        // the conversations that this one has taken over from
	outer      []Caller        // the models of the hosts that this one's runs inside
}

// In returns the model of a conversation, as it uses a tool.
func In(session *state.Session, use state.ToolUse) Caller {
	c := Caller{
		Model:      true,
		Host:       session.Host,
		Session:    session.ID,
		Project:    session.Project,
		ToolUse:    use,
		ReadOnly:   session.ReadOnly || IsReadOnlyMode(use.Mode),
		sources:    session.Handoff.Sources,
		transcript: host.Transcript(session.Transcript),
	}
	c.process, _ = strconv.Atoi(os.Getenv(c.host().ProcessVariable))
	return c
}

// IsReadOnlyMode reports whether a host's permission mode lets its model change nothing.
func IsReadOnlyMode(mode string) bool { return mode == host.ModePlan || mode == host.ModeReadOnly }

func (c Caller) host() host.Host {
	h, _ := host.Named(c.Host)
	return h
}

// IsUser reports whether the user asks in person.
func (c Caller) IsUser() bool { return !c.Model || c.Typed }

// Owns reports whether the caller may read, resume or cancel a job. The user may
// do so with any. Models whose conversation is not known share the jobs that
// such models started.
func (c Caller) Owns(j state.Job) bool {
	if !c.Model {
		return true
	}
	if c.Session == "" {
		return j.Session == "" && j.ByModel
	}
	return j.Session == c.Session || slices.Contains(c.sources, j.Session)
}

// MayReach says why the caller cannot name a conversation, if it cannot.
func (c Caller) MayReach(session string) error {
	if c.IsUser() || session == c.Session {
		return nil
	}
	for _, outer := range c.outer {
		if session == outer.Session {
			return nil
		}
	}
	return errors.New("a model can reach only its own conversation; leave out --session")
}

// Source is the standing of what the caller adds to an anchor.
func (c Caller) Source() anchor.Source {
	if c.IsUser() {
		return anchor.User
	}
	return anchor.Model
}

// An Edit is a change to an anchor that not every caller may make.
type Edit int

// The edits that are restricted.
const (
	SetTask      Edit = iota // set or drop the task
	Clear                    // empty the anchor
	ProjectRules             // add or remove a rule of the whole project
	Handoff                  // take over from another conversation
)

// MayEditAnchor says why the caller cannot make an edit, if it cannot.
func (c Caller) MayEditAnchor(edit Edit) error {
	switch {
	case c.IsUser():
		return nil
	case edit == Clear:
		return errors.New("only the user can clear the anchor")
	case edit == ProjectRules:
		return errors.New("only the user can add or remove a project rule")
	case edit == Handoff:
		return errors.New("only the user can hand a conversation over")
	case c.Agent != "":
		return errors.New("a subagent cannot change the conversation's task")
	}
	return nil
}
