//go:build hosts && linux

package hosts

import (
	"os"
	"testing"

	"kedge/e2e/internal/model"
)

// Codex runs commands in a sandbox and a login shell, and the repair must survive both.
func TestCodexInWSLReadsAWindowsWorktree(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.Link("wsl.exe", os.Getenv(builtVar)+"/wsl.exe")
	b.Env = append(b.Env, "KEDGE_CODEX_BACKEND=wsl", "KEDGE_CODEX_BIN="+b.Bin+"/codex", "FAKEWSL_DRIVES="+b.Path("~/mnt"))

	b.Write("~/mnt/c/repo/a.txt", "one\ntwo\n")
	b.Run("sh", "-ec", `cd ~/mnt/c/repo; git init -q; git add .
		git -c user.name=Test -c user.email=test@example.invalid commit -qm first
		git -c core.autocrlf=true worktree add -q ../tree; touch -d 2001-01-01 ../tree/a.txt`)
	b.Write("~/mnt/c/tree/.git", "gitdir: C:/repo/.git/worktrees/tree\n")

	b.Codex.Model.Script(codexRuns(`echo "status: [$(git status --short --branch)]"`), model.Say(answer))
	b.Run("kedge", "delegate", "--cwd", `C:\tree`, task)
	want(t, b.Codex.Model.Last().News(), "status: [## tree]")
}
