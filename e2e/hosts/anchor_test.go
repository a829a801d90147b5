//go:build hosts && linux

package hosts

import (
	"fmt"
	"strings"
	"testing"

	"kedge/e2e/internal/model"
)

func TestReminderArrivesOnce(t *testing.T) {
	inEachHost(t, func(t *testing.T, c conversation) {
		c.Say("What is in ~/.codex/config.toml?")
		wantCount(t, c.Last().History(), reminderTag, 0)
		want(t, c.Last().Tools(), "mcp__kedge__wsl_codex", "mcp__kedge__anchor")

		c.Say("让codex看看")
		wantCount(t, c.Last().News(), reminderTag, 1)
		c.Say("Ask Codex again")
		wantCount(t, c.Last().History(), reminderTag, 1)
	})
}

func TestPinnedRuleReturnsAfterCompaction(t *testing.T) {
	inEachHost(t, func(t *testing.T, c conversation) {
		c.Say(opening)
		c.Compact()
		c.Say("go on")
		wantCount(t, c.Last().History(), anchorTag, 1)
		want(t, newestAnchor(c.Last()), pinnedRule, "Speed up the invoice export")
	})
}

func TestRuleReturnsWhenTheHostCompactsMidTurn(t *testing.T) {
	inEachHost(t, func(t *testing.T, c conversation) {
		c.Say(opening)
		full := c.shell("true")
		full.Tokens = 990_000
		c.Script(full, model.Say("<summary>SUMMARY-OF-THE-PAST</summary>"))
		c.Say("go on")

		after := c.Requests(holding("SUMMARY-OF-THE-PAST"))
		if len(after) == 0 {
			t.Fatal("the host did not compact")
		}
		wantCount(t, after[0].History(), anchorTag, 1)
		want(t, newestAnchor(after[0]), pinnedRule)
	})
}

func TestOnlyLiveRulesSurviveALongConversation(t *testing.T) {
	chatter := []string{"ok", "继续", "only 2 rows show", "why is it slow?", "it must be the cache", "thanks, looks good"}
	inEachHost(t, func(t *testing.T, c conversation) {
		c.Say("Speed up the invoice export. Never push to main. Don't add new dependencies.")
		c.Say("注释一律用中文")
		before := strings.Count(c.Last().History(), anchorTag)
		for i := range 60 {
			c.Say(chatter[i%len(chatter)])
		}
		if n := strings.Count(c.Last().History(), anchorTag) - before; n > 8 {
			t.Errorf("%d anchors during the chatter, want 8 at most", n)
		}

		c.Say("You can add dependencies now")
		for i := range 3 {
			c.Compact()
			c.Say(fmt.Sprint("ok ", i))
			anchor := newestAnchor(c.Last())
			want(t, anchor, "Never push to main", "注释一律用中文")
			wantCount(t, anchor, "new dependencies", 0)
		}
	})
}

func TestSubagentGetsTheRules(t *testing.T) {
	inEachHost(t, func(t *testing.T, c conversation) {
		c.Script(c.spawn...)
		c.Say(opening)
		requests := c.Requests(model.Request.Subagent)
		if len(requests) == 0 {
			t.Fatal("no subagent ran")
		}
		want(t, newestAnchor(requests[0]), pinnedRule)
	})
}

// Claude Code keeps its MCP server through /clear, with the old conversation's id in its environment.
func TestClearStartsEmpty(t *testing.T) {
	inEachHost(t, func(t *testing.T, c conversation) {
		c.Say(opening)
		c.Clear()
		c.Script(c.call("anchor", model.Args{"rule": "dates are in UTC"}))
		c.Say("Write the changelog")
		c.Compact()
		c.Say("go on")
		want(t, newestAnchor(c.Last()), "Write the changelog", "dates are in UTC")
		wantCount(t, c.Last().History(), pinnedRule, 0)
	})
}

func TestResumeBringsTheAnchor(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Codex.Exec("resume", b.Codex.Exec(opening), "go on")
	want(t, b.Codex.Model.Last().News(), anchorTag, pinnedRule)
	b.Claude.Print("go on", "--resume", b.Claude.Print(opening))
	want(t, b.Claude.Model.Last().News(), anchorTag, pinnedRule)
}

func TestForkKeepsTheAnchor(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	survives := func(fork chat, server *model.Server) {
		t.Helper()
		fork.Say("go on")
		fork.Compact()
		fork.Say("go on")
		want(t, newestAnchor(server.Last()), pinnedRule)
	}
	codex := b.Codex.Chat()
	codex.Say(opening)
	codex.Fork()
	survives(codex, b.Codex.Model)
	survives(b.Claude.Chat("--resume", b.Claude.Print(opening), "--fork-session"), b.Claude.Model)
}

// holding matches a request whose history holds text.
func holding(text string) func(model.Request) bool {
	return func(r model.Request) bool { return strings.Contains(r.History(), text) }
}
