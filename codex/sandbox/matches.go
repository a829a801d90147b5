package sandbox

import (
	"os"
	"slices"
	"strings"

	"kedge/internal/access"
)

// maxMatches is how many paths a pattern is spelled out as. The profile travels
// on a command line, which Windows limits to 32,000 characters.
const maxMatches = 100

// patterns returns those of the caller's patterns that can matter to the job.
func (p *planner) patterns() []access.Pattern {
	return slices.DeleteFunc(slices.Clone(p.Rights.Patterns), func(pattern access.Pattern) bool {
		return pattern.Level == access.Read && !p.writes()
	})
}

// spellOutPatterns returns caps for the paths that the caller's patterns match
// now, since Codex would search the project again for each command. A pattern
// that hides too many paths comes back among globs.
func (p *planner) spellOutPatterns() (caps []access.Entry, globs []string, err error) {
	patterns := p.patterns()
	for i, matches := range access.Find(patterns, p.projects()...) {
		pattern := patterns[i]
		if pattern.Level == access.Read {
			matches = p.writableAmong(matches)
		}
		switch {
		case len(matches) <= maxMatches:
			for _, path := range matches {
				caps = append(caps, p.closeAs(path, pattern.Level))
			}
		case pattern.Level == access.None && pattern.Base != access.Root:
			glob := access.Join(escapeGlob(p.there(pattern.Base)), pattern.Glob)
			globs = append(globs, glob, glob+"/**")
		default:
			return nil, nil, refuse("this conversation's limit on %s matches %d paths, and Codex can be given %d; "+
				"choose a smaller folder, or name folders in the rule",
				pattern.Glob, len(matches), maxMatches)
		}
	}
	return caps, globs, nil
}

// writableAmong returns the paths that would be open to the job's writing: those
// in its folder, and the folders above it. If they are too many, a folder of
// installed packages stands for all that it holds, as with each package.json.
func (p *planner) writableAmong(paths []string) []string {
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return !access.Covers(p.dir, path) && !access.Covers(path, p.dir)
	})
	if len(paths) <= maxMatches {
		return paths
	}
	for i, path := range paths {
		rel, _ := access.Below(p.dir, path)
		parts := strings.Split(rel, "/")
		if last := slices.IndexFunc(parts, holdsPackages); last >= 0 {
			paths[i] = access.Join(p.dir, strings.Join(parts[:last+1], "/"))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// holdsPackages reports whether a package manager installs into folders of that name.
func holdsPackages(name string) bool {
	return slices.Contains([]string{"node_modules", "site-packages", "vendor", "Pods"}, name)
}

// projects lists the folders that the job and its caller work in. A home is too large to be one.
func (p *planner) projects() []string {
	home, _ := os.UserHomeDir()
	projects := []string{p.project, access.Path(p.Rights.Folder), access.Path(p.Rights.Caller.Project)}
	return slices.DeleteFunc(projects, func(dir string) bool { return access.Covers(dir, access.Real(access.Path(home))) })
}
