//go:build hosts && linux

package hosts

import (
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
	deadline := time.Now().Add(25*time.Second)
	for !strings.Contains(term.Screen(), text) {
		if time.Now().After(deadline) {
			term.box.t.Fatalf("%q did not appear on the screen:\n%s", text, term.Screen())
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// Press presses one key, by its name in tmux, such as "Enter" or "2".
func (term *terminal) Press(key string) {
	term.box.t.Helper()
	term.tmux("send-keys", key)
}

// Say types one line and sends it.
func (term *terminal) Say(line string) {
	term.box.t.Helper()
	term.tmux("send-keys", "-l", line)
	term.Await(line)
	// The hosts take an Enter that follows fast typing for part of a paste.
	time.Sleep(500 * time.Millisecond)
	term.Press("Enter")
}
