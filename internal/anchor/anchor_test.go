package anchor

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"kedge/internal/prompt"
)

var everything = Options{Rules: true, Words: true}

// localize plays prompts. Each gets the next stamp, from 1.
func say(a *Anchor, prompts ...string) (last Learned) {
	for _, message := range prompts {
		a.Now++
		last = a.Learn(prompt.Read(message), everything)
	}
	return last
}

func heard(prompts ...string) Anchor {
	var a Anchor
	say(&a, prompts...)
	return a
}

func texts(items []Item) []string {
	var all []string
	for _, it := range items {
		all = append(all, it.Text)
	}
	return all
}

func mustAdd(t *testing.T, a *Anchor, kind Kind, words string, by Source) Item {
	t.Helper()
	it, err := a.Add(kind, words, by)
	if err != nil {
		t.Fatal(err)
	}
	return it
}

func wantRules(t *testing.T, a Anchor, want ...string) {
	t.Helper()
	if got := texts(a.Rules); !slices.Equal(got, want) {
		t.Errorf("the rules are %q, want %q", got, want)
	}
}

// wantIn checks that a text holds the parts in order.
func wantIn(t *testing.T, whole string, parts ...string) {
	t.Helper()
	rest := whole
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Errorf("%q is missing or out of order in\n%s", part, whole)
			return
		}
		rest = after
	}
}

func wantNotIn(t *testing.T, whole string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(whole, part) {
			t.Errorf("%q is in\n%s", part, whole)
		}
	}
}

func TestDrop(t *testing.T) {
	for _, c := range []struct {
		ref     string
		by      Source
		id, err string
	}{
		{"R1", User, "r1", ""},
		{"[d3]", User, "d3", ""},
		{"push dev", User, "r2", ""},
		{"task", User, "task", ""},
		{"tabs", Model, "r4", ""},
		{"push", User, "", `r1 "never push to main", r2 "never push to dev"`},
		{"r9", User, "", "nothing in the anchor"},
		{"ush", User, "", "nothing in the anchor"},
		{" ", User, "", "give an id"},
		{"r1", Model, "", "only they"},
		{"task", Model, "", "only they"},
		{"lunch", Model, "", "only the user"},
		{"c1", User, "", "user's settings"},
		{"p1", User, "", ".kedge.toml"},
	} {
		a := heard("task: ship\nrule: never push to main\nrule: never push to dev\ndecision: register r9",
			"always use tabs", "back after lunch")
		a = a.With([]string{"mine"}, []string{"ours"})
		before := a.Digest()
		it, err := a.Drop(c.ref, c.by)
		failed := err != nil
		if it.ID != c.id || failed != (c.err != "") || !strings.Contains(fmt.Sprint(err), c.err) || failed != (a.Digest() == before) {
			t.Errorf("Drop(%q, %s) = %+v, %v", c.ref, c.by, it, err)
		}
	}
}

func TestDropSeveral(t *testing.T) {
	for _, refs := range []string{"r1, r3", "R1 r3", "r1 and r3.", "r1、r3", "[r1]，[r3]"} {
		wantRules(t, heard("rule: one\nrule: two\nrule: three", "drop: "+refs), "two")
	}
	a := heard("rule: one\nrule: two")
	if learned := say(&a, "drop: r9, r2"); len(learned.Changes) != 1 || len(learned.Problems) != 1 {
		t.Errorf("the user is told %+v", learned)
	}
}

func TestChangesAreReported(t *testing.T) {
	var a Anchor
	for _, c := range [][2]string{
		{"Fix the lexer. Never add dependencies.", "noted r1"},
		{"Never add dependencies.", ""},
		{"rule: use tabs", "pinned r2"},
		{"rule: log in with password=hunter2hunter2", "pinned r3 masked"},
		{"you can add dependencies now", "withdrawn r1"},
		{"drop: r2", "dropped r2"},
	} {
		var told string
		for _, change := range say(&a, c[0]).Changes {
			told += string(change.Action) + " " + change.Item.ID
			if change.Masked {
				told += " masked"
			}
		}
		if told != c[1] {
			t.Errorf("%q: the changes are %q, want %q", c[0], told, c[1])
		}
	}
}

func TestRulesLapseFromTheListAndStayInTheRecord(t *testing.T) {
	a := heard("Restyle the header. Only change the CSS. Never push to main. Don't write code yet.")
	wantRules(t, a, "Only change the CSS", "Never push to main", "Don't write code yet")
	say(&a, "ok")
	wantRules(t, a, "Only change the CSS", "Never push to main")
	say(&a, "Next task: implement the CSV export")
	wantRules(t, a, "Never push to main")
	wantIn(t, restored(a), "Only change the CSS")
	say(&a, "drop: r1")
	wantNotIn(t, restored(a), "Only change the CSS")

	wantRules(t, heard("add a search page, only touch the frontend", "ok do the backend too"))
}

func TestModelCannotReplacePinnedTask(t *testing.T) {
	a := heard("task: ship v2")
	if _, err := a.Add(Task, "something else", Model); err == nil || a.Task != "ship v2" {
		t.Errorf("task is %q, error %v", a.Task, err)
	}
}

func TestModelCannotDropAnEnforcedRule(t *testing.T) {
	a := heard("Fix the lexer. Never push. Always answer in German.")
	if _, err := a.Drop("r1", Model); err == nil || len(a.Limits) != 1 {
		t.Errorf("the model got %v, and left %d limits", err, len(a.Limits))
	}
	if _, err := a.Drop("r2", Model); err != nil {
		t.Error(err)
	}
	wantRules(t, a, "Never push")
}

func TestIDsAreNeverReused(t *testing.T) {
	a := heard("rule: one")
	a.Clear()
	if it := mustAdd(t, &a, Rule, "two", User); it.ID != "r2" || len(a.Rules) != 1 {
		t.Errorf("rules are %+v", a.Rules)
	}
}

func TestPinsPastALimitAreRefused(t *testing.T) {
	var message strings.Builder
	for i := range maxPinned + 1 {
		fmt.Fprintf(&message, "rule: keep port %d free\n", i)
	}
	var a Anchor
	learned := say(&a, message.String()+"decision: "+strings.Repeat("x", maxPinnedRunes+1))
	if len(a.Rules) != maxPinned || len(a.Decisions) != 0 || len(learned.Problems) != 2 {
		t.Errorf("%d rules, %d decisions, problems %q", len(a.Rules), len(a.Decisions), learned.Problems)
	}
}

func TestCheckRoomNamesThePinsThatAreNotSent(t *testing.T) {
	a := heard("rule: "+strings.Repeat("long ", 100), "rule: "+strings.Repeat("wide ", 100))
	if err := a.CheckRoom(2000); err != nil {
		t.Error(err)
	}
	wantIn(t, fmt.Sprint(a.CheckRoom(1000)), "not be sent r2:")
	wantNotIn(t, a.Render(Conversation, Budget{Bytes: 1000}), "[r2]")
}

func TestStaysSmall(t *testing.T) {
	a := heard("rule: never push to main", "Never edit the lock file. Prices should be shown in euros.")
	for i := range 400 {
		say(&a, fmt.Sprintf("Next task: implement feature%d for the shop. Only change module%[1]d.", i))
		a.Answered(fmt.Sprint("Question ", i), "yes")
		a.Track(Step{ID: fmt.Sprint(i), Text: "step", Done: true})
		a.Edited(fmt.Sprint("file", i))
		a.Replied(strings.Repeat("I fixed it. ", 20))
		a.Record = a.Record.Trim()
	}
	stored, _ := json.Marshal(a)
	if len(stored) > 6000 || a.Record.Size() > MaxRecordBytes {
		t.Errorf("the record has %d bytes, and the rest %d: %s", a.Record.Size(), len(stored), stored)
	}
	wantIn(t, restored(a), "never push to main", "Never edit the lock file", prompt.Cut, "feature399")
}

func TestDecisionsAndSteps(t *testing.T) {
	var a Anchor
	a.Answered("Which database?", "SQLite")
	a.Answered("Which database?", "Postgres")
	a.Approved("# Plan\n1. Fix the parser\n   - a detail\n2. Add tests\n```\n3. code\n```")
	say(&a, "PLEASE IMPLEMENT THIS PLAN:\n# Plan: cache reads\n- [x] Measure\n- [ ] Never evict")
	want := []string{"Which database? → Postgres", "Approved plan: Fix the parser; Add tests", "Approved plan: cache reads"}
	if !slices.Equal(texts(a.Decisions), want) || len(a.Rules) != 0 ||
		!slices.Equal(a.Progress.Steps, []Step{{"", "Measure", true}, {"", "Never evict", false}}) {
		t.Errorf("anchor is %+v", a)
	}
	before := a.Digest()
	a.Plan([]Step{{ID: "1", Text: "one"}, {ID: "2", Text: "two"}})
	a.Track(Step{ID: "1", Done: true})
	a.Untrack("2")
	if !slices.Equal(a.Progress.Steps, []Step{{"1", "one", true}}) || a.Digest() != before {
		t.Errorf("steps are %+v", a.Progress.Steps)
	}
}
