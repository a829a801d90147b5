package hooks

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"kedge/internal/host"
	"kedge/state"
)

const (
	exportRequest = "Speed up the invoice export"
	billingRule   = "never touch the billing tables"
)

// atWork returns a conversation in Claude Code that is halfway through a request.
func atWork(t *testing.T) *chat {
	c := newChat(t, host.Claude)
	t.Setenv(host.Claude.ProcessVariable, "100")
	c.say(exportRequest + "\nrule: " + billingRule + "\ndecision: keep the CSV format")
	todos := []fields{{"content": "Add an index", "status": "completed"}, {"content": "Stream the rows", "status": "pending"}}
	c.send(host.PostToolUse, fields{"tool_name": "TodoWrite", "tool_input": fields{"todos": todos}})
	c.send(host.PostToolUse, fields{"tool_name": "Edit", "tool_input": fields{"file_path": "/work/app/export.go"}})
	c.send(host.Stop, fields{"last_assistant_message": "I added the index, but the rows still load all at once."})
	return c
}

// begins starts a conversation, and returns what the user is shown. The model must get nothing.
func (c *chat) begins(source string) string {
	c.t.Helper()
	reply := c.send(host.SessionStart, fields{"source": source})
	c.silent(reply.Context)
	return reply.Message
}

// writeRows makes a file with one line of JSON for each row, and returns its path.
func writeRows(t *testing.T, rows ...fields) string {
	var lines strings.Builder
	for _, row := range rows {
		_ = json.NewEncoder(&lines).Encode(row)
	}
	return writeFile(t, "rollout-1.jsonl", lines.String())
}

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestHandoffBringsEverythingAndLeavesTheSource(t *testing.T) {
	c := atWork(t)
	c.say("The report page is slow too, by the way")
	c.send(host.Stop, fields{"last_assistant_message": "Done."})
	job := state.Job{ID: "j1", Session: c.id, Status: state.JobDone, Task: "Profile the query"}
	if err := c.Store.SaveJob(job); err != nil {
		t.Fatal(err)
	}
	_ = c.Store.UpdateSession(c.id, func(s *state.Session) error {
		s.Jobs = []state.JobRef{{ID: job.ID, Told: true}}
		return nil
	})
	before := c.session()

	taker := c.beside("two", host.Codex)
	reply := taker.ask("handoff:")
	c.has(reply.Message, "took over from one (Claude Code, ")
	c.has(reply.Context, "<kedge-handoff>", "[r1] "+billingRule, "keep the CSV format", exportRequest, "The report page is slow",
		"[ ] Stream the rows", "export.go", "rows still load all at once", "Profile the query")
	c.silent(taker.tool())
	c.has(taker.start("compact"), billingRule, exportRequest)
	if after := c.session(); !after.Updated.Equal(before.Updated) || !reflect.DeepEqual(after.Jobs, before.Jobs) {
		t.Errorf("the source has changed: %+v", after)
	}

	again := taker.say("handoff:")
	if strings.Count(again, billingRule) != 1 ||
		strings.Count(again, "The report page") != strings.Count(reply.Context, "The report page") {
		t.Errorf("a second handoff repeats things:\n%s", again)
	}
}

func TestHandoffKeepsWhatTheConversationHas(t *testing.T) {
	c := atWork(t)
	taker := c.beside("two", host.Codex)
	taker.say("rule: answer in French\nWhat does the parser do?")
	taker.send(host.Stop, fields{"last_assistant_message": "It reads the tokens and builds a tree."})
	told := taker.say("接手：\ndrop: CSV")
	c.has(told, "[r1] answer in French", billingRule, "rows still load all at once")
	c.lacks(told, "CSV")
	if strings.Index(told, exportRequest) > strings.Index(told, "What does the parser do?") {
		t.Errorf("the user's words are out of order:\n%s", told)
	}
}

func TestWorkThatComesBackLeavesDroppedRulesBehind(t *testing.T) {
	c := atWork(t)
	taker := c.beside("two", host.Codex)
	taker.say("handoff:")
	taker.say("drop: r1\nrule: add a test for each fix")
	told := c.say("handoff:")
	c.has(told, "add a test for each fix", "keep the CSV format")
	c.lacks(told, billingRule)
	if strings.Count(told, exportRequest) != 1 {
		t.Errorf("the request is repeated:\n%s", told)
	}
}

func TestHandoffOfALongConversationFitsTheHost(t *testing.T) {
	c := atWork(t)
	for i := range 60 {
		c.say(fmt.Sprintf("Now rename column %d. %s", i, strings.Repeat("It appears in several reports. ", 12)))
	}
	told := c.beside("two", host.Codex).say("handoff:\nask Codex to go on")
	c.has(told, billingRule, "rename column 59")
	if len(told) > host.ContextLimit {
		t.Errorf("the handoff takes %d bytes", len(told))
	}
}

func TestWhichConversationIsHandedOver(t *testing.T) {
	const uuid = "01a2d69c-fd58-7ff3-aa03-e45f1fa38189"
	c := newChat(t, host.Claude)
	takers := 0
	handoff := func(id string) string {
		takers++
		reply := c.beside(fmt.Sprint("taker", takers), host.Codex).ask("handoff: " + id)
		if strings.Contains(reply.Message, "nothing was taken over") {
			c.silent(reply.Context)
		}
		// A taker would be the latest conversation from now on.
		_ = c.Store.UpdateSession(fmt.Sprint("taker", takers), func(s *state.Session) error {
			s.ClearAnchor()
			return nil
		})
		return reply.Message
	}
	c.beside(uuid, host.Codex).send(host.UserPromptSubmit, fields{"prompt": "Write the next post", "cwd": "/work/blog"})
	c.has(handoff(""), "there is no other conversation")
	c.has(handoff("01a2d69c"), "took over from 01a2d69c-fd58 (Codex")
	c.has(handoff("nobody"), `there is no conversation "nobody"`)

	second := c.beside("second", host.Codex)
	c.say("Fix the lexer")
	c.has(c.ask("handoff: one").Message, "this very conversation")
	second.say("Fix the parser")
	c.beside("greeting", host.Codex).say("hi")
	c.has(handoff(""), "took over from second")

	c.say("Add a test for the lexer")
	c.has(handoff(""), "side by side", "\nkedge: handoff: one ", "Add a test for the lexer", "\nkedge: handoff: second ")
	c.send(host.StopFailure, fields{"error": "rate_limit"})
	c.has(handoff(""), "took over from one")
}

func TestHandoffIsOfferedAfterAUsageLimit(t *testing.T) {
	c := atWork(t)
	c.send(host.StopFailure, fields{"error": "unknown"})
	c.send(host.StopFailure, fields{"error": "rate_limit", "agent_id": "a1"})
	c.silent(c.beside("early", host.Codex).begins("startup"))

	c.send(host.StopFailure, fields{"error": "rate_limit"})
	c.send(host.SessionEnd, fields{"reason": "prompt_input_exit"})
	taker := c.beside("two", host.Codex)
	offer := taker.begins("startup")
	c.has(offer, "usage limit", exportRequest, `"handoff:"`)
	c.lacks(offer, "\n")
	c.silent(c.beside("elsewhere", host.Codex).send(host.SessionStart, fields{"source": "startup", "cwd": "/work/blog"}).Message)

	c.has(taker.say("handoff:"), "usage limit")
	c.silent(c.beside("late", host.Codex).begins("startup"))
}

func TestCodexsUsageLimitIsReadFromItsTranscript(t *testing.T) {
	for age, offered := range map[time.Duration]bool{time.Minute: true, 2 * time.Hour: false} {
		c := newChat(t, host.Codex)
		failure := fields{"type": "task_complete", "error": fields{"codex_error_info": "usage_limit_exceeded"}}
		transcript := writeRows(t, fields{"timestamp": time.Now().Add(-age), "payload": failure})
		c.send(host.UserPromptSubmit, fields{"prompt": "加快发票导出", "transcript_path": transcript})
		if offer := c.beside("two", host.Claude).begins("startup"); strings.Contains(offer, "接手：") != offered {
			t.Errorf("%v after the limit, the offer is %q", age, offer)
		}
	}
}

func TestHandoffIsOfferedAfterAClearWithPins(t *testing.T) {
	c := atWork(t)
	busy := c.beside("busy", host.Codex)
	busy.say("Fix the lexer")
	c.send(host.SessionEnd, fields{"reason": "clear"})
	busy.say("Fix the parser too")

	next := c.beside("next", host.Claude)
	c.has(next.begins("clear"), "the pins of one")
	c.has(next.say("handoff:"), billingRule)

	// Codex says only that something was cleared.
	c.silent(c.beside("unpinned", host.Codex).begins("clear"))
	busy.say("rule: use tabs")
	declining := c.beside("declining", host.Codex)
	c.has(declining.begins("clear"), "the pins of busy")
	declining.say("Write the docs")
	c.silent(c.beside("after", host.Codex).begins("clear"))
}

func TestClaudesApprovedPlanIsFollowedOnlyOnEvidence(t *testing.T) {
	for name, test := range map[string]struct {
		endTurn, process string
		keptContext      bool
		follows          bool
	}{
		"approved with clear context": {endTurn: "planning", process: "100", follows: true},
		"cleared in another terminal": {endTurn: "planning", process: "200"},
		"rejected, and then /clear":   {endTurn: "clearing", process: "100"},
		"approved with its context":   {endTurn: "planning", process: "100", keptContext: true},
	} {
		t.Run(name, func(t *testing.T) {
			c := atWork(t)
			file := writeFile(t, "plan.md", "# Faster export\n1. Cache the totals\n")
			proposal := fields{"tool_name": "ExitPlanMode", "prompt_id": "planning", "tool_input": fields{"planFilePath": file}}
			c.send(host.PreToolUse, proposal)
			if test.keptContext {
				c.send(host.PostToolUse, proposal)
			}
			c.send(host.SessionEnd, fields{"reason": "clear", "prompt_id": test.endTurn})

			t.Setenv(host.Claude.ProcessVariable, test.process)
			told := c.beside("two", host.Claude).start("clear")
			if !test.follows {
				c.silent(told)
				return
			}
			c.has(told, billingRule, exportRequest, "Approved plan: Faster export", "[ ] Cache the totals")
			c.silent(c.beside("three", host.Codex).begins("startup"))
		})
	}
}

func TestCodexsApprovedPlanIsFollowedOnlyOnEvidence(t *testing.T) {
	const plan = "# Faster export\n1. Cache the totals\n"
	c := newChat(t, host.Codex)
	transcript := writeRows(t, fields{"payload": fields{"item": fields{"type": "Plan", "text": plan}}})
	c.send(host.UserPromptSubmit, fields{"prompt": exportRequest + "\nrule: " + billingRule, "transcript_path": transcript})
	implement := func(id, plan string) Reply {
		next := c.beside(id, host.Codex)
		c.silent(next.begins("clear"))
		return next.ask("Read the approved plan at " + writeFile(t, "approved-plan.md", plan) + " and implement it.")
	}

	other := implement("other", "# Another plan\n")
	c.silent(other.Context)
	c.has(other.Message, "the pins of one")

	same := implement("same", plan)
	c.has(same.Context, billingRule, exportRequest, "[ ] Cache the totals")
	c.lacks(same.Context, "Read the approved plan")
	c.lacks(same.Message, "handoff:")
}

// edits reports whether the model may edit a file.
func (c *chat) edits(file string) bool {
	c.t.Helper()
	reply := c.send(host.PreToolUse, fields{"tool_name": "Edit", "tool_input": fields{"file_path": "/work/app/" + file}})
	return reply.Block == "" && reply.Ask == ""
}

func TestGuardFollowsTheWork(t *testing.T) {
	c := atWork(t)
	c.say("Plan it first. Don't edit any files yet.\nrule: never edit files under vendor/")
	if taker := c.beside("taker", host.Codex); taker.say("handoff: one") == "" || taker.edits("export.go") {
		t.Error(`a handoff has ended "no edits yet"`)
	}

	c.send(host.PreToolUse, fields{"tool_name": "ExitPlanMode", "prompt_id": "planning"})
	c.send(host.SessionEnd, fields{"reason": "clear", "prompt_id": "planning"})
	next := c.beside("next", host.Claude)
	next.start("clear")
	if !next.edits("export.go") {
		t.Error(`the approved plan has not ended "no edits yet"`)
	}
	if next.edits("vendor/lib.go") {
		t.Error("the approved plan has lifted a pinned rule")
	}
}

func TestProjectRuleStopsTheNextCallOfARunningConversation(t *testing.T) {
	c := atWork(t)
	other := c.beside("other", host.Codex)
	other.say("project rule: never edit files under vendor/")
	for attempt := range 2 {
		if c.edits("vendor/lib.go") {
			t.Errorf("attempt %d went through", attempt+1)
		}
	}
	other.say("drop: g1")
	if !c.edits("vendor/lib.go") {
		t.Error("the dropped rule still stops the call")
	}
}
