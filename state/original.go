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
// only their places: bbolt would copy megabytes of them several times over.
const originalsSuffix, originalsBucket = ".originals", "originals"

type original struct{ id, text string }

type place struct {
	Offset int64  `json:"offset"`
	Size   int    `json:"size"`
	Sum    uint32 `json:"sum"`
}

// saveOriginals also marks the file as in use when there are none to add.
func saveOriginals(tx *bolt.Tx, originals []original) error {
	path := tx.DB().Path() + originalsSuffix
	if len(originals) == 0 {
		if err := os.Chtimes(path, time.Time{}, time.Now()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	offset, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 256<<10)
	for _, o := range originals {
		data := append(w.AvailableBuffer(), o.text...)
		if err := put(tx, originalsBucket, o.id, place{offset, len(data), crc32.ChecksumIEEE(data)}); err != nil {
			return err
		}
		_, _ = w.Write(data) // Flush reports a failure
		offset += int64(len(data))
	}
	return errors.Join(w.Flush(), f.Sync())
}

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
	data := make([]byte, at.Size)
	if _, err := f.ReadAt(data, at.Offset); err != nil || crc32.ChecksumIEEE(data) != at.Sum {
		return "", fmt.Errorf("%s no longer holds it whole", f.Name())
	}
	return string(data), nil
}

// Original returns the text that a stub replaced, from the thread or
// conversation with the given id. An empty one stands for the user, who may read all.
func (s *Store) Original(conversation, id string) (text string, err error) {
	threads, err := s.Threads()
	for _, t := range threads {
		if conversation != "" && conversation != t.ID && conversation != t.Session {
			continue
		}
		err = errors.Join(err, s.view(s.file(threadsFolder, t.ID), func(tx *bolt.Tx) (err error) {
			text, err = readOriginal(tx, s.file(threadsFolder, t.ID), strings.ToLower(strings.TrimSpace(id)))
			return err
		}))
		if text != "" {
			return text, nil
		}
	}
	return "", errors.Join(fmt.Errorf("there is no original %q here. An id follows the word \"recall\" in a stub, "+
		"and its text is kept for that conversation until a day after the last request", id), err)
}
