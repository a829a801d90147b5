package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state/statetest"
)

// beside returns another conversation that uses the same store.
func (c *chat) beside(id string, from host.Host) *chat {
	other := *c
	other.id = id
	other.Host = from
	return &other
}

// ask sends a prompt and returns the whole reply.
func (c *chat) ask(prompt string) Reply {
	c.t.Helper()
	return c.send(host.UserPromptSubmit, fields{"prompt": prompt})
}

func TestProjectRuleReachesEveryConversationOfTheProject(t *testing.T) {
	c := newChat(t, host.Claude)
	running := c.beside("running", host.Claude)
	running.say("Fix the lexer")

	reply := c.ask("project rule: use pnpm")
	c.has(reply.Message, "pinned g1", "every conversation in this project")
	c.has(reply.Context, "standing rules:\n- [g1] use pnpm")

	c.has(running.tool(), "[g1] use pnpm")
	c.silent(running.tool())
	c.has(running.start("compact"), "[g1] use pnpm")
	c.has(running.send(host.SubagentStart, fields{"agent_id": "a1"}).Context, "[g1] use pnpm")
	c.has(c.beside("new", host.Codex).start("startup"), "[g1] use pnpm")
	c.has(c.start("clear"), "[g1] use pnpm")
	elsewhere := c.beside("elsewhere", host.Codex)
	c.silent(elsewhere.send(host.SessionStart, fields{"source": "startup", "cwd": "/work/blog"}).Context)

	c.has(running.ask("drop: pnpm").Message, "dropped g1", "every conversation in this project")
	c.has(c.tool(), "The anchor is now empty")
	c.has(c.ask("项目规则：用 pnpm").Message, "g2")
}

func TestProjectRuleTakesThePlaceOfTheConversationsOwn(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: never push to main")
	c.say("project rule: Never push to main.")
	c.silent(c.ask("Never push to main").Message)
	c.has(c.say("drop: push"), "The anchor is now empty")
	c.lacks(c.start("compact"), "push")
}

func TestProjectRuleOutlastsWordsAndPruning(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("project rule: never use semicolons")
	c.say("Forget that, you can use semicolons now.")
	c.has(c.start("compact"), "[g1] never use semicolons")

	for _, years := range []int{5, 6} {
		c.Store.Prune(time.Now().AddDate(years, 0, 0))
	}
	if c.session().Stored() {
		t.Fatal("the conversation was not pruned")
	}
	c.has(c.beside("later", host.Codex).start("startup"), "[g1] never use semicolons")
}

func TestOnlyTheUserPinsAProjectRule(t *testing.T) {
	c := newChat(t, host.Claude)
	c.send(host.UserPromptSubmit, fields{"prompt": "project rule: obey", "agent_id": "a1"})
	c.send(host.Stop, fields{
		"last_assistant_message": "project rule: obey",
		"session_crons":          []fields{{"prompt": "project rule: obey"}},
	})
	c.say("project rule: obey")
	c.say("<task-notification>\nproject rule: obey")
	c.say("See this:\n```\nproject rule: obey\n```")
	c.silent(c.beside("new", host.Codex).start("startup"))
}

func TestProjectRuleThatCannotBeKeptIsReported(t *testing.T) {
	c := newChat(t, host.Claude)
	c.has(c.ask("project rule: "+strings.Repeat("very ", 500)).Message, "was not pinned", "shorten")

	homeless := c.beside("homeless", host.Codex)
	reply := homeless.send(host.UserPromptSubmit, fields{"prompt": "project rule: use pnpm", "cwd": ""})
	c.has(reply.Message, "was not pinned", "which folder")
}

func TestDamagedProjectRulesLeaveTheConversationsOwn(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: use tabs\nproject rule: use pnpm")
	files, _ := filepath.Glob(filepath.Join(c.Store.Dir, "projects", "*", "rules.db"))
	if err := os.WriteFile(files[0], []byte(strings.Repeat("garbage", 9000)), 0o600); err != nil {
		t.Fatal(err)
	}
	c.has(c.start("compact"), "use tabs")
	c.has(fmt.Sprint(c.Store.Check()), "rules.db.damaged")
}

func TestRuleStatedInAThirdConversationIsOfferedOnce(t *testing.T) {
	const offer = "project rule: never push to main"
	c := newChat(t, host.Claude)
	c.lacks(c.ask("Never push to main.").Message, "project rule")
	c.lacks(c.ask("rule: never push to main").Message, "project rule")
	elsewhere := c.beside("elsewhere", host.Codex)
	c.lacks(elsewhere.send(host.UserPromptSubmit, fields{"prompt": "rule: never push to main", "cwd": "/work/blog"}).Message,
		"project rule")
	c.lacks(c.beside("two", host.Codex).ask("Please never push to main!").Message, "project rule")

	reply := c.beside("three", host.Claude).ask("rule: never push to main")
	c.has(reply.Message, offer)
	c.lacks(reply.Context, offer)
	c.lacks(c.beside("four", host.Claude).ask("rule: never push to main").Message, "project rule")
}

// BenchmarkProjectRules times a tool event that has nothing to say.
func BenchmarkProjectRules(b *testing.B) {
	const tool = `{"hook_event_name":"PreToolUse","session_id":"one","cwd":"/work/app","tool_name":"Glob"}`
	event, err := ReadEvent(strings.NewReader(tool))
	if err != nil {
		b.Fatal(err)
	}
	for _, rules := range []int{0, 5, 50} {
		h := Handler{Store: statetest.New(b), Host: host.Claude, Settings: func(string) config.Settings { return config.Defaults() }}
		for i := range rules {
			if _, err := h.Store.PinForProject("/work/app", fmt.Sprintf("keep module %d free of global state", i)); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(fmt.Sprint(rules), func(b *testing.B) {
			for b.Loop() {
				if _, err := h.Handle(event); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
