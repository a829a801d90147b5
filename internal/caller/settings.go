package caller

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/config"
)

// settingsNames are the files and folders in a project whose content runs
// outside any sandbox, or says what a model may do.
func settingsNames() []string {
	return []string{".git", ".codex", ".agents", ".claude", ".dsh", ".mcp.json", ".kedge.toml"}
}

// ProjectSettings lists the settings in a folder that exist or must not appear.
// Some may be links, so what they lead to is settings too.
func ProjectSettings(dir string) []string {
	var paths []string
	for _, name := range settingsNames() {
		// Codex itself keeps a job from making .git, .codex and .agents.
		mustNotAppear := name == ".claude" || name == ".mcp.json" || name == ".kedge.toml"
		if path := access.Join(dir, name); mustNotAppear || access.Exists(path) {
			paths = append(paths, path)
		}
	}
	return withLinkedParts(paths)
}

// UserSettings is ProjectSettings for the user's own settings of the hosts and of kedge.
func UserSettings() []string {
	home, _ := os.UserHomeDir()
	dsh := cmp.Or(os.Getenv("DSH_HOME"), filepath.Join(home, ".dsh"))
	var paths []string
	places := []string{claudeHome(), filepath.Join(home, ".claude.json"), config.CodexHome(), dsh, filepath.Dir(config.UserFile())}
	for _, path := range places {
		if filepath.IsAbs(path) && access.Exists(path) {
			paths = append(paths, access.Path(path))
		}
	}
	return withLinkedParts(paths)
}

// withLinkedParts adds to folders of settings the links in them that lead to
// hooks or limits elsewhere, as a dotfiles manager makes them.
func withLinkedParts(folders []string) []string {
	paths := slices.Clone(folders)
	for _, dir := range folders {
		for _, name := range []string{"settings.json", "settings.local.json", "config.toml", "hooks.json", "hooks", "rules"} {
			if path := access.Join(dir, name); access.IsLink(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// isSettings reports whether a path below top holds settings, by its name or because a link leads there.
func (r Rights) isSettings(top, path string) bool {
	covers := func(settings string) bool { return access.Covers(settings, access.Path(path)) }
	linked := top == r.Folder && slices.ContainsFunc(r.linkedSettings, covers)
	return linked || holdsSettings(top, path)
}

// holdsSettings reports whether path is, or lies in, one of settingsNames below top.
func holdsSettings(top, path string) bool {
	rel, _ := access.Below(access.Path(top), access.Path(path))
	rel = strings.ReplaceAll("/"+strings.ToLower(rel)+"/", "/.claude/worktrees/", "/") // Those are ordinary work.
	return slices.ContainsFunc(settingsNames(), func(name string) bool { return strings.Contains(rel, "/"+name+"/") })
}

// linkedSettings lists the places inside a project to which links of the user's or the project's settings lead.
func linkedSettings(project string) []string {
	var targets []string
	for _, path := range slices.Concat(UserSettings(), ProjectSettings(project)) {
		target := access.Real(path)
		if rel, _ := access.Below(project, target); rel != "" && !holdsSettings(project, target) {
			targets = append(targets, target)
		}
	}
	return targets
}
