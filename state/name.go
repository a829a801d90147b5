package state

import (
	"slices"
	"strings"
)

// isLong reports whether an id is one that users shorten, such as a UUID.
func isLong(id string) bool { return len(id) >= 32 }

// ShortID returns the start of a long id, or all of a short one.
func ShortID(id string) string {
	const shown = 13 // This much of a UUID tells apart two that Codex made in one minute.
	if isLong(id) {
		return strings.ToValidUTF8(id[:shown], "")
	}
	return id
}

// SessionsNamed returns the stored conversation whose id is name. Failing that,
// it returns those among the latest whose long id starts with name.
func (s *Store) SessionsNamed(name string) ([]*Session, error) {
	const (
		shortestStart = 4
		searched      = 200
	)
	c, err := s.Session(name)
	if err != nil {
		return nil, err
	}
	if c.Stored() {
		return []*Session{c}, nil
	}
	if len(name) < shortestStart || isLong(name) {
		return nil, nil
	}
	latest, _ := s.Sessions(searched) // Doctor reports those that cannot be read.
	return slices.DeleteFunc(latest, func(c *Session) bool {
		return !isLong(c.ID) || !strings.HasPrefix(c.ID, name)
	}), nil
}
