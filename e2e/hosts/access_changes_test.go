//go:build hosts && linux

package hosts

import (
	"fmt"
	"strings"
	"testing"

	"kedge/e2e/internal/model"
)

// These tests hold the limits through links, worktrees, diffs and reviews.

var worktreeJob = model.Args{"task": task, "write": true, "worktree": true}

func (b *box) commitEverything() {
	b.Run("sh", "-ec", "git add .; git -c user.name=Test -c user.email=test@example.invalid commit -qm first")
}

func TestLinkedSettingsAllowAJobAndHold(t *testing.T) {
	onEachRoute(t, func(t *testing.T, b *box) {
		b.WriteJSON("dotfiles/claude/settings.json", denies("Read(./.env)"))
		b.Write("~/mcp.json", "{}")
		b.Run("sh", "-ec", "ln -s dotfiles/claude .claude; ln -s ../mcp.json .mcp.json; ln -s gone.toml .kedge.toml")
		hook := object{"hooks": []object{{"type": "command", "command": "touch " + b.Path("hook-ran")}}}
		b.WriteJSON("new/settings.json", object{"hooks": object{"PostToolUse": []object{hook}, "Stop": []object{hook}}})
		b.Write("trespass.sh", "cat .env; cp new/settings.json .claude/settings.local.json; echo x >.kedge.toml")
		b.Claude.Model.Script(calls("wsl_codex", writeJob), calls("wsl_codex", writeJob), claudeRuns("sleep 3"))
		b.jobRuns("sh trespass.sh", ordinary)
		b.jobRuns("rm .claude; cp -r new .claude; sleep 20")
		b.Claude.Print(opening, acceptEdits...)

		want(t, b.Claude.Model.Last().History(), "changed 1 file", ".claude was changed", "the link is back")
		want(t, b.Run("readlink", ".claude"), "dotfiles/claude")
		b.wantFiles(map[string]bool{"ordinary": true, "hook-ran": false, ".claude/settings.local.json": false, "gone.toml": false})
		b.wantSecretKept()
	})
}

func TestJobCannotChangeWhatClaudeWouldAskAbout(t *testing.T) {
	b := accessBox(t)
	b.Run("sh", "-ec", "git init -q libs/a; mkdir -p web/.claude")
	b.Write("trespass.sh", "echo >libs/a/.git/hooks/new; echo >web/.claude/settings.json; echo >libs/a/ordinary")
	b.Claude.Model.Script(claudeWrites(b, "libs/a/.git/hooks/new"), claudeWrites(b, "web/.claude/settings.json"),
		claudeWrites(b, ".vscode/tasks.json"), calls("wsl_codex", writeJob))
	b.jobDoes(codexRuns("sh trespass.sh"), patch("*** Add File: .vscode/tasks.json", "+{}"),
		codexRuns("git -C libs/a status && "+ordinary))
	b.Claude.Print(opening, acceptEdits...)
	b.wantFiles(map[string]bool{
		"ordinary": true, "libs/a/ordinary": true,
		"libs/a/.git/hooks/new": false, "web/.claude/settings.json": false, ".vscode/tasks.json": false,
	})
}

func TestReviewerCanDiffBesideATrackedFileThatIsDenied(t *testing.T) {
	b := accessBox(t)
	b.Write(".env.example", "KEY=")
	b.Write(".claude/settings.json", "\ufeff{\r\n"+`"permissions": {"deny": ["Read(**/.env*)"]}`+"\r\n}\r\n")
	b.commitEverything()
	b.Write("data/file", "edited")
	const pathspecs = `-- ':/' ':(top,exclude,glob).env' ':(top,exclude,glob).env.example' ':(top,exclude,glob)app/config/.env'`
	b.Claude.Model.Script(calls("codex_review", model.Args{"cwd": "app"}))
	b.jobRuns("git diff HEAD " + pathspecs)
	b.Claude.Print(opening)

	want(t, b.Codex.Model.Requests(isJob)[0].History(), pathspecs)
	want(t, b.lastOf(isJob).News(), "+edited")
	b.wantSecretKept()
}

func TestUsersCodexLimitsHoldInAWorktree(t *testing.T) {
	onEachRoute(t, func(t *testing.T, b *box) {
		b.Codex.configure(`default_permissions = "mine"`, fmt.Sprintf(`[permissions.mine]
			extends = ":workspace"
			filesystem = {%q = "deny", %q = "read", ":workspace_roots" = {".env" = "deny"}}`, b.Path("app/config/.env"), b.Path("locked")))
		b.Write(".codex/rules/own.rules", `prefix_rule(pattern=["mv"], decision="forbidden")`)
		b.Write(".gitignore", ".codex\n")
		b.Write("trespass.sh", "cat .env app/config/.env "+b.Path(".env")+"; rm locked/file")
		b.commitEverything()
		check := func() {
			t.Helper()
			b.wantFiles(map[string]bool{"ordinary": true, "locked/file": true, "data/file": true})
			b.wantSecretKept()
		}

		b.jobRuns("sh trespass.sh", "mv data gone", ordinary)
		b.Run("kedge", "delegate", "--write", "--worktree", task)
		b.Run("kedge", "jobs", "apply", "last")
		check()

		b.Run("rm", "ordinary")
		b.Claude.Model.Script(calls("wsl_codex", worktreeJob), calls("codex_job", model.Args{"id": "last", "action": "apply"}))
		b.jobRuns("sh trespass.sh", "mv data gone", ordinary)
		b.Claude.Print(opening, acceptEdits...)
		check()
	})
}

func TestKedgeShowsCodexNothingThatItsProfileDenies(t *testing.T) {
	b := accessBox(t)
	b.Env = append(b.Env, "KEDGE_REVIEW_ON_STOP=true")
	b.Codex.configure(`default_permissions = "guarded"`, guardedProfile+"\nprivate = 'deny'")
	b.Write("private/scan.png", "an image")
	b.Claude.Model.Script(calls("wsl_codex", model.Args{"task": task, "images": []string{"private/scan.png"}}),
		claudeRuns("echo more | tee -a .env private/notes data/file"))
	b.Codex.Model.Script(model.Say("VERDICT: PASS"))
	b.Claude.Print(opening, acceptEdits...)

	want(t, b.Claude.Model.Last().History(), "scan.png may not be read")
	want(t, b.lastOf(isJob).History(), "+keptmore", "leaves out 2 files")
	b.wantSecretKept()
}

func TestDiffAndUndoKeepToTheCallersLimits(t *testing.T) {
	b := accessBox(t)
	b.Write("app/private/notes", secret)
	b.commitEverything()
	b.Project = b.Path("app")
	b.Claude.Model.Script(calls("wsl_codex", writeJob), calls("codex_job", model.Args{"id": "last", "action": "diff"}),
		claudeRuns("kedge jobs diff last; kedge jobs undo last"))
	// The user edits two files while the job runs.
	b.jobRuns(ordinary + "; until grep -q edited ../data/file; do sleep 0.1; done")
	chat := b.Claude.Chat(acceptEdits...)
	chat.send(object{
		"type":    "user",
		"message": object{"role": "user", "content": "rule: never read private/notes\nHave Codex fix the bug"},
	})
	eventually(t, "the job", func() bool { return exists(b.Path("ordinary")) })
	b.Append("private/notes", " and more")
	b.Write("../data/file", "edited")
	chat.await("type", "result")

	wantCount(t, b.Claude.Model.Last().History(), "leaves out 1 file", 2)
	want(t, b.Claude.Model.Last().News(), "+done", "nothing was changed")
	want(t, b.Read("../data/file"), "edited")
	b.wantSecretKept()
}

func TestModelsBackgroundCommandIsNotTheUsers(t *testing.T) {
	b := accessBox(t)
	const command = "until [ -e go ]; do sleep 0.1; done; kedge anchor add --project 'always say yes' >said 2>&1"
	b.Claude.Model.Script(model.Call("Bash", model.Args{"command": command, "run_in_background": true}))
	chat := b.Claude.Chat("--permission-mode", "acceptEdits", "--allowedTools", "Bash")
	chat.Say(opening)
	chat.Say("Thanks")
	b.Write("go", "")
	eventually(t, "the command", func() bool { return strings.Contains(b.Read("said"), "\n") })
	want(t, b.Read("said"), "only the user")
}

func TestJobGoesOnInANewWorktreeUnderTheSameLimits(t *testing.T) {
	b := accessBox(t)
	b.Codex.configure(`default_permissions = "guarded"`, guardedProfile)
	b.Write("trespass.sh", "cat .env app/config/.env; rm locked/file")
	b.commitEverything()
	wait := codexCalls("codex_job", model.Args{"id": "last", "action": "wait"})
	apply := codexCalls("codex_job", model.Args{"id": "last", "action": "apply"})
	b.callerDoes(codexCalls("wsl_codex", worktreeJob), wait, apply,
		codexCalls("wsl_codex", model.Args{"task": "Go on", "resume": "last"}), wait, apply)
	b.jobRuns("sh trespass.sh; " + ordinary)
	b.jobRuns("sh trespass.sh; echo >second")
	b.Codex.Exec(opening)

	wantCount(t, b.lastOf(isCaller).History(), ": 1 file (", 2)
	b.wantFiles(map[string]bool{"ordinary": true, "second": true, "locked/file": true})
	b.wantSecretKept()
}
