package state

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
)

// A thread's originals are appended to a file beside its database, which holds
// only their places. bbolt would copy megabytes of them several times over.
const (
	originalsSuffix = ".originals"
	originalsBucket = "originals"
)

// An original is the text that a stub replaced. Its id is a hash of that text.
type original struct{ id, text string }

// A place says where an original lies in the file.
type place struct {
	Offset int64  `json:"offset"`
	Size   int    `json:"size"`
	Sum    uint32 `json:"sum"`
}

// saveOriginals adds the originals that the file does not hold yet. Even with none
// to add, it marks the file as in use.
func saveOriginals(tx *bolt.Tx, originals []original) error {
	path := tx.DB().Path() + originalsSuffix
	if err := os.Chtimes(path, time.Time{}, time.Now()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(originals) == 0 {
		return nil
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	end, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}

	w := bufio.NewWriterSize(f, 256<<10)
	for _, o := range originals {
		var earlier place
		found, err := get(tx, originalsBucket, o.id, &earlier)
		if err != nil {
			return err
		}
		if found {
			if err := w.Flush(); err != nil { // The earlier copy may still be in the buffer.
				return err
			}
			if earlier.read(f) == o.text {
				continue
			}
		}
		data := append(w.AvailableBuffer(), o.text...)
		at := place{Offset: end, Size: len(data), Sum: crc32.ChecksumIEEE(data)}
		if err := put(tx, originalsBucket, o.id, at); err != nil {
			return err
		}
		_, _ = w.Write(data) // Flush reports a failure.
		end += int64(len(data))
	}
	return errors.Join(w.Flush(), f.Sync())
}

// read returns the text at a place, or "" if it is no longer whole.
func (at place) read(f *os.File) string {
	data := make([]byte, at.Size)
	if _, err := f.ReadAt(data, at.Offset); err != nil || crc32.ChecksumIEEE(data) != at.Sum {
		return ""
	}
	return string(data)
}

// readOriginal returns "" if the thread has no original with that id.
func readOriginal(tx *bolt.Tx, database, id string) (string, error) {
	var at place
	if found, err := get(tx, originalsBucket, id, &at); !found || err != nil {
		return "", err
	}
	f, err := os.Open(database + originalsSuffix)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text := at.read(f)
	if text == "" {
		return "", fmt.Errorf("%s no longer holds it whole", f.Name())
	}
	return text, nil
}

// Original returns the text that a stub replaced, from the thread or conversation
// with the given id. An empty conversation stands for the user, who may read them all.
func (s *Store) Original(conversation, id string) (string, error) {
	key := strings.ToLower(strings.TrimSpace(id))
	threads, failures := s.Threads()
	for _, t := range threads {
		if conversation != "" && conversation != t.ID && conversation != t.Session {
			continue
		}
		var text string
		database := s.file(threadsFolder, t.ID)
		err := s.view(database, func(tx *bolt.Tx) (err error) {
			text, err = readOriginal(tx, database, key)
			return err
		})
		if text != "" {
			return text, nil
		}
		failures = errors.Join(failures, err)
	}
	missing := fmt.Errorf("there is no original %q here. An id follows the word \"recall\" in a stub, "+
		"and its text is kept for that conversation until a day after the last request", id)
	return "", errors.Join(missing, failures)
}
