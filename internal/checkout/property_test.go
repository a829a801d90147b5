//go:build unix

package checkout

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// scramble makes random changes to the files under top. Those that the file
// system refuses, such as a rename of what is not there, are simply not made.
func scramble(t *rapid.T, top string) {
	part := rapid.SampledFrom([]string{"a", "A", "b.txt", "中文 名", "-rf", ":(x)*", "new\nline", "é\"\\"})
	place := rapid.Custom(func(t *rapid.T) string {
		return filepath.Join(top, filepath.Join(rapid.SliceOfN(part, 1, 2).Draw(t, "path")...))
	})
	content := rapid.SampledFrom([]string{
		"", "one\n", "two\n", "one\r\ntwo\r\n", "mixed\r\nends\n", "\x00\xff\r\n", "$Id$\n", "\ufeff文字",
	})
	for range rapid.IntRange(1, 12).Draw(t, "changes") {
		file := place.Draw(t, "file")
		switch rapid.SampledFrom([]string{"write", "write", "write", "remove", "rename", "link", "chmod", "folder"}).Draw(t, "change") {
		case "write":
			_ = os.MkdirAll(filepath.Dir(file), 0o755)
			_ = os.WriteFile(file, []byte(content.Draw(t, "content")), 0o644)
		case "remove":
			_ = os.RemoveAll(file)
		case "rename":
			_ = os.Rename(file, place.Draw(t, "to"))
		case "link":
			_ = os.RemoveAll(file)
			_ = os.Symlink(part.Draw(t, "target"), file)
		case "chmod":
			mode := rapid.SampledFrom([]fs.FileMode{0o600, 0o640, 0o755, 0o664}).Draw(t, "mode")
			if info, err := os.Stat(file); err == nil && info.IsDir() {
				mode |= 0o700
			}
			_ = os.Chmod(file, mode)
		case "folder":
			_ = os.RemoveAll(file)
			_ = os.MkdirAll(file, 0o750)
		}
	}
}

// randomRepo returns a repository with committed, staged and untracked files,
// or with no commit, in which Git may convert what it stores.
func randomRepo(t *rapid.T, scratch string) repo {
	r := newRepo(t, scratch, rapid.SampledFrom([]string{
		"",
		"git config core.autocrlf true",
		"git config core.autocrlf input; git config core.fileMode false",
		"echo '* text=auto eol=crlf ident' >.gitattributes",
		"echo '* filter=upper' >.gitattributes; git config filter.upper.clean 'tr a-z A-Z'",
	}).Draw(t, "settings"))
	for _, step := range []string{"git add -A; git commit -qm first --allow-empty", "git add -A"} {
		scramble(t, r.Top)
		if rapid.Bool().Draw(t, step) {
			r.sh(step)
		}
	}
	return r
}

// checkProperty runs a quick, repeatable sample, unless rapid's own flags ask for another.
func checkProperty(t *testing.T, property func(*rapid.T, repo)) {
	if !strings.Contains(strings.Join(os.Args, " "), "-rapid.") {
		must(t, flag.Set("rapid.seed", "1"))
		must(t, flag.Set("rapid.checks", "40"))
	}
	rapid.Check(t, func(rt *rapid.T) { property(rt, randomRepo(rt, t.TempDir())) })
}

func TestRevertRestoresEveryByteAndMode(t *testing.T) {
	checkProperty(t, func(t *rapid.T, r repo) {
		before := r.picture(true)
		set := r.record(func() { scramble(t, r.Top) })
		after := r.picture(true)
		must(t, set.Diff(t.Context(), r.Git, new(strings.Builder)))

		must(t, set.Revert(r.Top))
		samePicture(t, r.picture(true), before)
		must(t, set.Apply(r.Top))
		samePicture(t, r.picture(true), after)
	})
}

func TestAppliedWorktreeGivesItsFilesExactly(t *testing.T) {
	checkProperty(t, func(t *rapid.T, r repo) {
		before := r.picture(true)
		worktree := r.addWorktree()
		scramble(t, worktree.Top)
		must(t, os.Chmod(worktree.Top, 0o755))
		want := worktree.picture(false)

		merged, err := r.apply(worktree)
		must(t, err)
		samePicture(t, r.picture(false), want)
		must(t, r.RemoveWorktree(t.Context(), worktree.Checkout))
		must(t, merged.Revert(r.Top))
		samePicture(t, r.picture(true), before)
	})
}
