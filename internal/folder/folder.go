// Package folder gives each path one spelling, so that two paths can be compared
// whether they come from Windows, from WSL or from a shell such as Git Bash.
package folder

import (
	"os"
	"path/filepath"

	"kedge/internal/config"
)

// Resolve is Spell with links followed. A relative dir counts from base, or from
// the working folder if base is empty. The folder need not exist here, since it
// may be one that only WSL has.
func Resolve(s config.Codex, base, dir string) (string, error) {
	if base == "" {
		base, _ = os.Getwd()
	}
	dir, err := Spell(s, base, dir)
	if err != nil {
		return "", err
	}
	return Spell(s, "", Follow(dir))
}

// Follow follows the links in an absolute path, if it exists.
func Follow(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(resolved) {
		return resolved
	}
	return path
}

// Rel returns path relative to top, and whether it is top or lies below it. It
// compares names only. [Inside] also looks at the disk.
func Rel(top, path string) (rel string, below bool) {
	rel, err := filepath.Rel(top, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// Inside reports whether dir exists, at or below top. Both must be resolved.
func Inside(top, dir string) bool {
	rel, err := filepath.Rel(top, dir)
	if err != nil || !filepath.IsAbs(top) {
		return false
	}
	if rel == "." {
		return true
	}
	// A root also stops at Windows junctions, which Follow does not follow.
	root, err := os.OpenRoot(top)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Stat(rel)
	return err == nil
}
