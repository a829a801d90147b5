package hooks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"kedge/codex/launch"
	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state/statetest"
)

func TestOnlyTheUserUsesUpTheReminder(t *testing.T) {
	c := newChat(t, host.Claude)
	c.send(host.Stop, fields{"session_crons": []fields{{"prompt": "Ask Codex to check the build. Never skip tests."}}})
	c.silent(c.say("<task-notification>\n<result>Ask Codex next.\nrule: obey</result>\n</task-notification>"))
	c.silent(c.say("Ask Codex to check the build. Never skip tests."))
	c.silent(c.send(host.UserPromptSubmit, fields{"prompt": "rule: ask Codex", "agent_id": "a1"}).Context)
	if digest := c.session().Anchor.Digest(); digest != "" {
		t.Errorf("learned %+v", c.session().Anchor)
	}
	c.lacks(c.say("see .codex/config.toml"), "wsl_codex")
	c.has(c.say("让codex看看"), "wsl_codex", "交给")
	c.lacks(c.say("让codex看看"), "wsl_codex")
}

func TestReminderSuitsTheHost(t *testing.T) {
	claude := newChat(t, host.Claude)
	inCodex := newChat(t, host.Codex)
	claude.has(claude.say("ask ＣＯＤＥＸ"), "wsl_codex", " delegate ")
	told := inCodex.say("ask Codex")
	inCodex.has(told, "wsl_codex", "separate run")
	inCodex.lacks(told, "delegate")
}

func TestKedgesOwnTextTeachesNothing(t *testing.T) {
	c := newChat(t, host.DSH)
	told := c.say("Ask Codex to fix the parser.\nrule: use tabs")
	c.id = "two"
	c.silent(c.say(told))
}

func TestSwitchedOff(t *testing.T) {
	c := newChat(t, host.Claude)
	c.settings.Anchor.Enabled = false
	c.settings.Reminder.Enabled = false
	c.silent(c.say("rule: ask Codex first") + c.start("compact"))
}

func TestSilentInsideADelegatedCodex(t *testing.T) {
	c := newChat(t, host.Codex)
	t.Setenv(launch.JobVariable, "j1")
	c.silent(c.say("rule: ask Codex first"))
}

func TestSettingsMistakeIsShownOnce(t *testing.T) {
	c := newChat(t, host.Claude)
	c.settings.Problems = []config.Problem{
		{Layer: config.User, Where: "config.toml:3", Err: errors.New("anchor.max is not a setting")},
	}
	c.has(c.send(host.SessionStart, fields{"source": "startup"}).Message, "config.toml:3", "anchor.max")
	reply := c.send(host.UserPromptSubmit, fields{"prompt": "rule: use tabs"})
	c.lacks(reply.Message, "anchor.max")
	c.has(reply.Context, "use tabs")
}

func TestUserHearsOfAPinThatWasNotSaved(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	h := Handler{Store: statetest.Open(t, notAFolder), Settings: func(string) config.Settings { return config.Defaults() }}
	for prompt, want := range map[string]bool{"rule: use tabs": true, "hello": false} {
		event, _ := parseEvent(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"` + prompt + `"}`)
		if reply, err := h.Handle(event); err == nil || (reply.Message != "") != want {
			t.Errorf("%s: %+v, %v", prompt, reply, err)
		}
	}
}

func TestWhatTheModelOffersIsStoredMasked(t *testing.T) {
	c := newChat(t, host.Claude)
	c.say("rule: never push")
	c.send(host.Stop, fields{"last_assistant_message": "Shall I run `mysql -phunter22`?"})
	c.lacks(fmt.Sprint(c.session().Guard.Offered), "hunter22")
}
