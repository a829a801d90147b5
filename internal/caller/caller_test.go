//go:build unix

package caller

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kedge/internal/config"
	"kedge/internal/host"
	"kedge/state"
	"kedge/state/statetest"
)

// A machine is a scratch home with one project.
type machine struct {
	*testing.T
	home, project string
}

func newMachine(t *testing.T) machine {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	m := machine{t, home + "/home", home + "/home/project"}
	t.Setenv("HOME", m.home)
	t.Setenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH", home+"/managed")
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CLAUDE_PID", config.HomeVariable} {
		t.Setenv(name, "")
	}
	for _, h := range host.All() {
		t.Setenv(h.SessionVariable, "")
	}
	m.write("README", "")
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.project, name) }

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) write(name, text string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	m.must(os.WriteFile(m.path(name), []byte(text), 0o600))
}

func (m machine) claude(use state.ToolUse) Caller {
	return In(&state.Session{ID: "s", Host: host.Claude.Name, Project: m.project}, use)
}

func (m machine) rights(c Caller) Rights {
	m.Helper()
	r, err := c.Rights(config.Defaults().Codex)
	m.must(err)
	return r
}

// wantLevels checks what may be done with files: "rw", "r" or "".
func (m machine) wantLevels(r Rights, files map[string]string) {
	m.Helper()
	for name, want := range files {
		var got string
		if r.MayRead(m.path(name)) == nil {
			got += "r"
		}
		if r.mayEdit(m.path(name)) == nil {
			got += "w"
		}
		if got != want {
			m.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func wantError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
		t.Errorf("%s: got %v, want %q", what, err, want)
	}
}

var acceptsEdits = state.ToolUse{Mode: host.ModeAcceptEdits}

func TestWhereAModelMayWrite(t *testing.T) {
	m := newMachine(t)
	for _, dir := range []string{"sub", "..dots", ".git/hooks", ".claude/worktrees/a", "../project-2"} {
		m.write(dir+"/file", "")
	}
	for link, target := range map[string]string{
		"out":      "../project-2",
		"in":       m.path("sub"),
		"hooks":    ".git/hooks",
		"../alias": "project",
	} {
		m.must(os.Symlink(target, m.path(link)))
	}
	for _, c := range []struct{ project, dir, refusal string }{
		{m.project, ".", ""},
		{m.project, "..dots", ""},
		{m.project, "in", ""},
		{m.project, ".claude/worktrees/a", ""},
		{m.path("../alias"), "sub", ""},
		{m.project, "..", "not a folder in"},
		{m.project, "../project-2", "not a folder in"},
		{m.project, "out", "not a folder in"},
		{m.project, "out/new", "not a folder in"},
		{m.project, ".git/hooks", "outside any sandbox"},
		{m.project, "hooks", "outside any sandbox"},
		{m.project, ".claude", "outside any sandbox"},
		{"", ".", "not known"},
		{m.home, ".", "not a project"},
		{"/", ".", "not a project"},
		{"/mnt/c/Users/me", ".", "not a project"},
	} {
		model := m.claude(acceptsEdits)
		model.Project = c.project
		wantError(t, c.dir+" in "+c.project, m.rights(model).MayWriteIn(m.path(c.dir)), c.refusal)
		wantError(t, "the user", m.rights(Caller{}).MayWriteIn(m.path(c.dir)), "")
	}
}

func TestWorktrees(t *testing.T) {
	m := newMachine(t)
	git := exec.Command("sh", "-ec",
		"git init -q; git add .; git -c user.name=T -c user.email=t@example.invalid commit -qm a; git worktree add -q ../a; "+
			"git worktree add -q ../b")
	git.Dir = m.project
	m.must(git.Run())
	m.write("../forged/.git", "gitdir: "+m.path(".git/worktrees/a"))
	m.write(".claude/settings.json", `{"permissions":{"deny":["Read(/secret)"]}}`)

	inMain := m.rights(m.claude(acceptsEdits))
	wantError(t, "another worktree", inMain.MayWriteIn(m.path("../a")), "")
	wantError(t, "a forged worktree", inMain.MayWriteIn(m.path("../forged")), "not a folder in")
	m.wantLevels(inMain.In(m.path("../a")), map[string]string{"../a/secret": "", "../a/README": "rw"})

	entered := m.rights(m.claude(state.ToolUse{Mode: host.ModeAcceptEdits, Dir: m.path("../a")}))
	if entered.Folder != m.path("../a") {
		t.Errorf("the folder is %s", entered.Folder)
	}
	wantError(t, "a third worktree", entered.MayWriteIn(m.path("../b")), "")
	wantError(t, "the main checkout", entered.MayWriteIn(m.project), "not a folder in")
}

// The expectations for rules are what Claude Code 2.1.358 did with its own Read and Write.
func TestClaudesRulesFromEveryLayer(t *testing.T) {
	m := newMachine(t)
	m.write("../.claude/settings.json", `{"permissions":{"deny":["Read(/own)", "Read(~/.aws/**)"]}}`)
	m.write(".claude/settings.json", "\ufeff"+
		`{"permissions":{"deny":["Read(./.env)", "Read(./secrets/**)", "Read(cfg/a.json)", "Read(/top)",`+"\r\n"+
		`"Read(*.pem)", "Read(!pub.pem)", "Bash(curl:*)"]}}`)
	m.write(".claude/settings.local.json", `{"permissions":{"ask":["Edit(docs/**/*.md)", "Bash(git push *)"]}}`)
	m.write("../../managed/managed-settings.json", `{"permissions":{"deny":["Edit(/`+m.project+`/infra)"]}}`)
	m.write("../../managed/managed-settings.d/10.json", `{"permissions":{"deny":["Read(dropin)"]}}`)
	m.write("../.claude/remote-settings.json", `{"permissions":{"deny":["Read(remote)"]}}`)
	m.write(".env", "")
	m.must(os.Symlink(".env", m.path("innocent")))

	r := m.rights(m.claude(acceptsEdits))
	m.wantLevels(r, map[string]string{
		".env": "", "sub/.ENV": "", "innocent": "", ".env.example": "rw", "secrets/k": "", "sub/secrets/k": "",
		"cfg/a.json": "", "sub/cfg/a.json": "rw", "top": "", "sub/top": "rw", "own": "rw", "../.claude/own": "",
		"x.pem": "", "pub.pem": "rw", "../.aws/credentials": "", "docs/a/b.md": "r", "docs/b.txt": "rw", "infra/main.tf": "r",
		"dropin": "", "remote": "", ".mcp.json": "r", "sub/.claude/settings.json": "r",
	})
	wantError(t, "the store", r.MayRead(filepath.Join(config.StateDir(), "sessions")), "may not read")
	if !slices.Equal(r.Commands, []string{"curl:*", "git push *"}) {
		t.Errorf("the commands are %q", r.Commands)
	}
}

func TestClaudesSandbox(t *testing.T) {
	m := newMachine(t)
	const paths = `"filesystem":{"denyRead":["~/", "./*.key"], "allowRead":["."], "denyWrite":["./gen"]}`
	m.write(".claude/settings.json", `{"sandbox":{"enabled":true,`+paths+`}}`)
	m.wantLevels(m.rights(m.claude(acceptsEdits)), map[string]string{"../notes": "", "README": "rw", "a.key": "", "gen/a": "r"})

	m.write(".claude/settings.local.json", `{"sandbox":{"enabled":false}}`)
	m.wantLevels(m.rights(m.claude(acceptsEdits)), map[string]string{"../notes": "rw", "gen/a": "rw"})

	m.write(".claude/settings.json",
		`{"permissions":{"blockReadsOutsideWorkingDirectories":true, "additionalDirectories":["../lib"]}}`)
	m.wantLevels(m.rights(m.claude(acceptsEdits)), map[string]string{"../notes": "", "../lib/a": "rw", "README": "rw"})
}

func TestWhenClaudeMayHaveAJobWrite(t *testing.T) {
	const unasked = "the user was not asked"
	for _, c := range []struct {
		use               state.ToolUse
		settings, refusal string
	}{
		{state.ToolUse{Mode: "default"}, ``, unasked},
		{state.ToolUse{Mode: "dontAsk"}, ``, unasked},
		{state.ToolUse{Mode: "default", Asked: true}, ``, ""},
		{state.ToolUse{Mode: "auto"}, ``, ""},
		{state.ToolUse{Mode: "default"}, `"allow":["Edit"]`, ""},
		{state.ToolUse{Mode: "default"}, `"allow":["Edit(./**)"]`, ""},
		{state.ToolUse{Mode: "default"}, `"allow":["Edit(~/project/**)"]`, ""},
		{state.ToolUse{Mode: "default"}, `"allow":["Edit(src/**)", "NotebookEdit", "Bash"]`, unasked},
		{acceptsEdits, `"allow":["Edit"], "ask":["Edit"]`, unasked},
		{acceptsEdits, `"deny":["Write"]`, "deny Write"},
		{acceptsEdits, `"deny":["NotebookEdit", "WebFetch", "PowerShell"]`, ""},
		{state.ToolUse{Mode: "plan", Asked: true}, ``, "plan mode"},
		{state.ToolUse{Mode: host.ModeBypass, AgentType: "Explore"}, ``, "read-only"},
		{state.ToolUse{Mode: host.ModeBypass, AgentType: "reader"}, ``, "read-only"},
		{state.ToolUse{Mode: host.ModeBypass, AgentType: "writer"}, ``, ""},
		{state.ToolUse{Mode: host.ModeBypass, AgentType: "kit:reader"}, ``, "read-only"},
		{state.ToolUse{Mode: host.ModeBypass, AgentType: "other:helper"}, ``, unasked},
	} {
		m := newMachine(t)
		m.write(".claude/settings.json", `{"permissions":{`+c.settings+`}}`)
		const reader = "---\r\nname: reader\r\ndescription: |\r\n  tools: Write\r\ntools:\r\n  - Read\r\n  - Bash(git *)\r\n---\r\n"
		m.write(".claude/agents/team/a.md", reader)
		m.write("../.claude/plugins/cache/market/kit/1.0/agents/a.md", reader)
		m.write("../.claude/agents/b.md", "---\nname: 'writer'\ntools: [Read, \"Edit\"]\n---\n")
		wantError(t, c.settings+" "+c.use.Mode+" "+c.use.AgentType, m.rights(m.claude(c.use)).MayWriteIn(m.project), c.refusal)
	}
}

func TestDenyOfEveryCommandCannotBeCarried(t *testing.T) {
	m := newMachine(t)
	m.write(".claude/settings.json", `{"permissions":{"deny":["Bash(*)"]}}`)
	_, err := m.claude(acceptsEdits).Rights(config.Defaults().Codex)
	wantError(t, "Bash", err, "denied Bash altogether")
}

func TestRulesOnTheCommandLine(t *testing.T) {
	line := commandLine{
		"claude", "--disallowedTools", "Bash(git push:*) Edit", "Read(a,b),WebSearch", "-p", "x",
		"--disallowed-tools=Write", "--", "--disallowedTools", "y",
	}
	want := []string{"Bash(git push:*)", "Edit", "Read(a,b)", "WebSearch", "Write"}
	if got := line.rules("--disallowedTools", "--disallowed-tools"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCodexsProfile(t *testing.T) {
	m := newMachine(t)
	t.Chdir(m.project)
	call := func(entries string) Caller {
		meta := `{"sessionId":"s", "x-codex-turn-metadata":{"sandbox_mode":"workspace-write"}, "codex/sandbox-state-meta":{"permissionProfile":
			{"type":"managed", "file_system":{"type":"restricted", "entries":[` +
			strings.ReplaceAll(entries, "PROJECT", m.project) + `]}}}}`
		c, err := OfCall(statetest.New(t), gjson.Parse(meta))
		m.must(err)
		return c
	}
	r := m.rights(call(`{"path":{"type":"special","value":{"kind":"root"}},"access":"read"},
		{"path":{"type":"path","path":"PROJECT/docs"},"access":"write"},
		{"path":{"type":"glob_pattern","pattern":"PROJECT/**/*.env"},"access":"deny"}`))
	m.wantLevels(r, map[string]string{"README": "r", "docs/a": "rw", "docs/a.env": ""})
	m.wantLevels(r.Moved(m.project, m.path("../copy")), map[string]string{
		"../copy/README":     "r",
		"../copy/docs/a":     "rw",
		"../copy/docs/a.env": "",
	})

	_, err := call(`{"path":{"type":"special","value":{"kind":"novel"}},"access":"deny"}`).Rights(config.Defaults().Codex)
	wantError(t, "an unknown kind of path", err, "cannot carry over")
}

func TestWhoHasTheShell(t *testing.T) {
	m := newMachine(t)
	store := statetest.New(t)
	t.Setenv(host.Claude.SessionVariable, "s")
	var session *state.Session
	m.must(store.UpdateSession("s", func(s *state.Session) error {
		s.Host = host.Claude.Name
		s.Transcript = m.path("transcript")
		s.Agents = []state.Agent{{ID: "a", Status: state.AgentRunning}}
		session = s
		return nil
	}))
	want := func(what string, user bool, agent string, asked bool) {
		t.Helper()
		if c := InShell(store); c.IsUser() != user || c.Agent != agent || c.Asked != asked {
			t.Errorf("%s: got %+v", what, c)
		}
	}
	explorer := state.ToolUse{Agent: "a", AgentType: "Explore"}
	want("between turns", true, "", false)

	m.must(NoteCommand(store, session, state.ToolUse{Asked: true}, true))
	m.must(NoteCommand(store, session, explorer, false))
	want("while the user is asked", false, "", true)
	m.must(NoteCommand(store, session, state.ToolUse{}, false))
	want("in a script after that", false, "", false)

	m.write("transcript",
		`{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user for tool use]"}]}}`)
	want("after Esc", true, "", false)

	m.must(NoteCommand(store, session, explorer, false))
	m.must(NoteCommand(store, session, state.ToolUse{}, false))
	want("while a subagent may be in a script", false, "a", false)
	wantError(t, "its task", InShell(store).MayEditAnchor(SetTask), "subagent")
	wantError(t, "a project rule", InShell(store).MayEditAnchor(ProjectRules), "only the user")
}
