package sandbox

import (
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
		return refuse("nothing in %s may be written, by this conversation's limits or rules, "+
			"or by default_permissions or sandbox_mode in Codex's settings", p.site.Dir)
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
	p.profile = prof
	p.watchLinks(files)
	p.prefaceInstructions()
	p.prefacePathspecs()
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

// ownLimits returns the limits that lie on this side: the caller's, those of the
// conversation's rules, and kedge's own.
func (p *planner) ownLimits() (files access.Files, globs []string, err error) {
	matches, globs, err := p.spellOutPatterns()
	if err != nil {
		return nil, nil, err
	}
	caps := slices.Concat(matches, p.settingsCaps(), p.bannedPaths(p.project))
	if p.Job.Worktree != "" {
		caps = append(caps, p.bannedPaths(p.origin.project)...)
	}
	files = p.Rights.Files.Cap(caps...)
	return p.settle(files.Intersect(p.withoutStore())), globs, nil
}

// closeAs returns the cap for what a path leads to, and notes the path for [planner.watchLinks].
func (p *planner) closeAs(path string, level access.Level) access.Entry {
	p.closed = append(p.closed, path)
	return access.Entry{Path: access.Real(path), Level: level}
}

// bannedPaths returns the existing paths in a project that a firm rule closes
// outright, so that a script is held to it too. The hook checks everything else.
func (p *planner) bannedPaths(project string) []access.Entry {
	var caps []access.Entry
	for _, rule := range p.Bans.Rules {
		for _, ban := range rule.Bans {
			if !rule.Firm || len(rule.Permits) > 0 || len(ban.Except) > 0 {
				continue
			}
			for _, name := range ban.Objects {
				path := access.Join(project, name)
				if !filepath.IsLocal(name) || !access.Exists(path) || path == project {
					continue
				}
				switch ban.Act {
				case grammar.Read:
					caps = append(caps, p.closeAs(path, access.None))
				case grammar.Change:
					caps = append(caps, p.closeAs(path, access.Read))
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
