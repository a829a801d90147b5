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

type dated struct {
	path    string
	written time.Time
	size    int64
}

// list returns a folder's files whose names match, newest first.
func (s *Store) list(folder string, match func(name string) bool) ([]dated, error) {
	if s.Dir == "" {
		return nil, ErrNoHome
	}
	dir := filepath.Join(s.Dir, folder)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []dated
	for _, e := range entries {
		if !match(e.Name()) {
			continue
		}
		if info, err := e.Info(); err == nil {
			files = append(files, dated{filepath.Join(dir, e.Name()), info.ModTime(), info.Size()})
		}
	}
	slices.SortFunc(files, func(a, b dated) int { return b.written.Compare(a.written) })
	return files, nil
}

func isDatabase(name string) bool { return strings.HasSuffix(name, ".db") }

// newest reads a folder's databases, last written first, until it has limit
// values (0: all). It goes on past those that fail.
func newest[T any](s *Store, folder string, limit int, read func(path string) (v T, ok bool, err error)) ([]T, error) {
	files, err := s.list(folder, isDatabase)
	values, errs := []T{}, []error{err}
	for _, f := range files {
		v, ok, err := read(f.path)
		if err != nil {
			errs = append(errs, err)
		} else if ok {
			if values = append(values, v); len(values) == limit {
				break
			}
		}
	}
	return values, errors.Join(errs...)
}

// How long a file is kept after its last write.
const (
	day         = 24 * time.Hour
	keepSession = 90 * day
	keepJob     = 30 * day
)

// Prune removes what has not been written for a long time, for a moment only.
// Threads are looked at on each call, the rest at most once a day.
func (s *Store) Prune(now time.Time) {
	s.PruneThreads(now)
	mark := filepath.Join(s.Dir, "pruned")
	info, err := os.Stat(mark)
	if s.Dir == "" || err == nil && now.Sub(info.ModTime()).Abs() < day {
		return
	}
	if os.WriteFile(mark, nil, 0o600) != nil || os.Chtimes(mark, now, now) != nil || err != nil {
		return
	}
	// Ages count up to the run before this one, so a clock that has leapt ahead costs nothing.
	if info.ModTime().Before(now) {
		now = info.ModTime()
	}
	s.prune(sessionsFolder, now.Add(-keepSession))
	s.prune(jobsFolder, now.Add(-keepJob))
	s.pruneLocks(now.Add(-keepJob))
	s.pruneCheckouts(now.Add(-keepJob))
}

// prune removes a folder's databases last written before cutoff, each with the
// files named after it, and its old damaged files.
func (s *Store) prune(folder string, cutoff time.Time) {
	deadline := time.Now().Add(300 * time.Millisecond)
	files, _ := s.list(folder, func(name string) bool {
		return isDatabase(name) || strings.Contains(name, damagedMark) || strings.HasSuffix(name, originalsSuffix) ||
			strings.HasSuffix(name, copySuffix)
	})
	for _, f := range slices.Backward(files) {
		if !f.written.Before(cutoff) || time.Now().After(deadline) {
			return
		}
		s.pruneFile(f.path, cutoff)
	}
}

func (s *Store) pruneFile(path string, cutoff time.Time) {
	old := func() bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().Before(cutoff)
	}
	if !old() || hasWorktree(path) {
		return
	}
	impatient := Store{Dir: s.Dir}
	err := impatient.locked(path, true, func() error {
		if !old() {
			return ErrUnchanged
		}
		return os.Remove(path)
	})
	if err == nil {
		for _, suffix := range companions {
			_ = os.RemoveAll(path + suffix)
		}
	}
}

// companions are the suffixes of the files that belong to a database.
var companions = []string{".lock", workerSuffix, readerSuffix, cancelSuffix, filesSuffix}

// pruneLocks removes the turns made before cutoff that nobody holds.
func (s *Store) pruneLocks(cutoff time.Time) {
	files, _ := s.list(locksFolder, func(string) bool { return true })
	for _, f := range files {
		if f.written.Before(cutoff) && !(Lock{f.path}).InUse() {
			_ = os.Remove(f.path)
		}
	}
}
