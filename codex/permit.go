package codex

import (
	"fmt"
	"path/filepath"

	"kedge/internal/checkout"
)

// permit says why the caller cannot have a changeset applied or reverted, if it cannot.
func (a *alteration) permit(set *checkout.Changeset, revert bool) error {
	for _, f := range set.Files() {
		if err := a.rights.MayChange(filepath.Join(a.user.Top, f.Name)); err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
	}
	return nil
}
