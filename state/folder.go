package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A storedFile is one file in a folder of the store.
type storedFile struct {
	path    string
	written time.Time
	size    int64
}

// list returns a folder's files whose names match, newest first.
func (s *Store) list(folder string, match func(name string) bool) ([]storedFile, error) {
	dir := filepath.Join(s.Dir, folder)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []storedFile
	for _, e := range entries {
		if !match(e.Name()) {
			continue
		}
		info, err := e.Info()
		if err != nil {
			continue // It was removed a moment ago.
		}
		files = append(files, storedFile{path: filepath.Join(dir, e.Name()), written: info.ModTime(), size: info.Size()})
	}
	slices.SortFunc(files, func(a, b storedFile) int { return b.written.Compare(a.written) })
	return files, nil
}

func isDatabase(name string) bool { return strings.HasSuffix(name, ".db") }

// newest reads a folder's databases, last written first, until it has limit
// values, or all of them if limit is 0. It goes on past those that fail.
func newest[T any](s *Store, folder string, limit int, read func(path string) (v T, ok bool, err error)) ([]T, error) {
	files, err := s.list(folder, isDatabase)
	errs := []error{err}
	values := []T{}
	for _, f := range files {
		v, ok, err := read(f.path)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		if !ok {
			continue
		}
		values = append(values, v)
		if len(values) == limit {
			break
		}
	}
	return values, errors.Join(errs...)
}
