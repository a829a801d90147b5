package anchor

import "strings"

// Audience is who reads a rendered anchor.
type Audience int

// The audiences.
const (
	Conversation Audience = iota // everything, and a line about the anchor tool
	Subagent                     // task and rules
	Job                          // rules and decisions, with the task as background
	Reviewer                     // like Job, with a warning about inferred rules
)

// Budget limits a rendered anchor. Pinned rules may exceed Tokens; nothing
// exceeds Bytes. Zero means no limit.
type Budget struct{ Tokens, Bytes int }

// Render writes the anchor for a model, or returns "" if there is nothing to say.
func (a Anchor) Render(to Audience, b Budget) string {
	var lines []string
	for _, it := range a.Rules {
		lines = append(lines, "- ["+it.ID+"] "+it.Text)
	}
	if a.Task != "" {
		lines = append(lines, "Task: "+a.Task)
	}
	for _, it := range a.Decisions {
		lines = append(lines, "- ["+it.ID+"] "+it.Text)
	}
	if lines == nil {
		return ""
	}
	return "<kedge-anchor>\n" + strings.Join(lines, "\n") + "\n</kedge-anchor>"
}
