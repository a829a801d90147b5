package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// replaceFile writes a private file so that it appears whole or not at all.
func replaceFile(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(file+".part", data, 0o600); err != nil {
		return err
	}
	return os.Rename(file+".part", file)
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// removeFile removes a file, if there is one.
func removeFile(file string) error {
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// removeAll is like os.RemoveAll, but also removes what a job has made
// read-only, and works under Wine. It follows no link.
func removeAll(file string) error {
	if info, err := os.Lstat(file); err == nil && info.IsDir() {
		_ = os.Chmod(file, 0o700)
		children, _ := os.ReadDir(file) // If that fails, so does the removal below.
		for _, child := range children {
			if err := removeAll(filepath.Join(file, child.Name())); err != nil {
				return err
			}
		}
	}
	return removeFile(file)
}
