package install

import (
	"context"
	"os"
	"slices"
)

// Apply carries the plan out. Hosts write to their files while the user reads a
// preview, so it plans again, and goes on only if the edits are the ones shown.
func (p *Plan) Apply() error {
	if len(p.Changes()) == 0 && p.beforeWrites == nil && p.afterWrites == nil {
		return nil
	}
	if err := os.MkdirAll(p.Backups(), 0o700); err != nil {
		return err
	}
	release, err := p.Store.NamedLock("install").Take(context.Background())
	if err != nil {
		return err
	}
	defer release()

	fresh, err := p.plan(p.layOut)
	if err != nil {
		return err
	}
	for _, c := range fresh.Changes() {
		if !p.showed(c) {
			return changedMeanwhile(c.Path)
		}
	}
	return fresh.write()
}

// showed reports whether the plan's preview had the same edits for a file.
func (p *Plan) showed(c *Change) bool {
	return slices.ContainsFunc(p.files, func(shown *Change) bool {
		return shown.Path == c.Path && slices.Equal(shown.Edits, c.Edits)
	})
}

func changedMeanwhile(path string) error {
	return Problem{path + " was changed meanwhile, and is left as it is", "run the command again"}
}

func (p *Plan) write() error {
	if p.beforeWrites != nil {
		if err := p.beforeWrites(); err != nil {
			return err
		}
	}
	for _, c := range p.Changes() {
		if err := p.commit(c); err != nil {
			return err
		}
	}
	if p.afterWrites != nil {
		if err := p.afterWrites(); err != nil {
			return err
		}
	}
	if p.undo {
		p.receipt.forget(p.files)
	}
	return p.receipt.save()
}

// commit saves the backup and the receipt first, so a run that is killed can be finished or undone.
func (p *Plan) commit(c *Change) error {
	if c.real == p.Program {
		return p.commitProgram(c)
	}
	backup, err := p.receipt.backUp(c)
	if err != nil {
		return err
	}
	if !p.undo {
		if err := p.receipt.noteWrite(c, backup); err != nil {
			return err
		}
	}
	now, err := readFile(c.real)
	if err != nil || !sameFile(now, c.before) {
		return changedMeanwhile(c.Path)
	}
	if c.after == nil {
		return os.Remove(c.real)
	}
	return writeFile(c.real, c.after, 0o600)
}
