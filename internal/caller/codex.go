package caller

import (
	"cmp"
	"fmt"
	"os"

	"github.com/tidwall/gjson"

	"kedge/internal/access"
	"kedge/internal/host"
	"kedge/internal/proc"
)

// A CodexSetup is what a calling Codex was started with, beyond the user's config.toml.
type CodexSetup struct {
	Provider  string   // its id; "": not known
	Model     string   // "": not known
	Profile   string   // as given to -p
	Overrides []string // as given to -c, each KEY=VALUE
}

// addSandboxProfile takes on the limits of a calling Codex.
func (r *Rights) addSandboxProfile() error {
	c := r.Caller
	flags := commandLine(proc.Args(c.process))
	r.Codex = &CodexSetup{
		Provider:  c.transcript.Provider(),
		Model:     c.modelName,
		Profile:   flags.last("-p", "--profile"),
		Overrides: flags.values("-c", "--config"),
	}
	r.Servers = []string{AllServers} // A job has the same ones as its caller.

	profile := gjson.Parse(c.sandbox)
	if !profile.IsObject() {
		profile = gjson.Parse(c.transcript.Profile())
	}
	r.Unconfined = profile.Get("type").Str == "disabled" || (!profile.Exists() && c.Mode == host.ModeFullAccess)
	r.Sandboxed = !r.Unconfined
	r.WebSearch = r.Unconfined
	if profile.Get("file_system.type").Str != "restricted" {
		return nil
	}
	r.Files = nil
	for _, entry := range profile.Get("file_system.entries").Array() {
		if err := r.addProfileEntry(entry); err != nil {
			return err
		}
	}
	if len(r.Files.Paths(access.Write)) == 0 {
		r.NoWriting = planning
	}
	return nil
}

func (r *Rights) addProfileEntry(entry gjson.Result) error {
	level := access.ParseLevel(entry.Get("access").Str)
	path := entry.Get("path")
	var where string
	switch cmp.Or(path.Get("value.kind").Str, path.Get("type").Str) {
	case "path":
		where = path.Get("path").Str
	case "glob_pattern":
		r.Patterns = append(r.Patterns, access.FullPattern(access.Path(path.Get("pattern").Str), level))
	case "root":
		where = access.Root
	case "minimal":
		r.System = level != access.None
	case "project_roots":
		where = access.Join(access.Path(r.Caller.settingsFolder()), path.Get("value.subpath").Str)
	case "slash_tmp":
		where = "/tmp"
	case "tmpdir":
		where = os.Getenv("TMPDIR")
	default:
		if level != access.Write {
			return fmt.Errorf("this Codex's permission profile limits %s, which kedge cannot carry over to a job", path.Raw)
		}
	}
	// Codex lists folders such as .git whether or not they exist, and closes them to a job too.
	skipped := entry.Get("missing_path_behavior").Str == "skip" && !access.Exists(where)
	if where != "" && !skipped {
		r.Files = append(r.Files, access.Entry{Path: access.Real(access.Path(where)), Level: level})
	}
	return nil
}
