package state

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const locksFolder = "locks"

// The files beside a job's database.
const (
	workerSuffix = ".worker"
	readerSuffix = ".reader"
	cancelSuffix = ".cancel"
)

// A Lock is held by a process until it lets go or ends, however it ends. That
// makes it the way to know that a process is alive, with no pid to go stale.
type Lock struct{ path string }

// WorkerLock is held by a job's worker, from before the job is stored until it has ended.
func (s *Store) WorkerLock(id string) Lock { return Lock{s.file(jobsFolder, id) + workerSuffix} }

// ReaderLock is shared by the calls that wait for a job's result.
func (s *Store) ReaderLock(id string) Lock { return Lock{s.file(jobsFolder, id) + readerSuffix} }

// NamedLock is the lock on something that is used by one at a time. Any text can name it.
func (s *Store) NamedLock(name string) Lock {
	return Lock{filepath.Join(s.Dir, locksFolder, Hash(name))}
}

// Take waits until it has the lock alone, or ctx ends. A lock that is free is
// taken even if ctx has ended.
func (l Lock) Take(ctx context.Context) (release func(), err error) { return l.acquire(ctx, true) }

// Share is like Take, but waits only for a holder that has the lock alone.
func (l Lock) Share(ctx context.Context) (release func(), err error) { return l.acquire(ctx, false) }

// Try takes the lock alone if it is free, and otherwise returns a nil release.
func (l Lock) Try() (release func(), err error) { return l.try(true) }

// try does not wait. It makes the lock's folder if that is missing.
func (l Lock) try(alone bool) (release func(), err error) {
	file := flock.New(l.path)
	take := file.TryRLock
	if alone {
		take = file.TryLock
	}
	held, err := take()
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
			return nil, err
		}
		held, err = take()
	}
	if !held {
		return nil, err
	}
	return func() { _ = file.Close() }, nil
}

// acquire queues in the kernel, which wakes it the moment the lock is free.
func (l Lock) acquire(ctx context.Context, alone bool) (func(), error) {
	if release, err := l.try(alone); release != nil || err != nil {
		return release, err
	}
	file := flock.New(l.path)
	release := func() { _ = file.Close() }
	wait := file.RLock
	if alone {
		wait = file.Lock
	}
	got := make(chan error)
	go func() {
		// The wait cannot be broken off, so a lock that comes too late is let go.
		err := wait()
		select {
		case got <- err:
		case <-ctx.Done():
			release()
		}
	}()
	select {
	case err := <-got:
		return release, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// SetHolder notes who has taken the lock, if it can.
func (l Lock) SetHolder(name string) { _ = os.WriteFile(l.path+".holder", []byte(name), 0o600) }

// Holder returns the name that SetHolder noted last.
func (l Lock) Holder() string {
	name, _ := os.ReadFile(l.path + ".holder")
	return string(name)
}

// Taken reports whether someone has the lock alone.
func (l Lock) Taken() bool { return l.refuses((*flock.Flock).TryRLock) }

// InUse reports whether anyone has the lock, alone or shared.
func (l Lock) InUse() bool { return l.refuses((*flock.Flock).TryLock) }

// refuses reports whether an attempt to take the lock fails. It creates no file.
// On an error it reports true, so that a live job is never given up for dead.
func (l Lock) refuses(try func(*flock.Flock) (bool, error)) bool {
	file := flock.New(l.path, flock.SetFlag(os.O_RDWR))
	defer file.Close()
	got, err := try(file)
	return !got && !errors.Is(err, fs.ErrNotExist)
}
