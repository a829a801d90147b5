package state

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// How long a file is kept after its last write.
const (
	day         = 24 * time.Hour
	keepSession = 90 * day
	keepJob     = 30 * day
	keepCall    = day
)

// Prune removes old files, and takes only a moment. It looks at the proxy's
// threads on each call, and at the rest once a day.
func (s *Store) Prune(now time.Time) {
	s.PruneThreads(now)
	lastRun, due := s.beginDailyRun(now)
	if !due {
		return
	}
	// Ages count up to the last run, so a clock that has leapt ahead removes nothing.
	if lastRun.Before(now) {
		now = lastRun
	}
	s.prune(sessionsFolder, now.Add(-keepSession))
	s.prune(jobsFolder, now.Add(-keepJob))
	s.pruneCalls(now.Add(-keepCall))
	s.pruneLocks(now.Add(-keepJob))
	s.pruneCheckouts(now.Add(-keepJob))
}

// beginDailyRun reports whether a day has passed since the last run, and if so
// notes this one. The very first run only notes itself.
func (s *Store) beginDailyRun(now time.Time) (lastRun time.Time, due bool) {
	mark := filepath.Join(s.Dir, "pruned")
	if info, err := os.Stat(mark); err == nil {
		lastRun = info.ModTime()
	}
	if now.Sub(lastRun).Abs() < day {
		return lastRun, false
	}
	if err := os.WriteFile(mark, nil, 0o600); err != nil {
		return lastRun, false
	}
	err := os.Chtimes(mark, now, now)
	return lastRun, err == nil && !lastRun.IsZero()
}

// prune removes a folder's files that were last written before cutoff, the
// oldest first. What it has no time for is left to the next run.
func (s *Store) prune(folder string, cutoff time.Time) {
	deadline := time.Now().Add(300 * time.Millisecond)
	files, _ := s.list(folder, hasOwnAge)
	for _, f := range slices.Backward(files) {
		if !f.written.Before(cutoff) || time.Now().After(deadline) {
			return
		}
		s.pruneFile(f.path, cutoff)
	}
}

// hasOwnAge reports whether a file is pruned by its own age, and not with a database.
func hasOwnAge(name string) bool {
	return isDatabase(name) ||
		strings.Contains(name, damagedMark) ||
		strings.HasSuffix(name, originalsSuffix) ||
		strings.HasSuffix(name, copySuffix)
}

// companions are the suffixes of the files that belong to a database.
var companions = []string{".lock", workerSuffix, readerSuffix, cancelSuffix, filesSuffix}

// pruneFile removes a file with its companions, if it is old and not in use.
func (s *Store) pruneFile(path string, cutoff time.Time) {
	if !writtenBefore(path, cutoff) || hasWorktree(path) {
		return
	}
	impatient := Store{Dir: s.Dir}
	err := impatient.locked(path, true, func() error {
		if !writtenBefore(path, cutoff) {
			return ErrUnchanged
		}
		return os.Remove(path)
	})
	if err != nil {
		return
	}
	for _, suffix := range companions {
		_ = os.RemoveAll(path + suffix)
	}
}

func writtenBefore(path string, cutoff time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && info.ModTime().Before(cutoff)
}

// pruneLocks removes the named locks that were made before cutoff and that nobody holds.
func (s *Store) pruneLocks(cutoff time.Time) {
	for _, path := range s.olderThan(locksFolder, cutoff) {
		lock := Lock{path}
		if !lock.InUse() {
			_ = os.Remove(path)
		}
	}
}

// pruneCalls removes the shell records from before cutoff, and the calls that
// never arrived because they were denied or their host was killed.
func (s *Store) pruneCalls(cutoff time.Time) {
	for _, path := range s.olderThan(callsFolder, cutoff) {
		_ = os.Remove(path)
	}
}

// olderThan returns the paths of all in a folder that was last written before cutoff.
func (s *Store) olderThan(folder string, cutoff time.Time) []string {
	files, _ := s.list(folder, func(string) bool { return true })
	var paths []string
	for _, f := range files {
		if f.written.Before(cutoff) {
			paths = append(paths, f.path)
		}
	}
	return paths
}
