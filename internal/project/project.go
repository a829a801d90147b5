// Package project says which project and which checkout a folder belongs to.
//
// The project is the same in every subfolder and every worktree of a git
// repository. Hooks ask for it, so it is read from git's files, as
// gitrepository-layout(5) describes them, and git is never started.
package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Root returns the folder that stands for the project that dir is in. For a git
// repository that is its main checkout. Outside git it is dir itself, because
// nothing says how far up the project reaches. Root returns "" unless dir is absolute.
func Root(dir string) string {
	if !filepath.IsAbs(dir) {
		return ""
	}
	dir = resolve(dir)
	for top := dir; ; top = filepath.Dir(top) {
		root, found := repositoryAt(top)
		if found && (top == dir || !holdsManyProjects(top)) {
			return root
		}
		if top == filepath.Dir(top) {
			return dir
		}
	}
}

// Checkout returns the top of the Git working tree that holds dir, or "". Unlike
// [Root], it does not go on from a worktree to the main checkout. A folder that
// all users share is never a checkout: anyone can put a .git in /tmp, and Codex's
// sandbox leaves one there.
func Checkout(dir string) string {
	for dir = filepath.Clean(dir); ; dir = filepath.Dir(dir) {
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		if err == nil && !isShared(dir) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Key returns the same text for all spellings of a root. Windows and macOS
// ignore letter case in paths.
func Key(root string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(root)
	}
	return root
}

// repositoryAt reports whether top is the top of a checkout, and returns its project's root.
func repositoryAt(top string) (root string, found bool) {
	dotGit := filepath.Join(top, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return "", false
	}
	if info.IsDir() {
		// Codex's sandbox leaves an empty .git in folders that had none.
		_, err := os.Lstat(filepath.Join(dotGit, "HEAD"))
		return top, err == nil
	}
	gitDir := linkedFolder(dotGit, "gitdir:")
	if gitDir == "" {
		return "", false
	}
	if common := linkedFolder(filepath.Join(gitDir, "commondir"), ""); common != "" {
		gitDir = common // top is a linked worktree.
	}
	if filepath.Base(gitDir) == ".git" {
		return filepath.Dir(gitDir), true
	}
	// A bare repository has no main checkout, and a submodule's is not beside its git folder.
	return gitDir, true
}

// linkedFolder returns the folder that a file of git's names after prefix, or "".
func linkedFolder(file, prefix string) string {
	const longestLink = 32 << 10
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > longestLink {
		return ""
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	path, found := strings.CutPrefix(string(data), prefix)
	path = strings.TrimSpace(path)
	if !found || path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return resolve(path)
}

// holdsManyProjects reports whether a repository in top says nothing about the
// folders below it. People keep their dotfiles in a repository at home, and
// anyone can make one in /tmp.
func holdsManyProjects(top string) bool {
	return isShared(top) || isHome(top)
}

// isShared reports whether dir is, or may be, a folder like /tmp that all users write to.
func isShared(dir string) bool {
	info, err := os.Stat(dir)
	return err != nil || info.Mode()&fs.ModeSticky != 0
}

// isHome reports whether dir is the user's home folder, under any of its names.
func isHome(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil {
		return false
	}
	home, _ := os.UserHomeDir()
	homeInfo, err := os.Stat(home)
	return err == nil && os.SameFile(info, homeInfo)
}

// resolve follows the links in path. A path that no longer exists is only cleaned.
func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return filepath.Clean(path)
	}
	return resolved
}
