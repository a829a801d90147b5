//go:build wine && windows

package wine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// inProject runs a shell script in the project, on the Linux side.
func (b *box) inProject(script string) string {
	return b.linux(`set -e; cd "$(wslpath -u "$1")"; `+script, b.project)
}

// fingerprint sums up the bytes of the project's files, its index, and which files are executable.
func (b *box) fingerprint() string {
	return b.inProject(`find . -name .git -prune -o -type f -exec cksum {} + | sort; cksum .git/index; find . -name '*.sh' -perm -u+x`)
}

const commitAll = `git add -A; git -c user.name=Test -c user.email=test@example.com commit -qm first; `

// Wine has no git, so these tests use WSL's, as on a Windows without one.
func TestUndoThroughWSL(t *testing.T) {
	for _, commit := range []string{commitAll, "git add -A; "} {
		b := newBox(t)
		b.inProject(`git init -q; git config core.autocrlf true; printf 'one\r\n' >crlf; printf 'a\r\nb\n' >mixed; printf '\0\1' >binary
			echo old >文件; echo true >run.sh; chmod +x run.sh; { ` + commit + `} 2>/dev/null; echo draft >notes`)
		before := b.fingerprint()
		b.run("", "delegate", "--write", "fake: sh echo two | tee -a crlf mixed binary run.sh && mkdir 新 && mv 文件 新/ && rm notes")
		after := b.fingerprint()

		contains(t, b.run("", "jobs", "show", "last"), `binary, crlf, mixed, notes, run.sh, 文件, 新\文件`)
		contains(t, b.run("", "jobs", "diff", "last"), "rename to 新/文件", " one\r\n+two\n")
		for _, want := range []string{before, after} {
			b.run("", "jobs", "undo", "last")
			if got := b.fingerprint(); got != want {
				t.Errorf("after an undo:\n%s\nwant:\n%s", got, want)
			}
		}
	}
}

func TestWorktreesThroughWSL(t *testing.T) {
	b := newBox(t)
	b.inProject(`git init -q; printf 'first\n2\n3\n4\n' >list; ` + commitAll + `echo draft >>list`)
	var ids []string
	for _, edit := range []string{"s/first/one/", "s/first/two/", "s/draft/three/"} {
		task := fmt.Sprintf("fake: sh sed -i %s list && git status; await %s/go", edit, os.Getenv("FAKEWSL_HOME"))
		id, _, _ := strings.Cut(b.run("", "delegate", "--background", "--write", "--worktree", task), "\n")
		ids = append(ids, id)
	}
	if jobs := b.run("", "jobs"); strings.Count(jobs, "running") != 3 {
		t.Errorf("they do not all run:\n%s", jobs)
	}
	b.linux("touch go")
	b.run("", append([]string{"jobs", "wait"}, ids...)...)

	b.run("", "jobs", "apply", ids[0])
	contains(t, b.expect(1, b.command("", b.kedge, "jobs", "apply", ids[1])), "conflict", "list")
	b.run("", "jobs", "apply", ids[2])
	b.run("", "jobs", "discard", ids[1])
	contains(t, b.inProject(`cat list; git worktree list | wc -l`), "one\n2\n3\n4\nthree\n1\n")
}

func TestKilledUndoThroughWSL(t *testing.T) {
	b := newBox(t)
	b.inProject(`git init -q; for n in $(seq 100 199); do echo old >f$n; done; git add -A`)
	before := b.fingerprint()
	b.run("", "delegate", "--write", "fake: sh sed -i s/old/newer/ f*")

	undo := b.command("", b.kedge, "jobs", "undo", "last")
	check(t, undo.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		// Reading the file would keep Windows from replacing it.
		if info, err := os.Stat(filepath.Join(b.project, "f110")); err == nil && info.Size() == int64(len("old\n")) {
			break
		}
	}
	_ = undo.Process.Kill()
	_ = undo.Wait()
	contains(t, b.inProject(`cat f* | grep -cx 'old\|newer'`), "100\n")

	if !strings.Contains(b.run("", "jobs"), "undone") {
		b.run("", "jobs", "undo", "last")
	}
	if got := b.fingerprint(); got != before {
		t.Errorf("after the second undo:\n%s", got)
	}
}

func TestOwnCodexWithNoSandboxIsNotDone(t *testing.T) {
	b := newLocalBox(t)
	b.env = append(b.env, "FAKEWSL_DISTROS=stub")
	contains(t, b.expect(1, b.command("", b.kedge, "delegate", "--write", "fix it")), "no sandbox", "[windows]")
	doctor, _ := b.command("", b.kedge, "doctor").Output()
	contains(t, string(doctor), "no sandbox")

	b.write(`.codex\config.toml`, "[windows]\r\nsandbox = \"unelevated\"\r\n")
	b.run("", "delegate", "--write", "fix it")
}
