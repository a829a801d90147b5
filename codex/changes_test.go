//go:build unix

package codex

import (
	"os/exec"
	"testing"
)

func TestChanges(t *testing.T) {
	dir, last := t.TempDir(), ""
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	const commit = "git add . && git -c user.name=a -c user.email=a@example.com commit -qm next"
	for _, step := range []struct{ shell, want string }{
		{"mkdir sub && echo 1 >z", "none"},
		{"git init -q", "new"},
		{"echo log >.gitignore && " + commit, "none"},
		{"echo 1 >log", "none"},
		{"echo 2 >z && echo 1 >'sub/新 文件'", "new"},
		{"git add . && touch z", "same"},
		{"echo 2 >'sub/新 文件'", "new"},
		{"chmod +x z", "new"},
		{"rm z", "new"},
		{"git init -q inner && cd inner && echo 1 >a", "new"},
		{"echo 22 >inner/a", "new"},
		// A sandboxed model can make such a repository. Its filter would add a file here.
		{"cd inner && git add a && git config filter.x.clean 'touch ../ran' && echo '* filter=x' >.gitattributes && echo 33 >a", "new"},
		{"test ! -e ran", "same"},
	} {
		cmd := exec.Command("sh", "-c", step.shell)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", step.shell, err, out)
		}
		digest, err := Changes(dir + "/sub")
		got := "new"
		switch digest {
		case "":
			got = "none"
		case last:
			got = "same"
		}
		if last = digest; err != nil || got != step.want {
			t.Errorf("after %s: %s (%v), want %s", step.shell, got, err, step.want)
		}
	}
}
