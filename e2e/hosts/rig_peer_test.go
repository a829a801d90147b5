//go:build hosts && linux

package hosts

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// A peer is a running host that reads and writes lines of JSON.
type peer struct {
	t      testing.TB
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *json.Decoder
	stderr *os.File
}

// startPeer starts a host, which runs until it is closed or the test ends.
func (b *box) startPeer(name string, args ...string) *peer {
	b.t.Helper()
	cmd := b.Command(name, args...)
	stdin, err := cmd.StdinPipe()
	check(b.t, err)
	stdout, err := cmd.StdoutPipe()
	check(b.t, err)
	stderr, err := os.CreateTemp(b.Path("~/.."), "stderr")
	check(b.t, err)
	cmd.Stderr = stderr
	check(b.t, cmd.Start())
	p := &peer{t: b.t, cmd: cmd, stdin: stdin, stdout: json.NewDecoder(stdout), stderr: stderr}
	b.t.Cleanup(p.Close)
	return p
}

// send writes one message.
func (p *peer) send(message object) {
	p.t.Helper()
	check(p.t, json.NewEncoder(p.stdin).Encode(message))
}

// await skips messages until one has the given value at a gjson path.
func (p *peer) await(path, value string) gjson.Result {
	p.t.Helper()
	for {
		var line json.RawMessage
		if err := p.stdout.Decode(&line); err != nil {
			stderr, _ := os.ReadFile(p.stderr.Name())
			p.t.Fatalf("%v while waiting for %s %q from %s\n%s", err, path, value, p.cmd, stderr)
		}
		if message := gjson.ParseBytes(line); message.Get(path).String() == value {
			return message
		}
	}
}

// Close ends the host's input and waits until it has exited.
func (p *peer) Close() {
	p.stdin.Close()
	_ = p.cmd.Wait() // Tests judge by what the model received, not by how the host exits.
	p.stderr.Close()
}
