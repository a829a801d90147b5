package codex

import (
	"cmp"
	"fmt"
	"path/filepath"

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
	if !a.Settings.Guard.Enabled {
		return nil
	}
	rules, err := a.anchorOf(who.Session, a.job.Dir)
	if err != nil {
		return fmt.Errorf("reading the conversation's rules: %w", err)
	}
	if breaches := guard.For(rules).CheckFiles(files, cmp.Or(a.rights.Folder, a.user.Top)); len(breaches) > 0 {
		return fmt.Errorf("%s\nThe user can run this command in a terminal", breaches[0].Reason())
	}
	return nil
}
