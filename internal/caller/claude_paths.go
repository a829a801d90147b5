package caller

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"kedge/internal/access"
	"kedge/internal/folder"
)

// anchor splits the path of a rule into the folder that it counts from and the rest.
func (r *Rights) anchor(spec string, l layer) (base, glob string) {
	if rest, ok := strings.CutPrefix(spec, "//"); ok {
		return absolute(rest)
	}
	if rest, ok := strings.CutPrefix(spec, "~/"); ok {
		return homePath(), rest
	}
	if rest, ok := strings.CutPrefix(spec, "/"); ok {
		return l.base, rest
	}
	if folder.HasDrive(spec) {
		return absolute(access.Path(spec))
	}
	return access.Path(r.Caller.settingsFolder()), strings.TrimPrefix(spec, "./")
}

// absolute splits a path from the root. On Windows, Claude Code writes C:\x as /c/x.
func absolute(path string) (base, rest string) {
	drive, below, _ := strings.Cut(path, "/")
	drive = strings.TrimSuffix(drive, ":")
	if runtime.GOOS == "windows" && len(drive) == 1 {
		return strings.ToUpper(drive) + ":", below
	}
	return access.Root, path
}

func homePath() string {
	home, _ := os.UserHomeDir()
	return access.Real(access.Path(home))
}

// forbidPath caps what a Read or Edit rule names. Such rules are written as in
// a .gitignore file: a single name matches at any depth, and one that starts
// with ! spares what it matches from the patterns of its list, which begin at first.
func (r *Rights) forbidPath(spec string, l layer, level access.Level, first int) {
	spec, spares := strings.CutPrefix(spec, "!")
	base, glob := r.anchor(spec, l)
	anchored := strings.HasPrefix(spec, "/") || strings.HasPrefix(spec, "~/") || folder.HasDrive(spec)
	glob = strings.TrimSuffix(strings.TrimSuffix(glob, "/**"), "/")
	if !spares && !access.HasWildcard(glob) {
		r.capPath(access.Join(base, glob), level)
	}
	if !anchored && !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	if glob == "" {
		return
	}
	pattern := access.NewPattern(base, glob, level)
	pattern.Base = access.Real(pattern.Base)
	if !spares {
		r.Patterns = append(r.Patterns, pattern)
		return
	}
	for i := first; i < len(r.Patterns); i++ {
		if earlier := &r.Patterns[i]; earlier.Level == level {
			earlier.Spare(pattern)
		}
	}
}

// capPath caps a path that is named in full. A file that may not be read is left
// out while it does not exist, since a sandbox would put an empty one in its place.
func (r *Rights) capPath(path string, level access.Level) {
	if level != access.None || access.Exists(path) {
		r.Files = r.Files.Cap(access.Entry{Path: access.Real(path), Level: level})
	}
}

// addSandbox takes on the paths that Claude Code's sandbox closes to commands.
func (r *Rights) addSandbox(all layers) {
	readable := access.Everything()
	for _, l := range all {
		for _, path := range l.list("sandbox.filesystem.allowRead") {
			readable = append(readable, access.Entry{Path: sandboxPath(path, l), Level: access.Write})
		}
		hidden := append(l.list("sandbox.filesystem.denyRead"), l.list("sandbox.credentials.files.#.path")...)
		for _, path := range hidden {
			full := sandboxPath(path, l)
			if access.HasWildcard(path) {
				r.Patterns = append(r.Patterns, access.FullPattern(full, access.None))
			} else {
				readable = append(readable, access.Entry{Path: full, Level: access.None})
			}
		}
		for _, path := range l.list("sandbox.filesystem.denyWrite") {
			full := sandboxPath(path, l)
			if access.HasWildcard(path) {
				r.Patterns = append(r.Patterns, access.FullPattern(full, access.Read))
			} else {
				r.capPath(full, access.Read)
			}
		}
	}
	r.Files = r.Files.Intersect(readable)
}

// sandboxPath resolves a path in the sandbox's settings. Unlike in a rule, /x is absolute.
func sandboxPath(path string, l layer) string {
	path = strings.TrimSuffix(path, "/**")
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		path = access.Join(homePath(), path[1:])
	case strings.HasPrefix(path, "/"):
		path = access.Join(absolute(strings.TrimLeft(path, "/")))
	case !filepath.IsAbs(path):
		path = access.Join(l.base, path)
	}
	return access.Real(access.Path(path))
}

// closeHome leaves only the working folders readable in the user's home.
func (r *Rights) closeHome(all layers) {
	project := layer{base: access.Path(r.Caller.settingsFolder())}
	files := append(access.Everything(),
		access.Entry{Path: homePath(), Level: access.None},
		access.Entry{Path: project.base, Level: access.Write})
	for _, l := range all {
		for _, dir := range l.list("permissions.additionalDirectories") {
			files = append(files, access.Entry{Path: sandboxPath(dir, project), Level: access.Write})
		}
	}
	r.Files = r.Files.Intersect(files)
}

// closeSensitiveFolders makes read-only what Claude Code asks about even when it
// accepts edits, since editors, Git and Claude Code itself run what is there.
// Jobs find the project's own .git and .claude closed in any case.
func (r *Rights) closeSensitiveFolders() {
	project := access.Path(r.Caller.settingsFolder())
	const editors = ".vscode,.idea,.husky"
	const nested = "{" + editors + ",.git,.claude,.mcp.json}"
	// With ** each write job would wait for a search of the whole project.
	for _, glob := range []string{"{" + editors + "}", "*/" + nested, "*/*/" + nested} {
		r.Patterns = append(r.Patterns, access.Pattern{
			Base:   project,
			Glob:   glob,
			Except: []string{"node_modules/**"},
			Level:  access.Read,
		})
	}
}
