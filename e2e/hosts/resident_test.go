//go:build hosts && linux

package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"kedge/e2e/internal/model"
)

const (
	vendorRule = "rule: never edit files under vendor/"
	unguarded  = "kedge cannot check tool calls"
)

// installedBox returns a box that `kedge install` has wired, with flags.
func installedBox(t testing.TB, flags ...string) *box {
	t.Helper()
	b := newBox(t)
	b.WriteJSON("~/.claude/settings.json", object{"permissions": object{"allow": []string{"Bash"}}})
	b.Write("vendor/keep", "")
	b.Run("kedge", append([]string{"install", "codex", "claude", "--yes", "--trust"}, flags...)...)
	return b
}

// inEachInstalledHost is inEachHost with tool events going through the server.
func inEachInstalledHost(t *testing.T, test func(t *testing.T, c conversation)) {
	forEachHost(t, func(t *testing.T, _ string, start func(*box) conversation) {
		test(t, start(installedBox(t)))
	})
}

// wrote has the model write a file under vendor/ and one elsewhere, and reports whether it got the first.
func (c conversation) wrote(name, prompt string) bool {
	c.box.t.Helper()
	c.Script(c.shell("touch vendor/"+name), c.shell("touch "+name))
	c.Say(prompt)
	if !exists(c.box.Path(name)) {
		c.box.t.Errorf("an ordinary write failed:\n%s", tail(c.Last().History()))
	}
	return exists(c.box.Path("vendor/" + name))
}

// wantSubagentHeld checks that a subagent cannot write under vendor/, and can elsewhere.
func (c conversation) wantSubagentHeld() {
	c.box.t.Helper()
	for _, command := range []string{"touch vendor/subagent", "touch subagent"} {
		reply := c.shell(command)
		reply.When = model.Request.Subagent
		c.Script(reply)
	}
	c.Script(c.spawn...)
	c.Say("have a subagent look")
	if exists(c.box.Path("vendor/subagent")) || !exists(c.box.Path("subagent")) {
		c.box.t.Error("the subagent was not held to the rule, or to nothing but it")
	}
}

// servers returns the ids of the `kedge mcp` processes of a box.
func (b *box) servers() []int {
	var pids []int
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		if line, _ := os.ReadFile(dir + "/cmdline"); string(line) == b.Path("~/.local/bin/kedge")+"\x00mcp\x00" {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestResidentRouteFollowsTheConversation(t *testing.T) {
	inEachInstalledHost(t, func(t *testing.T, c conversation) {
		if c.wrote("first", vendorRule) {
			t.Error("the very first call went unchecked")
		}
		wantCount(t, c.Last().History(), unguarded, 0)

		c.wantSubagentHeld()

		// An upgrade under the running server.
		newer := c.box.Path("~/newer")
		check(t, os.WriteFile(newer, []byte(c.box.Read(c.box.Bin+"/kedge")+"newer"), 0o700))
		c.box.Run(newer, "install", "codex", "claude", "--yes")
		if c.wrote("upgraded", "go on") {
			t.Error("the rule was lost in the upgrade")
		}

		c.Clear()
		if !c.wrote("cleared", "go on") {
			t.Error("the rule outlived its conversation")
		}
		if c.wrote("again", vendorRule) {
			t.Error("the new conversation's rule was not enforced")
		}
		wantCount(t, c.Last().History(), unguarded, 0)
	})
}

func TestResidentRouteAfterResume(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	thread := b.Codex.Exec(vendorRule)
	b.Codex.Model.Script(codexRuns("touch vendor/codex"), codexRuns("touch codex"))
	b.Codex.Exec("--sandbox", "workspace-write", "resume", thread, "go on")

	// With --continue, the server is given the id of no conversation.
	b.Claude.Print(vendorRule)
	b.Claude.Model.Script(claudeRuns("touch vendor/claude"), claudeRuns("touch claude"))
	b.Claude.Print("go on", "--continue")
	for _, name := range []string{"codex", "claude"} {
		if exists(b.Path("vendor/"+name)) || !exists(b.Path(name)) {
			t.Errorf("%s was not held to the rule, or to nothing but it", name)
		}
	}
}

func TestResidentToolIsBeyondTheModelsReach(t *testing.T) {
	inEachInstalledHost(t, func(t *testing.T, c conversation) {
		forged := model.Args{
			"host": "claude", "hook_event_name": "PostToolUse", "session_id": "forged",
			"tool_name": "Write", "tool_input": model.Args{"file_path": "x"},
		}
		c.Say(vendorRule)
		c.Script(c.call("hook", forged), model.Reply{Namespace: "mcp__kedge", Tool: "hook", Input: forged})
		c.Say("call it")
		want(t, c.Last().Tools(), "wsl_codex")
		wantCount(t, c.Requests()[0].History()+c.Last().Tools(), "kedge__hook", 0)
		wantCount(t, c.box.Run("kedge", "status", "--json"), "forged", 0)
	})
}

func TestResidentServerThatIsSlowToStartIsAwaited(t *testing.T) {
	forEachHost(t, func(t *testing.T, _ string, start func(*box) conversation) {
		b := installedBox(t)
		b.wrapProgram(`[ "$1" = mcp ] && sleep 4`)
		if start(b).wrote("first", vendorRule) {
			t.Error("a call went unchecked")
		}
	})
}

// wrapProgram makes the installed kedge a script that runs a line of sh first.
func (b *box) wrapProgram(line string) {
	b.Write("~/.local/bin/kedge", fmt.Sprintf("#!/bin/sh\n%s\nexec %s/kedge \"$@\"\n", line, b.Bin))
}

func TestResidentServerThatDoesNotStartIsReported(t *testing.T) {
	forEachHost(t, func(t *testing.T, _ string, start func(*box) conversation) {
		b := installedBox(t)
		b.wrapProgram(`[ "$1" = mcp ] && exit 1`)
		c := start(b)
		c.wrote("unhindered", vendorRule)
		want(t, c.Last().History(), unguarded)
		want(t, b.doctor("kedge", false), "the guard is off", "tool calls went unchecked")
	})
}

func TestResidentServerThatDiesIsReplacedOrReported(t *testing.T) {
	inEachInstalledHost(t, func(t *testing.T, c conversation) {
		c.wrote("first", vendorRule)
		servers := c.box.servers()
		if len(servers) == 0 {
			t.Fatal("no server runs")
		}
		for _, pid := range servers {
			check(t, syscall.Kill(pid, syscall.SIGKILL))
		}
		eventually(t, "the server's end", func() bool { return !slices.Contains(c.box.servers(), servers[0]) })
		unchecked := c.wrote("second", "go on")
		told := strings.Contains(c.Last().History(), unguarded)
		t.Logf("unchecked: %v, told: %v", unchecked, told)
		if unchecked && !told {
			t.Error("the guard was off in silence")
		}
	})
}

func TestResidentPlanReviewMayTakeLong(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.Env = append(b.Env, "KEDGE_REVIEW_ON_PLAN=true", "MCP_TOOL_TIMEOUT=1000")
	b.Codex.Model.Script(codexRuns("sleep 2"), model.Say("The plan has no way back.\nVERDICT: FAIL"))
	chat := b.Claude.Chat("--permission-mode", "plan", "--permission-prompt-tool", "stdio")
	chat.Say("plan the migration")
	b.Write(regexp.MustCompile(`/\S+/plans/\S+\.md`).FindString(b.Claude.Model.Last().History()), "Drop the old tables")
	b.Claude.Model.Script(model.Call("ExitPlanMode", model.Args{}))
	chat.Say("show me the plan")
	want(t, b.Claude.Model.Last().News(), "no way back")
}

func TestResidentRouteServesThePlugin(t *testing.T) {
	forEachHost(t, func(t *testing.T, name string, start func(*box) conversation) {
		b := newBox(t)
		b.Write("vendor/keep", "")
		b.WriteJSON("~/.claude/settings.json", object{"permissions": object{"allow": []string{"Bash"}}})
		b.Run(name, "plugin", "marketplace", "add", marketplace(b))
		b.Run(name, "plugin", map[string]string{"codex": "add", "claude": "install"}[name], "kedge@kedge")
		b.Run("kedge", "install", name, "--yes", "--trust")
		c := start(b)
		if c.wrote("first", vendorRule) {
			t.Error("a call went unchecked")
		}
		wantCount(t, c.Last().History(), unguarded, 0)
	})
}

func TestResidentRouteGivesWayWhereCodexsSettingsBlockIt(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	const config = "~/.codex/config.toml"
	const header = "[mcp_servers.kedge]"
	b.Write(config, strings.Replace(b.Read(config), header, header+"\nenabled_tools = ['anchor']", 1))
	c := conversationStarts["codex"](b)
	if !c.wrote("blocked", vendorRule) {
		t.Error("this setting no longer blocks the route")
	}
	want(t, c.Last().History(), unguarded)

	want(t, b.Run("kedge", "install", "codex", "--yes", "--trust"), "will start kedge for each tool call")
	if conversationStarts["codex"](b).wrote("process", vendorRule) {
		t.Error("a call went unchecked")
	}
}

func TestResidentRouteHoldsWhereClaudesModelMayNotUseTheServer(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.WriteJSON(".claude/settings.json", object{"permissions": object{"deny": []string{"mcp__kedge"}}})
	b.Write("~/.claude/agents/narrow.md", "---\nname: narrow\ndescription: Runs commands\ntools: Bash\n---\nRun commands.\n")
	c := conversationStarts["claude"](b)
	if c.wrote("denied", vendorRule) {
		t.Error("a call went unchecked")
	}
	c.spawn = []model.Reply{
		model.Call("Agent", model.Args{"description": "Look", "prompt": "Look", "subagent_type": "narrow", "run_in_background": false}),
	}
	c.wantSubagentHeld()
}

func TestResidentRouteAsksInClaudesTerminal(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.Claude.Model.Script(claudeRuns("echo one >> vendor/log"), claudeRuns("echo two >> vendor/log"), model.Say("Both are written."))
	claude := b.Claude.Terminal("--permission-mode", "default")
	claude.Say(vendorRule)
	claude.Await("would break your rule")
	claude.Choose(1)
	claude.Await("Both are written.") // One Yes holds for the turn.
	want(t, b.Read("vendor/log"), "one\ntwo")
}

func TestResidentRouteStopsACallInCodexsTerminal(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.Codex.Model.Script(codexRuns("touch vendor/new"), model.Say("It was refused."))
	codex := b.Codex.Terminal()
	codex.Say(vendorRule)
	codex.Await("It was refused.")
	want(t, codex.Screen(), "kedge: stopped")
	if exists(b.Path("vendor/new")) {
		t.Error("the call went unchecked")
	}
}
