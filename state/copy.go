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
// pages of the last commit alone, and ends by changing one of the two meta
// pages. So a copy is whole if those two were the same before and after it.
func copyLastCommit(to *os.File, path string) error {
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	const attempts = 3
	for range attempts {
		before, err := readMetaPages(from)
		if err != nil {
			return err
		}
		const anySize = 1 << 62
		if _, err := io.Copy(io.NewOffsetWriter(to, 0), io.NewSectionReader(from, 0, anySize)); err != nil {
			return err
		}
		after, err := readMetaPages(from)
		if err != nil {
			return err
		}
		if bytes.Equal(before, after) {
			return nil
		}
	}
	return errNoCopy
}

// readMetaPages returns a database's first two pages. Each commit ends by writing its number to one of them.
func readMetaPages(file *os.File) ([]byte, error) {
	pages := make([]byte, 2*os.Getpagesize())
	_, err := file.ReadAt(pages, 0)
	return pages, err
}
