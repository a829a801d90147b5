package state

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

func TestEndedJobStaysAsItIs(t *testing.T) {
	s := newStore(t)
	for _, status := range []string{JobRunning, JobDone, JobFailed} {
		if err := s.SaveJob(Job{ID: "a", Status: status}); err != nil {
			t.Fatal(err)
		}
	}
	if j, err := s.Job("a"); err != nil || j.Status != JobDone {
		t.Errorf("got %q, %v", j.Status, err)
	}
	if _, err := s.Job("b"); !errors.Is(err, ErrNoJob) {
		t.Errorf("got %v for a job that was never saved", err)
	}
}

func TestJobLogKeepsItsEnd(t *testing.T) {
	s := newStore(t)
	var all []JobEvent
	for n := range LogLimit + 10 {
		all = append(all, JobEvent{Text: strconv.Itoa(n)})
	}
	if err := s.SaveJob(Job{ID: "a", Status: JobRunning}, all...); err != nil {
		t.Fatal(err)
	}
	for seen, want := range map[int]int{0: LogLimit, len(all) - 1: 1, len(all): 0} {
		if events, total, err := s.JobLog("a", seen); err != nil || len(events) != want || total != len(all) {
			t.Errorf("after %d: %d events of %d, %v", seen, len(events), total, err)
		}
	}
}

func TestLockThatWasGivenUpOnIsNotKept(t *testing.T) {
	lock := newStore(t).NamedLock("a")
	release, err := lock.Take(t.Context())
	if err != nil || !lock.Taken() {
		t.Fatalf("not taken: %v", err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := lock.Take(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	release()
	if release, err = lock.Share(t.Context()); err != nil || !lock.InUse() {
		t.Fatalf("not shared: %v", err)
	}
	release()
}

func TestOldJobIsPrunedWithItsFiles(t *testing.T) {
	s := newStore(t)
	for _, lock := range []Lock{s.WorkerLock("a"), s.ReaderLock("a"), s.NamedLock("thread")} {
		release, err := lock.Take(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		release()
	}
	if err := errors.Join(s.SaveJob(Job{ID: "a", Status: JobDone}), s.AskCancel("a")); err != nil {
		t.Fatal(err)
	}
	s.Prune(time.Now().Add(keepJob + day))
	s.Prune(time.Now().Add(keepJob + 3*day))
	if left, _ := filepath.Glob(filepath.Join(s.Dir, "*", "*")); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}
