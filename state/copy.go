package state

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
)

// copySuffix marks a reader's private copy of a database.
const copySuffix = ".copy"

var errNoCopy = errors.New("the database could not be copied")

// viewCopy runs read on a copy of the database at path, and takes no lock on it.
func viewCopy(path string, read func(*bolt.Tx) error) error {
	private, err := os.CreateTemp(filepath.Dir(path), "*"+copySuffix)
	if err != nil {
		return errNoCopy
	}
	defer os.Remove(private.Name())
	err = copyLastCommit(private, path)
	if errors.Join(err, private.Close()) != nil {
		return errNoCopy
	}
	return transact(private.Name(), false, read)
}

// copyLastCommit copies a database that may be being written. A write leaves the
// pages of the last commit alone, and ends by changing one of the first two
// pages. So a copy is whole if those two were the same before and after it.
func copyLastCommit(to *os.File, path string) error {
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	before := make([]byte, 2*os.Getpagesize())
	after := make([]byte, len(before))
	const attempts = 3
	for range attempts {
		if _, err := from.ReadAt(before, 0); err != nil {
			return err
		}
		const anySize = 1 << 62
		if _, err := io.Copy(io.NewOffsetWriter(to, 0), io.NewSectionReader(from, 0, anySize)); err != nil {
			return err
		}
		if _, err := from.ReadAt(after, 0); err != nil {
			return err
		}
		if bytes.Equal(before, after) {
			return nil
		}
	}
	return errNoCopy
}
