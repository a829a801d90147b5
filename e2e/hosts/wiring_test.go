//go:build hosts && linux

package hosts

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"kedge/e2e/internal/model"
	"kedge/internal/host"
)

// Marks by which the tests recognise kedge's text in a request.
const (
	reminderTag = "<kedge-reminder>"
	anchorTag   = "<kedge-anchor>"
	jobsTag     = "<kedge-jobs>"
)

const (
	pinnedRule = "never touch the billing tables"
	opening    = "Speed up the invoice export\nrule: " + pinnedRule
)

// wiredBox returns a box in which both hosts are wired by hand, as the README shows.
func wiredBox(t testing.TB) *box {
	t.Helper()
	b := newBox(t)

	example, err := os.ReadFile("../../hooks.json.example")
	check(t, err)
	b.Write("~/.codex/hooks.json", string(example))
	b.Append("~/.codex/config.toml", `
[mcp_servers.kedge]
command = "kedge"
args = ["mcp"]
env_vars = ["CODEX_HOME", "CODEX_API_KEY", "KEDGE_HOME", "KEDGE_JOB"]
omit_tools_from = ["deferred"]
default_tools_approval_mode = "approve"
required = true
`)
	b.Codex.TrustHooks()

	hooks := object{}
	for _, wire := range host.Claude.Wiring() {
		hooks[wire.Event] = []object{
			{"matcher": wire.Matcher, "hooks": []object{{"type": "command", "command": "kedge hook --host claude"}}},
		}
	}
	b.WriteJSON("~/.claude/settings.json", object{"hooks": hooks, "permissions": object{"allow": []string{"mcp__kedge", "Bash"}}})
	b.WriteJSON("~/.claude.json", object{
		"mcpServers": object{"kedge": object{"command": "kedge", "args": []string{"mcp"}, "alwaysLoad": true}},
	})
	return b
}

// WriteJSON creates or replaces a file of JSON.
func (b *box) WriteJSON(name string, value any) {
	b.t.Helper()
	text, err := json.Marshal(value)
	check(b.t, err)
	b.Write(name, string(text))
}

// A conversation is a chat in either host, with the model behind it.
type conversation struct {
	chat
	*model.Server
	box *box

	// call and shell are the replies that call one of kedge's tools, and run a command.
	call  func(tool string, args model.Args) model.Reply
	shell func(command string) model.Reply
	// spawn is the replies that run a subagent, with no history, to its end.
	spawn []model.Reply
}

type chat interface {
	Say(prompt string)
	Compact()
	Clear()
}

// conversationStarts starts a conversation in a box, for each host by name.
var conversationStarts = map[string]func(*box) conversation{
	"codex": func(b *box) conversation {
		return conversation{
			chat:   b.Codex.Chat(),
			Server: b.Codex.Model,
			box:    b,
			call:   codexCalls,
			shell:  codexRuns,
			spawn: []model.Reply{
				{
					Namespace: "collaboration",
					Tool:      "spawn_agent",
					Input:     model.Args{"task_name": "look", "message": "List the files", "fork_turns": "none"},
				},
				{Namespace: "collaboration", Tool: "wait_agent", Input: model.Args{}},
			},
		}
	},
	"claude": func(b *box) conversation {
		return conversation{
			chat:   b.Claude.Chat(),
			Server: b.Claude.Model,
			box:    b,
			call:   calls,
			shell:  claudeRuns,
			spawn: []model.Reply{
				model.Call("Agent", model.Args{"description": "Look", "prompt": "List the files", "run_in_background": false}),
			},
		}
	},
}

// inEachHost runs test in a new conversation of Codex, and in one of Claude Code.
func inEachHost(t *testing.T, test func(t *testing.T, c conversation)) {
	forEachHost(t, func(t *testing.T, _ string, start func(*box) conversation) { test(t, start(wiredBox(t))) })
}

// forEachHost runs test for Codex and for Claude Code, and leaves it to set up a box.
func forEachHost(t *testing.T, test func(t *testing.T, name string, start func(*box) conversation)) {
	t.Parallel()
	for name, start := range conversationStarts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name, start)
		})
	}
}

// calls is how Claude Code and dsh call one of kedge's tools.
func calls(tool string, args model.Args) model.Reply { return model.Call("mcp__kedge__"+tool, args) }

func codexCalls(tool string, args model.Args) model.Reply {
	return model.Exec("mcp__kedge__"+tool, args)
}

func claudeRuns(command string) model.Reply {
	return model.Call("Bash", model.Args{"command": command})
}

func codexRuns(command string) model.Reply {
	return model.Exec("exec_command", model.Args{"cmd": command})
}

// newestAnchor returns the last anchor in a request, or "". Hosts keep some of the
// user's prompts through a compaction, so a rule elsewhere in the history proves nothing.
func newestAnchor(r model.Request) string {
	history := r.History()
	start := strings.LastIndex(history, anchorTag)
	if start < 0 {
		return ""
	}
	text, _, _ := strings.Cut(history[start:], "</kedge-anchor>")
	return text
}
