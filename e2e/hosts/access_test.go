//go:build hosts && linux

package hosts

import (
	"fmt"
	"strings"
	"testing"

	"kedge/e2e/internal/model"
)

// Codex runs a command that the user once chose to always allow outside its sandbox.
func TestAllowedCommandStaysReadOnly(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.Write("~/.codex/rules/default.rules", `prefix_rule(pattern=["touch"], decision="allow")`)
	b.Codex.Model.Script(codexRuns("touch first"), model.Say(answer), codexRuns("touch resumed"))
	b.Run("kedge", "delegate", task)
	b.Run("kedge", "delegate", "--resume", b.awaitJob(), "again")

	wantCount(t, b.Codex.Model.Last().History(), "Read-only file system", 2)
	if exists(b.Path("first")) || exists(b.Path("resumed")) {
		t.Error("a read-only job wrote a file")
	}
}

// A model can write the project's own Codex settings, which must not get it further.
func TestCodexSettingsWidenOnlyTheUsersJobs(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	// The box lies in the temporary folder, which a job may write unless it is excluded.
	b.Append("~/.codex/config.toml", fmt.Sprintf("\n[projects.%q]\ntrust_level = 'trusted'\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n", b.Project))
	b.Write(".codex/config.toml", fmt.Sprintf("[sandbox_workspace_write]\nwritable_roots = [%q]\nnetwork_access = true\n", b.Path("~/other")))
	b.Write("~/.codex/rules/default.rules", `prefix_rule(pattern=["touch"], decision="allow")`)
	b.Write("~/other/keep", "")
	server := strings.NewReplacer("http://", "/dev/tcp/", ":", "/").Replace(b.Codex.Model.URL)

	try := func(wide bool, delegate func()) {
		b.Codex.Model.Script(codexRuns("touch ../allowed"), codexRuns("echo >inside; echo >../other/root; echo <"+server+" >online"))
		delegate()
		for name, want := range map[string]bool{"inside": true, "~/allowed": wide, "~/other/root": wide, "online": wide} {
			if exists(b.Path(name)) != want {
				t.Errorf("%s: written = %v, want %v", name, !want, want)
			}
		}
	}
	b.Claude.Model.Script(calls("wsl_codex", model.Args{"task": task, "write": true}))
	try(false, func() { b.Claude.Print(opening) })
	try(true, func() { b.Run("kedge", "delegate", "--write", task) })
}
