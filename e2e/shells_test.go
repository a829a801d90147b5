//go:build shells

// These tests need pwsh, zsh and fish on PATH: go test -tags shells -run EachShell ./e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var shells = []string{"sh", "bash", "zsh", "fish", "pwsh"}

// shell runs a line as Codex does, and returns all that it printed.
func (b *box) shell(name, stdin, line string) string {
	b.t.Helper()
	cmd := exec.Command(name, "-c", line)
	if name == "pwsh" {
		cmd = exec.Command(name, "-NoProfile", "-Command", line)
	}
	cmd.Dir = b.project
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Env = append([]string{
		"LANG=C.UTF-8",
		"POWERSHELL_TELEMETRY_OPTOUT=1",
		"POWERSHELL_UPDATECHECK=Off",
		"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
	},
		b.env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.t.Errorf("%s: %s: %v\n%s", name, line, err, out)
	}
	return string(out)
}

func TestWrittenHookRunsInEachShell(t *testing.T) {
	for _, folder := range []string{"plain", "A B (x) 工具", "O'Neil & Co; #1", "$HOME `x` 100% “a” it’s 'b'"} {
		b := newBox(t)
		b.env = append(b.env, "HOME="+b.home(folder))
		b.run("", "install", "codex", "--yes")
		hook := gjson.Get(b.readHome(folder+"/.codex/hooks.json"), "hooks.UserPromptSubmit.0.hooks.0.command").Str
		for _, name := range shells {
			contains(t, b.shell(name, b.event(name, "UserPromptSubmit", fields{"prompt": "让codex看看\nrule: 用中文回答"}), hook),
				"wsl_codex", "用中文回答")
		}
	}
}

func TestPluginNoticesAMissingBinaryInEachShell(t *testing.T) {
	root, err := filepath.Abs("../plugin")
	check(t, err)
	hooks, err := os.ReadFile(root + "/hooks/hooks.json")
	check(t, err)
	line := gjson.GetBytes(hooks, "hooks.SessionStart.0.hooks.1.command").Str
	for _, name := range shells {
		b := newBox(t)
		b.env = append(b.env, "CLAUDE_PLUGIN_ROOT="+root)
		if out := b.shell(name, "", line); out != "" {
			t.Errorf("%s, with kedge on PATH: %s", name, out)
		}
		b.env = append(b.env, "PATH=/usr/bin:/bin")
		if out := b.shell(name, "", line); !gjson.Valid(out) ||
			!strings.Contains(gjson.Get(out, "systemMessage").Str, "kedge install") {
			t.Errorf("%s, without: %s", name, out)
		}
	}
}

func TestCompletionInEachShell(t *testing.T) {
	for name, line := range map[string]string{
		"fish": `kedge completion fish | source; complete -C "kedge install --tr"`,
		"pwsh": `kedge completion powershell | Out-String | Invoke-Expression; (TabExpansion2 "kedge install --tr" 18).CompletionMatches.CompletionText`,
		// zsh completes only at a terminal, so the words that it is offered are printed.
		"zsh": `autoload compinit; compinit -D -u; source <(kedge completion zsh); compadd() { print -l -- $@ }; words=(kedge install --tr) CURRENT=3; $_comps[kedge]`,
	} {
		contains(t, newBox(t).shell(name, "", line), "--trust")
	}
}
