package state

import (
	"os"
	"path/filepath"
	"time"
)

// Package checkout fills the folders that are named here.
const (
	checkoutsFolder = "checkouts"
	filesSuffix     = ".files"
)

// JobFiles is the folder for what a job has changed. It is removed with the job.
func (s *Store) JobFiles(id string) string { return s.file(jobsFolder, id) + filesSuffix }

// CheckoutCache is the folder for the snapshots of the checkout at top.
func (s *Store) CheckoutCache(top string) string {
	return filepath.Join(s.Dir, checkoutsFolder, Hash(top))
}

// WorktreeCache is the folder for the snapshots of the worktree that a job has
// made. It exists for as long as the worktree does, and keeps the job from being pruned.
func (s *Store) WorktreeCache(id string) string { return worktreeCacheOf(s.file(jobsFolder, id)) }

func worktreeCacheOf(database string) string { return filepath.Join(database+filesSuffix, "worktree") }

// WorktreesDir holds the jobs' worktrees. It is beside the store and not in it,
// since a job must be able to write there and may not even read the store.
func (s *Store) WorktreesDir() string { return filepath.Clean(s.Dir) + "-worktrees" }

// hasWorktree reports whether a database is that of a job with work that was
// neither applied nor discarded.
func hasWorktree(database string) bool {
	_, err := os.Stat(worktreeCacheOf(database))
	return err == nil
}

// pruneCheckouts removes the caches that were last used before cutoff.
func (s *Store) pruneCheckouts(cutoff time.Time) {
	for _, cache := range s.olderThan(checkoutsFolder, cutoff) {
		_ = os.RemoveAll(cache)
	}
}

// JobsWithWorktrees returns the jobs that made a worktree which is still there.
func (s *Store) JobsWithWorktrees() ([]Job, error) {
	return newest(s, jobsFolder, 0, func(database string) (Job, bool, error) {
		if !hasWorktree(database) {
			return Job{}, false, nil
		}
		return s.readJob(database)
	})
}
