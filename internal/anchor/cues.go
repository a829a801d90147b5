package anchor

import (
	"slices"
	"strings"
)

// cues is a list of words and phrases, written as [normal] would write them.
// English cues match whole words, and Chinese ones anywhere. The longest match
// wins. The compiler lays such lists out, so they cost nothing at start-up.
type cues []string

// are reports whether s is one of the cues.
func (c cues) are(s string) bool { return slices.Contains(c, s) }

// prefix reports whether s starts with a cue, even in the middle of a word.
func (c cues) prefix(s string) bool {
	return s != "" && slices.ContainsFunc(c, func(cue string) bool { return cue[0] == s[0] && strings.HasPrefix(s, cue) })
}

// cut returns what follows the cue that opens s, or s and false.
func (c cues) cut(s string) (rest string, ok bool) {
	if s == "" {
		return s, false
	}
	n := 0
	for _, cue := range c {
		if cue[0] == s[0] && len(cue) > n && strings.HasPrefix(s, cue) && !splitsWord(s, len(cue)) {
			n = len(cue)
		}
	}
	if n == 0 {
		return s, false
	}
	return strings.TrimLeft(s[n:], " ,:"), true
}

// open reports whether s opens with a cue.
func (c cues) open(s string) bool {
	_, ok := c.cut(s)
	return ok
}

// skip returns s without any cues that open it.
func (c cues) skip(s string) string {
	for ok := true; ok; {
		s, ok = c.cut(s)
	}
	return s
}

// end reports whether s ends with a cue.
func (c cues) end(s string) bool {
	return slices.ContainsFunc(c, func(cue string) bool { return strings.HasSuffix(s, cue) && !splitsWord(s, len(s)-len(cue)) })
}

// split returns what stands before and after the earliest cue in s, or s and false.
func (c cues) split(s string) (before, after string, ok bool) {
	for i := range len(s) {
		if s[i] == ' ' || s[i]&0xc0 == 0x80 || splitsWord(s, i) {
			continue // no cue starts here
		}
		if after, ok = c.cut(s[i:]); ok {
			return strings.TrimRight(s[:i], " "), after, true
		}
	}
	return s, "", false
}

// in reports whether s holds a cue.
func (c cues) in(s string) bool {
	return slices.ContainsFunc(c, func(cue string) bool { return index(s, cue) >= 0 })
}
