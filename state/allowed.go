package state

import (
	"fmt"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// Allowed is what a job was allowed to do. Its paths are as Codex saw them.
type Allowed struct {
	// Dir is the folder that Codex worked in.
	Dir string `json:"dir"`
	// Write lists the folders that the job could write in, and ReadOnly the exceptions within them.
	Write    []string `json:"write,omitempty"`
	ReadOnly []string `json:"read_only,omitempty"`
	// Read lists all that the job could read besides, if that was not the whole disk.
	Read []string `json:"read,omitempty"`
	// Hidden lists the paths and patterns that it could not read.
	Hidden []string `json:"hidden,omitempty"`
	// Barred lists the commands that kedge's hook kept it from running.
	Barred    []string `json:"barred,omitempty"`
	Network   bool     `json:"network"`
	WebSearch bool     `json:"web_search"`
	// Unchecked says why the job's tool calls could not be checked against its rules, if they could not.
	Unchecked string `json:"unchecked,omitempty"`
}

// Summary says in one line what was allowed. It names paths from Dir, and at most limit of each kind.
func (a Allowed) Summary(limit int) string {
	list := func(items []string) string {
		var names []string
		for _, item := range items[:min(len(items), limit)] {
			names = append(names, strings.TrimPrefix(item, a.Dir+"/"))
		}
		if len(items) > limit {
			return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(items)-limit)
		}
		return strings.Join(names, ", ")
	}
	parts := []string{"no writing"}
	if len(a.Write) > 0 {
		parts[0] = "writing in " + list(a.Write)
	}
	if len(a.ReadOnly) > 0 {
		parts[0] += " but not " + list(a.ReadOnly)
	}
	if len(a.Read) > 0 {
		parts = append(parts, "reading only "+list(a.Read))
	}
	if len(a.Hidden) > 0 {
		parts = append(parts, "no reading of "+list(a.Hidden))
	}
	if len(a.Barred) > 0 {
		parts = append(parts, "no running of "+list(a.Barred))
	}
	parts = append(parts, allowedOrNo("network", a.Network), allowedOrNo("web search", a.WebSearch))
	if a.Unchecked != "" {
		parts = append(parts, "its calls were not checked against the rules, since "+a.Unchecked)
	}
	return strings.Join(parts, "; ")
}

// allowedOrNo returns a phrase such as "network" or "no network".
func allowedOrNo(thing string, allowed bool) string {
	if allowed {
		return thing
	}
	return "no " + thing
}

const checkKey = "check"

// SaveJobCheck stores what the hook in a job holds its tool calls to.
func (s *Store) SaveJobCheck(id string, check any) error {
	return s.update(s.file(jobsFolder, id), func(tx *bolt.Tx) error { return put(tx, jobBucket, checkKey, check) })
}

// JobCheck reads what SaveJobCheck has stored.
func (s *Store) JobCheck(id string, check any) error {
	found := false
	err := s.view(s.file(jobsFolder, id), func(tx *bolt.Tx) (err error) {
		found, err = get(tx, jobBucket, checkKey, check)
		return err
	})
	if err == nil && !found {
		return fmt.Errorf("%w: %q", ErrNoJob, id)
	}
	return err
}
