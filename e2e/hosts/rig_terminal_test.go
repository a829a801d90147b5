//go:build hosts && linux

package hosts

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A terminal is a host's terminal interface, running in a tmux server of its own.
type terminal struct {
	box    *box
	socket string
}

// startTerminal runs a program in a terminal, until the test ends.
func (b *box) startTerminal(name string, args ...string) *terminal {
	b.t.Helper()
	term := &terminal{box: b, socket: b.Path("~/../" + name + ".tmux")}
	// With -D the server stays in the foreground, so it ends with the test like any other command.
	server := b.Command("tmux", "-S", term.socket, "-f", "/dev/null", "-D")
	check(b.t, server.Start())
	b.t.Cleanup(func() { _ = server.Wait() })
	eventually(b.t, "tmux to start", func() bool { return exists(term.socket) })
	term.tmux(append([]string{"new-session", "-d", "-x", "200", "-y", "60", name}, args...)...)
	return term
}

func (term *terminal) tmux(args ...string) string {
	term.box.t.Helper()
	return term.box.Run("tmux", append([]string{"-S", term.socket}, args...)...)
}

// Screen returns the text that the user sees.
func (term *terminal) Screen() string {
	term.box.t.Helper()
	return term.tmux("capture-pane", "-p", "-J")
}

// Await waits until the screen shows text.
func (term *terminal) Await(text string) {
	term.box.t.Helper()
	term.await(text, true)
}

// AwaitGone waits until the screen no longer shows text.
func (term *terminal) AwaitGone(text string) {
	term.box.t.Helper()
	term.await(text, false)
}

func (term *terminal) await(text string, shown bool) {
	term.box.t.Helper()
	deadline := time.Now().Add(patience / 2) // The terminal must still be there to show what went wrong.
	for strings.Contains(term.Screen(), text) != shown {
		if time.Now().After(deadline) {
			term.box.t.Fatalf("gave up waiting for a change in %q on the screen:\n%s", text, term.Screen())
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// Choose picks an entry of the menu on the screen.
func (term *terminal) Choose(number int) {
	term.box.t.Helper()
	time.Sleep(2 * time.Second) // Claude Code ignores keys that come too soon after a menu opens.
	term.tmux("send-keys", strconv.Itoa(number))
}

// Say types one line and sends it.
func (term *terminal) Say(line string) {
	term.box.t.Helper()
	term.tmux("send-keys", "-l", line)
	term.Await(line)
	time.Sleep(time.Second) // The hosts take an Enter that follows fast typing for part of a paste.
	term.tmux("send-keys", "Enter")
}

// Terminal starts Claude Code's terminal interface, past the questions of its first run.
func (c claude) Terminal(flags ...string) *terminal {
	b := c.box
	b.t.Helper()
	settings := object{}
	check(b.t, json.Unmarshal([]byte(cmp.Or(b.Read("~/.claude.json"), "{}")), &settings))
	settings["hasCompletedOnboarding"] = true
	settings["customApiKeyResponses"] = object{"approved": []string{"dummy-key"}}
	settings["projects"] = object{b.Project: object{"hasTrustDialogAccepted": true}}
	b.WriteJSON("~/.claude.json", settings)
	term := b.startTerminal("claude", flags...)
	term.Await("❯")
	return term
}

// Terminal starts Codex's terminal interface in a project that it trusts. It
// runs without Codex's daemon, which would outlive the test.
func (c codex) Terminal() *terminal {
	b := c.box
	b.t.Helper()
	b.Append("~/.codex/config.toml", fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", b.Project))
	term := b.startTerminal("codex", "--no-daemon")
	term.Await("default · ~/project") // The status line appears once the thread is open.
	return term
}
