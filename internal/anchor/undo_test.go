package anchor

import (
	"fmt"
	"slices"
	"testing"
)

func TestUndoLeavesTheAnchorAsItWas(t *testing.T) {
	kept := []string{"task: ship v2\nrule: use tabs", "Fix the lexer. Don't add dependencies. Never push to main."}
	for _, rewound := range [][]string{
		{"rule: no mocks\ndecision: SQLite", "Delete the cache. Never edit gen.go."},
		{"drop: r1, task"},
		{"you can add dependencies now"},
		{"task: ship v3", "task: ship v4"},
		{"rule: Never push to main"},
		{"rule: no mocks", "drop: mocks"},
	} {
		a := heard(slices.Concat(kept, rewound)...)
		a.Progress.Note = "I deleted the cache."
		span := Span{After: 2, Until: a.Now}
		if _, changed := a.Undo(span); !changed {
			t.Errorf("%q: nothing was undone", rewound)
		}
		slices.SortFunc(a.Rules, func(x, y Item) int { return int(x.ID[1]) - int(y.ID[1]) })
		if got, want := restored(a), restored(heard(kept...)); got != want {
			t.Errorf("%q: got\n%s\nwant\n%s", rewound, got, want)
		}
		if _, changed := a.Undo(span); changed {
			t.Errorf("%q: undone twice", rewound)
		}
	}
}

func TestUndoKeepsWhatCameLaterOrFromATerminal(t *testing.T) {
	a := heard("rule: one", "rule: two", "rule: three")
	a.Now = 0
	mustAdd(t, &a, Rule, "four", User)
	undone, _ := a.Undo(Span{After: -1, Until: 2})
	wantRules(t, a, "three", "four")
	if len(undone) != 2 {
		t.Errorf("the user is told of %+v", undone)
	}
}

func TestInherit(t *testing.T) {
	parent := heard("task: ship v2\nrule: use tabs", "Fix the lexer. Don't add dependencies.")
	fork := heard("You can add dependencies now. Write the changelog.\nrule: no mocks")
	mustAdd(t, &fork, Task, "a model's task", Model)
	fork.Inherit(parent)
	wantRules(t, fork, "use tabs", "no mocks")
	wantIn(t, restored(fork), "[r1] use tabs", "[r3] no mocks", "ship v2", "Fix the lexer", "Write the changelog")
}

func TestInheritKeepsTheForksOwnPins(t *testing.T) {
	var parent Anchor
	for i := range maxPinned {
		mustAdd(t, &parent, Rule, fmt.Sprint("keep port ", i, " free"), User)
	}
	fork := heard("rule: no mocks")
	fork.Inherit(parent)
	if len(fork.Rules) != maxPinned || fork.Rules[maxPinned-1].Text != "no mocks" {
		t.Errorf("the rules are %q", texts(fork.Rules))
	}
}

func TestTakeOverBringsWordsThatTheHostNeverHad(t *testing.T) {
	other := heard("rule: use tabs", "Fix the lexer", "Write the changelog")
	a := Anchor{Now: 9}
	a.TakeOver(other)
	wantIn(t, a.Render(Conversation, Budget{RecordTokens: 1500, Kept: 1000}), "use tabs", "Fix the lexer")
	a.Undo(Span{After: 8, Until: 9})
	if told := restored(a); told != "" {
		t.Errorf("after a rewind:\n%s", told)
	}
}
