package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kedge/internal/grammar"
	"kedge/internal/host"
)

// A file is a path made ready for matching.
type file struct {
	absolute string
	// relative is in lower case. It starts at the project, or for a file
	// outside it at the nearest folder that holds both.
	relative string
	outside  bool
}

// covers reports whether a ban on files speaks of an absolute path.
func (p *place) covers(ban grammar.Ban, name string) bool {
	f := p.file(name)
	if slices.ContainsFunc(ban.Except, func(pattern string) bool { return p.matches(pattern, f, anyDepth) }) {
		return false
	}
	if len(ban.Except) > 0 && hasWildcard(name) {
		return false // the files are not known, and may all be exceptions
	}
	if len(ban.Objects) > 0 {
		return slices.ContainsFunc(ban.Objects, func(pattern string) bool { return p.matches(pattern, f, topFirst) })
	}
	if p.isExempt(f) || hasSegment(f.relative, isDisposable) {
		return false
	}
	// "Only change the backend" says nothing that can be checked in a project
	// that has no such folder.
	return len(ban.Except) == 0 || slices.ContainsFunc(ban.Except, p.canFind)
}

func (p *place) file(name string) file {
	if rest, ok := within(p.project, name); ok {
		return file{absolute: name, relative: trimWorktree(strings.ToLower(rest))}
	}
	f := file{absolute: name, relative: strings.ToLower(strings.TrimLeft(name, "/")), outside: true}
	for dir := path.Dir(p.project); len(dir) > 1; dir = path.Dir(dir) {
		if rest, ok := within(dir, name); ok {
			f.relative = strings.ToLower(rest)
			break
		}
	}
	return f
}

// trimWorktree makes a path in a worktree that is kept inside the project, such
// as .worktrees/fix/main.go, relative to that worktree.
func trimWorktree(relative string) string {
	_, rest, found := strings.Cut(relative, "worktrees/")
	if _, inner, nested := strings.Cut(rest, "/"); found && nested && relative[0] == '.' {
		return inner
	}
	return relative
}

// isExempt reports whether a file is covered only by a rule that gives its full path.
func (p *place) isExempt(f file) bool {
	return (f.outside && p.isScratch(f.absolute)) || host.OwnsFile(f.absolute)
}

// A reach says where in the project a relative pattern is looked for.
type reach int

const (
	// topFirst takes "config/" for the folder at the top of the project if there
	// is one, and otherwise for any folder of that name.
	topFirst reach = iota
	anyDepth
)

// matches reports whether a file is one that a pattern names, or lies under one.
func (p *place) matches(pattern string, f file, where reach) bool {
	if strings.HasPrefix(pattern, "<") {
		return isOfKind(pattern, f) && !p.isExempt(f)
	}
	folderOnly := strings.HasSuffix(pattern, "/")
	name := clean(pattern)
	if isAbsolute(name) || name == "~" || strings.HasPrefix(name, "~/") || strings.HasPrefix(name, "../") {
		if matchesFrom(strings.ToLower(p.resolve(p.project, name)), strings.ToLower(f.absolute)) {
			return true
		}
		// People also write /src for the project's src.
		return !f.outside && matchesFrom(strings.ToLower(name[1:]), f.relative)
	}
	glob := strings.ToLower(name)
	if !f.outside && matchesFrom(glob, f.relative) {
		return !p.isExempt(f)
	}
	if !matchesBelow(glob, f.relative, f.outside) || p.isExempt(f) {
		return false
	}
	if where == topFirst && isFolder(p.project+"/"+name) {
		return false
	}
	isItself := matchesGlob(path.Base(glob), path.Base(f.relative))
	return !folderOnly || !isItself || isFolder(f.absolute)
}

// matchesFrom reports whether a glob matches a path or one of the folders above it.
func matchesFrom(glob, name string) bool {
	if !isGlob(glob) {
		_, ok := within(glob, name)
		return ok
	}
	return matchesGlob(glob+"/**", name)
}

// matchesBelow is matchesFrom for a glob that may start further down the path.
func matchesBelow(glob, name string, orAtTop bool) bool {
	for more := true; more; orAtTop = true {
		if orAtTop && matchesFrom(glob, name) {
			return true
		}
		_, name, more = strings.Cut(name, "/")
	}
	return false
}

// isGlob leaves out square brackets, which in a rule are more often part of a
// name, as in app/[id]/page.tsx.
func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?{") }

func matchesGlob(glob, name string) bool {
	if !isGlob(glob) {
		return glob == name
	}
	matched, _ := doublestar.Match(glob, name) // a malformed glob matches nothing
	return matched
}

// canFind reports whether a pattern names something in this project. A file's
// name is taken on trust, since the file may be yet to be written.
func (p *place) canFind(pattern string) bool {
	if !strings.HasSuffix(pattern, "/") || exists(p.resolve(p.project, pattern)) {
		return true
	}
	glob := strings.ToLower(strings.Trim(clean(pattern), "/"))
	if found, ok := p.found[glob]; ok {
		return found
	}
	search := newPlace(p.project) // with a budget of its own
	found := slices.ContainsFunc(search.under(p.project), func(name string) bool {
		return matchesBelow(glob, p.file(name).relative, true)
	})
	if p.found == nil {
		p.found = map[string]bool{}
	}
	p.found[glob] = found
	return found
}

// hasSegment reports whether any name in a path passes a test.
func hasSegment(name string, test func(string) bool) bool {
	for segment := range strings.SplitSeq(name, "/") {
		if test(segment) {
			return true
		}
	}
	return false
}
