//go:build hosts && linux

package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kedge/e2e/internal/model"
)

// undonePrompt pins a rule, states one, asks for something and drops the opening's pin.
const undonePrompt = "Delete the audit table. Never edit audit.sql.\nrule: log in French\ndrop: r1"

// wantUndone compacts a conversation, and checks that it has the opening and nothing of undonePrompt.
func wantUndone(t *testing.T, c chat, server *model.Server) {
	t.Helper()
	c.Say("rule: dates are in UTC")
	c.Compact()
	c.Say("go on")
	anchor := newestAnchor(server.Last())
	want(t, anchor, pinnedRule, "dates are in UTC", "Speed up the invoice export")
	wantCount(t, anchor, "audit", 0)
	wantCount(t, anchor, "French", 0)
}

// turnID returns the id of the thread's turn with this index.
func (c *codexChat) turnID(index int) string {
	c.t.Helper()
	turns := c.call("thread/turns/list", object{"threadId": c.Thread, "sortDirection": "asc"})
	return turns.Get(fmt.Sprintf("data.%d.id", index)).Str
}

func TestCodexRevertStaysUndone(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	c := b.Codex.Chat()
	c.Say(opening)
	c.Say(undonePrompt)
	c.Say("Drop the audit index too")
	for _, turn := range []int{2, 1} { // The second revert reaches into the first rollout.
		c.call("thread/revert", object{"threadId": c.Thread, "beforeTurnId": c.turnID(turn)})
		c.Say("ok")
	}
	wantUndone(t, c, b.Codex.Model)

	c.call("thread/revert", object{"threadId": c.Thread, "beforeTurnId": c.turnID(0)})
	c.Say("rule: start afresh")
	wantCount(t, b.Codex.Model.Last().History(), pinnedRule, 0)
}

func TestCodexForkFromAnEarlierTurn(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	c := b.Codex.Chat()
	c.Say(opening)
	c.Say(undonePrompt)
	c.Thread = c.call("thread/fork", object{"threadId": c.Thread, "beforeTurnId": c.turnID(1)}).Get("thread.id").Str
	wantUndone(t, c, b.Codex.Model)
}

// transcriptRow waits for the first row of a conversation's transcript that meets a gjson query.
func (c claude) transcriptRow(session, query string) gjson.Result {
	var row gjson.Result
	eventually(c.box.t, "a row with "+query, func() bool {
		files, _ := filepath.Glob(c.box.Path("~/.claude/projects/*/" + session + ".jsonl"))
		for _, file := range files {
			rows, _ := os.ReadFile(file)
			row = gjson.GetBytes(rows, "..#("+query+")")
		}
		return row.Exists()
	})
	return row
}

func TestClaudeRewindStaysUndone(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	c := b.Claude.Chat()
	c.Say(opening)
	c.Say(undonePrompt)
	target := b.Claude.transcriptRow(c.Session, `message.content%"Delete the audit*"`).Get("uuid").Str
	c.send(object{
		"type":       "control_request",
		"request_id": "1",
		"request":    object{"subtype": "rewind_conversation", "target_message_uuid": target},
	})
	c.await("type", "control_response")
	b.Claude.transcriptRow(c.Session, "rewound==true")

	c.Say("ok")
	want(t, newestAnchor(b.Claude.Model.Last()), pinnedRule)
	wantCount(t, b.Claude.Model.Last().History(), "French", 0)
	wantUndone(t, c, b.Claude.Model)
}

func TestClaudeResumeFromAnEarlierMessage(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"same": nil, "fork": {"--fork-session"}} {
		t.Run(name, func(t *testing.T) {
			b := wiredBox(t)
			session := b.Claude.Print(opening)
			reply := b.Claude.transcriptRow(session, `type=="assistant"`).Get("uuid").Str
			b.Claude.Print(undonePrompt, "--resume", session)
			c := b.Claude.Chat(append([]string{"--resume", session, "--resume-session-at", reply}, flags...)...)
			c.Say("ok")
			b.Claude.transcriptRow(c.Session, `message.content=="ok"`)
			wantUndone(t, c, b.Claude.Model)
		})
	}
}

// The record and what Codex keeps by itself must leave no gap between them.
func TestNoPromptIsLostToACompactionInCodex(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	c := b.Codex.Chat()
	const prompts = 12
	for i := range prompts {
		c.Say(fmt.Sprintf("Read log %d.\n```\n%s\n```", i, strings.Repeat("word ", 2000)))
	}
	c.Compact()
	c.Say("go on")
	after := b.Codex.Model.Last()
	for i := range prompts {
		want(t, after.History(), fmt.Sprintf("Read log %d.", i))
	}
	want(t, newestAnchor(after), "Read log 0.")
	wantCount(t, newestAnchor(after), "Read log 9.", 0)
}
