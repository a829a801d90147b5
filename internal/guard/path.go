package guard

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kedge/internal/text"
)

// Paths are handled as text with forward slashes, whatever system kedge runs
// on: a hook in WSL meets Windows paths, and one on Windows meets Git Bash's.

// maxEntries bounds how much of the file system is listed for one call.
const maxEntries = 4000

// A place is the project in which a call is made.
type place struct {
	project string
	home    string
	// budget is how many more directory entries may be listed.
	budget int
	// found remembers which folders the project was searched for, and the answers.
	found map[string]bool
}

func newPlace(project string) *place {
	home, _ := os.UserHomeDir() // without one, paths that start with ~ match nothing
	return &place{project: clean(project), home: clean(home), budget: maxEntries}
}

// clean gives a path forward slashes and removes its dots.
func clean(name string) string {
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "//?/")
	switch {
	case name == "":
		return ""
	case strings.HasPrefix(name, "//") && !strings.HasPrefix(name, "///"): // a network share
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}

func isWindowsPath(name string) bool {
	return hasDrive(name) || strings.HasPrefix(name, "//")
}

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && text.IsLetter(name[0]) && (len(name) == 2 || name[2] == '/')
}

func isAbsolute(name string) bool { return strings.HasPrefix(name, "/") || hasDrive(name) }

// resolve makes a path absolute, and spells it as the project's path is
// spelled. It returns "" for a relative path if dir is "".
func (p *place) resolve(dir, name string) string {
	name = clean(name)
	switch {
	case name == "~" || strings.HasPrefix(name, "~/"):
		return clean(p.home + name[1:])
	case isAbsolute(name):
		return p.respell(name)
	case dir == "":
		return ""
	}
	return clean(strings.TrimSuffix(dir, "/") + "/" + name)
}

// respell translates between C:/x, WSL's /mnt/c/x and Git Bash's /c/x.
func (p *place) respell(name string) string {
	if hasDrive(name) && strings.HasPrefix(p.project, "/mnt/") {
		return "/mnt/" + strings.ToLower(name[:1]) + name[2:]
	}
	if rest := strings.TrimPrefix(name, "/mnt"); hasDrive(p.project) && len(rest) >= 2 && rest[0] == '/' {
		if drive := rest[1:2] + ":" + rest[2:]; hasDrive(drive) {
			return drive
		}
	}
	return name
}

// within returns the part of a path that lies below dir. Letter case is
// ignored, as it is on Windows and macOS.
func within(dir, name string) (rest string, ok bool) {
	if dir == "" {
		return "", false
	}
	dir = strings.TrimSuffix(dir, "/")
	if len(name) < len(dir) || !strings.EqualFold(name[:len(dir)], dir) {
		return "", false
	}
	if len(name) == len(dir) {
		return ".", true
	}
	return strings.CutPrefix(name[len(dir):], "/")
}

// shorten makes a path relative if it lies in the project.
func (p *place) shorten(name string) string {
	if rest, ok := within(p.project, name); ok {
		return rest
	}
	return name
}

// isScratch reports whether a path outside the project is a device or lies in
// a folder for temporary files.
func (p *place) isScratch(name string) bool {
	if strings.Contains(strings.ToLower(name), "/appdata/local/temp/") {
		return true
	}
	if _, ok := within(p.home, name); ok && p.home != "/" {
		return false
	}
	folders := []string{"/tmp", "/dev", "/var/tmp", "/var/folders", "/private/tmp", "/private/var/folders", clean(os.TempDir())}
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, ok := within(folder, name)
		return ok
	})
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// under lists what lies in a folder, at any depth, as far as the budget goes.
// It does not look into caches and installed packages.
func (p *place) under(folder string) []string {
	var found []string
	// A folder that cannot be read is passed over, so the walk has no error.
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		p.budget--
		switch {
		case p.budget < 0:
			return fs.SkipAll
		case err != nil:
			return nil
		case entry.IsDir() && (entry.Name() == ".git" || isDisposable(entry.Name())):
			return fs.SkipDir
		case name != folder:
			found = append(found, filepath.ToSlash(name))
		}
		return nil
	})
	return found
}

// glob lists the paths that an absolute pattern matches, as far as the budget goes.
func (p *place) glob(pattern string) []string {
	if !hasWildcard(pattern) {
		if exists(pattern) {
			return []string{pattern}
		}
		return nil
	}
	parent, last := path.Split(pattern)
	var found []string
	for _, folder := range p.glob(clean(parent)) {
		if p.budget <= 0 {
			break
		}
		entries, _ := os.ReadDir(folder) // what cannot be read matches nothing
		p.budget -= len(entries) + 1
		for _, entry := range entries {
			hidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(last, ".")
			if matched, _ := path.Match(last, entry.Name()); matched && !hidden {
				found = append(found, strings.TrimSuffix(folder, "/")+"/"+entry.Name())
			}
		}
	}
	return found
}

func hasWildcard(name string) bool { return strings.ContainsAny(name, "*?") }
