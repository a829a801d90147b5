package slim

import (
	"cmp"
	"slices"
	"strings"

	"kedge/internal/text"
)

// These bounds are in bytes. A stub is also at most about half of what it replaces.
const (
	maxStub    = 640
	maxLine    = 160
	maxOpening = 240
)

// stub writes what stands in for a reply or an output.
func (e *entry) stub() Stub {
	room := min(len(e.Text)/2, maxStub)
	if e.Kind == Reply {
		room = min(room, maxOpening)
		opening := fit(text.Gist(e.Text, room), room)
		return Stub{ID: e.ID(), Text: opening + " " + e.mark("cut this reply")}
	}

	s := e.summarize()
	facts := []string{"cut this output"}
	if s.exit != "" {
		facts = append(facts, "exit "+s.exit)
	}
	if len(s.files) > 0 {
		files := fit(strings.Join(s.files, ", "), min(room/2, maxLine))
		facts = append(facts, "read "+files)
		room -= len(files)
	}
	if e.repeatedLater {
		facts = append(facts, "repeated later")
	}
	lines := []string{e.mark(facts...)}
	for _, l := range chooseLines(s.lines, room) {
		lines = append(lines, l.text)
	}
	return Stub{ID: e.ID(), Text: strings.Join(lines, "\n")}
}

// mark tells the model that text was cut, and how to get it back.
func (e *entry) mark(facts ...string) string {
	return "[kedge " + strings.Join(facts, "; ") + "; recall " + e.ID() + "]"
}

// chooseLines takes each different line for which there is still room, and returns
// them in the order of the output.
func chooseLines(lines []line, room int) (chosen []line) {
	for _, l := range lines {
		l.text = fit(l.text, maxLine)
		isNew := !slices.ContainsFunc(chosen, func(other line) bool { return other.text == l.text })
		if isNew && len(l.text) <= room {
			chosen = append(chosen, l)
			room -= len(l.text)
		}
	}
	slices.SortFunc(chosen, func(a, b line) int { return cmp.Compare(a.offset, b.offset) })
	return chosen
}

// fit makes s valid UTF-8 of at most that many bytes.
func fit(s string, bytes int) string {
	if len(s) > bytes {
		s = text.Head(s, bytes-len("…")) + "…"
	}
	return strings.ToValidUTF8(s, "")
}
