package state

import (
	"os"
)

// AskCancel leaves word for a job's worker to end the job.
func (s *Store) AskCancel(id string) error {
	return os.WriteFile(s.file(jobsFolder, id)+cancelSuffix, nil, 0o600)
}

// CancelAsked reports whether AskCancel was called for the job.
func (s *Store) CancelAsked(id string) bool {
	_, err := os.Stat(s.file(jobsFolder, id) + cancelSuffix)
	return err == nil
}
