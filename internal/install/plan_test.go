//go:build unix

package install

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	codexHooks     = ".codex/hooks.json"
	codexConfig    = ".codex/config.toml"
	claudeSettings = ".claude/settings.json"
	claudeState    = ".claude.json"
	bom            = "\ufeff"
)

// A home is a scratch machine, which is also the working folder.
type home struct {
	Machine
	t *testing.T
}

func newHome(t *testing.T, files map[string]string) home {
	dir := resolve(t.TempDir())
	t.Chdir(dir)
	for name, value := range map[string]string{
		"HOME":              dir,
		"KEDGE_HOME":        t.TempDir(),
		"PATH":              "",
		"CODEX_HOME":        "",
		"CLAUDE_CONFIG_DIR": "",
		"DSH_HOME":          "",
	} {
		t.Setenv(name, value)
	}
	m, err := Here()
	check(t, err)
	h := home{m, t}
	for name, text := range files {
		h.write(name, text)
	}
	return h
}

func (h home) write(name, text string) {
	check(h.t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)))
}

func (h home) read(name string) string {
	data, _ := os.ReadFile(name)
	return string(data)
}

// snapshot maps every path in the home to its mode and content.
func (h home) snapshot() map[string]string {
	all := map[string]string{}
	check(h.t, filepath.Walk(".", func(path string, info fs.FileInfo, err error) error {
		all[path] = info.Mode().String() + h.read(path)
		return err
	}))
	return all
}

func (h home) unchangedSince(before map[string]string) {
	h.t.Helper()
	if now := h.snapshot(); !maps.Equal(now, before) {
		maps.DeleteFunc(now, func(path, content string) bool { return before[path] == content })
		h.t.Errorf("the home has changed: %.300q", now)
	}
}

func (h home) apply(p *Plan, err error) *Plan {
	h.t.Helper()
	check(h.t, err)
	check(h.t, p.Apply())
	return p
}

func (h home) install() *Plan {
	h.t.Helper()
	return h.apply(h.Install([]string{"codex", "claude"}, false))
}

func (h home) uninstall() {
	h.t.Helper()
	h.apply(h.Uninstall(nil))
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

const (
	theirHooks = "{\n  \"hooks\": {\n    \"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say 完成\"}]}],\n" +
		"    \"PreCompact\": [ ]\n  }\n}\n"
	theirConfig = "# mine\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = \"other\" # keep\n"
	theirState  = "{\n  \"id\": 12345678901234567890,\n  \"mcpServers\": {}\n}"
)

func savedAs(save func(string) string) map[string]string {
	return map[string]string{
		codexHooks:     save(theirHooks),
		codexConfig:    save(theirConfig),
		claudeSettings: save(theirHooks),
		claudeState:    save(theirState),
	}
}

func TestInstallThenUninstallGivesBackEveryByte(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"no files": nil,
		"empty":    savedAs(func(string) string { return "" }),
		"plain":    savedAs(strings.Clone),
		"BOM":      savedAs(func(s string) string { return bom + s }),
		"UTF-16":   savedAs(utf16),
		"CRLF":     savedAs(strings.NewReplacer("\n", "\r\n").Replace),
		"tabs":     savedAs(func(s string) string { return strings.ReplaceAll(strings.TrimSpace(s), "  ", "\t") }),
		"inline":   {codexConfig: "mcp_servers = { other = { command = 'x' } }", claudeSettings: `{"hooks":null}`},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t, files)
			before := h.snapshot()
			h.install()
			for _, s := range h.Inspect() {
				if len(s.Problems) > 0 || len(s.Hooks) != 1 || s.Hooks[0].Program != h.Program || s.Server[0] != h.Program {
					t.Errorf("%s: %v %v %v", s.Host.Name, s.Hooks, s.Server, s.Problems)
				}
			}
			if changes := h.install().Changes(); len(changes) > 0 {
				t.Errorf("a second run changed %s", changes[0].Path)
			}
			h.uninstall()
			h.unchangedSince(before)
		})
	}
}

func TestAnEncodingStaysIfTheHostReadsIt(t *testing.T) {
	h := newHome(t, map[string]string{
		claudeSettings: utf16(theirHooks),
		codexConfig:    bom + theirConfig,
		codexHooks:     bom + theirHooks,
	})
	h.install()
	for name, start := range map[string]string{claudeSettings: utf16("{\n"), codexConfig: bom + theirConfig, codexHooks: "{\n"} {
		if !strings.HasPrefix(h.read(name), start) {
			t.Errorf("%s starts with %.20q", name, h.read(name))
		}
	}
}

func TestLaterEditsOutliveUninstall(t *testing.T) {
	h := newHome(t, map[string]string{codexConfig: theirConfig})
	h.install()
	const skill = ".codex/skills/kedge-jobs/SKILL.md"
	h.write(skill, "my own")
	h.write(codexConfig, h.read(codexConfig)+"\n# later\n[tui]\nx = 1\n")
	h.write(claudeSettings, strings.Replace(h.read(claudeSettings), "{", "{\n  \"model\": \"opus\",", 1))
	h.install()
	h.uninstall()
	for name, want := range map[string]string{
		skill:          "my own",
		codexConfig:    theirConfig + "\n# later\n[tui]\nx = 1\n",
		claudeSettings: "{\n  \"model\": \"opus\"\n}\n",
	} {
		if got := h.read(name); got != want {
			t.Errorf("%s is %q", name, got)
		}
	}
}

func TestUninstallNeedsNoReceipt(t *testing.T) {
	h := newHome(t, savedAs(strings.Clone))
	h.install()
	check(t, os.RemoveAll(h.Backups()))
	h.uninstall()
	for path, content := range h.snapshot() {
		if strings.Contains(content, "kedge") && !strings.HasSuffix(h.Program, path) {
			t.Errorf("kedge is still in %s", path)
		}
	}
}

func TestLinksAndModesStay(t *testing.T) {
	h := newHome(t, map[string]string{
		"dotfiles/codex/config.toml": theirConfig,
		"dotfiles/state.json":        theirState,
		".claude/keep":               "",
	})
	check(t, errors.Join(
		os.Symlink("dotfiles/codex", ".codex"),
		os.Chmod(codexConfig, 0o664),
		os.Symlink("../dotfiles/not-yet.json", claudeSettings),
		os.Link("dotfiles/state.json", claudeState)))
	before := h.snapshot()
	h.install()
	after := h.snapshot()
	for path, mode := range map[string]string{
		"dotfiles/codex/config.toml": "-rw-rw-r--",
		"dotfiles/state.json":        "-rw-------",
		"dotfiles/not-yet.json":      "-rw-------",
		claudeSettings:               "L",
	} {
		if !strings.HasPrefix(after[path], mode) || !strings.Contains(after[path], "kedge") {
			t.Errorf("%s is %.60q", path, after[path])
		}
	}
	h.uninstall()
	h.unchangedSince(before)
}

func TestAFileThatCannotBeReadStopsEverything(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{claudeSettings, "{\n  \"a\": 1,\n}", "settings.json:2: JSON allows no comma"},
		{claudeSettings, "{\n  // mine\n}", "settings.json:2: JSON has no comments"},
		{claudeSettings, utf16("{\r\n\"hooks\": {\r\n\"Stop\": ["), "settings.json:3: unexpected end"},
		{claudeSettings, "{\n\"a\": \"\xb9\xa4\"}", "settings.json:2: the text is not UTF-8"},
		{claudeSettings, "[]", "settings.json:1: the file must hold one JSON object"},
		{claudeSettings, "{\"hooks\": {},\n\"hooks\": {}}", "settings.json:2: hooks is there twice"},
		{claudeSettings, "{\n\"hooks\": {\"SessionStart\": [],\n\"Stop\": {}}}", "settings.json:3: hooks.Stop must be an array"},
		{claudeState, `{"mcpServers": {"kedge": {"command": "helm"}}}`, "mcpServers.kedge is another program's"},
		{codexHooks, "{\n\"$schema\": \"x\"}", `hooks.json:2: Codex ignores the whole file because of the top-level key "$schema"`},
		{codexConfig, "a = 1\nb = \"C:\\Users\"\n", "config.toml:2: "},
		{codexConfig, "a = 1\na = 2\n", "config.toml:2: "},
		{codexConfig, "\nmcp_servers = 1\n", "config.toml:2: mcp_servers must be a table"},
		{codexConfig + "/x", "", "config.toml is not an ordinary file"},
		{".local/bin/kedge", "#!/bin/sh", "kedge is another program"},
	} {
		h := newHome(t, map[string]string{c.name: c.text})
		before := h.snapshot()
		if _, err := h.Install([]string{"codex", "claude"}, false); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
		h.unchangedSince(before)
	}
}

func TestClaudesHistoryIsNotTakenApart(t *testing.T) {
	const entries = 50_000
	h := newHome(t, map[string]string{claudeState: `{"projects": [` + strings.Repeat(`{"a": 1},`, entries) + `{}]}`})
	if n := testing.AllocsPerRun(1, func() { _, _ = h.Install([]string{"claude"}, false) }); n > entries {
		t.Errorf("%.0f allocations", n)
	}
}

func TestAReadOnlyFileIsRespected(t *testing.T) {
	h := newHome(t, map[string]string{codexConfig: theirConfig})
	check(t, os.Chmod(codexConfig, 0o444))
	p, err := h.Install(nil, false)
	if os.Geteuid() == 0 { // to root no mode is a bar
		check(t, err)
		check(t, p.Apply())
	} else if err == nil || !strings.Contains(err.Error(), "config.toml is read-only") {
		t.Errorf("got %v", err)
	}
	if info, err := os.Stat(codexConfig); err != nil || info.Mode().Perm() != 0o444 {
		t.Errorf("the mode is not kept: %v, %v", info, err)
	}
}

func TestAFileChangedAfterThePreview(t *testing.T) {
	h := newHome(t, savedAs(strings.Clone))
	plan, err := h.Install(nil, false)
	check(t, err)

	h.write(codexHooks, "{}") // kedge's Stop hook would now go elsewhere than shown
	before := h.snapshot()
	if err := plan.Apply(); err == nil || !strings.Contains(err.Error(), "hooks.json was changed meanwhile") {
		t.Errorf("got %v", err)
	}
	h.unchangedSince(before)

	h.write(codexHooks, theirHooks)
	h.write(claudeState, `{"numStartups": 2}`) // as a running Claude Code does
	check(t, plan.Apply())
	if got := h.read(claudeState); !strings.HasPrefix(got, `{"numStartups": 2,"mcpServers"`) {
		t.Errorf("got %s", got)
	}
}

func TestTheProgramStaysWhileAnythingUsesIt(t *testing.T) {
	h := newHome(t, nil)
	h.install()
	t.Setenv("CODEX_HOME", "second")
	h.install()
	h.uninstall()
	t.Setenv("CODEX_HOME", "")
	if !exists(h.Program) {
		t.Fatal("the first Codex home lost its program")
	}
	h.write(claudeSettings, `{"enabledPlugins": {"kedge@mine": true}}`)
	h.uninstall()
	if !exists(h.Program) {
		t.Fatal("the plugin lost its program")
	}
	check(t, os.Remove(claudeSettings))
	h.uninstall()
	if exists(h.Program) {
		t.Error("the program is left over")
	}
}

func TestVariablesAreForwardedByNameOnly(t *testing.T) {
	h := newHome(t, map[string]string{codexConfig: `
model_providers.relay = {env_key = "RELAY_KEY", env_http_headers = {X-Org = "RELAY_ORG"}}
model_providers.slip.env_key = "sk_pasted0by0mistake"
mcp_servers.kedge = {command = "kedge", env_vars = ["MINE"], default_tools_approval_mode = "prompt"}
`})
	t.Setenv("RELAY_KEY", "s3cret")
	h.install()
	_, entry, _ := strings.Cut(h.read(codexConfig), "mcp_servers")
	for part, want := range map[string]bool{
		`"RELAY_KEY"`: true,
		`"RELAY_ORG"`: true,
		`"MINE"`:      true,
		`"KEDGE_JOB"`: true,
		`"prompt"`:    true,
		"s3cret":      false,
		"pasted":      false,
	} {
		if strings.Contains(entry, part) != want {
			t.Errorf("%s: want %v in %s", part, want, entry)
		}
	}
}

func TestUninstallDropsOnlyKedgesTrust(t *testing.T) {
	h := newHome(t, map[string]string{codexHooks: theirHooks})
	h.install()
	record := func(file, position string) string {
		return "\n[hooks.state.\"" + filepath.Join(h.Home, file) + position + "\"]\ntrusted_hash = 'x'\n"
	}
	theirs := record(codexHooks, ":stop:0:0") + record("project/"+codexHooks, ":stop:1:0")
	h.write(codexConfig, "a = 1\n"+theirs+record(codexHooks, ":stop:1:0")+record(codexHooks, ":pre_tool_use:0:0"))
	h.uninstall()
	if h.read(codexConfig) != "a = 1\n"+theirs {
		t.Errorf("got %s", h.read(codexConfig))
	}
}
