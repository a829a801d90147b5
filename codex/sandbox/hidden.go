package sandbox

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kedge/internal/access"
)

// hides reports whether the profile keeps a path from being read.
func (prof profile) hides(path string) bool {
	return prof.files.At(path) == access.None || slices.ContainsFunc(prof.globs, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
	})
}

// Hides reports whether the job may not read a path of the site. kedge must
// then not hand it that file's content either.
func (p Plan) Hides(path string) bool { return p.Sandbox != FullAccess && p.profile.hides(path) }

// prefacePathspecs tells a reviewer how to leave the hidden files out of a diff.
// Git takes such a file for changed, and gives up the whole diff if it is tracked.
func (p *planner) prefacePathspecs() {
	if !p.Job.Review {
		return
	}
	top := p.checkoutFolders()[0]
	globs := slices.Clone(p.profile.globs)
	for _, path := range p.profile.files.Paths(access.None) {
		globs = append(globs, escapeGlob(path))
	}
	var pathspecs []string
	for _, glob := range globs {
		if rel, inside := globBelow(top, glob); inside && rel != "" {
			// No quoting of a quote suits every shell.
			pathspecs = append(pathspecs, "':(top,exclude,glob)"+strings.ReplaceAll(rel, "'", "?")+"'")
		}
	}
	if len(pathspecs) > 0 {
		p.Preface += "Some files here are closed to you and are not under review. Git would fail on them or call them changed, " +
			"so end each `git diff` and `git status` with this:\n-- ':/' " + strings.Join(pathspecs, " ") + "\n\n"
	}
}

// globBelow returns the part of a glob that counts from dir, and whether it can
// match there: it starts in dir, or at any depth below a folder above dir.
func globBelow(dir, glob string) (rel string, ok bool) {
	dir = escapeGlob(dir)
	if rel, inside := access.Below(dir, glob); inside {
		return rel, true
	}
	base, rest, floats := strings.Cut(glob, "/**/")
	return "**/" + rest, floats && (base == "" || access.Covers(base, dir))
}
