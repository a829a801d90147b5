package codex

import (
	"fmt"
	"path/filepath"

	"kedge/internal/caller"
	"kedge/internal/checkout"
	"kedge/internal/guard"
	"kedge/internal/host"
)

// permit says why the caller cannot have a changeset applied or reverted, if it
// cannot. A model is held to the same limits and rules as for its own edits.
func (a *alteration) permit(set *checkout.Changeset, revert bool) error {
	who := a.rights.Caller
	if who.IsUser() {
		return nil
	}
	var files []host.File
	for _, f := range set.Files() {
		file := host.File{Path: filepath.Join(a.user.Top, f.Name), Access: host.Writes}
		if (f.Removed && !revert) || (f.Added && revert) {
			file.Access = host.Deletes
		}
		if err := a.rights.MayChange(file.Path); err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		files = append(files, file)
	}
	bans, err := a.bansOn(who, a.job.Dir)
	if err != nil {
		return err
	}
	if breaches := bans.CheckFiles(files, a.rights.ProjectOf(a.job.Dir)); len(breaches) > 0 {
		return fmt.Errorf("%s\nThe user can run this command in a terminal", breaches[0].Reason())
	}
	return nil
}

// bansOn returns what the conversation's rules forbid a caller to do in dir. The user is not bound by them.
func (r Runner) bansOn(who caller.Caller, dir string) (guard.Policy, error) {
	if who.IsUser() || !r.Settings.GuardIsOn() {
		return guard.Policy{}, nil
	}
	rules, err := r.anchorOf(who.Session, dir)
	if err != nil {
		return guard.Policy{}, fmt.Errorf("reading the conversation's rules: %w", err)
	}
	return guard.For(rules), nil
}
