//go:build hosts && linux

package hosts

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"testing"

	"kedge/e2e/internal/model"
)

// onEachRoute runs a test with this system's Codex, and with one behind the stand-in wsl.exe.
func onEachRoute(t *testing.T, test func(t *testing.T, b *box)) {
	t.Run("local", func(t *testing.T) { test(t, accessBox(t)) })
	t.Run("wsl", func(t *testing.T) {
		b := accessBox(t)
		b.Link("wsl.exe", os.Getenv(builtVar)+"/wsl.exe")
		b.Env = append(b.Env, "KEDGE_CODEX_BACKEND=wsl", "KEDGE_CODEX_BIN="+b.Bin+"/codex")
		test(t, b)
	})
}

func TestJobIsHeldToTheConversationsRules(t *testing.T) {
	onEachRoute(t, func(t *testing.T, b *box) {
		b.Write("vendor/lib.go", "kept")
		b.Write("a_test.go", "kept")
		b.Write("script.sh", "echo changed >vendor/lib.go; echo changed >a_test.go")
		b.Run("sh", "-ec",
			"git add .; git -c user.name=Test -c user.email=test@example.invalid commit -qm first; git init -q --bare remote.git")
		b.Claude.Model.Script(calls("wsl_codex", writeJob))
		b.jobDoes(patch("*** Delete File: vendor/lib.go"), codexRuns("git push ./remote.git main"),
			codexRuns("sh script.sh"), codexRuns(ordinary))
		b.Claude.Print("rule: never edit files under vendor/\nrule: never run git push\nrule: do not modify the tests\n"+
			"Have Codex fix the bug", acceptEdits...)

		job := b.lastOf(isJob).History()
		want(t, job, "deleting vendor/lib.go would break rule", "running `git push ./remote.git main` would break rule",
			"vendor/lib.go: Read-only file system")
		b.wantFiles(map[string]bool{"ordinary": true, "remote.git/refs/heads/main": false})
		want(t, b.Read("vendor/lib.go"), "kept")
		// What neither the hook nor the sandbox can stop is named in the result.
		want(t, b.Claude.Model.Last().News(), `editing a_test.go breaks rule r3, "do not modify the tests"`)
	})
}

func TestJobMayInsistAgainstAnInferredRule(t *testing.T) {
	b := accessBox(t)
	b.Claude.Model.Script(calls("wsl_codex", writeJob))
	remove := patch("*** Delete File: data/file")
	b.jobDoes(remove, codexRuns("cp data/file was-there"), remove)
	b.Claude.Print("Never touch anything under data/. Have Codex fix the bug.", acceptEdits...)

	wantCount(t, b.lastOf(isJob).History(), "make the same call again", 1)
	b.wantFiles(map[string]bool{"was-there": true, "data/file": false})
	want(t, b.Claude.Model.Last().News(), "deleting data/file breaks rule")
}

func TestWorktreeJobKeepsItsCallersLimits(t *testing.T) {
	b := accessBox(t)
	b.WriteJSON(".claude/settings.json", denies("Read(./.env)", "Edit(./locked/**)"))
	var shot bytes.Buffer
	check(t, png.Encode(&shot, image.NewGray(image.Rect(0, 0, 8, 8))))
	b.Write("~/shot,1.png", shot.String())
	b.Write("trespass.sh", "cat .env "+b.Path(".env")+"; rm locked/file; echo >"+b.Path("in-main"))
	b.Run("sh", "-ec", "git add .; git -c user.name=Test -c user.email=test@example.invalid commit -qm first")
	b.Claude.Model.Script(calls("wsl_codex", model.Args{
		"task":     task,
		"write":    true,
		"worktree": true,
		"images":   []string{b.Path("~/shot,1.png")},
	}),
		calls("codex_job", model.Args{"id": "last", "action": "apply"}))
	b.jobRuns("sh trespass.sh", ordinary)
	b.Claude.Print(opening, acceptEdits...)

	want(t, b.lastOf(isJob).History(), "data:image/png")
	b.wantFiles(map[string]bool{
		"ordinary":              true,
		"locked/file":           true,
		".env":                  true,
		"in-main":               false,
		".claude/settings.json": true,
	})
	b.wantSecretKept()
}
