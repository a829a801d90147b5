package state

import (
	"bytes"
	"os"
)

// Shell is what a conversation knows of its model's hold on the shell.
type Shell struct {
	// Left counts the times that the model has left the shell to the user.
	// Each time outdates what [Store.NoteShell] has recorded.
	Left int `json:"left,omitempty"`
	// Lingers is set while a command from an earlier turn runs on, and has yet to start kedge.
	Lingers bool `json:"lingers,omitempty"`
}

// A shellRecord says who in a conversation ran a shell command last. It is a
// small file beside the conversation's database, since a command must not wait
// for the disk. It need not survive a crash, so it takes no lock and no sync.
//
//easyjson:json
type shellRecord struct {
	Use  ToolUse `json:"use"`
	Left int     `json:"left"` // as in Shell, when the command was run
}

const shellSuffix = ".shell"

func (s *Store) shellFile(c *Session) string { return s.file(sessionsFolder, c.ID) + shellSuffix }

// NoteShell records that the model of a stored conversation is about to run a shell command.
func (s *Store) NoteShell(c *Session, use ToolUse) error {
	data, err := encode(shellRecord{Use: use, Left: c.Shell.Left})
	if err != nil {
		return err
	}
	// To shorten a file makes some file systems write it out at once. So the
	// record goes over the old one, and a reader stops at the end of the first line.
	file, err := os.OpenFile(s.shellFile(c), os.O_WRONLY|os.O_CREATE, 0o600)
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
	data, err := os.ReadFile(s.shellFile(c))
	if err != nil {
		return ToolUse{}, false
	}
	line, _, _ := bytes.Cut(data, []byte("\n"))
	var record shellRecord
	if decode(line, &record) != nil {
		return ToolUse{}, true // It is being written.
	}
	// The count is 0 if the conversation could not be read, or was set aside.
	if record.Left != c.Shell.Left && c.Shell.Left != 0 {
		return ToolUse{}, false
	}
	return record.Use, true
}
