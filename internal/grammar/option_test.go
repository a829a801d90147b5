package grammar

import (
	"slices"
	"testing"
)

func TestOptionLabel(t *testing.T) {
	for line, want := range map[string]string{
		"2. Cache it":               "2",
		"- **Option B:** cache it":  "b",
		"### 方案二：加缓存":               "2",
		"(a) retry":                 "a",
		"3、重试":                      "3",
		"A test still fails.":       "",
		"1.5 times as fast":         "",
		"e.g. a cache":              "",
		"Plan for the cache: later": "",
	} {
		if got := OptionLabel(line); got != want {
			t.Errorf("OptionLabel(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestPicks(t *testing.T) {
	for answer, want := range map[string][]string{
		"option 2": {"2"}, "1,3": {"1", "3"}, "选B": {"b"}, "第二个": {"2"}, "the latter": {LastOption}, "yes": nil,
	} {
		if got := Picks(answer); !slices.Equal(got, want) {
			t.Errorf("Picks(%q) = %q, want %q", answer, got, want)
		}
	}
}
