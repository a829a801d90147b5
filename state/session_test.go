package state

import (
	"testing"

	"kedge/internal/anchor"
)

func TestSavingRepeatsAChangeOnlyAfterAnotherWrite(t *testing.T) {
	for _, tc := range []struct {
		name        string
		between     []string // the rules that are pinned between the read and the save
		runs, rules int
	}{
		{name: "alone", runs: 1, rules: 2},
		{name: "overtaken", between: []string{"never push"}, runs: 2, rules: 3},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newStore(t)
			must(t, pin(s, "one", "use tabs"))
			runs := 0
			change := func(c *Session) error {
				runs++
				_, err := c.Anchor.Add(anchor.Rule, "be brief", anchor.User)
				return err
			}

			c, err := s.Session("one")
			must(t, err)
			must(t, change(c))
			for _, rule := range tc.between {
				must(t, pin(s, "one", rule))
			}
			must(t, s.SaveSession(c, change))

			if rules := rulesOf(t, s, "one"); runs != tc.runs || len(rules) != tc.rules {
				t.Errorf("the change ran %d times and left %v", runs, rules)
			}
		})
	}
}
