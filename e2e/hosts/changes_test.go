//go:build hosts && linux

package hosts

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"kedge/e2e/internal/model"
)

// forTask makes replies answer only the job whose task holds words.
func forTask(words string, replies ...model.Reply) []model.Reply {
	for i := range replies {
		replies[i].When = func(r model.Request) bool { return strings.Contains(r.History(), words) }
	}
	return replies
}

func (b *box) commit() {
	b.Run("git", "add", "--all")
	b.Run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=work")
}

func TestJobsChangesAreListedAndUndone(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.Write("README.md", "Read me.\n")
	b.Write("a.txt", "one\r\n")
	b.commit()
	b.Codex.Model.Script(addsFile, codexRuns("sed -i s/one/two/ a.txt && rm README.md"), model.Say(answer))
	b.Run("kedge", "delegate", "--write", task)

	want(t, b.newestJob().Get("files|@ugly").Raw, `["README.md","a.txt","index.sql"]`)
	want(t, b.Run("kedge", "jobs", "diff", "last"), "-one\r\n+two\r\n", "-Read me.", "+CREATE INDEX")
	b.Run("kedge", "jobs", "undo", "last")
	if status := b.Run("git", "status", "--short"); status != "" {
		t.Errorf("after the undo:\n%s", status)
	}
}

func TestThreeWorktreeJobsRunAtOnceAndAreAppliedInTurn(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.Write("list", "first\n2\n3\n4\n")
	b.commit()
	b.Append("list", "draft\n")

	mayEnd := make(chan struct{})
	var ids []string
	for i, edit := range []string{"s/first/one/", "s/first/two/", "s/draft/three/"} {
		name := fmt.Sprint("job-number-", i)
		work := fmt.Sprintf("sed -i %s list; git status --short >%s; echo strayed >>%s", edit, name, b.Path("list"))
		b.Codex.Model.Script(forTask(name, codexRuns(work), model.Reply{Text: answer, Hold: mayEnd})...)
		ids = append(ids, strings.TrimSpace(b.Run("kedge", "delegate", "--write", "--worktree", "--background", name)))
	}
	eventually(t, "all three to have made their edits", func() bool { return len(b.Codex.Model.Requests()) == 6 })
	close(mayEnd)
	b.Run("kedge", append([]string{"jobs", "wait"}, ids...)...)
	if got := b.Read("list"); got != "first\n2\n3\n4\ndraft\n" {
		t.Errorf("a job has changed the user's file to %q", got)
	}

	b.Run("kedge", "jobs", "apply", ids[0])
	refusal, err := b.Command("kedge", "jobs", "apply", ids[1]).CombinedOutput()
	if err == nil || exists(b.Path("job-number-1")) {
		t.Error("a job with a conflict was applied")
	}
	want(t, string(refusal), "conflict", "\n  list\n")
	b.Run("kedge", "jobs", "apply", ids[2])
	want(t, b.Read("list"), "one\n2\n3\n4\nthree\n")
	want(t, b.Read("job-number-2"), " M list")
	wantCount(t, b.Run("git", "worktree", "list"), "\n", 2)
}

func TestClaudeAppliesItsOwnWorktreeJob(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Write("a.txt", "one\n")
	b.commit()
	b.Codex.Model.Script(addsFile, codexRuns("git status --short >status"), model.Say(answer))
	b.Claude.Model.Script(
		calls("wsl_codex", model.Args{"task": task, "write": true, "worktree": true}),
		calls("codex_job", model.Args{"id": "last", "action": "apply"}))
	b.Claude.Print(opening, "--permission-mode", "acceptEdits")

	want(t, b.Claude.Model.Last().History(), "changed 2 files", "Applied job")
	want(t, b.Read("status"), addedFile)
}

func TestAnswerIsToTheTaskAndNotToAStopHook(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.Write("~/stop.sh", `! grep -q 'stop_hook_active":false' || echo '{"decision":"block","reason":"Update your notes."}'`)
	b.Append("~/.codex/config.toml", "\n[[hooks.Stop]]\nhooks = [{type = \"command\", command = \"sh ~/stop.sh\"}]\n")
	b.Codex.TrustHooks()
	b.Write("a.txt", "draft\n")

	b.Codex.Model.Script(codexRuns("cat a.txt"), model.Say("VERDICT: PASS"), codexRuns("ls"), model.Say("My notes are updated."))
	want(t, b.Run("kedge", "review"), "VERDICT: PASS")
	want(t, b.Codex.Model.Last().History(), "Update your notes.")

	b.Codex.Model.Script(model.Say(answer), model.Say("My notes are updated."))
	want(t, b.Run("kedge", "delegate", "--resume", "last", task), answer)
}

func TestRunningQuestionGoesOnAsAFixWithImages(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	var picture bytes.Buffer
	check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	b.Write("shot.png", picture.String())
	b.Write("Jan 2, 2027.png", picture.String())

	b.Codex.Model.Script(model.Reply{Hold: make(chan struct{})}, addsFile, model.Say(answer))
	b.Run("kedge", "delegate", "--background", "--image", "shot.png", "Why is this broken?")
	eventually(t, "Codex to ask its model", func() bool { return len(b.Codex.Model.Requests()) == 1 })
	b.Run("kedge", "delegate", "--resume", "last", "--write", "--image", "Jan 2, 2027.png", "Just fix it")

	last := b.Codex.Model.Last()
	want(t, last.History(), "Why is this broken?", "Just fix it")
	wantCount(t, string(last.Body), "data:image/png", 2)
	want(t, b.Read(addedFile), "CREATE INDEX")
}

func TestIdleClaudeIsWokenByItsJob(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.Run("kedge", "install", "claude", "--yes")
	const allow = "--allowedTools=mcp__kedge"
	mayEnd := make(chan struct{})
	b.Codex.Model.Script(model.Reply{Text: answer, Hold: mayEnd}, model.Reply{Hold: make(chan struct{})})
	b.Claude.Model.Script(calls("wsl_codex", model.Args{"task": task, "background": true}))
	chat := b.Claude.Chat(allow)
	chat.Say(opening)

	close(mayEnd)
	chat.await("type", "result") // Nothing was said, so this turn is the job's doing.
	want(t, b.Claude.Model.Last().News(), b.awaitJob())
	wantCount(t, b.Claude.Model.Last().History(), "results are unread", 1)

	// A run in print mode would wait for the hook, so there it does not wait for the job.
	b.Claude.Model.Script(calls("wsl_codex", model.Args{"task": task, "background": true}))
	b.Claude.Print(opening, allow)
	want(t, b.Run("kedge", "jobs", "cancel", "last"), "was cancelled")
}

func TestGateReviewsTheTurnsCommitAndNotTheUsersDraft(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Env = append(b.Env, "KEDGE_REVIEW_ON_STOP=true")
	b.Write("draft.txt", "my own draft\n")
	chat := b.Claude.Chat("--allowedTools=Bash")
	chat.Say("Why is the export slow?")
	if n := len(b.Codex.Model.Requests()); n != 0 {
		t.Fatalf("a question led to %d requests for a review", n)
	}

	const finding = "- [high] export.sql:1 empties a table"
	b.Claude.Model.Script(claudeRuns("echo TRUNCATE >export.sql; git add export.sql; " +
		"git -c user.name=T -c user.email=t@example.com commit -m work"))
	b.Codex.Model.Script(model.Say(finding + "\nVERDICT: FAIL"))
	chat.Say("Speed it up")
	want(t, b.Run("git", "log", "--oneline"), "work")
	want(t, b.Codex.Model.Last().History(), "+TRUNCATE")
	wantCount(t, b.Codex.Model.Last().History(), "my own draft", 0)
	want(t, b.Claude.Model.Last().News(), finding)
}
