package state

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// Format is the version of what this kedge writes. Raise it, with a migration,
// when a record changes in a way that an older kedge would misread or undo.
const Format = 1

const metaBucket, formatKey = "meta", "format"

// transact runs fn in one transaction on the file at path, whose lock is held.
func transact(path string, writable bool, fn func(*bolt.Tx) error) (err error) {
	var file *os.File
	open := func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		if file, err = os.OpenFile(name, flag, mode); err != nil {
			return nil, err
		}
		return file, checkPages(file, writable) // bbolt closes the file on an error too
	}
	// On a garbled file bbolt panics, or reads past the end of its mapping.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			_ = file.Close()
			_, isFault := cause.(interface{ Addr() uintptr })
			if !isFault && !bytes.Contains(debug.Stack(), []byte("go.etcd.io/bbolt")) {
				panic(cause) // a bug in fn says nothing about the file
			}
			err = damaged(path, cause)
		}
	}()

	db, err := bolt.Open(path, 0o600, &bolt.Options{ReadOnly: !writable, Timeout: 100 * time.Millisecond, OpenFile: open})
	if err != nil {
		return openError(path, err)
	}
	defer db.Close()
	tx, err := db.Begin(writable)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // fails only after a commit

	if err := checkFormat(tx); err != nil {
		return err
	}
	if err := fn(tx); err != nil || !writable {
		return err
	}
	return tx.Commit()
}

// openError tells a bad file from a bad moment, such as a full disk.
func openError(path string, err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("%s is %w", path, ErrLocked)
	}
	if _, fromSystem := errors.AsType[syscall.Errno](err); fromSystem {
		return err
	}
	return damaged(path, err)
}

func damaged(path string, cause any) error {
	return fmt.Errorf("%s is %w (%v)", path, ErrDamaged, cause)
}

func checkFormat(tx *bolt.Tx) error {
	var format int
	switch err := getMain(tx, metaBucket, formatKey, &format); {
	case err != nil:
		return err
	case format > Format:
		return fmt.Errorf("%s was %w", tx.DB().Path(), ErrNewer)
	case format == 0 && tx.Writable():
		return put(tx, metaBucket, formatKey, Format)
	}
	return nil
}

// A record is JSON behind a four-byte checksum. bbolt checks only its meta
// pages, and a flipped bit in a rule must not pass for the user's words.
const sumSize = 4

func checksum(data []byte) uint32 {
	h := fnv.New32a()
	h.Write(data)
	return h.Sum32()
}

func decode(tx *bolt.Tx, record []byte, v any) error {
	if len(record) < sumSize || int64(len(record)) > tx.Size() ||
		binary.BigEndian.Uint32(record) != checksum(record[sumSize:]) {
		return damaged(tx.DB().Path(), "a record fails its checksum")
	}
	return json.Unmarshal(record[sumSize:], v)
}

// get decodes one record into v, and reports whether there was one.
func get(tx *bolt.Tx, bucket, key string, v any) (bool, error) {
	b := tx.Bucket([]byte(bucket))
	if b == nil {
		return false, nil
	}
	record := b.Get([]byte(key))
	if record == nil {
		return false, nil
	}
	return true, decode(tx, record, v)
}

// getMain is get for a record that a file has had since its first commit.
func getMain(tx *bolt.Tx, bucket, key string, v any) error {
	commits := tx.ID() - 1 // bbolt counts from 1, and counts a write that is under way
	if tx.Writable() {
		commits--
	}
	found, err := get(tx, bucket, key, v)
	if !found && commits > 0 {
		return damaged(tx.DB().Path(), "the "+bucket+" record is gone")
	}
	return err
}

func put(tx *bolt.Tx, bucket, key string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	b, err := tx.CreateBucketIfNotExists([]byte(bucket))
	if err != nil {
		return err
	}
	return b.Put([]byte(key), append(binary.BigEndian.AppendUint32(nil, checksum(data)), data...))
}

// each visits a bucket's records in key order.
func each[T any](tx *bolt.Tx, bucket string, visit func(key string, v T)) error {
	b := tx.Bucket([]byte(bucket))
	if b == nil {
		return nil
	}
	return b.ForEach(func(key, record []byte) error {
		var v T
		if err := decode(tx, record, &v); err != nil {
			return err
		}
		visit(string(key), v)
		return nil
	})
}
