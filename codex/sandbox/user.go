package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/confedit"
	"kedge/internal/folder"
)

// userLimits are what Codex's own settings allow a job, in the site's paths.
type userLimits struct {
	profile string // the permission profile that the settings choose, or ""
	files   access.Files
	globs   []string // of files that may not be read
	system  bool     // the system's own folders may be read, whatever files says
	network bool
}

// readUserLimits reads the limits in Codex's settings. A project's settings may
// narrow them. They widen them only for the user's own job, in a trusted project.
func (p *planner) readUserLimits() (userLimits, error) {
	limits, err := p.limitsIn(p.config)
	if err != nil {
		return limits, err
	}
	config := p.config
	folders := p.checkoutFolders()
	for _, dir := range folders {
		layer, _ := p.parse(dir + "/.codex/config.toml") // Codex reports a mistake in one that it loads.
		if len(layer) == 0 || dir+"/.codex" == p.site.CodexHome {
			continue
		}
		config = merged(config, layer)
		theirs, err := p.limitsIn(config)
		if err != nil {
			return limits, err
		}
		if !p.forModel() && cmp.Or(p.trustIn(dir), p.trustIn(folders[0])) == "trusted" {
			limits = theirs
			continue
		}
		limits.files = limits.files.Intersect(theirs.files)
		limits.globs = append(limits.globs, theirs.globs...)
		limits.system = limits.system || theirs.system
		limits.network = limits.network && theirs.network
	}
	return limits, nil
}

// trustIn returns the trust_level that the user gave a folder, or "".
func (p *planner) trustIn(dir string) string {
	for key, project := range confedit.Find[confedit.Table](p.config, "projects") {
		if rel, ok := access.Below(access.Path(key), dir); ok && rel == "" {
			return confedit.Find[string](project, "trust_level")
		}
	}
	return ""
}

// Codex's built-in permission profiles.
const (
	readOnlyProfile  = ":read-only"
	workspaceProfile = ":workspace"
	fullProfile      = ":" + FullAccess
)

// limitsIn returns the limits in one set of settings. Those are written for the
// user's checkout, so a job in a worktree gets them there and in its copy alike.
func (p *planner) limitsIn(config confedit.Table) (userLimits, error) {
	limits, err := p.limitsAsWritten(config)
	if err != nil || p.Job.Worktree == "" {
		return limits, err
	}
	from := p.there(access.Path(p.Job.Checkout))
	to := p.there(access.Path(p.Job.Worktree))
	if from == "" {
		return limits, refuse("WSL (%s) cannot reach %s", p.site.Distro, p.Job.Checkout)
	}
	limits.files = limits.files.Copied(from, to)
	for _, glob := range limits.globs {
		if rel, inside := globBelow(from, glob); inside {
			limits.globs = append(limits.globs, access.Join(escapeGlob(to), rel))
		}
	}
	return limits, nil
}

func (p *planner) limitsAsWritten(config confedit.Table) (userLimits, error) {
	name := confedit.Find[string](config, "default_permissions")
	if name == "" || name == workspaceProfile || name == fullProfile {
		return p.limitsWithoutProfile(config), nil
	}
	profile, err := resolveProfile(config, name, nil)
	if err != nil {
		return userLimits{}, err
	}
	limits := userLimits{profile: name, network: confedit.Find[bool](profile, "network", "enabled")}

	roots := p.workspaceRoots()
	for root, enabled := range confedit.Find[confedit.Table](profile, "workspace_roots") {
		if enabled == true {
			roots = append(roots, p.expand(root))
		}
	}
	filesystem := confedit.Find[confedit.Table](profile, "filesystem")
	for _, key := range slices.Sorted(maps.Keys(filesystem)) {
		below, nested := filesystem[key].(confedit.Table)
		if !nested {
			below = confedit.Table{".": filesystem[key]}
		}
		for sub, value := range below {
			level, isLevel := value.(string)
			if !isLevel {
				continue // It is an option, such as glob_scan_max_depth.
			}
			if key == ":minimal" {
				limits.system = access.ParseLevel(level) != access.None
			}
			for _, base := range p.basesOf(key, roots) {
				limits.add(base, sub, access.ParseLevel(level), !strings.HasPrefix(key, ":"))
			}
		}
	}
	return limits, nil
}

// add takes in one entry of a profile. A base that the user wrote may hold wildcards too.
func (l *userLimits) add(base, sub string, level access.Level, written bool) {
	isGlob := func(s string) bool { return access.HasWildcard(strings.TrimSuffix(s, "/**")) }
	path := strings.TrimSuffix(access.Join(base, sub), "/**")
	switch {
	case written && isGlob(base):
		l.globs = append(l.globs, access.Join(base, sub))
	case isGlob(sub):
		l.globs = append(l.globs, access.Join(escapeGlob(base), sub))
	default:
		l.files = append(l.files, access.Entry{Path: path, Level: level})
	}
}

// workspaceRoots are what :workspace_roots stands for in the user's profile. A
// model cannot shift them by choosing a folder: they are its own project's.
func (p *planner) workspaceRoots() []string {
	if !p.forModel() {
		return []string{p.startDir()}
	}
	var roots []string
	for _, own := range []string{p.origin.project, access.Path(p.Rights.Folder)} {
		if root := p.there(own); root != "" && root != "." {
			roots = append(roots, root)
		}
	}
	return roots
}

// startDir is the site's name for the job's folder in the user's own checkout.
func (p *planner) startDir() string {
	if p.Job.Worktree == "" {
		return p.site.Dir
	}
	return p.there(p.origin.dir)
}

// basesOf returns the folders that a key of a profile's filesystem table names.
func (p *planner) basesOf(key string, roots []string) []string {
	switch {
	case key == ":root":
		return []string{access.Root}
	case key == ":workspace_roots", key == ":project_roots":
		return roots
	case key == ":slash_tmp" && !p.site.Windows:
		return []string{"/tmp"}
	case key == ":tmpdir" && p.site.Temp != "":
		return []string{p.site.Temp}
	case strings.HasPrefix(key, ":"):
		return nil
	}
	return []string{p.expand(key)}
}

// expand makes a path from Codex's settings absolute.
func (p *planner) expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return access.Join(p.site.Home, path[1:])
	}
	path = access.Path(path)
	if strings.HasPrefix(path, "/") || folder.HasDrive(path) {
		return path
	}
	return access.Join(p.startDir(), path)
}

// resolveProfile returns a profile with those that it extends laid under it.
func resolveProfile(config confedit.Table, name string, extending []string) (confedit.Table, error) {
	switch name {
	case "":
		return nil, nil
	case readOnlyProfile:
		return confedit.Table{"filesystem": confedit.Table{":root": "read"}}, nil
	case workspaceProfile:
		return confedit.Table{"filesystem": confedit.Table{
			":root": "read", ":slash_tmp": "write", ":tmpdir": "write", ":workspace_roots": confedit.Table{".": "write"},
		}}, nil
	}
	profile := confedit.Find[confedit.Table](config, "permissions", name)
	if profile == nil || slices.Contains(extending, name) {
		return nil, refuse("Codex's settings choose the permission profile %q, which kedge cannot find in them", name)
	}
	parent, err := resolveProfile(config, confedit.Find[string](profile, "extends"), append(extending, name))
	return merged(parent, profile), err
}

// limitsWithoutProfile reads Codex's older settings. Their sandbox_mode is only
// the mode that Codex starts in, which the user overrides by asking to write.
func (p *planner) limitsWithoutProfile(config confedit.Table) userLimits {
	startsReadOnly := confedit.Find[string](config, "sandbox_mode") == ReadOnly
	if p.forModel() && p.Rights.Codex == nil && startsReadOnly {
		return userLimits{profile: readOnlyProfile, files: access.Files{{Path: access.Root, Level: access.Read}}}
	}
	if p.forModel() {
		return userLimits{files: access.Everything()}
	}
	options := confedit.Find[confedit.Table](config, "sandbox_workspace_write")
	keys := confedit.Strings(confedit.Find[confedit.List](options, "writable_roots"))
	keys = append(keys, ":workspace_roots")
	if !confedit.Find[bool](options, "exclude_slash_tmp") {
		keys = append(keys, ":slash_tmp")
	}
	if !confedit.Find[bool](options, "exclude_tmpdir_env_var") {
		keys = append(keys, ":tmpdir")
	}
	limits := userLimits{
		files:   access.Files{{Path: access.Root, Level: access.Read}},
		network: confedit.Find[bool](options, "network_access"),
	}
	for _, key := range keys {
		for _, path := range p.basesOf(key, p.workspaceRoots()) {
			limits.files = append(limits.files, access.Entry{Path: path, Level: access.Write})
		}
	}
	return limits
}
