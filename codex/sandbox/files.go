package sandbox

import (
	"os"
	"path/filepath"
	"slices"

	"kedge/internal/access"
	"kedge/internal/grammar"
)

// limitFiles works out which files the job may read and write.
func (p *planner) limitFiles() error {
	p.distrustProjects()
	user, err := p.readUserLimits()
	if err != nil {
		return err
	}
	if p.Sandbox == FullAccess {
		if p.Rights.Unconfined && !p.Rights.Limited() && user.profile == "" {
			p.Flags = append(p.Flags, "-s", FullAccess)
			p.Allowed.Write = []string{access.Root}
			p.Allowed.Network = true
			return nil
		}
		p.Sandbox = WorkspaceWrite
	}

	own, globs, err := p.ownLimits()
	if err != nil {
		return err
	}
	files := p.asked().Intersect(user.files).Intersect(p.translate(own))
	files = files.Cap(p.siteCaps(own)...)
	if files.At(p.site.Dir) == access.None && len(files.Paths(access.Write)) == 0 {
		return refuse("%s may not be read, by this conversation's limits or the user's in Codex", p.site.Dir)
	}
	if p.writes() && len(files.Paths(access.Write)) == 0 {
		return refuse("nothing in %s may be written, by this conversation's limits or by default_permissions or sandbox_mode in Codex's settings", p.site.Dir)
	}

	prof := profile{
		files:   files,
		globs:   slices.Concat(user.globs, globs),
		system:  user.system || p.Rights.System,
		network: user.network && p.writes() && !p.forModel(),
	}
	if prof.network {
		prof.extends = user.profile // It may say which domains can be reached.
	}
	p.OwnTemp = p.writes() && p.forModel()
	p.prefaceInstructions(prof)
	return p.applyProfile(prof)
}

// asked is the most that the request itself could need, in the site's paths.
func (p *planner) asked() access.Files {
	files := access.Files{{Path: access.Root, Level: access.Read}}
	switch {
	case !p.writes():
		return files
	case p.forModel():
		return append(files, access.Entry{Path: p.site.Dir, Level: access.Write})
	}
	return access.Everything()
}

// maxMatches is how many paths a pattern is spelled out as. The profile travels
// on a command line, which Windows limits to 32,000 characters.
const maxMatches = 100

// ownLimits returns the limits that lie on this side: the caller's, those of the
// conversation's rules, and kedge's own. Patterns are spelled out as the paths
// that match now, since Codex would search the project again for each command.
func (p *planner) ownLimits() (files access.Files, globs []string, err error) {
	caps := p.bannedPaths()
	for i, matches := range access.Find(p.Rights.Patterns, p.projects()...) {
		pattern := p.Rights.Patterns[i]
		if pattern.Level == access.Read {
			matches = slices.DeleteFunc(matches, func(path string) bool { return !p.writes() || !access.Covers(p.dir, path) })
		}
		switch {
		case len(matches) <= maxMatches:
			for _, path := range matches {
				caps = append(caps, access.Entry{Path: access.Real(path), Level: pattern.Level})
			}
		case pattern.Level == access.None && pattern.Base != access.Root:
			glob := access.Join(escapeGlob(p.there(pattern.Base)), pattern.Glob)
			globs = append(globs, glob, glob+"/**")
		default:
			return nil, nil, refuse("this conversation's limit on %s matches %d paths, and Codex can be given %d; choose a smaller folder, or name folders in the rule",
				pattern.Glob, len(matches), maxMatches)
		}
	}
	settings, err := p.settingsCaps()
	if err != nil {
		return nil, nil, err
	}
	files = p.Rights.Files.Cap(slices.Concat(caps, settings)...)
	return p.settle(files.Intersect(p.withoutStore())), globs, nil
}

// projects lists the folders that the job and its caller work in. A home is too large to be one.
func (p *planner) projects() []string {
	home, _ := os.UserHomeDir()
	projects := []string{p.project, access.Path(p.Rights.Folder), access.Path(p.Rights.Caller.Project)}
	return slices.DeleteFunc(projects, func(dir string) bool { return access.Covers(dir, access.Real(access.Path(home))) })
}

// bannedPaths returns the existing paths that a firm rule closes outright, so
// that a script is held to it too. The hook checks everything else.
func (p *planner) bannedPaths() []access.Entry {
	var caps []access.Entry
	for _, rule := range p.Bans.Rules {
		for _, ban := range rule.Bans {
			if !rule.Firm || len(rule.Permits) > 0 || len(ban.Except) > 0 {
				continue
			}
			for _, name := range ban.Objects {
				path := access.Join(p.project, name)
				if !filepath.IsLocal(name) || !access.Exists(path) || access.Covers(path, p.dir) {
					continue
				}
				switch ban.Act {
				case grammar.Read:
					caps = append(caps, access.Entry{Path: access.Real(path), Level: access.None})
				case grammar.Change:
					caps = append(caps, access.Entry{Path: access.Real(path), Level: access.Read})
				}
			}
		}
	}
	return caps
}

// translate gives this side's limits the site's paths. What the site cannot reach needs none.
func (p *planner) translate(own access.Files) access.Files {
	var files access.Files
	for _, e := range own {
		e.Path = p.there(e.Path)
		if e.Path != "" {
			files = append(files, e)
		}
	}
	return files
}
