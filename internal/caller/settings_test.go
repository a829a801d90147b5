//go:build unix

package caller

import (
	"os"
	"testing"

	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state"
	"kedge/state/statetest"
)

func TestWhatAModelMayHaveApplied(t *testing.T) {
	m := newMachine(t)
	m.write("dotfiles/claude/settings.json", "{}")
	m.must(os.Symlink("dotfiles/claude", m.path(".claude")))
	r := m.rights(m.claude(acceptsEdits))
	for name, refusal := range map[string]string{
		"README":                        "",
		"dotfiles/vimrc":                "",
		"node_modules/a/.vscode/x":      "",
		"../sibling/file":               "outside this conversation's project",
		"dotfiles/claude/settings.json": "outside any sandbox",
		".vscode/tasks.json":            "may not change",
		"libs/a/.git/hooks/pre-commit":  "may not change",
	} {
		wantError(t, name, r.MayChange(m.path(name)), refusal)
	}
	wantError(t, "a job there", r.MayWriteIn(m.path("dotfiles/claude")), "outside any sandbox")
}

func TestRulesForWholeTools(t *testing.T) {
	m := newMachine(t)
	m.write(".claude/settings.json", `{"permissions":{"deny":["mcp__git*"]}}`)
	r := m.rights(m.claude(state.ToolUse{Mode: host.ModeBypass}))
	if r.MayUseServer("github") || !r.MayUseServer("docs") {
		t.Errorf("the barred servers are %q", r.Barred)
	}

	m.write(".claude/settings.json", `{"permissions":{"ask":["Read"]}}`)
	_, err := m.claude(acceptsEdits).Rights(config.Defaults().Codex)
	wantError(t, "Read", err, "must ask each time")
}

func TestBackgroundCommandStaysTheModels(t *testing.T) {
	m := newMachine(t)
	store := statetest.New(t)
	t.Setenv(host.Claude.SessionVariable, "s")
	for command, user := range map[string]bool{
		"kedge jobs wait a && kedge jobs apply a": false,
		"kedge jobs wait a":                       true,
		"npm run build; npm start":                true,
	} {
		m.must(store.UpdateSession("s", func(session *state.Session) error {
			EndTurn(session, []string{command})
			LeaveShell(session)
			return nil
		}))
		if got := InShell(store).IsUser(); got != user {
			t.Errorf("while %q runs: user = %v", command, got)
		}
	}
}
