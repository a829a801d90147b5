package state

import (
	"bytes"
	"time"

	bolt "go.etcd.io/bbolt"

	"kedge/internal/anchor"
)

const (
	sessionsFolder = "sessions"
	sessionBucket  = "session"
	sessionKey     = "state"
)

// A Session is all that kedge knows of one conversation.
//
//easyjson:json
type Session struct {
	ID      string    `json:"id"`
	Host    string    `json:"host,omitempty"`
	Project string    `json:"project,omitempty"` // the folder that the host was started in
	Updated time.Time `json:"updated,omitzero"`  // zero: not stored yet
	Ended   bool      `json:"ended,omitempty"`
	// Worked is when a conversation that has ended was last in use.
	Worked time.Time `json:"worked,omitzero"`

	// Root names the project that Project is in. All its subfolders and worktrees share it.
	Root string `json:"root,omitempty"`
	// Handoff ties the conversation to those before and after it.
	Handoff Handoff `json:"handoff"`

	// Attended is set if the user would see a hook's question.
	Attended bool `json:"attended,omitempty"`

	// Transcript is the path of the host's own record.
	Transcript string `json:"transcript,omitempty"`
	// Provider is the id of the model's provider, where the transcript gives it.
	Provider string `json:"provider,omitempty"`
	// SeekParent is for how many more turns to look there for a fork's parent.
	SeekParent int `json:"seek_parent,omitempty"`
	// Forked is when that fork began.
	Forked time.Time `json:"forked,omitzero"`
	// TranscriptRead is how many of the transcript's bytes hold no rewind that is still to be followed.
	TranscriptRead int64 `json:"transcript_read,omitempty"`
	// RewindChecks counts down the looks at the transcript after a resume, which may have been from an earlier message.
	RewindChecks int `json:"rewind_checks,omitempty"`

	// ReadOnly is set while the host lets the model change nothing, as in plan mode.
	ReadOnly bool `json:"read_only,omitempty"`

	Anchor   anchor.Anchor   `json:"anchor"`
	Delivery anchor.Delivery `json:"delivery,omitzero"`
	Reminded bool            `json:"reminded,omitempty"`
	// RecordSize is the size of the anchor's record, which is stored apart.
	RecordSize int `json:"record_size,omitempty"`

	Guard Guard `json:"guard"`
	Shell Shell `json:"shell,omitzero"`

	// LastEvent identifies the event handled last, to notice a hook wired twice.
	LastEvent string `json:"last_event,omitempty"`
	// Scheduled holds hashes of the prompts that the host will send on a timer.
	Scheduled []string `json:"scheduled,omitempty"`
	// Warned is the hash of the settings problems that the user was shown.
	Warned string `json:"warned,omitempty"`

	Agents []Agent  `json:"agents,omitempty"`
	Jobs   []JobRef `json:"jobs,omitempty"`
	Gate   Gate     `json:"gate,omitzero"`

	saved  []byte      // the conversation as it was read
	newLog []Injection // what is to be added to its log
	record storedRecord
}

// A JobRef is a job whose result the conversation has not read yet.
type JobRef struct {
	ID   string `json:"id"`
	Told bool   `json:"told,omitempty"` // that it has ended
}

// Gate is what the automatic reviews remember.
type Gate struct {
	// Checkout is where a snapshot was taken as the turn began, or "" if none was.
	Checkout string `json:"checkout,omitempty"`
	Turn     string `json:"turn,omitempty"` // the host's id for that turn

	Work   string `json:"work,omitempty"`   // hash of the changes reviewed last
	Plan   string `json:"plan,omitempty"`   // hash of the plan reviewed last
	Blocks int    `json:"blocks,omitempty"` // in this turn
}

// Stored reports whether kedge has a record of the conversation.
func (c *Session) Stored() bool { return !c.Updated.IsZero() }

// End marks the conversation as ended. A host may end one long after the user has left it.
func (c *Session) End() {
	c.Worked = c.LastUsed()
	c.Ended = true
}

// LastUsed is when the conversation was last at work. Its end does not count.
func (c *Session) LastUsed() time.Time {
	if c.Ended && !c.Worked.IsZero() {
		return c.Worked
	}
	return c.Updated
}

// Changed reports whether the conversation differs from what is stored.
func (c *Session) Changed() bool {
	if len(c.newLog) > 0 || c.recordChanged() {
		return true
	}
	now, err := encode(c)
	return err != nil || !bytes.Equal(now, c.saved)
}

// load fills c from its database.
func (c *Session) load(tx *bolt.Tx) error {
	data, err := mainRecord(tx, sessionBucket, sessionKey)
	if data == nil || err != nil {
		return err
	}
	return c.fill(bytes.Clone(data)) // The database's own bytes go with the transaction.
}

// fill reads c from its main record, which it keeps and never changes.
func (c *Session) fill(data []byte) error {
	c.saved = data
	err := decode(data, c)
	c.Anchor.Upgrade()
	return err
}

// Session reads a conversation without writing. One that is not stored is empty.
func (s *Store) Session(id string) (*Session, error) {
	c, err := s.readSession(s.file(sessionsFolder, id), id)
	s.addProjectPins(c)
	return c, err
}

func (s *Store) readSession(path, id string) (*Session, error) {
	c := &Session{ID: id}
	c.record.read = func() (anchor.Record, error) { return s.viewRecord(path) }
	return c, s.loadSession(path, c)
}

// UpdateSession applies change to a conversation as one atomic step. It saves
// nothing if change fails or returns ErrUnchanged. change may run twice, and
// must not use the same conversation through the store.
func (s *Store) UpdateSession(id string, change func(*Session) error) error {
	return s.update(s.file(sessionsFolder, id), func(tx *bolt.Tx) error { return s.changeSession(tx, id, change) })
}

// SaveSession stores a conversation that was read and then given to change. If
// another write has come in between, it does what [Store.UpdateSession] does instead.
func (s *Store) SaveSession(c *Session, change func(*Session) error) error {
	return s.update(s.file(sessionsFolder, c.ID), func(tx *bolt.Tx) error {
		// Each write changes the main record, which holds the time of that write.
		stored, err := mainRecord(tx, sessionBucket, sessionKey)
		if err != nil {
			return err
		}
		if stored == nil || !bytes.Equal(stored, c.saved) {
			return s.changeSession(tx, c.ID, change)
		}
		c.record.read = func() (anchor.Record, error) { return s.readRecord(tx) }
		return c.save(tx)
	})
}

func (s *Store) changeSession(tx *bolt.Tx, id string, change func(*Session) error) error {
	c := &Session{ID: id}
	c.record.read = func() (anchor.Record, error) { return s.readRecord(tx) }
	if err := c.load(tx); err != nil {
		return err
	}
	s.addProjectPins(c)
	if err := change(c); err != nil {
		return err
	}
	return c.save(tx)
}

// save writes c to its database.
func (c *Session) save(tx *bolt.Tx) error {
	c.Updated = time.Now()
	if err := c.saveRecord(tx); err != nil {
		return err
	}
	if err := appendLog(tx, c.newLog); err != nil {
		return err
	}
	return put(tx, sessionBucket, sessionKey, c)
}

// SearchedSessions is how many of the latest conversations are read to find one
// whose id is not known.
const SearchedSessions = 200

// Sessions returns the conversations written last, newest first: at most limit
// of them, or all if limit is 0. Files that cannot be read are reported beside
// the rest.
func (s *Store) Sessions(limit int) ([]*Session, error) {
	sessions, err := newest(s, sessionsFolder, limit, func(path string) (*Session, bool, error) {
		c, err := s.readSession(path, "")
		return c, c.Stored(), err
	})
	s.addProjectPinsToAll(sessions)
	return sessions, err
}
