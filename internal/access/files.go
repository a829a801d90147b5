// Package access says how far files may be used, and finds the narrowest of
// several such limits. It knows nothing of hosts or of who is asking.
//
// Paths are absolute and clean, with forward slashes: /home/me or C:/Users/me.
package access

import (
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"kedge/internal/folder"
)

// A Level is what may be done with a file. Each includes those before it.
type Level int

// The levels, narrowest first.
const (
	None Level = iota
	Read
	Write
)

// ParseLevel reads a level as Codex names it. A name that it does not know allows nothing.
func ParseLevel(name string) Level {
	switch name {
	case "write":
		return Write
	case "read":
		return Read
	}
	return None
}

// String returns Codex's name for the level.
func (l Level) String() string { return [...]string{None: "deny", Read: "read", Write: "write"}[l] }

// Root stands for every path, on any drive.
const Root = "/"

// An Entry gives a level to a path and to everything below it.
type Entry struct {
	Path  string
	Level Level
}

// Files gives each path the level of the nearest entry at or above it. A path
// that no entry covers has the level None.
type Files []Entry

// Everything is the Files that limits nothing.
func Everything() Files { return Files{{Root, Write}} }

// At returns the level of a path. Of two entries for one path, the narrower counts.
func (f Files) At(path string) Level {
	var nearest Entry
	for _, e := range f {
		if !Covers(e.Path, path) {
			continue
		}
		if len(e.Path) > len(nearest.Path) || (len(e.Path) == len(nearest.Path) && e.Level < nearest.Level) {
			nearest = e
		}
	}
	return nearest.Level
}

// Intersect returns the Files that allows only what both f and other allow.
func (f Files) Intersect(other Files) Files {
	return rebuild(slices.Concat(f, other), func(path string) Level {
		return min(f.At(path), other.At(path))
	})
}

// Cap returns f with nothing at or below a cap's path allowed more than its level.
func (f Files) Cap(caps ...Entry) Files {
	return rebuild(slices.Concat(f, caps), func(path string) Level {
		level := f.At(path)
		for _, c := range caps {
			if Covers(c.Path, path) {
				level = min(level, c.Level)
			}
		}
		return level
	})
}

// rebuild gives the entries' paths new levels. It returns them with each folder
// before its contents, and without those that change nothing.
func rebuild(entries []Entry, level func(path string) Level) Files {
	slices.SortStableFunc(entries, func(a, b Entry) int { return len(a.Path) - len(b.Path) })
	var files Files
	for _, e := range entries {
		e.Level = level(e.Path)
		if e.Level != files.At(e.Path) {
			files = append(files, e)
		}
	}
	return files
}

// Paths lists the paths of the entries that have a level.
func (f Files) Paths(level Level) []string {
	var paths []string
	for _, e := range f {
		if e.Level == level {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// Path spells a path of this system, or of Windows, as this package takes it.
func Path(native string) string {
	native = filepath.ToSlash(native)
	if folder.HasDrive(native) || strings.HasPrefix(native, `\\`) {
		native = strings.ReplaceAll(native, `\`, "/")
	}
	if share, ok := strings.CutPrefix(native, "//"); ok {
		return "/" + path.Clean("/"+share)
	}
	return path.Clean(native)
}

// Join is path.Join that keeps the two slashes with which a share begins.
func Join(dir, below string) string {
	return Path(strings.TrimSuffix(dir, "/") + "/" + below)
}

// Parent returns the folder that holds a path. Root is its own parent.
func Parent(path string) string {
	if last := strings.LastIndex(path, "/"); last > 0 {
		return path[:last]
	}
	return Root
}

// Covers reports whether path is dir or lies below it.
func Covers(dir, path string) bool {
	_, ok := Below(dir, path)
	return ok
}

// Below returns path relative to dir, which is "" for dir itself, and whether dir covers it.
func Below(dir, path string) (rel string, ok bool) {
	if dir == Root {
		return strings.TrimPrefix(path, "/"), true
	}
	if len(path) < len(dir) || (len(path) > len(dir) && path[len(dir)] != '/') {
		return "", false
	}
	head := path[:len(dir)]
	if head == dir || (ignoresCase(dir) && strings.EqualFold(head, dir)) {
		return strings.TrimPrefix(path[len(dir):], "/"), true
	}
	return "", false
}

// ignoresCase reports whether a path is on a Windows drive, by either of its names, or on macOS.
func ignoresCase(path string) bool {
	drive, mounted := strings.CutPrefix(path, "/mnt/")
	mounted = mounted && (len(drive) == 1 || strings.Index(drive, "/") == 1)
	return mounted || folder.HasDrive(path) || runtime.GOOS == "darwin"
}

// Move returns path as it would be if the folder from were at to, and whether it lies in from.
func Move(path, from, to string) (string, bool) {
	rel, ok := Below(from, path)
	if !ok {
		return path, false
	}
	return Join(to, rel), true
}

// Copied returns f for when the folder from has a copy at to. What holds for a
// path in from holds for the same path in the copy as well.
func (f Files) Copied(from, to string) Files {
	files := slices.DeleteFunc(slices.Clone(f), func(e Entry) bool { return Covers(to, e.Path) })
	files = append(files, Entry{to, f.At(from)})
	for _, e := range f {
		if path, inside := Move(e.Path, from, to); inside {
			files = append(files, Entry{path, e.Level})
		}
	}
	return files.Cap()
}
