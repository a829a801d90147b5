package sandbox

import (
	"cmp"
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/confedit"
)

// A profile is the permission profile of one job, in the site's paths.
type profile struct {
	files   access.Files
	globs   []string // of files that may not be read
	system  bool     // the system's own folders may be read
	network bool
	extends string
}

// applyProfile has Codex use a profile, and notes what that allows.
func (p *planner) applyProfile(prof profile) error {
	p.Allowed.Write = prof.files.Paths(access.Write)
	p.Allowed.Hidden = slices.Concat(prof.files.Paths(access.None), prof.globs)
	for _, path := range prof.files.Paths(access.Read) {
		if prof.files.At(access.Parent(path)) == access.Write {
			p.Allowed.ReadOnly = append(p.Allowed.ReadOnly, path)
		}
	}
	if prof.files.At(access.Root) == access.None {
		p.Allowed.Read = prof.files.Paths(access.Read)
	}
	p.Allowed.Network = prof.network

	if len(p.Allowed.Hidden) == 0 {
		// Without a closed path, a command that a rule allows would leave the sandbox.
		p.Flags = append(p.Flags, "--ignore-rules")
	} else if !p.canHide() {
		return refuse("%s may not be read, which Codex's unelevated sandbox on Windows cannot enforce; "+
			"set windows.sandbox to elevated", p.Allowed.Hidden[0])
	}
	if slices.Equal(prof.files, access.Files{{Path: access.Root, Level: access.Read}}) && len(prof.globs) == 0 {
		p.Flags = slices.Insert(p.Flags, 0, "-s", ReadOnly)
		return nil
	}
	if requirements := p.requirements(); requirements["allowed_permission_profiles"] != nil {
		return refuse("%s/requirements.toml lets Codex use only the permission profiles that it lists, "+
			"so the job's own limits cannot be set", p.site.System)
	}

	table := map[string]string{"filesystem": p.filesystemTable(prof)}
	if prof.network {
		table["network"] = "{enabled=true}"
	}
	if prof.extends != "" {
		table["extends"] = quote(prof.extends)
	}
	// No settings file can add to a profile whose name was made up a moment ago.
	name := "kedge-" + p.Job.ID
	p.set("default_permissions", name)
	p.set("permissions."+name, inline(table))
	return nil
}

// requirements are the administrator's, which Codex enforces itself.
func (p *planner) requirements() confedit.Table {
	requirements, _ := p.parse(p.site.System + "/requirements.toml")
	return requirements
}

// filesystemTable writes a profile's paths as Codex takes them.
func (p *planner) filesystemTable(prof profile) string {
	table := map[string]string{}
	workspace := map[string]string{}
	for _, e := range p.enforceable(prof.files) {
		level := quote(e.Level.String())
		rel, inside := access.Below(p.site.Dir, e.Path)
		switch {
		case e.Path == access.Root:
			table[":root"] = level
		case !access.HasWildcard(e.Path):
			table[e.Path] = level
		case inside && !access.HasWildcard(rel):
			// Codex would take a bracket in the folder's own name for a wildcard.
			workspace[cmp.Or(rel, ".")] = level
		case e.Level == access.None:
			prof.globs = append(prof.globs, escapeGlob(e.Path), escapeGlob(e.Path)+"/**")
		}
	}
	for _, glob := range prof.globs {
		table[glob] = quote(access.None.String())
		table["glob_scan_max_depth"] = "64" // Without one, Codex warns.
	}
	if len(workspace) > 0 {
		table[":workspace_roots"] = inline(workspace)
	}
	if prof.system {
		table[":minimal"] = quote(access.Read.String())
	}
	if p.OwnTemp {
		table[":tmpdir"] = quote(access.Write.String())
	}
	return inline(table)
}

// enforceable adds to files what Codex's sandbox needs in order to hold them.
func (p *planner) enforceable(files access.Files) access.Files {
	files = p.withPlainNames(files)
	all := slices.Concat(files, pins(files))

	// Codex starts its own program again inside the sandbox. From npm, that lies in the package's scope.
	program := strings.TrimSuffix(p.site.Program, "/codex/bin/codex.js")
	if files.At(program) == access.None {
		all = append(all, access.Entry{Path: program, Level: access.Read})
	}
	return all
}

// withPlainNames makes a folder read-only in place of a path in it whose name,
// such as [id], Codex would take for a pattern. It takes patterns only for denies.
func (p *planner) withPlainNames(files access.Files) access.Files {
	for _, path := range files.Paths(access.Read) {
		rel, inside := access.Below(p.site.Dir, path)
		if !inside || !access.HasWildcard(rel) {
			continue
		}
		for access.HasWildcard(rel) {
			rel = access.Parent(rel)
		}
		files = files.Cap(access.Entry{Path: access.Join(p.site.Dir, rel), Level: access.Read})
	}
	return files
}

// pins returns an entry for each writable folder above a closed path. Each
// command starts a new sandbox, so the path would be open to the next one if
// such a folder were renamed. A folder that has an entry cannot be.
func pins(files access.Files) []access.Entry {
	canBeRenamed := func(dir string) bool {
		return dir != access.Root && files.At(dir) == access.Write && files.At(access.Parent(dir)) == access.Write
	}
	var entries []access.Entry
	for _, path := range slices.Concat(files.Paths(access.None), files.Paths(access.Read)) {
		for dir := access.Parent(path); canBeRenamed(dir); dir = access.Parent(dir) {
			entries = append(entries, access.Entry{Path: dir, Level: access.Write})
		}
	}
	return entries
}

// escapeGlob returns the glob that matches only path.
func escapeGlob(path string) string {
	return strings.NewReplacer("[", "[[]", "]", "[]]", "*", "[*]", "?", "[?]", "{", "[{]", "}", "[}]").Replace(path)
}
