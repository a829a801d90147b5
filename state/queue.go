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
	ctx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	if !s.Deadline.IsZero() {
		ctx, giveUp = context.WithDeadline(ctx, s.Deadline)
		defer giveUp()
	}
	began := time.Now()
	watch := time.AfterFunc(s.Patience, func() {
		s.waitWhileWritten(ctx, path, began)
		giveUp()
	})
	defer watch.Stop()

	release, err := Lock{path + ".lock"}.acquire(ctx, alone)
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s is %w", path, ErrLocked)
	}
	if err != nil {
		return err
	}
	defer release()
	return fn()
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
