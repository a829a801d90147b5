package state

import (
	"bytes"
	"os"
	"path/filepath"
)

// A model's use of its shell is a small file that lasts for the turn. It is
// written before shell commands, which must not wait for the disk, and it need
// not survive a crash. So it takes no lock and no sync.
const shellPrefix = "shell-"

func (s *Store) shellFile(session string) string {
	return filepath.Join(s.Dir, callsFolder, shellPrefix+Hash(session))
}

// NoteShell records that a conversation's model is about to run a shell command.
func (s *Store) NoteShell(session string, use ToolUse) error {
	data, err := encode(use)
	if err != nil {
		return err
	}
	path := s.shellFile(session)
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

// Shell returns what NoteShell has recorded in this turn, and whether there is anything.
func (s *Store) Shell(session string) (use ToolUse, found bool) {
	data, err := os.ReadFile(s.shellFile(session))
	if err != nil {
		return use, false
	}
	line, _, _ := bytes.Cut(data, []byte("\n"))
	// A record that is half written still shows that the model has the shell.
	_ = decode(line, &use)
	return use, true
}

// ForgetShell ends the turn's record.
func (s *Store) ForgetShell(session string) { _ = os.Remove(s.shellFile(session)) }
