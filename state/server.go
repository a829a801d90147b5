package state

// ServerLock is shared by the MCP servers that answer a conversation's tool events.
func (s *Store) ServerLock(session string) Lock {
	return s.NamedLock("server " + session)
}
