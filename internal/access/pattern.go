package access

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Pattern caps the level of the paths that match it, and of all below them.
// Letter case is ignored.
type Pattern struct {
	Base   string   // the folder that Glob counts from
	Glob   string   // ** stands for any number of folders
	Except []string // globs of the paths that are spared
	Level  Level
}

// NewPattern takes the folders at the start of glob that have no wildcard into the base.
func NewPattern(base, glob string, level Level) Pattern {
	fixed, rest := doublestar.SplitPattern(glob)
	return Pattern{Base: Join(base, fixed), Glob: rest, Level: level}
}

// FullPattern returns the pattern for a glob that starts at a root.
func FullPattern(glob string, level Level) Pattern {
	fixed, rest := doublestar.SplitPattern(glob)
	return Pattern{Base: Real(fixed), Glob: rest, Level: level}
}

// Spare makes the pattern leave out the paths that other matches.
func (p *Pattern) Spare(other Pattern) {
	if rel, ok := Below(p.Base, other.Base); ok {
		p.Except = append(p.Except, strings.TrimPrefix(rel+"/"+other.Glob, "/"))
	} else if other.Floats() && Covers(other.Base, p.Base) {
		p.Except = append(p.Except, other.Glob)
	}
}

// HasWildcard reports whether a name would be read as a pattern.
func HasWildcard(name string) bool { return strings.ContainsAny(name, "*?[]") }

// Floats reports whether the pattern matches at any depth below its base.
func (p Pattern) Floats() bool { return strings.HasPrefix(p.Glob, "**/") }

// Covers reports whether the pattern matches path or a folder above it.
func (p Pattern) Covers(path string) bool {
	for ; path != Root && Covers(p.Base, path); path = Parent(path) {
		if p.matches(path) {
			return true
		}
	}
	return false
}

func (p Pattern) matches(path string) bool {
	rel, ok := Below(p.Base, path)
	if !ok || rel == "" {
		return false
	}
	rel = strings.ToLower(rel)
	match := func(glob string) bool { return doublestar.MatchUnvalidated(strings.ToLower(glob), rel) }
	return match(p.Glob) && !slices.ContainsFunc(p.Except, match)
}

// farDepth is how many folders deep ** looks outside the project. A whole home
// or disk would take minutes.
const farDepth = 3

// Find returns, for each pattern, the existing paths that it matches. It looks
// everywhere in the projects, and farDepth deep in other folders.
func Find(patterns []Pattern, projects ...string) [][]string {
	found := make([][]string, len(patterns))
	depths := map[string]int{} // how deep to look in each folder
	for _, p := range patterns {
		depth := strings.Count(p.Glob, "/") + 1
		if strings.Contains(p.Glob, "**") {
			depth = max(depth, farDepth)
			for _, project := range projects {
				if Covers(project, p.Base) {
					depth = unlimited
				} else if Covers(p.Base, project) {
					depths[project] = unlimited
				}
			}
		}
		depths[p.Base] = max(depths[p.Base], depth)
	}
	for top, depth := range depths {
		walk(top, depth, func(path string) (enter bool) {
			enter = true
			for i, p := range patterns {
				if p.matches(path) {
					found[i] = append(found[i], path)
					enter = enter && p.Level != None
				}
			}
			return enter
		})
	}
	for i := range found {
		slices.Sort(found[i])
		found[i] = slices.Compact(found[i])
	}
	return found
}

const unlimited = 1 << 16

// walk visits what lies up to depth folders below dir. It follows no links.
func walk(dir string, depth int, visit func(path string) (enter bool)) {
	entries, _ := os.ReadDir(filepath.FromSlash(dir + "/")) // What cannot be listed is closed to a job too.
	for _, entry := range entries {
		path := Join(dir, entry.Name())
		kernel := path == "/proc" || path == "/sys" || path == "/dev"
		if visit(path) && entry.IsDir() && depth > 1 && !kernel && entry.Name() != ".git" {
			walk(path, depth-1, visit)
		}
	}
}
