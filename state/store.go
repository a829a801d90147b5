// Package state keeps conversations and jobs on disk.
//
// Each conversation and each job is a bbolt file of its own, so that unrelated
// work never waits on one lock and damage stays small. A file is open only for
// the length of one transaction, and a write is synced before it returns.
// Ids are untrusted text: a file is named after the hash of one.
//
// A damaged file is set aside and work goes on with an empty one. A file from a
// newer kedge is left alone.
package state

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Errors that callers tell apart.
var (
	ErrNoHome  = errors.New("there is no home folder to keep state in; set HOME or KEDGE_HOME")
	ErrLocked  = errors.New("locked by another process; end that process if it is stuck")
	ErrNewer   = errors.New("written by a newer kedge; upgrade this one")
	ErrDamaged = errors.New("damaged")
)

// A Store is the folder that holds all state. It is safe for concurrent use, by
// goroutines and by processes.
type Store struct {
	Dir string
	// Patience is how long to queue for a file that nobody writes to. A queue
	// that moves, as on a slow disk, is waited out.
	Patience time.Duration
	// Deadline, if it is set, ends all queueing.
	Deadline time.Time

	last *atomic.Pointer[memo] // see Remembering
}

// Open returns the store in dir. Nothing is created before the first write.
//
// It returns [ErrNoHome] if dir is empty, and [ErrOwner] if this process is root
// and dir is in another user's folder.
func Open(dir string) (*Store, error) {
	if dir == "" {
		return nil, ErrNoHome
	}
	if err := refuseRoot(dir); err != nil {
		return nil, err
	}
	return &Store{Dir: dir, Patience: 10 * time.Second}, nil
}

// Hash is a short, file-name-safe stand-in for any text.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// file is the path of the database for id, in one of the store's folders.
func (s *Store) file(folder, id string) string {
	return filepath.Join(s.Dir, folder, Hash(id)+".db")
}

// ErrUnchanged ends an update that has nothing to write.
var ErrUnchanged = errors.New("unchanged")

// view runs read on the database at path, unless there is none. It does not
// queue behind slow writers, so that a model always gets its rules in time.
func (s *Store) view(path string, read func(*bolt.Tx) error) error {
	// A file is empty until its first writer gets going.
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && info.Size() == 0) {
		return nil
	}
	const usualWrite = 25 * time.Millisecond
	hasty := Store{Dir: s.Dir, Deadline: time.Now().Add(usualWrite), Patience: usualWrite}
	err = hasty.viewLocked(path, read)
	if !errors.Is(err, ErrLocked) {
		return err
	}
	err = viewCopy(path, read)
	if errors.Is(err, errNoCopy) || errors.Is(err, ErrDamaged) {
		return s.viewLocked(path, read)
	}
	return err
}

// viewLocked runs read on the database at path, with its lock shared.
func (s *Store) viewLocked(path string, read func(*bolt.Tx) error) error {
	return s.locked(path, false, func() error {
		err := transact(path, false, read)
		if errors.Is(err, ErrDamaged) {
			err = s.setAside(path, err)
		}
		if errors.Is(err, fs.ErrNotExist) { // Another reader has set it aside.
			return nil
		}
		return err
	})
}

// update runs write on the database at path, and commits unless it fails. If
// the file turns out to be damaged, write runs again on an empty one.
func (s *Store) update(path string, write func(*bolt.Tx) error) error {
	return s.locked(path, true, func() error {
		err := transact(path, true, write)
		if errors.Is(err, ErrDamaged) {
			if err = s.setAside(path, err); err == nil {
				err = transact(path, true, write)
			}
		}
		if errors.Is(err, ErrUnchanged) {
			return nil
		}
		return err
	})
}

const damagedMark = ".damaged-"

func (s *Store) setAside(path string, cause error) error {
	aside := path + damagedMark + time.Now().UTC().Format("20060102T150405.000000")
	if err := os.Rename(path, aside); err != nil {
		return errors.Join(cause, err)
	}
	s.RecordFault("store", fmt.Errorf("%w; set aside as %s", cause, filepath.Base(aside)))
	return nil
}
