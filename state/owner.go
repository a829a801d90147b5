package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrOwner marks a store, or a file in it, that belongs to another user.
var ErrOwner = errors.New("belongs to another user")

// refuseRoot returns an error if this process is root and dir is in
// another user's folder, as under sudo. That user could not open the files
// that root would make there.
func refuseRoot(dir string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	info, err := os.Stat(dir)
	for err != nil && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		info, err = os.Stat(dir)
	}
	if err != nil || isOwn(info) {
		return nil
	}
	return fmt.Errorf("%s %w, who could not use files that root makes there; "+
		"run kedge without sudo, or give root its own KEDGE_HOME", dir, ErrOwner)
}

// checkOwners finds a file in the store that this user may not open because it is another's.
func (s *Store) checkOwners() error {
	return filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // The other checks name what cannot be read.
		}
		info, err := entry.Info()
		if err != nil || isOwn(info) {
			return nil
		}
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrPermission) {
			return fmt.Errorf("%s %w, as after a run under sudo; take the store back with `sudo chown -R %d` on %s",
				path, ErrOwner, os.Geteuid(), s.Dir)
		}
		_ = file.Close()
		return nil
	})
}
