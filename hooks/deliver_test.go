package hooks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"

	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/internal/text"
	"kedge/state"
)

func TestRulesOutliveChatterAndCompaction(t *testing.T) {
	c := newChat(t, host.Claude)
	live := []string{"Never edit files under vendor/", "提交信息必须用中文写"}
	c.say("Build a CSV importer for the billing service. Never edit files under vendor/. Don't add new dependencies.")
	c.say("提交信息必须用中文写。")

	chatter := []string{
		"ok", "thanks, that looks right", "why does line %d fail?", "继续", "only %d rows show up in the table",
		"it must be the cache", "can you explain step %d?", "好的，看起来不错", "go on", "hmm, what does the log say?",
	}
	injections := 0
	for i := range 60 {
		prompt := strings.ReplaceAll(chatter[i%len(chatter)], "%d", fmt.Sprint(i))
		if i == 25 {
			prompt = "You can add dependencies now."
		}
		for _, told := range []string{c.say(prompt), c.tool()} {
			if told != "" {
				injections++
			}
		}
		c.send(host.Stop, fields{"last_assistant_message": fmt.Sprintf("Answered point %d.", i)})
	}
	if injections > 8 {
		t.Errorf("%d injections during the chatter", injections)
	}
	for range 3 {
		c.send(host.PreCompact, nil)
		told := c.start("compact")
		c.has(told, live...)
		c.lacks(told, "Don't add new dependencies")
	}
	if rules := c.session().Anchor.Rules; len(rules) != len(live) {
		t.Errorf("rules = %v", rules)
	}
}

func TestUnchangedAnchorIsRepeatedSlowly(t *testing.T) {
	c := newChat(t, host.Codex)
	c.has(c.say("rule: use tabs"), "use tabs")
	total := 0
	for i := 1; i <= 100; i++ {
		told := c.say("ok")
		total += text.Tokens(told)
		if (told != "") != (i%10 == 0) {
			t.Errorf("prompt %d: told %q", i, told)
		}
	}
	if total > 10*c.settings.Anchor.MaxTokens {
		t.Errorf("100 prompts cost %d tokens", total)
	}
}

func TestToolEventRefreshes(t *testing.T) {
	c := newChat(t, host.Claude)
	synctest.Test(t, func(*testing.T) {
		c.say("rule: use tabs")
		time.Sleep(9 * time.Minute)
		c.silent(c.tool())
		time.Sleep(time.Minute)
		c.has(c.tool(), "use tabs")
		c.silent(c.tool())
	})
}

func TestOrdinaryToolEventWritesNothing(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: use tabs")
	before := c.session().Updated
	c.silent(c.tool())
	if after := c.session().Updated; !after.Equal(before) {
		t.Errorf("written again at %v", after)
	}
}

func TestConversationWithoutAPromptLeavesNoFile(t *testing.T) {
	c := newChat(t, host.Claude)
	c.silent(c.start("startup"))
	c.send(host.SessionEnd, nil)
	if files, _ := filepath.Glob(filepath.Join(c.Store.Dir, "*", "*")); len(files) > 0 {
		t.Errorf("files = %v", files)
	}
}

func TestCompactionWithoutSessionStart(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: use tabs")
	for _, next := range []func() string{c.tool, func() string { return c.say("ok") }} {
		c.silent(c.send(host.PreCompact, nil).Context)
		c.has(next(), "use tabs")
		c.silent(next())
	}
}

func TestBurstOfCompactionEventsIsOne(t *testing.T) {
	c := newChat(t, host.Codex)
	synctest.Test(t, func(*testing.T) {
		c.say("rule: use tabs")
		for _, between := range []func(){
			func() { c.silent(c.say("ok")) },
			func() { c.silent(c.tool()) },
			func() { c.send(host.Stop, nil) },
			func() { c.send(host.PreCompact, nil) },
			func() { time.Sleep(time.Minute) },
		} {
			between()
			c.has(c.start("compact"), "use tabs")
			c.silent(c.start("compact") + c.start("compact"))
		}
	})
}

func TestHookWiredTwiceCountsOnce(t *testing.T) {
	c := newChat(t, host.Claude)
	c.settings.Anchor.EveryPrompts = 1
	for _, id := range []string{"p1", "p2"} {
		prompt := fields{"prompt": "rule: use tabs", "prompt_id": id}
		c.has(c.send(host.UserPromptSubmit, prompt).Context, "use tabs")
		c.silent(c.send(host.UserPromptSubmit, prompt).Context)
	}
}

func TestAnOrdinaryPromptIsNeverEchoed(t *testing.T) {
	c := newChat(t, host.Claude)
	for range c.settings.Anchor.EveryPrompts {
		c.silent(c.say("Add a CSV importer to the billing service"))
	}
	reply := c.send(host.UserPromptSubmit, fields{"prompt": "Write a migration. Never push to main."})
	c.silent(reply.Context + c.tool())
	c.has(reply.Message, "kedge: noted r1: Never push to main")

	told := c.say("rule: use tabs")
	c.has(told, "use tabs", "Never push to main")
	c.lacks(told+c.start("resume"), "migration")
	c.has(c.start("compact"), "CSV importer", "(latest request): Write a migration")
}

func TestCodexIsNotToldWhatItKept(t *testing.T) {
	c := newChat(t, host.Codex)
	c.say("Port the importer")
	c.say("Read this log\n```\n" + strings.Repeat("x", host.Codex.KeptPrompts) + "\n```")
	c.say("Write the changelog")
	c.say("Tag the release")
	told := c.start("compact")
	c.has(told, "Port the importer", "Tag the release")
	c.lacks(told, "changelog")
}

func TestTheRecordCanBeTurnedOff(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("Port the importer")
	c.settings.Anchor.RecordTokens = 0
	c.say("Write the changelog. Never push to main.")
	c.settings.Anchor.RecordTokens = 1500
	told := c.start("compact")
	c.has(told, "Never push to main")
	c.lacks(told, "importer", "changelog")
}

func TestTheUserIsToldOfAPinThatIsChangedOrNotSent(t *testing.T) {
	c := newChat(t, host.Claude)
	told := func(prompt string) string { return c.send(host.UserPromptSubmit, fields{"prompt": prompt}).Message }
	c.has(told("rule: log in with password=hunter2hunter2"), "pinned r1", "was masked")
	for i := range 4 {
		c.lacks(told(fmt.Sprint("rule: ", i, strings.Repeat(" long", 399))), "not be sent")
	}
	c.has(told("rule: "+strings.Repeat("wide ", 399)), "will not be sent r6")
	c.has(told("drop: r2, r3"), "dropped r2", "dropped r3")
}

func TestWithdrawingTheLastRuleIsSaid(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: use tabs")
	c.has(c.say("drop: use tabs"), "now empty")
	c.silent(c.start("compact"))
}

func TestPinnedRulesNeverPassTheHostsLimit(t *testing.T) {
	c := newChat(t, host.Claude)
	var prompt strings.Builder
	for i := range 40 {
		fmt.Fprintf(&prompt, "rule: 第%d条%s\n", i, strings.Repeat("很长的规则", 30))
	}
	told := c.say(prompt.String() + "让codex看看")
	c.has(told, "wsl_codex", "第0条")
	if len(told) > host.ContextLimit || text.Tokens(told) < c.settings.Anchor.MaxTokens {
		t.Errorf("told %d bytes", len(told))
	}
}

func TestDSHHearsOnlyAfterATool(t *testing.T) {
	c := newChat(t, host.DSH)
	c.say("rule: use tabs")
	c.send(host.PreCompact, nil)
	c.silent(c.tool())
	c.has(c.send(host.PostToolUse, fields{"tool_name": "bash"}).Context, "use tabs")
}

func TestResumeKeepsAndClearEmpties(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: use tabs")
	c.send(host.SessionEnd, nil)
	c.has(c.start("resume"), "use tabs")
	c.id = "two"
	c.silent(c.start("clear") + c.say("ok"))
}

func TestForkKeepsItsParentsAnchor(t *testing.T) {
	for name, row := range map[string]string{
		"codex":  `{"type":"session_meta","payload":{"id":"two","forked_from_id":"one"}}`,
		"branch": `{"type":"user","forkedFrom":{"sessionId":"one"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			c := newChat(t, host.Any)
			c.say("rule: use tabs")
			transcript := filepath.Join(t.TempDir(), "transcript.jsonl")
			if err := os.WriteFile(transcript, []byte(row+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			c.id = "two"
			c.has(c.send(host.SessionStart, fields{"source": "fork", "transcript_path": transcript}).Context, "use tabs")
			c.say("rule: only in the fork")
			c.id = "one"
			c.lacks(c.start("resume"), "only in the fork")
		})
	}
}

func TestForkWhoseParentIsNamedLate(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: use tabs")
	transcript := filepath.Join(t.TempDir(), "transcript.jsonl")
	c.id = "two"
	c.silent(c.send(host.SessionStart, fields{"source": "fork", "transcript_path": transcript}).Context)
	c.say("rule: be brief")
	for range 10 {
		c.tool()
	}
	if err := os.WriteFile(transcript, []byte(`{"requestSessionId":"one"}`+"\n"+`{"requestSessionId":"two"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	c.has(c.tool(), "use tabs", "be brief")
}

func TestStartSendsTheAnchorWhenTheStoreCanOnlyBeRead(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: use tabs")
	reader := flock.New(filepath.Join(c.Store.Dir, "sessions", state.Hash(c.id)+".db.lock"))
	if err := reader.RLock(); err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	c.Store.Patience = time.Millisecond
	for _, fields := range []string{`"SessionStart","source":"compact"`, `"SubagentStart","agent_id":"a"`} {
		event, _ := parseEvent(`{"session_id":"one","hook_event_name":` + fields + `}`)
		reply, err := c.Handle(event)
		c.has(reply.Context, "use tabs")
		if !errors.Is(err, state.ErrLocked) {
			t.Error(err)
		}
	}
}

func TestMessageCannotActOnATerminal(t *testing.T) {
	c := newChat(t, host.DSH)
	c.settings.Problems = []config.Problem{{Layer: config.Project, Err: errors.New("\x1b[2J is not a setting")}}
	message := c.send(host.SessionStart, nil).Message
	c.has(message, "is not a setting")
	c.lacks(message, "\x1b")
}
