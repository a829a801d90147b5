package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"kedge/internal/access"
	"kedge/internal/caller"
	"kedge/state"
)

// CopyProjectLimits gives a job's new worktree the settings and rules of Codex's
// that hold in the job's folder. It lacks them if Git ignores them.
func CopyProjectLimits(job state.Job, rights caller.Rights) error {
	rights = rights.In(job.Checkout)
	top := access.Path(job.Checkout)
	for dir := access.Path(job.Dir); dir != access.Root && access.Covers(top, dir); dir = access.Parent(dir) {
		settings := dir + "/.codex"
		rules, _ := fs.Glob(os.DirFS(filepath.FromSlash(settings)), "rules/*.rules") // The pattern is sound.
		for _, name := range append(rules, "config.toml") {
			from := settings + "/" + name
			to, _ := access.Move(from, top, access.Path(job.Worktree))
			if rights.MayRead(from) != nil || access.Exists(to) || len(access.Links(to)) > 0 {
				continue
			}
			if err := copyFile(filepath.FromSlash(from), filepath.FromSlash(to)); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyFile does nothing unless from is a plain file.
func copyFile(from, to string) error {
	if info, err := os.Stat(from); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, data, 0o600))
}
