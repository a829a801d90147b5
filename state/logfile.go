package state

import "os"

// A LogFile is a plain log that is moved to Path.1 before it would pass Limit
// bytes. It is opened for each write, since several processes may share it.
type LogFile struct {
	Path  string
	Limit int64
}

func (l LogFile) previous() string { return l.Path + ".1" }

func (l LogFile) Write(p []byte) (int, error) {
	if info, err := os.Stat(l.Path); err == nil && info.Size()+int64(len(p)) > l.Limit {
		_ = os.Rename(l.Path, l.previous())
	}
	f, err := os.OpenFile(l.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	return f.Write(p)
}
