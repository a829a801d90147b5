package anchor

import (
	"fmt"
	"strings"
	"testing"

	"kedge/internal/prompt"
	"kedge/internal/text"
)

// restored is what the model is told after a compaction, with the default settings.
func restored(a Anchor) string {
	return a.Render(Conversation, Budget{Tokens: 400, RecordTokens: 1500, Bytes: 10_000})
}

func TestNoRequestWithoutItsCorrection(t *testing.T) {
	for _, said := range [][]string{
		{"delete the old users table", "wait no, dont delete it, rename it instead", "yep"},
		{"把用户表删了", "算了，不删了"},
		{"add a search page, only touch the frontend", "ok do the backend too"},
	} {
		a := heard(said...)
		wantIn(t, a.Subject(), said[:2]...)
		for _, to := range []Audience{Conversation, Subagent, Job} {
			wantIn(t, a.Render(to, Budget{RecordTokens: 1500}), said[:2]...)
			for tokens := range 80 {
				if told := a.Render(to, Budget{RecordTokens: tokens}); strings.Contains(told, said[0]) {
					wantIn(t, told, said[:2]...)
				}
			}
		}
	}
}

func TestALateCorrectionGoesWithItsRule(t *testing.T) {
	a := heard("The invoices should stay in the archive bucket.")
	for i := range 60 {
		say(&a, fmt.Sprint("Write the help page number ", i))
		if i == 20 {
			say(&a, "Oh, the archive bucket is the wrong place for invoices after all")
		}
	}
	shown := 0
	for tokens := 50; tokens < 600; tokens += 7 {
		if told := a.Render(Conversation, Budget{RecordTokens: tokens}); strings.Contains(told, "should stay") {
			wantIn(t, told, "should stay", "wrong place")
			shown++
		}
	}
	if shown == 0 {
		t.Error("the rule was never shown")
	}
}

func TestWordsThatNoPatternKnowsComeBack(t *testing.T) {
	said := []string{"the frontend is Priya's, so hands off", "Geld immer in Cent", "Use Flask."}
	wantIn(t, restored(heard(said...)), said...)
}

func TestPastTheBudget(t *testing.T) {
	a := heard("Set up the shop. Amounts should be whole cents. The weather was fine on the day we started all this.")
	for i := range 40 {
		say(&a,
			fmt.Sprintf("Write page %d of the manual for the people who run the shop. %s", i, strings.Repeat("It is a long story. ", 20)))
	}
	told := restored(a)
	wantIn(t, told, "Amounts should be whole cents.", prompt.Cut, "Write page 30", "Write page 39", "long story")
	wantNotIn(t, told, "weather")
	if tokens := text.Tokens(told); tokens < 1000 || tokens > 1600 {
		t.Errorf("%d tokens", tokens)
	}
}

func TestWhatTheUserRetractsIsStruck(t *testing.T) {
	for _, c := range [][3]string{
		{"Fix the lexer, and never touch gen.go", "drop: r1", "gen.go"},
		{"Fix the lexer. Don't add dependencies.", "you can add dependencies now", "Don't add"},
		{"Fix the lexer. The frontend is Priya's.", "drop: priya's frontend", "Priya"},
		{"Fix the lexer. Never touch gen.go.\nrule: never touch gen.go", "drop: r1", "gen.go"},
	} {
		a := heard(c[0], c[1])
		for _, to := range []Audience{Conversation, Job} {
			told := a.Render(to, Budget{RecordTokens: 1500})
			wantNotIn(t, told, c[2])
		}
		wantIn(t, restored(a), "Fix the lexer", struckMark)
	}
	wantNotIn(t, restored(heard("Fix the lexer", "Delete the cache", "drop: task")), "cache")
}

func TestARetractedRuleIsStruckFromTheProgress(t *testing.T) {
	a := heard("Fix the lexer, and never touch gen.go")
	a.Replied("I fixed the lexer. As you said, never touch gen.go.")
	say(&a, "drop: #r1")
	wantIn(t, restored(a), "I fixed the lexer")
	wantNotIn(t, restored(a), "gen.go")
}

func TestNoWordsGoOutOnceTheRecordIsOff(t *testing.T) {
	a := heard("Port the importer. Never push to main.")
	for _, to := range []Audience{Conversation, Subagent, Job} {
		told := a.Render(to, Budget{})
		wantIn(t, told, "Never push to main")
		wantNotIn(t, told, "importer")
	}
}

func TestAnAnswerKeepsTheLineThatItNeeds(t *testing.T) {
	const choices = "Two ways:\n1. Cache the totals\n2. Add an index\n\nWhich do you prefer?"
	for _, c := range []struct{ reply, answer, want, lacks string }{
		{choices, "option 2", "Add an index", "Cache"},
		{choices, "the first one", "Cache the totals", "index"},
		{"方案一：加缓存\n方案二：加索引\n你选哪个？", "第二个", "加索引", "加缓存"},
		{"I read the code. Shall I drop the column?", "yes", "drop the column?", "I read"},
		{"Which database do you use?", "postgres", "Which database", ""},
		{"Let me look. I fixed the parser. Two tests still fail.", "Write the release notes", "Two tests still fail", "Let me look"},
	} {
		a := heard("Speed up the report")
		a.Replied(c.reply)
		say(&a, c.answer)
		line := a.Record[len(a.Record)-1].Reply
		wantIn(t, restored(a), line, c.answer)
		wantIn(t, line, c.want)
		if c.lacks != "" {
			wantNotIn(t, line, c.lacks)
		}
	}
}

func TestProgressIsTheLastReplyThatSaidSomething(t *testing.T) {
	a := heard("Fix the lexer")
	a.Replied("The lexer takes tabs now.")
	say(&a, "thanks")
	a.Replied("You're welcome!")
	if a.Progress.Note != "The lexer takes tabs now." || a.Subject() != "Fix the lexer" {
		t.Errorf("the anchor is %+v", a)
	}
}

func TestWhatTheHostKeptIsNotRepeated(t *testing.T) {
	a := heard("Port the importer", "Look at this:\n```\n"+strings.Repeat("x", 500)+"\n```", "Write the changelog",
		"Tag the release")
	a.Replied("Shall I push the tag?")
	say(&a, "yes")
	told := a.Render(Conversation, Budget{RecordTokens: 1500, Kept: 300})
	wantIn(t, told, "Port the importer", "still in the history", "push the tag?", "yes", "Tag the release")
	wantNotIn(t, told, "changelog")
}

func TestOutsidersGetOnlyWhatMayBeRules(t *testing.T) {
	a := heard("My manager is on holiday. Amounts should be whole cents.", "Never push to main.", "Port the importer")
	for _, to := range []Audience{Subagent, Job, Reviewer} {
		told := a.Render(to, Budget{RecordTokens: 1500})
		wantIn(t, told, "Never push to main", "whole cents", "background only", "Port the importer")
		wantNotIn(t, told, "holiday", "main.")
	}
}

func TestWithoutWordsOnlyRulesAreKept(t *testing.T) {
	var a Anchor
	a.Learn(prompt.Read("Port the importer. Never push to main."), Options{Rules: true})
	wantNotIn(t, fmt.Sprint(a), "importer")
	wantRules(t, a, "Never push to main")
}
