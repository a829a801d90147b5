package hooks

// say is the old name of localize.
func (s *step) say(english, chinese string) string { return s.localize(english, chinese) }
