package state

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// Format is the version of what this kedge writes. Raise it, with a migration,
// when a record changes in a way that an older kedge would misread or undo.
//
// Format 2 added the record of the user's words and stopped guessing the task.
// [anchor.Anchor.Upgrade] is its migration.
const Format = 2

const (
	metaBucket = "meta"
	formatKey  = "format"
)

// transact runs fn in one transaction on the file at path, whose lock is held.
func transact(path string, writable bool, fn func(*bolt.Tx) error) (err error) {
	var file *os.File
	open := func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(name, flag, mode)
		if err != nil {
			return nil, err
		}
		return file, checkPages(file, writable) // bbolt closes the file on an error too.
	}
	// On a garbled file bbolt panics, or reads past the end of its mapping.
	previous := debug.SetPanicOnFault(true)
	defer debug.SetPanicOnFault(previous)
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		_ = file.Close()
		if !isFromDamage(cause) {
			panic(cause) // A bug in fn says nothing about the file.
		}
		err = damaged(path, cause)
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
	if err := fn(tx); err != nil {
		return err
	}
	if !writable {
		return nil
	}
	return tx.Commit()
}

// isFromDamage reports whether the panic that is under way is a fault in memory, or bbolt's own.
func isFromDamage(cause any) bool {
	_, isFault := cause.(interface{ Addr() uintptr })
	return isFault || bytes.Contains(debug.Stack(), []byte("go.etcd.io/bbolt"))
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

// checkFormat refuses a file from a newer kedge. A write marks the file with this kedge's format.
func checkFormat(tx *bolt.Tx) error {
	data, err := mainRecord(tx, metaBucket, formatKey)
	if err != nil {
		return err
	}
	format, _ := strconv.Atoi(string(data)) // A new file has none.
	if format > Format {
		return fmt.Errorf("%s was %w", tx.DB().Path(), ErrNewer)
	}
	if format < Format && tx.Writable() {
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

// verified returns the JSON in a record whose checksum is right.
func verified(tx *bolt.Tx, record []byte) ([]byte, error) {
	possible := len(record) >= sumSize && int64(len(record)) <= tx.Size()
	if !possible || binary.BigEndian.Uint32(record) != checksum(record[sumSize:]) {
		return nil, damaged(tx.DB().Path(), "a record fails its checksum")
	}
	return record[sumSize:], nil
}

// record returns the JSON of one record, or nil if there is none.
func record(tx *bolt.Tx, bucket, key string) ([]byte, error) {
	b := tx.Bucket([]byte(bucket))
	if b == nil {
		return nil, nil
	}
	stored := b.Get([]byte(key))
	if stored == nil {
		return nil, nil
	}
	return verified(tx, stored)
}

// mainRecord is record for one that a file has had since its first commit.
func mainRecord(tx *bolt.Tx, bucket, key string) ([]byte, error) {
	data, err := record(tx, bucket, key)
	if data != nil || err != nil {
		return data, err
	}
	commits := tx.ID() - 1 // bbolt counts from 1, and counts a write that is under way.
	if tx.Writable() {
		commits--
	}
	if commits > 0 {
		return nil, damaged(tx.DB().Path(), "the "+bucket+" record is gone")
	}
	return nil, nil
}

// get decodes one record into v, and reports whether there was one.
func get(tx *bolt.Tx, bucket, key string, v any) (bool, error) {
	data, err := record(tx, bucket, key)
	if data == nil || err != nil {
		return false, err
	}
	return true, decode(data, v)
}

// put stores v as one record.
func put(tx *bolt.Tx, bucket, key string, v any) error {
	data, err := encode(v)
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
	return b.ForEach(func(key, stored []byte) error {
		data, err := verified(tx, stored)
		if err != nil {
			return err
		}
		var v T
		if err := decode(data, &v); err != nil {
			return err
		}
		visit(string(key), v)
		return nil
	})
}
