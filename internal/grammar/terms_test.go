package grammar

import (
	"slices"
	"testing"
)

func TestTerms(t *testing.T) {
	want := []string{"dependenc", "test"}
	for _, s := range wordings("{Don't add any dependencies to the tests.|no new libraries in a test!}") {
		if got := Terms(s); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func TestHoldsWords(t *testing.T) {
	holds := func(wanted string) bool { return HoldsWords("Never push to main, 不要改数据库", wanted) }
	checkWordings(t, holds, true, "MAIN push", "数据库")
	checkWordings(t, holds, false, "push dev", "mai")
}
