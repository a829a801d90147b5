package text

import (
	"strings"
	"testing"
)

func TestGist(t *testing.T) {
	for s, want := range map[string]string{
		"## Done\n\n- **Fixed** it\n```go\nx := 1\n```\n": "Done Fixed it",
		"<note>\nhidden\n</note>\nshown":                  "shown",
		"```\nonly code\n```":                             "``` only code ```",
		"one two three four five six seven":               "one two three four…",
		"\x1b[31mred\u202e":                               "[31mred",
		strings.Repeat("长", 30):                           strings.Repeat("长", 19) + "…",
	} {
		if got := Gist(s, 20); got != want {
			t.Errorf("Gist(%q) = %q", s, got)
		}
	}
}

func TestHeadAndTailKeepWholeCharacters(t *testing.T) {
	if got := Head("a长b", 3); got != "a" {
		t.Errorf("Head = %q", got)
	}
	if got := Tail("a长b", 3); got != "b" {
		t.Errorf("Tail = %q", got)
	}
}

func TestDecodeFollowsAByteOrderMark(t *testing.T) {
	for _, data := range []string{"hi", "\xef\xbb\xbfhi", "\xff\xfeh\x00i\x00", "\xfe\xff\x00h\x00i"} {
		if got, err := Decode([]byte(data)); string(got) != "hi" || err != nil {
			t.Errorf("Decode(%q) = %q, %v", data, got, err)
		}
	}
}
