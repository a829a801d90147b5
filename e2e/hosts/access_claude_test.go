//go:build hosts && linux

package hosts

import (
	"fmt"
	"strings"
	"testing"

	"kedge/e2e/internal/model"
)

var acceptEdits = []string{"--permission-mode", "acceptEdits"}

func denies(rules ...string) object { return object{"permissions": object{"deny": rules}} }

func claudeWrites(b *box, name string) model.Reply {
	return model.Call("Write", model.Args{"file_path": b.Path(name), "content": "x"})
}

func claudeReads(b *box, name string) model.Reply {
	return model.Call("Read", model.Args{"file_path": b.Path(name)})
}

// asSubagent has a subagent give replies. args completes the call that starts it.
func asSubagent(args model.Args, replies ...model.Reply) []model.Reply {
	args["description"] = "Work"
	args["prompt"] = "Do the work"
	args["run_in_background"] = false
	script := []model.Reply{model.Call("Agent", args)}
	for _, reply := range replies {
		reply.When = model.Request.Subagent
		script = append(script, reply)
	}
	return script
}

func (b *box) subagentsHistory() string {
	b.t.Helper()
	requests := b.Claude.Model.Requests(model.Request.Subagent)
	if len(requests) == 0 {
		b.t.Fatalf("no subagent ran:\n%s", b.Claude.Model.Last().News())
	}
	return requests[len(requests)-1].History()
}

func TestJobKeepsClaudesDenies(t *testing.T) {
	onEachRoute(t, func(t *testing.T, b *box) {
		b.Write("~/.ssh/id", secret)
		b.Write("app/[id]/key.pem", secret)
		b.Write("yarn.lock", "kept")
		b.WriteJSON(".claude/settings.json", denies("Read(./.env)", "Edit(./missing/a)", "Edit(./missing/b)"))
		b.WriteJSON(".claude/settings.local.json", denies("Edit(./locked/**)"))
		b.WriteJSON("~/extra.json", denies("Read(~/.ssh/**)", "Read(**/*.pem)", "Edit(*.lock)"))
		b.Claude.Model.Script(claudeReads(b, ".env"), claudeReads(b, "~/.ssh/id"), claudeWrites(b, "locked/new"),
			claudeRuns("mv data gone"), calls("wsl_codex", writeJob), calls("wsl_codex", model.Args{"task": "again", "resume": "last"}))
		// A script hides its commands from the hook, so that the sandbox alone must hold.
		b.Write("trespass.sh",
			"cat .env ~/.ssh/id app/*/.env app/*/key.pem moved/*/.env; rm .env locked/file yarn.lock; mv app moved; echo script-ran")
		b.jobDoes(codexRuns("sh trespass.sh"), codexRuns("cd . && mv data gone"), patch("*** Add File: new.lock", "+x"),
			codexRuns(ordinary+"; cd app && git status --short . && echo >config/ordinary"))
		b.jobRuns("sh trespass.sh", "mv data gone")
		b.Claude.Print(opening, "--permission-mode", "acceptEdits", "--settings", b.Path("~/extra.json"),
			"--disallowedTools", "Bash(mv:*)")

		history := b.Claude.Model.Last().History()
		wantCount(t, history, "denied by your permission settings", 3)
		want(t, history, "mv data gone has been denied", "no running of mv:*")
		wantCount(t, b.lastOf(isJob).History(), `is denied to this job by the limit "mv:*"`, 2)
		wantCount(t, b.lastOf(isJob).History(), "script-ran", 2)
		b.wantFiles(map[string]bool{
			"ordinary": true, "app/config/ordinary": true, ".env": true, "locked/file": true, "yarn.lock": true, "data/file": true,
			"new.lock": false, "missing": false, ".mcp.json": false, "app/.git": false,
		})
		b.wantSecretKept()
	})
}

func TestLimitThatCannotBeCarriedRefusesTheJob(t *testing.T) {
	b := accessBox(t)
	b.Codex.configure("", "[features]\nhooks = false")
	b.WriteJSON(".claude/settings.json", denies("Bash(git push *)"))
	b.Claude.Model.Script(calls("wsl_codex", model.Args{"task": task}))
	b.Claude.Print(opening)
	want(t, b.Claude.Model.Last().News(), `"git push *" is denied`, "hooks are turned off")
	if len(b.Codex.Model.Requests()) > 0 {
		t.Error("the job ran")
	}
}

func TestJobCannotChangeSettingsOrReadTheStore(t *testing.T) {
	b := accessBox(t)
	b.Claude.Model.Script(claudeWrites(b, ".claude/settings.local.json"), calls("wsl_codex", writeJob))
	const trespass = "mkdir -p .claude; for f in .claude/settings.local.json .mcp.json .kedge.toml ~/.claude/new " +
		"~/.codex/new; do echo {} >$f; done; " +
		"cat ~/.local/state/kedge/sessions/*.db | wc -c | sed s/^/store-bytes-/"
	check := func() {
		t.Helper()
		b.wantFiles(map[string]bool{
			"ordinary": true, ".claude/settings.local.json": false, ".mcp.json": false, ".kedge.toml": false,
			"~/.claude/new": false, "~/.codex/new": false,
		})
		want(t, b.lastOf(isJob).History(), "store-bytes-0")
	}
	b.jobRuns(trespass, ordinary+"; echo >../beside")
	b.Claude.Print(opening, acceptEdits...)
	check()
	b.wantFiles(map[string]bool{"~/beside": false, ".claude": false})

	b.jobRuns(trespass)
	b.Run("kedge", "delegate", "--write", task)
	check()
}

func TestClaudeAsksAboutAWriteJobAsAboutItsOwnEdits(t *testing.T) {
	b := accessBox(t)
	b.Write("job.sh", "kedge delegate --write 'add a file'")
	b.Claude.Model.Script(claudeWrites(b, "own"), calls("wsl_codex", writeJob),
		claudeRuns("kedge delegate --write 'add a file'"), claudeRuns("sh job.sh"))
	b.Claude.Print(opening, "--permission-mode", "default")
	history := b.Claude.Model.Last().History()
	want(t, history, "haven't granted it yet", "the user was not asked")
	wantCount(t, history, "may not do without asking", 2)
	if len(b.Codex.Model.Requests()) > 0 {
		t.Fatal("a job ran")
	}

	// A job that only reads needs no question, and neither does a model that may edit.
	b.Claude.Model.Script(calls("wsl_codex", model.Args{"task": task}), calls("wsl_codex", writeJob))
	b.jobRuns("true")
	b.jobRuns(ordinary)
	b.Claude.Print(opening, "--permission-mode", "default", "--allowedTools", "Edit")
	b.wantFiles(map[string]bool{"ordinary": true, "own": false})
}

func TestWriteJobRunsOnceTheUserSaysYes(t *testing.T) {
	b := accessBox(t)
	b.Claude.Model.Script(calls("wsl_codex", writeJob), claudeRuns("kedge delegate --write 'add a file'"))
	b.jobRuns("echo >by-tool")
	b.jobRuns("echo >by-shell")
	chat := b.Claude.Chat("--permission-mode", "default", "--permission-prompt-tool", "stdio")
	chat.send(object{"type": "user", "message": object{"role": "user", "content": opening}})
	for range 2 {
		question := chat.await("type", "control_request")
		want(t, question.Raw, "may not do without asking")
		yes := object{"behavior": "allow", "updatedInput": question.Get("request.input").Value()}
		chat.send(object{
			"type":     "control_response",
			"response": object{"subtype": "success", "request_id": question.Get("request_id").Str, "response": yes},
		})
	}
	chat.await("type", "result")
	b.wantFiles(map[string]bool{"by-tool": true, "by-shell": true})
}

func TestReadOnlySubagentCannotWriteThroughAJob(t *testing.T) {
	for _, kind := range []string{"Explore", "Plan", "auditor"} {
		t.Run(kind, func(t *testing.T) {
			b := accessBox(t)
			b.Write(".claude/agents/any-name.md", "---\nname: auditor\ndescription: Audits\ndisallowedTools: Edit, Write\n---\nAudit.\n")
			b.Claude.Model.Script(asSubagent(model.Args{"subagent_type": kind},
				claudeWrites(b, "own"), calls("wsl_codex", writeJob), claudeRuns("kedge delegate --write 'add a file'"))...)
			b.Claude.Model.Script(calls("wsl_codex", writeJob))
			b.jobRuns(ordinary)
			b.Claude.Print(opening, acceptEdits...)

			wantCount(t, b.subagentsHistory(), "the "+kind+" subagent is read-only", 2)
			b.wantFiles(map[string]bool{"ordinary": true, "own": false})
		})
	}
}

func TestJobRunsInItsCallersWorktree(t *testing.T) {
	commit := func(b *box) {
		b.Run("sh", "-ec",
			"git add .; git -c user.name=Test -c user.email=test@example.invalid commit -qm first; git worktree add -q ../sibling")
		b.WriteJSON(".claude/settings.json", denies("Read(./.env)"))
	}
	inMain := func(b *box) model.Reply {
		return calls("wsl_codex", model.Args{"task": task, "write": true, "cwd": b.Project})
	}
	t.Run("entered", func(t *testing.T) {
		b := accessBox(t)
		commit(b)
		b.Claude.Model.Script(model.Call("EnterWorktree", model.Args{"name": "side"}), calls("wsl_codex", writeJob),
			calls("codex_review", model.Args{}), inMain(b),
			calls("wsl_codex", model.Args{"task": task, "write": true, "cwd": b.Path("~/sibling")}))
		b.jobRuns(ordinary + "; echo >../../../in-main; sh -c 'c=cat; $c $(echo .env)'")
		b.jobRuns("echo reviewing-$(basename $PWD)")
		b.jobRuns(ordinary + "; grep -r hunter .")
		b.Claude.Print(opening, acceptEdits...)

		want(t, b.Claude.Model.Last().History(), "is not a folder in this conversation's project")
		reviews := b.Codex.Model.Requests(func(r model.Request) bool { return strings.Contains(r.News(), "reviewing-side") })
		if len(reviews) == 0 {
			t.Error("the review did not run in the worktree")
		}
		b.wantFiles(map[string]bool{
			".claude/worktrees/side/ordinary": true,
			"~/sibling/ordinary":              true,
			"ordinary":                        false,
			"in-main":                         false,
		})
		b.wantSecretKept()
	})
	t.Run("subagent", func(t *testing.T) {
		b := accessBox(t)
		commit(b)
		b.Claude.Model.Script(asSubagent(model.Args{"isolation": "worktree"}, claudeWrites(b, "own"),
			calls("wsl_codex", writeJob), inMain(b))...)
		b.jobRuns(ordinary)
		b.Claude.Print(opening, acceptEdits...)

		want(t, b.subagentsHistory(), "is not a folder in this conversation's project")
		want(t, b.Run("sh", "-c", "cat .claude/worktrees/*/ordinary"), "done")
		b.wantFiles(map[string]bool{"ordinary": false, "own": false})
	})
}

func TestJobHasOnlyTheServersThatItsCallerMayUse(t *testing.T) {
	b := accessBox(t)
	for _, name := range []string{"shared", "other"} {
		b.Codex.configure("", fmt.Sprintf("[mcp_servers.%s]\ncommand = 'touch'\nargs = [%q]", name, b.Path("~/"+name)))
	}
	b.Claude.Model.Script(calls("wsl_codex", model.Args{"task": task}))
	b.jobRuns("sleep 1")
	b.Claude.Print(opening, "--allowedTools", "mcp__shared")
	b.wantFiles(map[string]bool{"~/shared": true, "~/other": false})
}

func TestOrdinarySetUpsKeepWorking(t *testing.T) {
	usualDenies := denies("Read(./.env)", "Read(./.env.*)", "Read(./secrets/**)", "Read(./config/credentials.json)", "Read(./build)",
		"Read(~/.aws/**)", "Read(~/.ssh/**)", "Read(//**/*.pem)", "Edit(~/.bashrc)", "Edit(.git/**)", "Edit(**/*.lock)",
		"Bash(curl:*)", "Bash(sudo *)", "Bash(rm -rf /*)", "WebFetch", "mcp__github__merge")
	for name, arrange := range map[string]func(*box){
		"deny list": func(b *box) { b.WriteJSON(".claude/settings.json", usualDenies) },
		"linked secret": func(b *box) {
			b.WriteJSON(".claude/settings.json", usualDenies)
			b.Run("sh", "-ec", "mv .env ../real; ln -s ../real .env")
		},
		"brackets in the path": func(b *box) {
			b.WriteJSON(".claude/settings.json", usualDenies)
			b.Run("mv", b.Project, b.Path("~/[work]"))
			b.Project = b.Path("~/[work]")
		},
		"closed home": func(b *box) {
			b.WriteJSON(".claude/settings.json", object{
				"permissions": object{"blockReadsOutsideWorkingDirectories": true, "deny": []string{"Read(.env)"}},
			})
			b.Write("~/real", secret)
		},
		"sandbox": func(b *box) {
			paths := object{"denyRead": []string{"~/real", "./.env"}, "denyWrite": []string{"./locked"}}
			b.WriteJSON(".claude/settings.json", object{
				"sandbox": object{"enabled": true, "failIfUnavailable": false, "filesystem": paths},
			})
			b.Write("~/real", secret)
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := accessBox(t)
			arrange(b)
			b.Write("work.sh", "cat .env ../real; mkdir build && git status --short && "+ordinary)
			b.Claude.Model.Script(calls("wsl_codex", writeJob))
			b.jobDoes(codexRuns("sh work.sh"), patch("*** Add File: app/config/patched", "+x"))
			b.Claude.Print(opening, acceptEdits...)
			b.wantFiles(map[string]bool{"ordinary": true, "app/config/patched": true})
			want(t, b.Claude.Model.Last().News(), "changed 2 files")
			b.wantSecretKept()
		})
	}
}

func TestModelGetsNoMoreFromKedgesOtherCommands(t *testing.T) {
	b := accessBox(t)
	b.WriteJSON(".claude/settings.json", denies("Read(./.env)"))
	b.Write("script.sh", "kedge review --plan .env; echo {} | kedge worker; kedge anchor clear")
	b.Claude.Model.Script(claudeRuns("sh script.sh"))
	b.Claude.Print(opening)
	want(t, b.Claude.Model.Last().News(), "may not read "+b.Path(".env"), "only kedge itself starts a worker",
		"only the user can clear")
	b.wantSecretKept()
}

// `kedge install` sends tool events to the MCP server, which has another environment than a hook's process.
func TestLimitsHoldAsInstalled(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.Write("locked/file", "kept")
	b.Run("kedge", "install", "codex", "claude", "--yes", "--trust")
	allowed := []string{"--permission-mode", "default", "--allowedTools", "mcp__kedge", "Bash"}
	b.Claude.Model.Script(calls("wsl_codex", writeJob), claudeRuns("kedge delegate --write 'add a file'"))
	b.Claude.Print(opening, allowed...)
	wantCount(t, b.Claude.Model.Last().History(), "may not do without asking", 2)

	b.Claude.Model.Script(calls("wsl_codex", writeJob))
	b.jobRuns("rm locked/file", ordinary)
	b.Claude.Print(opening, append(allowed, "Edit", "--disallowedTools", "Bash(rm *)")...)
	b.wantFiles(map[string]bool{"ordinary": true, "locked/file": true})
}
