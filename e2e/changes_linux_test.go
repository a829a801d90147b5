package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// sh runs a shell script in the project, and returns its output.
func (b *box) sh(script string) string {
	b.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = b.project
	cmd.Env = b.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// killWhen runs kedge, and kills it as soon as a file of the project holds text.
func (b *box) killWhen(file, text string, args ...string) {
	cmd := b.command("", args...)
	check(b.t, cmd.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if data, _ := os.ReadFile(filepath.Join(b.project, file)); strings.Contains(string(data), text) {
			break
		}
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func TestKilledApplyOrUndoLosesNothing(t *testing.T) {
	const files = 300
	b := newBox(t)
	b.sh(fmt.Sprintf(`git init -q; for n in $(seq 1001 %d); do printf 'old\n2\n3\n4\n' >f$n; done`, 1000+files))
	check(t, os.WriteFile(filepath.Join(b.dir, "work"), []byte(`for f in f*; do printf 'job\n2\n3\n4\n' >$f; done`), 0o600))
	id := b.start("--write", "--worktree", "fake: sh sh "+filepath.Join(b.dir, "work"))
	b.run("", "jobs", "wait", id)
	b.sh(`for f in f*; do echo mine >>$f; done`)

	// count returns how many files are whole, with the user's line and with first as their first.
	count := func(first string) (n int) {
		paths, _ := filepath.Glob(filepath.Join(b.project, "f*"))
		for _, path := range paths {
			if data, _ := os.ReadFile(path); string(data) == first+"\n2\n3\n4\nmine\n" {
				n++
			}
		}
		return n
	}
	for _, round := range []struct{ command, result string }{{"apply", "job"}, {"undo", "old"}} {
		b.killWhen("f1050", round.result, "jobs", round.command, id)
		if whole := count("old") + count("job"); whole != files {
			t.Fatalf("after a killed %s, %d files are whole", round.command, whole)
		}
		// On a fast machine the command may have finished first.
		if b.show(id).Get("changes").Str != "undone" {
			b.run("", "jobs", round.command, id)
		}
		if got := count(round.result); got != files {
			t.Fatalf("after the second %s, %d files are right", round.command, got)
		}
	}
	if left := b.sh(`ls -A | grep -v '^f1'; ls "$KEDGE_HOME-worktrees"`); left != ".git\n" {
		t.Errorf("left behind:\n%s", left)
	}
}

func TestChangesOfAKilledWorkerCanBeUndone(t *testing.T) {
	b := newBox(t)
	b.sh(`git init -q; echo old >a`)
	id := b.start("--write", "fake: sh echo new >a; mark ../codex; sleep 2m")
	check(t, syscall.Kill(workerOf(t, b.pid("../codex")), syscall.SIGKILL))
	// The next job in the checkout must not be taken for part of this one.
	b.run("", "delegate", "--write", "fake: sh echo next >b")
	contains(t, b.run("", "jobs", "undo", id), "1 file (a)")
	contains(t, b.sh(`cat a b`), "old\nnext\n")
}

func TestOldWorktreeIsKeptAndOldSnapshotsAreNot(t *testing.T) {
	b := newBox(t)
	b.sh(`git init -q`)
	b.run("", "delegate", "--write", "fake: sh echo a >a")
	b.sh(`test -d "$KEDGE_HOME/checkouts"`)
	waiting := b.start("--write", "--worktree", "fake: sh echo b >b")
	b.run("", "jobs", "wait", waiting)
	b.sh(`cd "$KEDGE_HOME"; find . -exec touch -t 200101010000 {} +; touch -t 200201010000 pruned`)
	b.say("one", "ok")

	if left := b.sh(`cd "$KEDGE_HOME"; ls | grep checkouts | xargs -r ls; ls jobs | grep -c files`); left != "1\n" {
		t.Errorf("left after pruning:\n%s", left)
	}
	contains(t, b.run("", "jobs", "apply", "last"), waiting, "1 file (b)")
}

func TestResultIsSavedOnceTheStoreIsFree(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	id := b.start("fake: say working; await gate; say the answer")
	b.awaitStep(id, "working")
	// A dead link in the place of the job's lock fails every save, as a full disk does.
	locks, _ := filepath.Glob(filepath.Join(b.store, "jobs", "*.db.lock"))
	check(t, os.Remove(locks[0]))
	check(t, os.Symlink("missing/lock", locks[0]))
	b.openGate()
	time.Sleep(time.Second)
	check(t, os.Remove(locks[0]))
	contains(t, b.run("", "jobs", "wait", id), "the answer")
}

func TestPipedInputIsPartOfTheTask(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	contains(t, b.run("\ufeffthe diff\r\n", "delegate", "explain this"), "answer: the diff")

	idle := b.command("", "delegate", "explain this")
	idle.Stdin = nil
	stdin, err := idle.StdinPipe()
	check(t, err)
	defer stdin.Close()
	out, err := idle.CombinedOutput()
	check(t, err)
	contains(t, string(out), "answer: explain this", "stdin is open but silent")
}

func TestImagesGoToCodex(t *testing.T) {
	b := newBox(t)
	b.sh(`printf '\211PNG' | tee shot 'Jan 2, 2027.png'; echo text >notes`)
	b.run("", "delegate", "--image", "shot", "--image", "Jan 2, 2027.png", "fake: record call")
	contains(t, b.sh("cat call"), "--image="+filepath.Join(b.project, "shot")+" --image=", "image1.png -\n")
	for name, want := range map[string]string{"notes": "not a PNG", "gone.png": "cannot be read"} {
		if _, stderr, code := b.try("", "delegate", "--image", name, "look"); code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d: %s", name, code, stderr)
		}
	}
}

func TestMCPReviewsAndReadsLogs(t *testing.T) {
	b := newBox(t)
	b.sh(`git init -q; echo draft >a`)
	b.say("one", "rule: keep the API stable")
	c := b.connect()
	review := c.call(c.asClaude("one", "default"), "codex_review", fields{
		"focus": `fake: record ../call; run 1 0; say - [high] a:1 wrong\nVERDICT: FAIL`,
	})
	contains(t, review, "read-only", "- [high] a:1 wrong\n\nVERDICT: FAIL")
	contains(t, b.sh("cat ../call.stdin"), "keep the API stable", "uncommitted changes")
	contains(t, c.call(c.asClaude("one", "default"), "codex_job", fields{"id": "last", "action": "logs"}), "$ cat notes", "done\n")
	contains(t, c.call(c.asClaude("two", "default"), "codex_job", fields{"id": "last", "action": "logs"}), "error: ", "no such job")
}

func TestMCPAppliesAndUndoesWithinTheCallersRights(t *testing.T) {
	b := newBox(t)
	b.sh(`git init -q; mkdir .claude vendor; echo key >secret; echo x >shot.png; echo 1 >vendor/lib
		echo '{"permissions":{"deny":["Read(./secret)","Read(./shot.png)"]}}' >.claude/settings.json`)
	b.say("one", "ok")
	c := b.connect()
	call := func(mode, tool string, args fields) string { return c.call(c.asClaude("one", mode), tool, args) }
	job := func(mode, action string) string {
		return call(mode, "codex_job", fields{"id": "last", "action": action})
	}

	contains(t, call("acceptEdits", "wsl_codex", fields{"task": "look", "images": []string{"shot.png"}}), "error: ", "shot.png")
	task := "fake: sh test ! -e secret && echo 2 >vendor/lib"
	contains(t, call("acceptEdits", "wsl_codex", fields{"task": task, "write": true, "worktree": true}),
		"changed 1 file (+1 -1): vendor/lib")
	contains(t, job("plan", "diff"), "-1\n+2\n")
	contains(t, job("plan", "apply"), "error: ", "plan mode")
	contains(t, job("acceptEdits", "apply"), "Applied")
	contains(t, job("acceptEdits", "undo"), "Undid")
	contains(t, b.sh("cat vendor/lib"), "1\n")

	b.say("one", "rule: never edit files under vendor/")
	contains(t, job("acceptEdits", "apply"), "error: ", "never edit files under vendor/")
	contains(t, b.sh("cat vendor/lib"), "1\n")

	// The user's own job may change what the model may not even read.
	b.run("", "delegate", "--session", "one", "--write", "fake: sh echo new >secret")
	if diff := job("acceptEdits", "diff"); strings.Contains(diff, "key") || !strings.Contains(diff, "leaves out 1 file") {
		t.Errorf("the diff is:\n%s", diff)
	}
	contains(t, job("acceptEdits", "undo"), "error: nothing was changed", "secret")
}

func TestWakeTellsOfAJobOnce(t *testing.T) {
	b := newBox(t)
	b.say("one", "ok")
	id := b.start("--session", "one", "fake: await gate")
	stop := b.event("one", "Stop", nil)
	b.run(stop, "wake") // Only Claude Code can be woken.

	b.env = append(b.env, "CLAUDE_CODE_SESSION_ID=one", "CLAUDE_CODE_SESSION_ATTENDED=1")
	time.AfterFunc(200*time.Millisecond, b.openGate)
	if _, notice, code := b.try(stop, "wake"); code != 2 || !strings.Contains(notice, id) {
		t.Errorf("exit %d: %s", code, notice)
	}
	b.run(stop, "wake")
	if reply := b.say("one", "go on"); strings.Contains(reply, id) {
		t.Errorf("told again: %s", reply)
	}
}
