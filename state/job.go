package state

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
)

const (
	jobsFolder = "jobs"
	jobBucket  = "job"
	jobKey     = "state"
)

// ErrNoJob is the error for an id that names no stored job.
var ErrNoJob = errors.New("there is no such job")

// The statuses of a job. It never leaves one of the last four.
const (
	JobQueued    = "queued"
	JobRunning   = "running"
	JobDone      = "done"
	JobFailed    = "failed"
	JobCancelled = "cancelled"
	JobTimedOut  = "timed_out"
)

// A Job is one run of Codex.
type Job struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Answer string `json:"answer"` // Codex's last message, whatever the status
	Error  string `json:"error"`  // why it ended without being done, and what to do next

	Task    string `json:"task"` // a masked gist; the whole text is never stored
	Session string `json:"session,omitempty"`
	ByModel bool   `json:"by_model,omitempty"`
	Dir     string `json:"dir"`
	Sandbox string `json:"sandbox"`
	Model   string `json:"model,omitempty"`
	Effort  string `json:"effort,omitempty"`
	Resumes string `json:"resumes,omitempty"` // the job whose thread this one continues

	// Rules are the rules that were attached to the task.
	Rules []string `json:"rules,omitempty"`
	// Allowed is what the job was allowed to do. It is nil until Codex is started.
	Allowed *Allowed `json:"allowed,omitempty"`
	// Breaches names each changed file that breaks a rule, with the rule.
	Breaches []string `json:"breaches,omitempty"`

	// EndsWithHost is set if Windows will end the job when the host that started it exits.
	EndsWithHost bool `json:"ends_with_host,omitempty"`

	Thread string `json:"thread,omitempty"`
	Step   string `json:"step,omitempty"` // what it is doing or waiting for, or did last
	Tokens Tokens `json:"tokens,omitzero"`
	Stderr string `json:"stderr,omitempty"` // its end, unless the job is done

	// Checkout is the top of the Git checkout that a write job's Dir lies in.
	Checkout string `json:"checkout,omitempty"`
	// Worktree is the top of the copy of Checkout that the job works in, if it has one.
	Worktree string `json:"worktree,omitempty"`
	// Files are the files that the job has changed, relative to Dir.
	Files []string `json:"files,omitempty"`
	// Partial says why Files may be incomplete, if it may.
	Partial string `json:"files_partial,omitempty"`
	// Uncovered are those of Files that no diff or undo covers, since Git ignores
	// them or they lie outside the checkout.
	Uncovered []string `json:"files_uncovered,omitempty"`
	Lines     Lines    `json:"lines,omitzero"`
	// Changes tells where the job's changes stand now. It is worked out whenever the job is read.
	Changes string `json:"changes,omitempty"`

	// Review marks a review. Once it has ended it has a Verdict, which is the
	// reviewer's own only if the job is done.
	Review   bool      `json:"review,omitempty"`
	Verdict  string    `json:"verdict,omitempty"`
	Findings []Finding `json:"findings,omitempty"`

	Created  time.Time `json:"created"`
	Started  time.Time `json:"started,omitzero"`
	Active   time.Time `json:"active"` // when Codex was last heard from
	Finished time.Time `json:"finished,omitzero"`

	// Awaited is set on an ended job whose result a waiting call is about to
	// return, so that a notice would be a repeat. It is not stored.
	Awaited bool `json:"-"`
}

// Where a job's changes can stand.
const (
	ChangesApplied     = "applied"     // in the user's files
	ChangesUndone      = "undone"      // taken back
	ChangesInterrupted = "interrupted" // in some of the user's files, since an apply or undo was cut short
	ChangesWaiting     = "waiting"     // in the job's worktree
	ChangesDiscarded   = "discarded"   // never applied, and the worktree is gone
)

// Lines counts the lines that a job has added and removed.
type Lines struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Tokens is what a job's thread has used, the jobs that it resumes included.
type Tokens struct {
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

// A Finding is one point that a review makes.
type Finding struct {
	Severity string `json:"severity"`
	File     string `json:"file"`
	Line     int    `json:"line"` // 0: none given
	Text     string `json:"text"`
}

// A JobEvent is one entry of a job's log, which keeps the last LogLimit.
type JobEvent struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// Ended reports whether the job has its final status.
func (j Job) Ended() bool { return j.Status != JobQueued && j.Status != JobRunning }

// WorkDir is the folder that Codex runs in: Dir, or its counterpart in the job's worktree.
func (j Job) WorkDir() string {
	if j.Worktree == "" {
		return j.Dir
	}
	return filepath.Join(j.Worktree, strings.TrimPrefix(j.Dir, j.Checkout))
}

// Writes reports whether the job may change files.
func (j Job) Writes() bool { return j.Sandbox != "read-only" }

// SaveJob stores a job and adds events to its log. A job that has ended stays as it is.
func (s *Store) SaveJob(j Job, events ...JobEvent) error {
	return s.update(s.file(jobsFolder, j.ID), func(tx *bolt.Tx) error {
		var old Job
		found, err := get(tx, jobBucket, jobKey, &old)
		if err != nil {
			return err
		}
		if found && old.Ended() {
			return ErrUnchanged
		}
		if err := appendLog(tx, events); err != nil {
			return err
		}
		return put(tx, jobBucket, jobKey, j)
	})
}

// AddToJobLog adds events to the log of a job that is stored and has not ended.
func (s *Store) AddToJobLog(id string, events []JobEvent) error {
	return s.update(s.file(jobsFolder, id), func(tx *bolt.Tx) error { return appendLog(tx, events) })
}

// Job reads a job as its worker last saved it.
func (s *Store) Job(id string) (Job, error) {
	j, found, err := s.readJob(s.file(jobsFolder, id))
	if err == nil && !found {
		err = fmt.Errorf("%w: %q; `kedge jobs` lists them", ErrNoJob, id)
	}
	return j, err
}

func (s *Store) readJob(path string) (j Job, found bool, err error) {
	err = s.view(path, func(tx *bolt.Tx) error {
		found, err = get(tx, jobBucket, jobKey, &j)
		return err
	})
	return j, found && j.ID != "", err
}

// Jobs returns the jobs that match, last written first: at most limit of them,
// or all if limit is 0. Files that cannot be read are reported beside the rest.
func (s *Store) Jobs(limit int, match func(Job) bool) ([]Job, error) {
	return newest(s, jobsFolder, limit, func(path string) (Job, bool, error) {
		j, found, err := s.readJob(path)
		return j, found && match(j), err
	})
}

// JobLog returns the events of a job that come after the first seen, as far as
// they are kept, and how many there have been in all.
func (s *Store) JobLog(id string, seen int) (events []JobEvent, total int, err error) {
	total = seen
	err = s.view(s.file(jobsFolder, id), func(tx *bolt.Tx) error {
		return each(tx, logBucket, func(key string, e JobEvent) {
			if n, _ := strconv.ParseInt(key, 16, 0); int(n) > seen {
				events = append(events, e)
				total = int(n)
			}
		})
	})
	return events, total, err
}
