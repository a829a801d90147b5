package state

import (
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"kedge/internal/anchor"
)

// recordBucket holds the record of the user's words, one key for each entry.
// A prompt adds to it without reading it, and a tool event does not touch it.
const recordBucket = "record"

// A storedEntry is one value in the recordBucket.
//
//easyjson:json
type storedEntry anchor.Entry

// storedRecord is what a Session knows of its record in the store.
type storedRecord struct {
	read func() (anchor.Record, error)
	// whole is set once the anchor holds the whole record, and not only additions.
	whole   bool
	entries anchor.Record // as they were read
	stale   bool          // the store holds entries that must go
}

// LoadRecord puts the stored record in the conversation's anchor, before any
// entries that were added since it was read. A damaged record counts as empty,
// so that it does not cost the conversation its rules.
func (c *Session) LoadRecord() error {
	if c.record.whole || c.RecordSize == 0 {
		c.record.whole = true
		return nil
	}
	entries, err := c.record.read()
	if err != nil {
		return err
	}
	c.record.whole = true
	c.record.entries = entries
	c.record.stale = len(entries) == 0
	c.Anchor.Record = slices.Concat(entries, c.Anchor.Record)
	return nil
}

// ForgetRecord empties the record.
func (c *Session) ForgetRecord() {
	c.record = storedRecord{whole: true, stale: c.RecordSize > 0}
	c.Anchor.Record = nil
}

// ClearAnchor empties the anchor and its record.
func (c *Session) ClearAnchor() {
	c.Anchor.Clear()
	c.ForgetRecord()
}

func (c *Session) recordChanged() bool {
	return c.record.stale || !slices.Equal(c.record.entries, c.Anchor.Record)
}

// readRecord returns the stored entries, or none if one of them is damaged.
func (s *Store) readRecord(tx *bolt.Tx) (anchor.Record, error) {
	var entries anchor.Record
	err := each(tx, recordBucket, func(_ string, entry storedEntry) { entries = append(entries, anchor.Entry(entry)) })
	if errors.Is(err, ErrDamaged) {
		s.RecordFault("store", err)
		return nil, nil
	}
	return entries, err
}

// viewRecord is readRecord for a database that is not open.
func (s *Store) viewRecord(path string) (entries anchor.Record, err error) {
	err = s.view(path, func(tx *bolt.Tx) error {
		entries, err = s.readRecord(tx)
		return err
	})
	return entries, err
}

// saveRecord appends the new entries. It writes the record afresh only if an
// older entry has changed, or if the record has grown enough to be trimmed.
func (c *Session) saveRecord(tx *bolt.Tx) error {
	if !c.record.whole && c.RecordSize+c.Anchor.Record.Size() > anchor.MaxRecordBytes {
		if err := c.LoadRecord(); err != nil {
			return err
		}
	}
	entries := c.Anchor.Record.Trim()
	stored := c.record.entries
	onlyAdded := len(stored) <= len(entries) && slices.Equal(stored, entries[:len(stored)])
	if onlyAdded && !c.record.stale {
		entries = entries[len(stored):]
	} else {
		err := tx.DeleteBucket([]byte(recordBucket))
		if err != nil && !errors.Is(err, bolterrors.ErrBucketNotFound) {
			return err
		}
		c.RecordSize = 0
	}
	c.RecordSize += entries.Size()
	for _, entry := range entries {
		if _, err := add(tx, recordBucket, storedEntry(entry)); err != nil {
			return err
		}
	}
	return nil
}
