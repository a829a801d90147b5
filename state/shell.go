package state

import (
	"bytes"
	"os"
	"path/filepath"
	"time"
)

// Shell is what a conversation knows of its model's hold on the shell.
type Shell struct {
	// LeftAt is when the model last left the shell to the user. A new time
	// outdates what [Store.NoteShell] has recorded.
	LeftAt time.Time `json:"left_at,omitzero"`
	// Lingers is set while a command from an earlier turn runs on, and has yet to start kedge.
	Lingers bool `json:"lingers,omitempty"`
}

// A shellRecord says who in a conversation ran a shell command last. It is a
// small file that is written in place, since a command must not wait for the
// disk. It need not survive a crash, so it takes no lock and no sync.
//
//easyjson:json
type shellRecord struct {
	ToolUse
	// LeftAt is a copy of the conversation's. It is compared only for equality, so a wrong clock does no harm.
	LeftAt time.Time `json:"left_at,omitzero"`
}

func (s *Store) shellFile(c *Session) string {
	return filepath.Join(s.Dir, callsFolder, "shell-"+Hash(c.ID))
}

// NoteShell records that a conversation's model is about to run a shell command.
func (s *Store) NoteShell(c *Session, use ToolUse) error {
	data, err := encode(shellRecord{ToolUse: use, LeftAt: c.Shell.LeftAt})
	if err != nil {
		return err
	}
	path := s.shellFile(c)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// To shorten a file makes some file systems write it out at once. So the
	// record goes over the old one, and a reader stops at the end of the first line.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(append(data, '\n'))
	return err
}

// ShellUse returns what NoteShell has recorded since the model last left the
// shell, and whether there is anything. In doubt, the model has not left it.
func (s *Store) ShellUse(c *Session) (use ToolUse, found bool) {
	path := s.shellFile(c)
	data, err := os.ReadFile(path)
	if err != nil {
		return ToolUse{}, false
	}
	line, _, _ := bytes.Cut(data, []byte("\n"))
	var record shellRecord
	if decode(line, &record) != nil {
		// It is being written, or a write was cut off. Only the file's age can tell its turn.
		return ToolUse{}, !writtenBefore(path, c.Shell.LeftAt)
	}
	// A conversation that cannot be read has no time to compare with.
	if c.Shell.LeftAt.IsZero() || c.Shell.LeftAt.Equal(record.LeftAt) {
		return record.ToolUse, true
	}
	return ToolUse{}, false
}
