package state

import (
	"bytes"
	"io/fs"
	"os"
	"sync/atomic"

	bolt "go.etcd.io/bbolt"
)

// Remembering returns the store with a memory of the conversation that it read
// last. That spares a long-lived process the opening of the database for each
// event. Every read still looks at the file, and gives what it would without the memory.
func (s *Store) Remembering() *Store {
	remembering := *s
	remembering.last = new(atomic.Pointer[memo])
	return &remembering
}

// A memo is a conversation's main record, and the version of the file that held it.
type memo struct {
	path    string
	version fileVersion
	record  []byte
}

// A fileVersion tells one state of a database from any other.
type fileVersion struct {
	// head holds bbolt's two meta pages.
	head []byte
	// info tells of a file that was replaced, or changed by anything but bbolt.
	info fs.FileInfo
}

func readVersion(path string) (fileVersion, error) {
	file, err := os.Open(path)
	if err != nil {
		return fileVersion{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return fileVersion{}, err
	}
	head, err := readMetaPages(file)
	return fileVersion{head, info}, err
}

func (v fileVersion) equal(other fileVersion) bool {
	return bytes.Equal(v.head, other.head) && os.SameFile(v.info, other.info) && v.info.ModTime().Equal(other.info.ModTime())
}

// loadSession fills c from the database at path, or from the memo if the file is as it was.
func (s *Store) loadSession(path string, c *Session) error {
	if s.last == nil {
		return s.view(path, c.load)
	}
	if last := s.last.Load(); last != nil && last.path == path {
		now, err := readVersion(path)
		if err == nil && now.equal(last.version) {
			return c.fill(last.record)
		}
	}
	return s.view(path, func(tx *bolt.Tx) error {
		if err := c.load(tx); err != nil {
			return err
		}
		// Only while the file itself is open is its lock held. A private copy may be behind it.
		if tx.DB().Path() != path || c.saved == nil {
			return nil
		}
		if version, err := readVersion(path); err == nil {
			s.last.Store(&memo{path: path, version: version, record: c.saved})
		}
		return nil
	})
}
