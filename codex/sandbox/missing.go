package sandbox

import (
	"os"
	"path/filepath"
	"strings"

	"kedge/internal/access"
)

// settle replaces each closed path that does not exist by the first part of it
// that is missing. Codex puts an empty file there while a command runs, and
// fails if two entries need the same one.
func (p *planner) settle(files access.Files) access.Files {
	var kept access.Files
	var caps []access.Entry
	for _, e := range files {
		existing, missing := access.Split(e.Path)
		if missing == "" || existing == access.Root || e.Level >= files.At(access.Parent(e.Path)) {
			kept = append(kept, e)
			continue
		}
		if info, err := os.Stat(filepath.FromSlash(existing + "/")); err != nil || !info.IsDir() {
			continue
		}
		first, _, _ := strings.Cut(missing, "/")
		e.Path = access.Join(existing, first)
		caps = append(caps, e)
		if p.writes() && access.Covers(p.dir, e.Path) {
			p.Unmade = append(p.Unmade, filepath.FromSlash(e.Path))
		}
	}
	return kept.Cap(caps...)
}

// MakeFolders makes the missing folders that would otherwise show as an empty file
// while a command runs. A file named .claude would stop Claude Code.
func (p Plan) MakeFolders() {
	for _, path := range p.Unmade {
		if filepath.Base(path) == ".claude" {
			_ = os.Mkdir(path, 0o755)
		}
	}
}

// Tidy removes what MakeFolders has made and what a killed Codex has left, if it is still empty.
func (p Plan) Tidy() {
	for _, path := range p.Unmade {
		if info, err := os.Lstat(path); err == nil && (info.IsDir() || info.Size() == 0) {
			_ = os.Remove(path)
		}
	}
}
