//go:build unix

package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// failer is what testing.T, testing.B and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

// A repo is a scratch checkout, with a folder beside it for everything else.
type repo struct {
	Checkout
	t       failer
	scratch string
}

func TestMain(m *testing.M) {
	os.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	m.Run()
}

// newRepo makes a repository in scratch, and runs a shell script in it.
func newRepo(t failer, scratch, script string) repo {
	top := filepath.Join(scratch, "project")
	must(t, os.MkdirAll(top, 0o755))
	git, err := LocalGit(top)
	must(t, err)
	r := repo{Checkout{Top: top, Cache: filepath.Join(scratch, "cache"), Git: git}, t, scratch}
	r.sh("git init -q; git config user.name Test; git config user.email test@example.com\n" + script)
	return r
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func (r repo) sh(script string) string {
	r.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = r.Top
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// record returns the changes that work makes.
func (r repo) record(work func()) *Changeset {
	r.t.Helper()
	must(r.t, r.Snapshot(r.t.Context(), "job"))
	work()
	dir := filepath.Join(r.scratch, "changes")
	_, err := r.Since(r.t.Context(), "job", dir)
	must(r.t, err)
	must(r.t, r.Forget("job"))
	set, err := Load(dir)
	must(r.t, err)
	return set
}

// job returns the changes that a shell script makes.
func (r repo) job(script string) *Changeset {
	r.t.Helper()
	return r.record(func() { r.sh(script) })
}

// picture describes everything in the checkout, with or without what is in .git.
func (r repo) picture(withGit bool) map[string]string {
	picture := map[string]string{}
	must(r.t, filepath.Walk(r.Top, func(file string, info fs.FileInfo, err error) error {
		if err != nil || (!withGit && strings.Contains(file+"/", "/.git/")) {
			return err
		}
		content, err := os.Readlink(file)
		if err != nil {
			data, _ := os.ReadFile(file)
			content = string(data)
		}
		picture[strings.TrimPrefix(file, r.Top)] = fmt.Sprintf("%v %q", info.Mode(), content)
		return nil
	}))
	return picture
}

func samePicture(t failer, got, want map[string]string) {
	t.Helper()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		if got[name] != want[name] {
			t.Fatalf("%q is %s, want %s", name, got[name], want[name])
		}
	}
}

func wantFiles(t failer, set *Changeset, want ...string) {
	t.Helper()
	var got []string
	for _, f := range set.Files() {
		got = append(got, f.Name)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the changed files are %q, want %q", got, want)
	}
}

func wantConflict(t failer, err error, want ...string) {
	t.Helper()
	conflict, ok := errors.AsType[*ConflictError](err)
	if !ok || !slices.Equal(slices.Concat(conflict.Edited, conflict.Unkept), want) {
		t.Fatalf("got %v, want a conflict in %q", err, want)
	}
}

func TestDiffIsWhatGitWouldShow(t *testing.T) {
	r := newRepo(t, t.TempDir(), `seq 20 >moved; seq 3 >edited; echo x >gone; echo x >tool; git add .; git commit -qm first`)
	set := r.job(`mv moved 移动; echo 4 >>edited; rm gone; chmod +x tool; ln -s tool link; printf '\0' >'a "b"'`)

	var got strings.Builder
	must(t, set.Diff(t.Context(), r.Git, &got))
	if want := r.sh("git add -A; git -c core.quotePath=false diff --cached"); got.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &got, want)
	}
	if added, removed, err := set.Lines(t.Context(), r.Git); added != 2 || removed != 1 || err != nil {
		t.Errorf("got +%d -%d, %v", added, removed, err)
	}
}

func TestOnlyTheJobsChangesCount(t *testing.T) {
	r := newRepo(t, t.TempDir(), `echo 1 >a; echo 1 >b; git add .; git commit -qm first; echo draft >a; echo draft >notes`)
	wantFiles(t, r.job(`touch a; git add -A; git commit -qm draft`))
	wantFiles(t, r.job(`echo 2 >b; git commit -qam second`), "b")
}

func TestEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	r := newRepo(t, t.TempDir(), `echo 1 >a; touch -t 202001010000 a; git add a; git update-index --assume-unchanged a`)
	time.Sleep(60 * time.Millisecond) // Only an older file gets a stamp.
	wantFiles(t, r.job(`echo 2 >a; touch -t 202001010000 a`), "a")
}

func TestChangedIgnoreRulesLoseNothing(t *testing.T) {
	r := newRepo(t, t.TempDir(),
		`printf '.env\nbuild/\n' >.gitignore; echo key >.env; mkdir build; echo x >build/out; echo x >notes`)
	before := r.picture(true)
	set := r.job(`echo notes >.gitignore`)
	wantFiles(t, set, ".gitignore")
	must(t, set.Revert(r.Top))
	samePicture(t, r.picture(true), before)
}

func TestNestedRepositoriesAreCoveredButWorktreesAreNot(t *testing.T) {
	r := newRepo(t, t.TempDir(),
		`git commit -qm first --allow-empty; git worktree add -q --detach agent; git init -q lib; echo 1 >lib/a`)
	wantFiles(t, r.job(`echo 2 >lib/a; echo x >agent/b`), "lib/a")
	if got := r.Uncovered([]string{"lib/a", "agent/b", "../c"}); !slices.Equal(got, []string{"agent/b", "../c"}) {
		t.Errorf("not covered: %q", got)
	}
}

func TestRevertRefusesToLoseLaterWork(t *testing.T) {
	for later, want := range map[string]string{
		`echo more >>edited`:        "edited",
		`chmod 600 added`:           "added",
		`echo new >dir/gone`:        "dir/gone",
		`echo x >wasfile/mine`:      "wasfile/mine",
		`mv dir old; ln -s old dir`: "dir",
	} {
		r := newRepo(t, t.TempDir(), `mkdir dir; echo 1 | tee edited dir/gone wasfile`)
		set := r.job(`echo 2 | tee edited added; rm dir/gone wasfile; mkdir wasfile`)
		r.sh(later)
		before := r.picture(true)
		wantConflict(t, set.Revert(r.Top), want)
		samePicture(t, r.picture(true), before)
	}
}

func TestDamagedCopyChangesNothing(t *testing.T) {
	r := newRepo(t, t.TempDir(), `echo 1 >a; echo 2 >b`)
	set := r.job(`echo 3 >a; echo 4 >b`)
	must(t, os.WriteFile(set.contents().path(set.before["b"].id), []byte("?\n"), 0o600))
	before := r.picture(true)
	if err := set.Revert(r.Top); err == nil {
		t.Error("a damaged copy was restored")
	}
	samePicture(t, r.picture(true), before)
}

func TestFileTooLargeToKeepIsListedAndLeftAlone(t *testing.T) {
	r := newRepo(t, t.TempDir(), `echo 1 >a; : >big`)
	set := r.record(func() {
		r.sh(`echo 2 >a`)
		must(t, os.Truncate(r.path("big"), MaxFile+1))
	})
	wantFiles(t, set, "a", "big")
	wantConflict(t, set.Revert(r.Top), "big")
}

func TestForgetRemovesWhatOnlyTheSnapshotNeeded(t *testing.T) {
	r := newRepo(t, t.TempDir(), `echo secret >draft`)
	r.job(`rm draft`)
	if left, _ := readFolder(string(r.contents())); len(left) != 0 || r.HasSnapshot("job") {
		t.Errorf("the cache still holds %d files", len(left))
	}
}

func TestNothingInTheCheckoutRunsACommand(t *testing.T) {
	scratch := t.TempDir()
	r := newRepo(t, scratch, `seq 9 >a; git add a; git commit -qm first
		mkdir hooks bin; printf '#!/bin/sh\ntouch `+scratch+`/ran\n' >run; chmod +x run
		for hook in post-checkout post-index-change reference-transaction; do cp run hooks/$hook; done; cp run bin/git
		echo '* filter=x diff=x merge=x' >.gitattributes; touch -t 202001010000 a
		git config core.hooksPath "$PWD/hooks"
		for key in core.fsmonitor core.pager filter.x.clean filter.x.smudge filter.x.process diff.external diff.x.textconv merge.x.driver; do
			git config $key "$PWD/run"
		done`)
	t.Setenv("PATH", r.path("bin")+":"+os.Getenv("PATH"))
	var err error
	r.Git, err = LocalGit(r.Top)
	must(t, err)

	if clean, err := r.Clean(t.Context()); clean || err != nil {
		t.Errorf("clean = %v, %v", clean, err)
	}
	worktree := r.addWorktree()
	worktree.sh(`echo 10 >>a`)
	set := r.job(`{ echo 0; seq 9; } >a`)
	must(t, set.Diff(t.Context(), r.Git, new(strings.Builder)))
	_, err = r.apply(worktree)
	must(t, err)
	must(t, r.RemoveWorktree(t.Context(), worktree.Checkout))
	if exists(filepath.Join(scratch, "ran")) {
		t.Error("a program of the checkout's was run")
	}
}

func (r repo) addWorktree() repo {
	r.t.Helper()
	worktree := r
	worktree.Top = filepath.Join(r.scratch, "worktree")
	worktree.Cache = filepath.Join(r.scratch, "worktree-cache")
	must(r.t, r.AddWorktree(r.t.Context(), worktree.Checkout, func(name string) bool { return name != "secret" }))
	return worktree
}

func (r repo) apply(worktree repo) (*Changeset, error) {
	work, err := worktree.Work(r.t.Context(), filepath.Join(r.scratch, "work"))
	must(r.t, err)
	merged, err := r.Merge(r.t.Context(), work, filepath.Join(r.scratch, "merged"))
	if err != nil {
		return nil, err
	}
	return merged, merged.Apply(r.Top)
}

func TestWorktreeStartsFromTheFilesAndMergesBack(t *testing.T) {
	r := newRepo(t, t.TempDir(), `seq 9 >a; git add a; git commit -qm first; echo draft >>a; echo x | tee notes secret`)
	worktree := r.addWorktree()
	if got := worktree.sh(`git status --short`); got != " M a\n?? notes\n" {
		t.Errorf("the worktree's status is:\n%s", got)
	}
	worktree.sh(`echo theirs >>a; chmod +x a; rm notes; mkdir new; echo x >new/b`)
	r.sh(`{ echo ours; cat a; } >b; mv b a`)
	before := r.picture(false)

	merged, err := r.apply(worktree)
	must(t, err)
	must(t, r.RemoveWorktree(t.Context(), worktree.Checkout))
	if got := r.sh(`test -x a; echo $(cat a new/b) * $(git worktree list | wc -l)`); got != "ours 1 2 3 4 5 6 7 8 9 draft theirs x a new secret 1\n" {
		t.Errorf("got %s", got)
	}
	must(t, merged.Revert(r.Top))
	samePicture(t, r.picture(false), before)
}

func TestMergeWithConflictsChangesNothing(t *testing.T) {
	r := newRepo(t, t.TempDir(), `echo 1 | tee clean deleted same text; printf '\0' >binary`)
	worktree := r.addWorktree()
	worktree.sh(`echo 2 | tee -a added binary clean deleted same text`)
	r.sh(`echo 3 | tee -a added binary text; rm deleted; echo 2 >>same`)
	before := r.picture(true)
	_, err := r.apply(worktree)
	wantConflict(t, err, "added", "binary", "deleted", "text")
	samePicture(t, r.picture(true), before)
}
