package checkout

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

// partName is the name of a file while it is being written. It is always the
// same, so that the next run can remove one that a killed run has left.
const partName = ".kedge-part"

// A writer carries out plans in a checkout. Its root keeps links from leading it elsewhere.
type writer struct {
	root     *os.Root
	contents contents
}

// removeParts removes any half-written file beside the named ones.
func (w writer) removeParts(names []string) {
	parts := map[string]bool{}
	for _, name := range names {
		parts[path.Join(path.Dir(name), partName)] = true
	}
	for part := range parts {
		_ = removeIn(w.root, part)
	}
}

// write removes first and creates afterwards, since a name may pass from a
// file to a folder, or to another spelling of itself.
func (w writer) write(p plan) error {
	names := slices.Sorted(maps.Keys(p.to))
	for _, name := range names {
		if from := p.from[name]; from.isFolder() {
			_ = w.root.Chmod(name, from.mode|0o700) // It may have been made read-only.
		}
	}
	for _, name := range slices.Backward(names) {
		if err := w.clear(name, p.from[name], p.to[name]); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := w.create(name, p.from[name], p.to[name]); err != nil {
			return err
		}
	}
	for _, name := range slices.Backward(names) {
		if to := p.to[name]; to.isFolder() {
			if err := w.root.Chmod(name, to.mode); err != nil {
				return err
			}
		}
	}
	return nil
}

// clear removes what stands at name, unless create can replace it in one step.
func (w writer) clear(name string, from, to entry) error {
	switch {
	case from.isFolder() && to.isAbsent():
		// The folder stays if it holds other files, such as ignored ones.
		if removeIn(w.root, name) != nil {
			_ = w.root.Chmod(name, from.mode)
		}
	case from.isFolder() && to.isFile(), from.isFile() && !to.isFile():
		return removeIn(w.root, name)
	}
	return nil
}

func (w writer) create(name string, from, to entry) error {
	switch {
	case to.isAbsent():
		return nil
	case to.isFolder():
		return w.root.MkdirAll(name, 0o777)
	}
	if _, err := w.root.Lstat(name); err == nil && !from.isFile() {
		return fmt.Errorf("another file has taken the name %s", name)
	}
	if err := w.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	content, err := os.Open(w.contents.path(to.id))
	if err != nil {
		return err
	}
	defer content.Close()

	part := path.Join(path.Dir(name), partName)
	err = createFile(w.root, part, to.mode, content)
	if err == nil {
		err = w.root.Rename(part, name)
	}
	if err != nil {
		_ = removeIn(w.root, part)
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return nil
}

// createFile makes a new file with exactly that mode, or a link whose target is the content.
func createFile(root *os.Root, name string, mode fs.FileMode, content io.Reader) error {
	if mode&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return root.Symlink(string(target), name)
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Chmod(mode), f.Close())
}
