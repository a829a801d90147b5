package codex

import (
	"bytes"
	"strings"

	"kedge/internal/text"
)

const (
	maxLine    = 2 << 20 // several times the longest message that a model can write
	maxStderr  = 50_000
	maxExcerpt = 1000
)

// A lineWriter hands on each line that is written to it. Of a line longer than
// maxLine it hands on only the start, and says that it was cut.
type lineWriter struct {
	each func(line []byte, cut bool)
	line []byte
	cut  bool
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		part, endsLine := bytes.CutSuffix(part, []byte("\n"))
		w.add(part)
		if endsLine {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *lineWriter) add(part []byte) {
	if room := maxLine - len(w.line); len(part) > room {
		part = part[:room]
		w.cut = true
	}
	// A long line gets all its room at once. Growing in steps would take twice the memory.
	if len(w.line) > 64<<10 && cap(w.line) < maxLine {
		w.line = append(make([]byte, 0, maxLine), w.line...)
	}
	w.line = append(w.line, part...)
}

// flush hands on the line so far, if there is one.
func (w *lineWriter) flush() {
	if len(w.line) > 0 {
		w.each(w.line, w.cut)
	}
	w.line = w.line[:0]
	w.cut = false
}

// A tailWriter keeps the last maxStderr bytes that are written to it.
type tailWriter struct{ kept []byte }

func (w *tailWriter) Write(p []byte) (int, error) {
	w.kept = append(w.kept, p...)
	w.kept = w.kept[max(len(w.kept)-maxStderr, 0):]
	return len(p), nil
}

func (w *tailWriter) String() string { return strings.ToValidUTF8(string(w.kept), "") }

// excerpt returns the masked start of s, in about maxExcerpt bytes. It shares no memory with s.
func excerpt(s string) string {
	// Masking looks further than is kept, so that the cut cannot hide a credential from it.
	s = text.Mask(strings.TrimSpace(text.Head(s, 2*maxExcerpt)))
	if len(s) > maxExcerpt {
		return text.Head(s, maxExcerpt) + "…"
	}
	return strings.Clone(s)
}

// gist returns the start of s as one short masked line.
func gist(s string) string { return text.Gist(excerpt(s), 120) }
