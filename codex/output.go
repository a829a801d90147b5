package codex

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"kedge/internal/text"
)

const (
	maxLine    = 2 << 20 // several times the longest message that a model can write
	maxStderr  = 50_000
	maxExcerpt = 1000
)

// lines is a writer that hands on each line, or the first maxLine bytes of it.
type lines struct {
	each func(line []byte, cut bool)
	line []byte
	cut  bool
}

func (l *lines) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		part, whole := bytes.CutSuffix(part, []byte("\n"))
		if room := maxLine - len(l.line); len(part) > room {
			part, l.cut = part[:room], true
		}
		if len(l.line) > 64<<10 && cap(l.line) < maxLine { // grow once, not in many steps
			l.line = append(make([]byte, 0, maxLine), l.line...)
		}
		if l.line = append(l.line, part...); whole {
			l.flush()
		}
	}
	return len(p), nil
}

func (l *lines) flush() {
	if len(l.line) > 0 {
		l.each(l.line, l.cut)
	}
	l.line, l.cut = l.line[:0], false
}

// tail is a writer that keeps the last maxStderr bytes.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(len(t.kept)-maxStderr, 0):]
	return len(p), nil
}

func (t *tail) String() string { return strings.ToValidUTF8(string(t.kept), "") }

// boundary moves i back to the start of a character of s.
func boundary(s string, i int) int {
	i = max(min(i, len(s)), 0)
	for i > 0 && i < len(s) && !utf8.RuneStart(s[i]) {
		i--
	}
	return i
}

// excerpt is the masked start of s, in about maxExcerpt bytes. It shares no memory with s.
func excerpt(s string) string {
	// Masking looks further than is kept, so that the cut cannot hide a credential from it.
	s = text.Mask(strings.TrimSpace(s[:boundary(s, 2*maxExcerpt)]))
	if len(s) > maxExcerpt {
		return s[:boundary(s, maxExcerpt)] + "…"
	}
	return strings.Clone(s)
}

// gist is the start of s as one short masked line.
func gist(s string) string { return text.Gist(excerpt(s), 120) }
