package state

import "path/filepath"

// ServerLock is shared by the MCP servers that answer a conversation's tool events.
func (s *Store) ServerLock(session string) Lock {
	return Lock{filepath.Join(s.Dir, locksFolder, Hash("server "+session))}
}
