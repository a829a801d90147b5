package guard

import (
	"testing"

	"kedge/internal/anchor"
	"kedge/plugin"
)

func TestPinsAreReadAgainOnlyByAnotherVersion(t *testing.T) {
	a := anchor.Anchor{Rules: []anchor.Item{{ID: "r1", Text: "never push", Source: anchor.User}}}
	for version, want := range map[string]int{plugin.Version(): 0, "0.0.1": 1} {
		// That version found nothing to enforce in the pin.
		cache := Cache{Digest: digestOf(version, a.Rules)}
		if got := len(cache.Policy(a).Rules); got != want {
			t.Errorf("with a cache from %s, %d rules are enforced, want %d", version, got, want)
		}
	}
}
