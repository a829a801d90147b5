package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// maxFileSize leaves room for Claude Code's .claude.json, which grows with use.
const maxFileSize = 64 << 20

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// writable asks the system, since the mode does not tell of a read-only mount or another owner.
func writable(path string) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return false
	}
	f.Close()
	return true
}

// resolve follows the links in path, also to a file that does not exist yet.
func resolve(path string) string {
	const maxLinks = 40
	for range maxLinks {
		dir := filepath.Dir(path)
		if dir == path {
			break
		}
		if full, err := filepath.EvalSymlinks(dir); err == nil {
			dir = full
		} else if !exists(dir) {
			dir = resolve(dir)
		}
		path = filepath.Join(dir, filepath.Base(path))
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if filepath.IsAbs(link) {
			path = link
		} else {
			path = filepath.Join(dir, link)
		}
	}
	return path
}

// readFile returns nil for a file that does not exist.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, Problem{path + " is not an ordinary file of at most 64 MiB", "move it away"}
	}
	return os.ReadFile(path)
}

// writeFile replaces a file in one step and keeps its mode and owner. A new file gets mode.
// One with several hard links, or mounted into a container, can only be written in place.
func writeFile(path string, data []byte, mode fs.FileMode) error {
	old, err := os.Stat(path)
	if err == nil && hardLinked(path, old) {
		return os.WriteFile(path, data, mode)
	}
	staged, err := stage(path, data, mode, old)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	err = os.Rename(staged, path)
	if errors.Is(err, syscall.EBUSY) {
		return os.WriteFile(path, data, mode)
	}
	return err
}

// stage writes data beside path, synced, with the mode and owner of like unless
// that is nil. The name is fixed, so what a killed run leaves is used up by the next.
func stage(path string, data []byte, mode fs.FileMode, like fs.FileInfo) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	staged := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".kedge-new")
	_ = os.Remove(staged)
	f, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	if like != nil {
		// Some file systems, such as a Windows drive in WSL, have neither.
		copyOwner(f, like)
		_ = f.Chmod(like.Mode().Perm())
	}
	_, err = f.Write(data)
	err = errors.Join(err, f.Sync(), f.Close())
	if err != nil {
		_ = os.Remove(staged)
	}
	return staged, err
}
