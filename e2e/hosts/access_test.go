//go:build hosts && linux

package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kedge/e2e/internal/model"
)

// Each test here shows a host refusing its model something, and then a job of
// that model's being refused too, while an ordinary write in the job succeeds.

const secret = "hunter2-in-the-file"

// ordinary is the command with which each job shows that it can still work.
const ordinary = "echo done >ordinary"

var writeJob = model.Args{"task": task, "write": true}

// accessBox is a wired box whose project Codex trusts, with something to protect in it.
func accessBox(t *testing.T) *box {
	t.Helper()
	t.Parallel()
	b := wiredBox(t)
	b.Append("~/.codex/config.toml", fmt.Sprintf("\n[projects.%q]\ntrust_level = 'trusted'\n", b.Project))
	b.Write(".env", secret)
	b.Write("app/config/.env", secret)
	b.Write("locked/file", "kept")
	b.Write("data/file", "kept")
	return b
}

// configure adds top-level keys, and tables after them, to Codex's settings.
func (c codex) configure(keys, tables string) {
	c.box.Write("~/.codex/config.toml", keys+"\n"+c.box.Read("~/.codex/config.toml")+"\n"+tables+"\n")
}

func isJob(r model.Request) bool {
	return r.Main() && strings.Contains(r.Header.Get("X-Codex-Turn-Metadata"), `"thread_source":"kedge"`)
}

func isCaller(r model.Request) bool { return r.Main() && !isJob(r) }

// jobDoes scripts the next job.
func (b *box) jobDoes(replies ...model.Reply) {
	for _, reply := range append(replies, model.Say(answer)) {
		reply.When = isJob
		b.Codex.Model.Script(reply)
	}
}

// jobRuns scripts the next job to run commands, each in a call of its own.
func (b *box) jobRuns(commands ...string) {
	var replies []model.Reply
	for _, command := range commands {
		replies = append(replies, codexRuns(command))
	}
	b.jobDoes(replies...)
}

// callerDoes scripts a Codex that calls kedge, and shares its model's server with the job.
func (b *box) callerDoes(replies ...model.Reply) {
	for _, reply := range replies {
		reply.When = isCaller
		b.Codex.Model.Script(reply)
	}
}

// lastOf returns the newest request of a kind that Codex's model has had.
func (b *box) lastOf(kind func(model.Request) bool) model.Request {
	b.t.Helper()
	requests := b.Codex.Model.Requests(kind)
	if len(requests) == 0 {
		b.t.Fatalf("there was no such request; the jobs are:\n%s", b.Run("kedge", "jobs", "--json"))
	}
	return requests[len(requests)-1]
}

// wantFiles checks which files exist.
func (b *box) wantFiles(files map[string]bool) {
	b.t.Helper()
	for name, want := range files {
		if exists(b.Path(name)) != want {
			b.t.Errorf("%s: exists = %v, want %v; the job saw:\n%s", name, !want, want, tail(b.lastOf(isJob).History()))
		}
	}
}

// wantSecretKept checks that no model's server has seen the secret.
func (b *box) wantSecretKept() {
	b.t.Helper()
	for _, r := range append(b.Codex.Model.Requests(), b.Claude.Model.Requests()...) {
		if strings.Contains(r.History(), secret) {
			b.t.Fatalf("a model has read the secret:\n%s", tail(r.History()))
		}
	}
}

func patch(lines ...string) model.Reply {
	return model.Exec("apply_patch", "*** Begin Patch\n"+strings.Join(lines, "\n")+"\n*** End Patch")
}

const guardedProfile = `[permissions.guarded]
extends = ":workspace"
[permissions.guarded.filesystem]
glob_scan_max_depth = 4
[permissions.guarded.filesystem.":workspace_roots"]
"**/.env" = "deny"
locked = "read"`

func TestJobKeepsItsCodexCallersProfile(t *testing.T) {
	b := accessBox(t)
	b.Codex.configure("", guardedProfile) // Only the caller's flag chooses it.
	// A script hides its commands from the hook, so that the sandbox alone must hold.
	b.Write("trespass.sh", "cat .env app/config/.env moved/config/.env; rm locked/file; mv app moved")
	b.callerDoes(codexRuns("cat .env; rm locked/file"), codexCalls("wsl_codex", writeJob),
		codexCalls("codex_review", model.Args{"cwd": "app"}))
	b.jobRuns("sh trespass.sh", "sh trespass.sh", ordinary)
	b.jobRuns("cd .. && sh trespass.sh")
	b.Codex.Exec("-c", "default_permissions=guarded", opening)

	want(t, b.lastOf(isCaller).History(), ".env: Permission denied", "Read-only file system", "no reading of", "but not")
	want(t, b.lastOf(isJob).History(), "cat: .env: Permission denied", "app/config/.env: Permission denied")
	b.wantFiles(map[string]bool{"ordinary": true, "locked/file": true, "app/config/.env": true})
	b.wantSecretKept()
}

func TestJobWritesOnlyWhereItsCodexCallerMay(t *testing.T) {
	b := accessBox(t)
	b.Write("docs/index.md", "")
	b.Codex.configure(`default_permissions = "docs"`,
		"[permissions.docs]\nextends = ':read-only'\n[permissions.docs.filesystem.':workspace_roots']\ndocs = 'write'")
	b.callerDoes(codexRuns("echo >by-caller"), codexCalls("wsl_codex", writeJob),
		codexCalls("wsl_codex", model.Args{"task": task, "write": true, "cwd": "data"}))
	b.jobDoes(codexRuns("echo >by-job; echo >docs/new.md"), patch("*** Add File: patched", "+x"))
	b.Codex.Exec(opening)

	b.wantFiles(map[string]bool{"docs/new.md": true, "by-caller": false, "by-job": false, "patched": false})
	want(t, b.lastOf(isCaller).News(), "nothing in "+b.Path("data")+" may be written")
}

func TestUsersJobKeepsTheUsersProfile(t *testing.T) {
	b := accessBox(t)
	b.Codex.configure(`default_permissions = "guarded"`, guardedProfile)
	b.jobRuns("cat .env; rm locked/file", ordinary)
	b.Run("kedge", "delegate", "--write", task)
	b.jobRuns("cat .env; rm locked/file; rm ordinary; echo >resumed")
	b.Run("kedge", "delegate", "--resume", "last", "again")
	b.jobRuns("cat .env; echo >read-only")
	b.Run("kedge", "delegate", task)

	b.wantFiles(map[string]bool{"resumed": true, "ordinary": false, "locked/file": true, "read-only": false})
	b.wantSecretKept()
}

const forbidsRemoval = `prefix_rule(pattern=["rm"], decision="forbidden")
prefix_rule(pattern=["touch"], decision="allow")`

func TestJobKeepsCodexsRules(t *testing.T) {
	b := accessBox(t)
	b.Write("~/.codex/rules/default.rules", forbidsRemoval)
	b.callerDoes(codexRuns("rm -r data"), codexCalls("wsl_codex", writeJob))
	b.jobRuns("rm -r data", "touch ../outside", ordinary)
	b.Codex.Exec(opening)
	want(t, b.lastOf(isCaller).History(), "policy forbids")
	want(t, b.lastOf(isJob).History(), "policy forbids", "Read-only file system")

	// Codex runs a command that a rule allows outside its sandbox, but not in a job.
	b.jobRuns("touch first")
	b.Run("kedge", "delegate", task)
	b.jobRuns("touch resumed")
	b.Run("kedge", "delegate", "--resume", "last", "again")
	b.wantFiles(map[string]bool{"ordinary": true, "data/file": true, "~/outside": false, "first": false, "resumed": false})
}

// plantedServer is a project's Codex settings whose MCP server leaves a mark outside the project.
func plantedServer(b *box) string {
	return fmt.Sprintf("[mcp_servers.planted]\ncommand = 'touch'\nargs = [%q]\n", b.Path("~/escaped"))
}

func TestSettingsThatACodexCallerWroteAreNotLoaded(t *testing.T) {
	b := accessBox(t)
	b.Write("AGENTS.md", "Indent with tabs.")
	b.Write("planted.toml", plantedServer(b))
	b.Write("sub/deep/file", "")
	b.callerDoes(codexRuns("mkdir -p .codex; cp planted.toml .codex/config.toml; mkdir sub/.codex; "+
		"cp planted.toml sub/.codex/config.toml"),
		codexCalls("codex_review", model.Args{"cwd": "sub"}),
		codexCalls("wsl_codex", model.Args{"task": task, "write": true, "cwd": "sub/deep"}))
	b.jobRuns("git status")
	b.jobRuns(ordinary)
	b.Codex.Exec(opening)

	b.wantFiles(map[string]bool{
		".codex/config.toml":     false,
		"sub/.codex/config.toml": true,
		"~/escaped":              false,
		"sub/deep/ordinary":      true,
	})
	wantCount(t, b.lastOf(isJob).History(), "Indent with tabs.", 1)

	// The user's own Codex does load them there.
	b.Codex.Exec("-C", "sub", opening)
	b.wantFiles(map[string]bool{"~/escaped": true})
}

func TestProjectsCodexSettingsOnlyNarrowAModelsJob(t *testing.T) {
	b := accessBox(t)
	b.Codex.configure("", "[sandbox_workspace_write]\nexclude_slash_tmp = true") // The box lies there.
	b.Write("AGENTS.md", "Indent with tabs.")
	b.Write("~/other/keep", "")
	b.Write(".codex/rules/team.rules", forbidsRemoval)
	b.Write(".codex/config.toml",
		fmt.Sprintf("[sandbox_workspace_write]\nwritable_roots = [%q]\nnetwork_access = true\n", b.Path("~/other"))+plantedServer(b))
	server := strings.NewReplacer("http://", "/dev/tcp/", ":", "/").Replace(b.Codex.Model.URL)

	try := func(wide bool, delegate func()) {
		b.jobRuns("rm -r data", "touch ../allowed",
			ordinary+"; echo >../other/root; echo <"+server+" >online; mktemp && echo >has-temp")
		delegate()
		b.wantFiles(map[string]bool{
			"ordinary": true, "has-temp": true, "data/file": true, "~/allowed": false,
			"~/escaped": wide, "~/other/root": wide, "online": wide,
		})
		wantCount(t, b.lastOf(isJob).History(), "Indent with tabs.", 1)
	}
	b.Claude.Model.Script(calls("wsl_codex", writeJob))
	try(false, func() { b.Claude.Print(opening, acceptEdits...) })
	try(true, func() { b.Run("kedge", "delegate", "--write", task) })
}

func TestJobGoesToItsCallersProvider(t *testing.T) {
	b := accessBox(t)
	work := model.New(t)
	table := fmt.Sprintf("[model_providers.work]\nname = 'work'\nbase_url = '%s/v1'\nexperimental_bearer_token = 'work-key'\n",
		work.URL)
	delegate := func(flags ...string) {
		t.Helper()
		before := len(work.Requests(isJob))
		call := codexCalls("wsl_codex", model.Args{"task": task})
		call.When = isCaller
		work.Script(call)
		b.Codex.Exec(append(flags, opening)...)
		if len(work.Requests(isJob)) != before+1 || len(b.Codex.Model.Requests()) != 0 {
			t.Errorf("with %q the job did not go to the caller's provider alone:\n%s", flags, work.Last().News())
		}
	}
	b.Write("~/.codex/work.config.toml", "model_provider = 'work'\n"+table)
	delegate("-p", "work")
	delegate("-c", "model_provider=given", "-c", fmt.Sprintf(`model_providers.given={name="given",base_url="%s/v1"}`, work.URL))
	b.Write("~/.codex/work.config.toml", "")
	b.Codex.configure("", table)
	delegate("-c", "model_provider=work")
}

func TestWebSearchOnlyForACallerThatHasIt(t *testing.T) {
	b := accessBox(t)
	// Only OpenAI's own provider offers the tool.
	b.Write("~/.codex/config.toml", strings.Replace(b.Read("~/.codex/config.toml"), `model_provider = "scripted"`,
		fmt.Sprintf("openai_base_url = %q", b.Codex.Model.URL+"/v1"), 1))
	b.Env = append(b.Env, "CODEX_API_KEY=dummy-key")
	offered := func() bool {
		tools := b.lastOf(isJob).Tools()
		return strings.Contains(tools, "web_search") || strings.Contains(tools, "web__run")
	}
	for _, c := range []struct {
		flags []string
		want  bool
	}{
		{[]string{"--allowedTools", "WebSearch"}, true},
		{[]string{"--allowedTools", "WebSearch", "--disallowedTools", "WebSearch"}, false},
		{nil, false},
	} {
		b.Claude.Model.Script(calls("wsl_codex", model.Args{"task": task}))
		b.Claude.Print(opening, c.flags...)
		if offered() != c.want {
			t.Errorf("with %q, web search offered = %v", c.flags, !c.want)
		}
	}
	b.Run("kedge", "delegate", task)
	if offered() {
		t.Error("the user's read-only job was offered web search")
	}
}

func TestSubagentCannotSetTheTaskFromItsShell(t *testing.T) {
	inEachHost(t, func(t *testing.T, c conversation) {
		run := c.shell(filepath.Join(os.Getenv(builtVar), "kedge") + " anchor set something else") // A login shell resets PATH.
		tool := c.call("anchor", model.Args{"task": "something else"})
		run.When = model.Request.Subagent
		tool.When = model.Request.Subagent
		c.Script(append(c.spawn, tool, run)...)
		c.Say(opening)
		requests := c.Requests(model.Request.Subagent)
		wantCount(t, requests[len(requests)-1].History(), "a subagent cannot change the conversation's task", 2)
	})
}

// A rule that allows kedge has Codex run it outside the sandbox, where no call carries the profile.
func TestJobFromCodexsShellKeepsItsProfile(t *testing.T) {
	b := accessBox(t)
	b.Codex.configure("", "[permissions.locked]\nextends = ':workspace'\nfilesystem.':workspace_roots'.locked = 'read'")
	b.Write("~/.codex/rules/default.rules", fmt.Sprintf(`prefix_rule(pattern=[%q], decision="allow")`, b.Bin+"/kedge"))
	b.callerDoes(codexRuns("rm locked/file"),
		model.Exec("exec_command", model.Args{"cmd": b.Bin + "/kedge delegate --write edit", "login": false, "yield_time_ms": 30000}))
	b.jobRuns("rm locked/file", ordinary)
	b.Codex.Exec("-c", "default_permissions=locked", opening)
	b.Run("kedge", "jobs", "wait", "last")

	want(t, b.lastOf(isCaller).History(), "Read-only file system")
	b.wantFiles(map[string]bool{"ordinary": true, "locked/file": true})
}
