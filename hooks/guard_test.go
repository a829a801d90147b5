package hooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state/statetest"
)

// A guarded chat makes shell calls, each with an id of its own.
type guarded struct {
	*chat
	calls int
}

func newGuarded(t *testing.T, from host.Host) *guarded {
	t.Setenv(host.Claude.AttendedVariable, "")
	return &guarded{chat: newChat(t, from)}
}

func (g *guarded) run(command string) Reply {
	g.t.Helper()
	g.calls++
	return g.send(host.PreToolUse, g.lastCall(command))
}

func (g *guarded) lastCall(command string) fields {
	return fields{"tool_name": "Bash", "tool_input": fields{"command": command}, "tool_use_id": "call" + strconv.Itoa(g.calls)}
}

func (g *guarded) stops(command string) {
	g.t.Helper()
	if reply := g.run(command); reply.Block == "" {
		g.t.Errorf("%q was not denied: %v", command, reply.Why)
	}
}

func (g *guarded) passes(command string) {
	g.t.Helper()
	if reply := g.run(command); reply.Block+reply.Ask != "" {
		g.t.Errorf("%q was stopped: %s", command, reply.Block+reply.Ask)
	}
}

func TestPinnedRuleStands(t *testing.T) {
	g := newGuarded(t, host.Codex)
	g.say("rule: never run git push")
	reply := g.run("make && git push origin fix")
	g.has(reply.Block, `"never run git push"`, "`git push origin fix`", "nothing in it ran", "ask the user", "Do not work around")
	g.lacks(reply.Block, "again")
	g.has(reply.Message, "stopped running `git push origin fix`", `"drop: r1"`)
	g.stops("make && git push origin fix")
	g.passes("git commit -m push")

	log, err := g.Store.Log(g.id)
	if err != nil || log[len(log)-1].Kind != "stop" {
		t.Errorf("the stop is not on record: %v %v", log, err)
	}
	g.say("drop: r1")
	g.passes("git push")
}

func TestSpokenRuleGivesWayToTheSameCall(t *testing.T) {
	g := newGuarded(t, host.Codex)
	g.say("Fix the build, and don't touch vendor/")
	g.stops("touch vendor/a")
	if twice := g.send(host.PreToolUse, g.lastCall("touch vendor/a")); twice.Block == "" || twice.Message != "" {
		t.Errorf("a hook that is wired twice got %+v", twice)
	}
	g.stops("echo > vendor/a") // another way is no repeat

	reply := g.run("touch vendor/a")
	g.silent(reply.Block)
	g.has(reply.Message, "let creating vendor/a through")
	g.passes("echo > vendor/a")
	g.stops("touch vendor/b")

	g.say("and the linter too")
	g.stops("touch vendor/a")
}

func TestWordsLiftARuleForOneTurn(t *testing.T) {
	g := newGuarded(t, host.Codex)
	g.say("rule: never push")
	g.say("did you push?")
	g.stops("git push")
	g.say("ok, push it")
	g.passes("git push")
	g.say("fix the footer")
	g.stops("git push")
}

func TestYesLiftsWhatWasStoppedOrOffered(t *testing.T) {
	g := newGuarded(t, host.Codex)
	g.say("rule: never push\nrule: never edit vendor/")
	g.stops("touch vendor/a")
	g.say("yes")
	g.passes("touch vendor/a")
	g.stops("git push")

	g.say("no, leave it")
	g.send(host.Stop, fields{"last_assistant_message": "It is committed. Shall I push it?"})
	g.say("sure")
	g.passes("git push")
	g.stops("touch vendor/a")
}

func TestAttendedClaudeCodeAsks(t *testing.T) {
	g := newGuarded(t, host.Claude)
	t.Setenv(host.Claude.AttendedVariable, "1")
	g.say("Never edit vendor/")
	for range 2 { // A repeat is asked about again.
		reply := g.run("touch vendor/a")
		g.silent(reply.Block)
		g.has(reply.Ask, "Never edit vendor/", "vendor/a")
	}
	g.send(host.PostToolUse, g.lastCall("touch vendor/a"))
	g.passes("echo > vendor/a")
	g.has(g.run("touch vendor/b").Ask, "vendor/b")
	g.say("go on")
	g.has(g.run("touch vendor/a").Ask, "vendor/a")
}

func TestOnlyClaudeCodeAsks(t *testing.T) {
	g := newGuarded(t, host.Codex)
	t.Setenv(host.Claude.AttendedVariable, "1") // Codex may run inside it.
	g.say("Never push")
	g.stops("git push")
}

func TestApprovedPlanEndsNoEditsYet(t *testing.T) {
	g := newGuarded(t, host.Claude)
	g.say("Plan the move to SQLite. Don't change anything yet. Never edit vendor/.")
	g.stops("touch a")
	g.passes("touch ~/.claude/plans/move.md")
	g.send(host.PostToolUse, fields{"tool_name": "ExitPlanMode", "tool_input": fields{}, "tool_response": fields{"plan": "# Move"}})
	g.passes("touch b")
	g.stops("touch vendor/a")
	g.say("why that table?")
	g.passes("touch c")
}

func TestAnswerToAQuestionLifts(t *testing.T) {
	g := newGuarded(t, host.Claude)
	g.say("rule: no new dependencies")
	g.send(host.PostToolUse, fields{
		"tool_name": "AskUserQuestion", "tool_input": fields{},
		"tool_response": fields{"answers": fields{"May I install zod?": "Yes"}},
	})
	g.passes("npm i zod")
	g.stops("npm i dayjs")
}

func TestSubagentIsHeldAndLiftsNothing(t *testing.T) {
	g := newGuarded(t, host.Claude)
	g.say("rule: never push")
	g.send(host.UserPromptSubmit, fields{"prompt": "ok, push it", "agent_id": "helper"})
	call := g.lastCall("git push")
	call["agent_id"] = "helper"
	g.has(g.send(host.PreToolUse, call).Block, "never push")
}

func TestRulesFromSettings(t *testing.T) {
	g := newGuarded(t, host.Codex)
	g.settings.Anchor.Rules = []string{"never use sudo"}
	g.settings.Anchor.ProjectRules = []string{"use pnpm, not npm"}
	g.has(g.run("sudo ls").Message, "anchor.rules")
	g.stops("sudo ls")
	g.stops("npm ci")
	g.passes("npm ci") // The project's file is not the user's word.

	g.settings.Anchor.Rules = []string{"never push"}
	g.passes("sudo ls")
	g.stops("git push")
	g.settings.Guard.Enabled = false
	g.passes("git push")
}

func TestLimitCanBeSeenAndDropped(t *testing.T) {
	g := newGuarded(t, host.Codex)
	noted := g.send(host.UserPromptSubmit, fields{"prompt": "Speed it up. I'll commit it myself."})
	g.has(noted.Message, "noted r1: I'll commit it myself")
	g.stops("git commit")
	g.say("drop: r1")
	g.passes("git commit -a")

	g.say("Never push.")
	g.say("You can push whenever you like")
	g.say("fix the footer")
	g.passes("git push")
}

func TestRewindTakesBackALimitAndItsDrop(t *testing.T) {
	g := newGuarded(t, host.Claude)
	f := newTranscript(g.chat, t.TempDir(), "one.jsonl")
	synctest.Test(t, func(*testing.T) {
		f.claudeTurn("a", "", "Port the importer. I'll commit it myself.")
		f.claudeTurn("b", "a'", "Don't start the server.\ndrop: r1")
		f.write(fields{"type": "last-prompt", "rewound": true, "cutUuid": "b"})
		f.claudeTurn("c", "a'", "go on")
		g.passes("npm start")
		g.stops("git commit")
	})
}

func TestStopIsToldInChinese(t *testing.T) {
	g := newGuarded(t, host.Codex)
	g.say("帮我修一下登录的问题，不要推送")
	g.has(g.run("git push").Message, "已拦下 `git push`", "不要推送")
}

// BenchmarkGuard times a whole tool event in a conversation with 20 pinned rules.
// What the guard adds is the difference between on and off.
func BenchmarkGuard(b *testing.B) {
	rules := []string{
		"never push", "never force push", "don't use --no-verify", "never git add -A", "don't amend or rebase", "use pnpm, not npm",
		"no new dependencies", "never deploy", "don't run migrations", "don't start the dev server", "never use sudo",
		"never read .env",
		"don't modify the tests", "don't create markdown files",
	}
	for len(rules) < 20 {
		rules = append(rules, fmt.Sprintf("never edit files under lib%d/", len(rules)))
	}
	for _, enabled := range []bool{false, true} {
		b.Run(fmt.Sprint("on=", enabled), func(b *testing.B) {
			settings := config.Defaults()
			settings.Guard.Enabled = enabled
			handler := Handler{Store: statetest.New(b), Host: host.Codex, Settings: func(string) config.Settings { return settings }}
			project := b.TempDir()
			handle := func(event fields) Reply {
				event["session_id"] = "one"
				event["cwd"] = project
				payload, _ := json.Marshal(event)
				e, err := ReadEvent(bytes.NewReader(payload))
				if err != nil {
					b.Fatal(err)
				}
				reply, err := handler.Handle(e)
				if err != nil {
					b.Fatal(err)
				}
				return reply
			}
			run := func(command string) (stopped bool) {
				return handle(fields{
					"hook_event_name": host.PreToolUse,
					"tool_name":       "Bash",
					"tool_input":      fields{"command": command},
				}).Block != ""
			}
			handle(fields{"hook_event_name": host.UserPromptSubmit, "prompt": "rule: " + strings.Join(rules, "\nrule: ")})
			for b.Loop() {
				run("cd src && sed -i 's/old/new/' a.go && go test ./... 2>&1 | tail -20")
			}
			if run("touch lib19/a") != enabled {
				b.Fatal("the rules are not enforced as they should be")
			}
		})
	}
}

func TestLeaveThatLiftsNoRuleIsNotStored(t *testing.T) {
	g := newGuarded(t, host.Codex)
	g.say("rule: never run git push")
	g.say("Please look at the okapi module, then push it")
	g.passes("git push")
	if leave := fmt.Sprint(g.session().Anchor.Leave); strings.Contains(leave, "okapi") {
		t.Errorf("the session holds %s", leave)
	}
}

func TestHoldIsNotAnnouncedForOneTurn(t *testing.T) {
	g := newGuarded(t, host.Codex)
	reply := g.ask("Look at the importer. Don't change anything yet.")
	g.has(reply.Message, "(for now)")
	g.say("why is it slow?")
	g.stops("touch main.go")
}
