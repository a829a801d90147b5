// Package checkout records what changes in a Git working tree, and can show
// those changes, take them back, and carry them from one working tree to another.
//
// A snapshot lists every file that Git does not ignore, with its exact bytes
// and mode. Git's own commands convert line ends and run filters, so this
// package reads and writes the files itself. It asks Git what is tracked and
// what is ignored, and has Git make diffs, merges and worktrees.
//
// The user's index, stash, refs and objects are only ever read. Git runs
// outside any sandbox, on files that a job may have written, so no command used
// here runs a filter, hook, monitor or transport that a repository names.
//
// The package takes no locks. Its caller must not use one cache, or one
// changeset, from two places at once.
package checkout

import (
	"bytes"
	"context"
	"strings"
)

// A Checkout is a Git working tree.
type Checkout struct {
	// Top is the folder that holds .git.
	Top string
	// Cache is a private folder for the checkout's snapshots.
	Cache string
	// Skip lists absolute paths that no snapshot covers, such as kedge's own folders.
	Skip []string
	// Git starts the git that can read the checkout.
	Git Git
}

// git prepares a command in the checkout's repository. Naming the repository
// keeps Git from looking for another one further up.
func (c Checkout) git(args ...string) command {
	return command{git: c.Git, dir: c.Top, options: []string{"--git-dir=.git", "--work-tree=."}, args: args}
}

// index returns the id of the content that Git's index holds for each path.
// The folders above those paths are in it too, with an empty id.
func (c Checkout) index(ctx context.Context) (map[string]string, error) {
	out, err := c.git("ls-files", "--stage", "-z").output(ctx)
	if err != nil {
		return nil, err
	}
	ids := make(map[string]string, strings.Count(out, "\x00"))
	lastFolder := ""
	for row := range items(out) {
		// A row is "MODE ID STAGE\tPATH".
		fields, path, _ := strings.Cut(row, "\t")
		_, fields, _ = strings.Cut(fields, " ")
		ids[path], _, _ = strings.Cut(fields, " ")
		// The rows are sorted, so most lie in the same folder as the one before.
		if folder := folderOf(path); folder != lastFolder {
			lastFolder = folder
			for ; folder != ""; folder = folderOf(folder) {
				ids[folder] = ""
			}
		}
	}
	return ids, nil
}

// folderOf returns the folder that holds a path, or "" for the top.
func folderOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// ignored returns those of paths that Git's ignore rules match.
func (c Checkout) ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	var input bytes.Buffer
	for _, path := range paths {
		// Without the prefix, Git would read a name that starts with a colon as a pattern.
		input.WriteString("./" + path + "\x00")
	}
	cmd := c.git("check-ignore", "--no-index", "--stdin", "-z")
	cmd.stdin = &input
	out, err := cmd.output(ctx)
	if err != nil && exitCode(err) != 1 { // 1 means that none is ignored.
		return nil, err
	}
	ignored := map[string]bool{}
	for path := range items(out) {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	return ignored, nil
}

// HasCommit reports whether revision names a commit.
func (c Checkout) HasCommit(ctx context.Context, revision string) (bool, error) {
	_, err := c.git("rev-parse", "--quiet", "--verify", revision+"^{commit}").output(ctx)
	if exitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// Clean reports whether the checkout surely has no uncommitted changes. It does
// not look inside submodules or run filters, so it may answer false for a
// checkout that `git status` calls clean.
func (c Checkout) Clean(ctx context.Context) (bool, error) {
	if exists(c.path(".gitmodules")) {
		return false, nil
	}
	keys, err := c.git("config", "--name-only", "-z", "--get-regexp", `^filter\.`).output(ctx)
	if err != nil && exitCode(err) != 1 { // 1 means that there is none.
		return false, err
	}
	status := c.git("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty")
	for key := range items(keys) {
		if strings.Contains(key, "=") {
			return false, nil // -c cannot name this filter, so it cannot be turned off.
		}
		status.options = append(status.options, "-c", key+"=")
	}
	out, err := status.output(ctx)
	return err == nil && out == "", err
}
