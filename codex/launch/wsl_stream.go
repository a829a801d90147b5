package launch

import (
	"bytes"
	"io"
)

// keptBytes is how much of a stream's end is kept, to explain a failure.
const keptBytes = 1024

// A gate passes on what follows mark. What comes before it is not Codex's.
type gate struct {
	to   io.Writer
	mark []byte // nil once open
	open chan struct{}
	last []byte
}

func newGate(to io.Writer, jobID string) *gate {
	return &gate{to: to, mark: []byte("\n" + jobID + " started\n"), open: make(chan struct{})}
}

func (g *gate) isOpen() bool {
	select {
	case <-g.open:
		return true
	default:
		return false
	}
}

func (g *gate) Write(p []byte) (int, error) {
	n := len(p)
	g.last = append(g.last[max(0, len(g.last)-keptBytes):], p...)
	if g.mark != nil {
		_, after, found := bytes.Cut(g.last, g.mark)
		if !found {
			return n, nil
		}
		g.mark = nil
		g.last = after
		p = after
		close(g.open)
	}
	_, err := g.to.Write(p)
	return n, err
}

// A trailer holds back the end of a stream, to take off the line that starts with mark.
type trailer struct {
	to   io.Writer
	mark []byte
	held []byte
}

func (t *trailer) Write(p []byte) (int, error) {
	t.held = append(t.held, p...)
	n, err := t.to.Write(t.held[:max(0, len(t.held)-keptBytes)])
	t.held = t.held[n:]
	return len(p), err
}

// end writes what was held back, and returns the rest of the marked line.
func (t *trailer) end() string {
	before, line, _ := bytes.Cut(t.held, t.mark)
	line, _, _ = bytes.Cut(line, []byte("\n"))
	_, _ = t.to.Write(before)
	return string(line)
}
