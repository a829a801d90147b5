//go:build unix

package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kedge/internal/host"
)

func (h home) has(name string, wanted ...string) {
	h.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(h.read(name), want) {
			h.t.Errorf("%s lacks %s:\n%s", name, want, h.read(name))
		}
	}
}

func (h home) lacks(name string, unwanted ...string) {
	h.t.Helper()
	for _, bad := range unwanted {
		if strings.Contains(h.read(name), bad) {
			h.t.Errorf("%s has %s:\n%s", name, bad, h.read(name))
		}
	}
}

func (h home) replace(name, old, replacement string) {
	h.write(name, strings.ReplaceAll(h.read(name), old, replacement))
}

func (h home) problems() string {
	var all []Problem
	for _, s := range h.Inspect() {
		all = append(all, s.Problems...)
	}
	return strings.Trim(fmt.Sprint(all), "[]")
}

func TestASetUpThatCannotTakeTheRouteGetsProcesses(t *testing.T) {
	const server = "[mcp_servers.kedge]\ncommand = 'kedge'\n"
	for name, c := range map[string]struct {
		change func(h home)
		file   string
		reason string
	}{
		"old Codex":       {func(h home) { h.versions["codex"] = "0.99.12" }, codexHooks, "it is version 0.99.12"},
		"old Claude Code": {func(h home) { h.versions["claude"] = "2.1.9" }, claudeSettings, "it is version 2.1.9"},
		"a list of tools": {func(h home) { h.write(codexConfig, server+"enabled_tools = ['anchor']") }, codexHooks, "enabled_tools"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, nil)
			h.install()
			h.has(c.file, toolHandler, residentFlag)

			c.change(h)
			if got := h.problems(); !strings.Contains(got, c.reason) {
				t.Errorf("the problems are %q", got)
			}
			if notes := fmt.Sprint(h.install().Notes); !strings.Contains(notes, c.reason) {
				t.Errorf("the notes are %s", notes)
			}
			h.lacks(c.file, toolHandler, residentFlag)
			if got := h.problems(); got != "" {
				t.Errorf("the problems are still %q", got)
			}
		})
	}
}

func TestOnlyAReleaseHasAVersionToCompare(t *testing.T) {
	for output, want := range map[string]string{
		"WARNING: 2 things\ncodex-cli 0.177.4\n": "0.177.4",
		"2.1.358 (Claude Code)":                  "2.1.358",
		"codex-cli 0.180.0-alpha.2":              "",
	} {
		if got := releaseIn(output); got != want {
			t.Errorf("%q: got %q", output, got)
		}
	}
}

func TestAnUpgradeMovesNobodysHook(t *testing.T) {
	h := newHome(t, nil)
	h.ProcessHooks = true
	h.install()
	d := inMemory(h.read(codexHooks))
	for _, event := range []string{host.PreToolUse, host.UserPromptSubmit} {
		d.set([]any{"hooks", event, 1}, group{Hooks: []handler{{Type: commandHandler, Command: "theirs"}}})
	}
	h.write(codexHooks, d.Text())

	h.ProcessHooks = false
	h.install()
	f := hooksFile{document: inMemory(h.read(codexHooks))}
	var server []position
	for _, e := range f.entries() {
		if e.route == host.Server {
			server = append(server, e.position)
		}
	}
	if got, want := fmt.Sprint(server), "[{PostToolUse 0 0} {PreToolUse 0 0} {UserPromptSubmit 2 0}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACommandThatIsWrittenForEveryMachineStays(t *testing.T) {
	for _, word := range []string{
		"$HOME/.local/bin/kedge", `\"${HOME}\"/.local/bin/kedge`, "~/.local/bin/kedge", "~/elsewhere/kedge", "kedge",
	} {
		t.Run(word, func(t *testing.T) {
			h := newHome(t, nil)
			h.install()
			t.Setenv("PATH", filepath.Dir(h.Program))
			h.replace(codexHooks, shellCommand(h.Program).Word, word)
			h.replace(codexHooks, strings.ReplaceAll(shellCommand(h.Program).Word, `"`, `\"`), word)
			h.replace(claudeState, h.Program, "${HOME}/.local/bin/kedge")
			h.write(claudeSettings, `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "`+word+` hook"}]}]}}`)
			hooks := h.read(codexHooks)

			h.install()
			h.has(codexHooks, hooks)
			h.has(claudeSettings, word+" hook --host claude", word+" wake")
			for _, file := range []string{codexHooks, claudeSettings, claudeState} {
				h.lacks(file, h.Home)
			}
		})
	}
}

func TestTheUsersEmptyListsOutliveUninstall(t *testing.T) {
	const settings = `{"hooks":{"Stop":[],"Notification":[]},"permissions":{"allow":[]}}`
	h := newHome(t, map[string]string{claudeSettings: settings, codexHooks: `{"hooks":{}}`})
	h.install()
	// After an edit of the user's, the backups are of no use.
	h.replace(claudeSettings, `{"hooks":{`, `{"model":"opus","hooks":{`)
	h.replace(codexHooks, `{"hooks":{`, `{"description":"","hooks":{`)
	h.install()
	h.uninstall()
	h.has(claudeSettings, `{"model":"opus",`+settings[1:])
	h.has(codexHooks, `{"description":"","hooks":{}}`)
}

func TestHostsMayShareOneFolderOfSkills(t *testing.T) {
	const skill = "skills/kedge-jobs/SKILL.md"
	h := newHome(t, map[string]string{"skills/mine/SKILL.md": "mine", codexConfig: "", claudeSettings: "{}"})
	check(t, errors.Join(os.Symlink("../skills", ".codex/skills"), os.Symlink("../skills", ".claude/skills")))
	before := h.snapshot()
	h.install()
	h.apply(h.Uninstall([]string{"codex"}))
	h.has(skill, "name: kedge-jobs")
	h.install()
	h.uninstall()
	h.unchangedSince(before)
}

func TestToolsAreAllowedUnlessTheUserHasDecided(t *testing.T) {
	const theirs = `{"permissions":{"allow":["mcp__kedge__recall"],"ask":["mcp__kedge__codex_job"]}}`
	h := newHome(t, map[string]string{claudeSettings: theirs})
	h.install()
	h.has(claudeSettings, `"allow":["mcp__kedge__recall","mcp__kedge__anchor"]`)
	h.replace(claudeSettings, `{"permissions"`, `{"model":"opus","permissions"`)
	h.uninstall()
	h.has(claudeSettings, theirs[1:])

	h.write(claudeSettings, `{"enabledPlugins": {"kedge@kedge": true}}`)
	h.install()
	h.has(claudeSettings, "mcp__plugin_kedge_kedge__codex_job")
	h.lacks(claudeSettings, "wsl_codex", "hooks")
}

func TestOnlyAMistakeThatCostsTheWholeFileIsReported(t *testing.T) {
	const report = "Invalid settings\r\n" +
		"- /x/settings.json › hooks.Foo: Unknown hook event \"Foo\" was ignored.\r\n" +
		"- /x/settings.json › permissions.allow: Invalid permission rule \"bad(\" was skipped\r\n" +
		"- /x/settings.json › cleanupPeriodDays: Number must be greater than 0\r\n" +
		"  Suggested fix: cleanupPeriodDays must be at least 1.\r\n"
	if got := fmt.Sprint(fatalSettings(report)); got != "[cleanupPeriodDays: Number must be greater than 0]" {
		t.Errorf("got %s", got)
	}
}

func TestThePluginsHooksInTheUsersFileArePutRight(t *testing.T) {
	h := newHome(t, map[string]string{claudeSettings: pluginHooks(host.Claude, claudePluginServer)})
	if got := h.problems(); !strings.Contains(got, "which only the plugin has") {
		t.Errorf("the problems are %q", got)
	}
	h.install()
	h.lacks(claudeSettings, claudePluginServer)
}
