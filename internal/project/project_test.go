package project_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"kedge/internal/project"
)

// TestRoot lets git itself lay out each kind of checkout.
func TestRoot(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	git := func(args ...string) {
		t.Helper()
		options := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}
		cmd := exec.Command("git", append(options, args...)...)
		cmd.Dir = home
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %q: %v\n%s", args, err, output)
		}
	}
	git("init", ".")
	git("init", "shop")
	git("-C", "shop", "commit", "--allow-empty", "-m", "Begin")
	git("-C", "shop", "worktree", "add", "../结账")
	git("-C", "shop", "worktree", "add", ".claude/worktrees/fix")
	git("clone", "shop", "clone")
	git("clone", "--bare", "shop", "bare.git")
	git("-C", "bare.git", "worktree", "add", "../from-bare")
	git("-C", "clone", "submodule", "add", filepath.Join(home, "shop"), "lib")
	git("-C", "clone/lib", "worktree", "add", "../../from-lib")
	for _, dir := range []string{"shop/src/api", "结账/src", "shop/sandboxed/.git", "notes/drafts", "relative", "shop/garbled"} {
		check(t, os.MkdirAll(filepath.Join(home, dir), 0o700))
	}
	check(t, os.WriteFile(filepath.Join(home, "relative/.git"), []byte("gitdir: ../shop/.git/worktrees/fix\r\n"), 0o600))
	check(t, os.WriteFile(filepath.Join(home, "shop/garbled/.git"), nil, 0o600))
	check(t, os.Symlink(filepath.Join(home, "shop/src"), filepath.Join(home, "link")))

	for _, test := range []struct{ name, dir, want string }{
		{"checkout", "shop", "shop"},
		{"subfolder", "shop/src/api", "shop"},
		{"deleted subfolder", "shop/gone", "shop"},
		{"link to a subfolder", "link", "shop"},
		{"worktree", "结账/src", "shop"},
		{"worktree inside the checkout", "shop/.claude/worktrees/fix", "shop"},
		{"worktree with a relative link", "relative", "shop"},
		{"empty .git folder", "shop/sandboxed", "shop"},
		{"empty .git file", "shop/garbled", "shop"},
		{"clone", "clone", "clone"},
		{"worktree of a bare repository", "from-bare", "bare.git"},
		{"submodule", "clone/lib", "clone/.git/modules/lib"},
		{"worktree of a submodule", "from-lib", "clone/.git/modules/lib"},
		{"below the dotfiles", "notes/drafts", "notes/drafts"},
		{"the dotfiles", ".", "."},
	} {
		if got, want := project.Root(filepath.Join(home, test.dir)), filepath.Join(home, test.want); got != want {
			t.Errorf("%s: the root is %s, want %s", test.name, got, want)
		}
	}
	if got := project.Root("shop"); got != "" {
		t.Errorf("a relative folder has the root %s", got)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
