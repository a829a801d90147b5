package codex

import (
	"context"
	"path/filepath"
	"strings"

	"kedge/internal/caller"
	"kedge/state"
)

// A Diff shows what a job has changed.
type Diff struct {
	// Patch is what `git diff` would print. Its paths count from the top of the checkout.
	Patch string `json:"patch"`
	// Note is what a reader must know beside the patch, if anything.
	Note string `json:"note,omitempty"`
}

// Diff returns an ended job's changes, as far as the caller may read the files.
func (r Runner) Diff(ctx context.Context, who caller.Caller, j state.Job) (Diff, error) {
	set, err := r.changesOf(ctx, j)
	if err != nil {
		return Diff{}, err
	}
	rights, err := who.Rights(r.Settings.Codex)
	if err != nil {
		return Diff{}, err
	}
	c, err := r.openCheckout(ctx, j.Checkout)
	if err != nil {
		return Diff{}, err
	}
	bans, err := r.bansOn(who, j.Dir)
	if err != nil {
		return Diff{}, err
	}
	project := rights.ProjectOf(j.Dir)
	shown := set.Only(readableBy(rights, j.Checkout)).Only(func(name string) bool {
		return !bans.ForbidsReading(filepath.Join(j.Checkout, name), project)
	})
	var patch strings.Builder
	if err := shown.Diff(ctx, c.Git, &patch); err != nil {
		return Diff{}, err
	}

	var notes []string
	if len(set.Files()) == 0 {
		notes = append(notes, "Job "+j.ID+" changed no files, other than any that Git ignores.")
	}
	if withheld := len(set.Files()) - len(shown.Files()); withheld > 0 {
		notes = append(notes, "This leaves out "+countFiles(withheld)+" that this conversation may not read.")
	}
	if j.Partial != "" {
		notes = append(notes, "The changes were recorded some time after the job, so they may include later edits.")
	}
	return Diff{Patch: patch.String(), Note: strings.Join(notes, " ")}, nil
}

// readableBy returns a test of whether rights allow reading a file of the checkout at top.
func readableBy(rights caller.Rights, top string) func(name string) bool {
	rights = rights.In(top)
	return func(name string) bool { return rights.MayRead(filepath.Join(top, name)) == nil }
}
