package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// locked runs fn with the lock that guards the database at path. Waiters queue
// in the kernel, because bbolt's own lock polls, which starves some of them.
func (s *Store) locked(path string, alone bool, fn func() error) error {
	lock := Lock{path + ".lock"}
	release, err := lock.try(alone)
	if release == nil && err == nil {
		release, err = s.queue(lock, path, alone)
	}
	if err != nil {
		return err
	}
	defer release()
	return fn()
}

// queue waits for the lock of the database at path, as long as the store allows.
func (s *Store) queue(lock Lock, path string, alone bool) (release func(), err error) {
	ctx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	if !s.Deadline.IsZero() {
		var stopTimer context.CancelFunc
		ctx, stopTimer = context.WithDeadline(ctx, s.Deadline)
		defer stopTimer()
	}
	began := time.Now()
	watch := time.AfterFunc(s.Patience, func() {
		s.waitWhileWritten(ctx, path, began)
		giveUp()
	})
	defer watch.Stop()

	release, err = lock.acquire(ctx, alone)
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s is %w", path, ErrLocked)
	}
	return release, err
}

// waitWhileWritten returns when ctx ends, or once the file at path has gone
// unwritten for the store's Patience. The first such span starts at since.
func (s *Store) waitWhileWritten(ctx context.Context, path string, since time.Time) {
	for {
		info, err := os.Stat(path)
		if err != nil || !info.ModTime().After(since) {
			return
		}
		since = info.ModTime()
		select {
		case <-ctx.Done():
			return
		case <-time.After(s.Patience):
		}
	}
}
