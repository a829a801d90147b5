//go:build hosts && linux

package hosts

import (
	"github.com/tidwall/gjson"

	"kedge/e2e/internal/model"
)

// claude is the Claude Code of a box.
type claude struct {
	box   *box
	Model *model.Server
}

// newClaude puts Claude Code in the box, pointed at a scripted model.
func newClaude(b *box) claude {
	c := claude{box: b, Model: model.New(b.t)}
	b.Link("claude", "node_modules/@anthropic-ai/claude-code-linux-*/claude")
	b.Env = append(b.Env,
		"ANTHROPIC_BASE_URL="+c.Model.URL,
		"ANTHROPIC_API_KEY=dummy-key",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_TMPDIR="+b.Path("~/../tmp"),
	)
	return c
}

// Print runs one turn in print mode and returns the session's id.
// Print(prompt, "--resume", id) goes on from there.
func (c claude) Print(prompt string, flags ...string) (session string) {
	c.box.t.Helper()
	result := c.box.Run("claude", append([]string{"--print", prompt, "--output-format", "json"}, flags...)...)
	return gjson.Get(result, "session_id").Str
}

// A claudeChat is a conversation of many turns in one Claude Code process.
type claudeChat struct {
	*peer
	Session string // known after the first turn
}

// Chat starts a conversation.
func (c claude) Chat(flags ...string) *claudeChat {
	c.box.t.Helper()
	args := []string{"--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"}
	return &claudeChat{peer: c.box.startPeer("claude", append(args, flags...)...)}
}

// Say sends a prompt or a slash command and waits for the end of its turn.
func (c *claudeChat) Say(prompt string) {
	c.t.Helper()
	c.send(object{"type": "user", "message": object{"role": "user", "content": prompt}})
	result := c.await("type", "result")
	if result.Get("is_error").Bool() {
		c.t.Fatalf("the turn failed: %s", result)
	}
	c.Session = result.Get("session_id").Str
}

// Compact sends /compact.
func (c *claudeChat) Compact() {
	c.t.Helper()
	c.Say("/compact")
}

// Clear sends /clear.
func (c *claudeChat) Clear() {
	c.t.Helper()
	c.Say("/clear")
}
