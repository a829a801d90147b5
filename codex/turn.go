package codex

import (
	"context"
	"path/filepath"
	"strings"

	"kedge/internal/caller"
	"kedge/internal/checkout"
	"kedge/internal/text"
	"kedge/state"
)

// maxTurnDiff is how many bytes of a turn's diff a reviewer is given.
const maxTurnDiff = 200_000

// A Turn is what has changed in a checkout since a conversation's turn began,
// whether or not it was committed.
type Turn struct {
	// Digest is the same for turns that made the same changes.
	Digest string

	Top   string   // of the checkout
	Files []string // relative to Top
	Diff  string   // up to maxTurnDiff
	Cut   bool     // the whole diff is longer
}

func turnSnapshot(session string) string { return "turn-" + state.Hash(session) }

// BeginTurn takes a snapshot of the caller's checkout, and returns the
// checkout's top. Outside Git it does nothing, and returns "".
func (r Runner) BeginTurn(ctx context.Context, who caller.Caller) (top string, err error) {
	rights, err := who.Rights(r.Settings.Codex)
	if err != nil {
		return "", err
	}
	top = checkoutOf(rights.Folder)
	if top == "" {
		return "", nil
	}
	c, err := r.openCheckout(ctx, top)
	if err != nil {
		return "", err
	}
	err = r.withCache(ctx, c, func() error { return c.Snapshot(ctx, turnSnapshot(who.Session)) })
	if err != nil {
		return "", err
	}
	return top, nil
}

// TurnSoFar returns what has changed since BeginTurn, among the files that the
// caller may read. It returns nil if that is nothing.
func (r Runner) TurnSoFar(ctx context.Context, who caller.Caller, top string) (turn *Turn, err error) {
	rights, err := who.Rights(r.Settings.Codex)
	if err != nil {
		return nil, err
	}
	c, err := r.openCheckout(ctx, top)
	if err != nil {
		return nil, err
	}
	err = r.withCache(ctx, c, func() error {
		set, err := c.Since(ctx, turnSnapshot(who.Session), filepath.Join(c.Cache, "turn"))
		if err != nil {
			return err
		}
		defer set.Delete() //nolint:errcheck // The next turn replaces what is left.
		turn, err = newTurn(ctx, c, set.Only(readableBy(rights, top)))
		return err
	})
	return turn, err
}

func newTurn(ctx context.Context, c checkout.Checkout, set *checkout.Changeset) (*Turn, error) {
	turn := &Turn{Digest: set.Digest(), Top: c.Top}
	for _, f := range set.Files() {
		turn.Files = append(turn.Files, f.Name)
	}
	if len(turn.Files) == 0 {
		return nil, nil
	}
	var diff strings.Builder
	err := set.Diff(ctx, c.Git, &diff)
	turn.Diff = text.Head(diff.String(), maxTurnDiff)
	turn.Cut = diff.Len() > maxTurnDiff
	return turn, err
}

// ForgetTurn removes the snapshot that BeginTurn took. It runs no git.
func (r Runner) ForgetTurn(ctx context.Context, session, top string) error {
	c := r.workplace(state.Job{Checkout: top})
	return r.withCache(ctx, c, func() error { return c.Forget(turnSnapshot(session)) })
}

func (t *Turn) subject() subject {
	return subject{
		title: "Review this turn's changes",
		prompt: "Review the changes in the diff above, which were made in this repository in the last turn. " +
			"Some may be committed already. Any other uncommitted change was there before and is not under review. " +
			"Read the files for context.",
		quoted: !t.Cut,
	}
}

// quote writes out the changes, since a reviewer cannot read the snapshots. It
// leaves out the files that are closed to the reviewer.
func (t *Turn) quote(closed func(path string) bool) string {
	var shown, withheld []string
	for _, name := range t.Files {
		if closed(filepath.Join(t.Top, name)) {
			withheld = append(withheld, name)
		} else {
			shown = append(shown, name)
		}
	}
	quote := "<diff>\n" + checkout.DiffWithout(t.Diff, withheld) + "\n</diff>\n\n"
	if len(withheld) > 0 {
		quote += "The diff leaves out " + countFiles(len(withheld)) + " that you may not read and need not review.\n\n"
	}
	if t.Cut {
		quote += "The diff was cut there. These are all the changed files; read those that it does not show:\n" +
			text.Head(strings.Join(shown, "\n"), maxTurnDiff) + "\n\n"
	}
	return quote
}
