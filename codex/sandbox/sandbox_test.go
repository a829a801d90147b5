//go:build unix

package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kedge/codex/launch"
	"kedge/internal/access"
	"kedge/internal/caller"
	"kedge/internal/confedit"
	"kedge/state"
	"kedge/state/statetest"
)

// A scene is a write job that a model asks for, in a scratch project.
type scene struct {
	*testing.T
	Request
	site launch.Site
}

func newScene(t *testing.T, projectName string) *scene {
	home := access.Real(t.TempDir())
	t.Setenv("HOME", home)
	dir := home + "/" + projectName
	s := &scene{T: t}
	s.Store = statetest.Open(t, home+"/store")
	s.Job = state.Job{ID: "j", Dir: dir, Sandbox: WorkspaceWrite}
	s.Rights = caller.Rights{Caller: caller.Caller{Model: true, Project: dir}, Folder: dir, Files: access.Everything()}
	s.site = launch.Site{
		Dir: dir, Home: home, CodexHome: home + "/.codex", System: "/etc/codex", Program: "/usr/bin/codex",
		Found: map[string]launch.File{}, Kedge: func() (string, error) { return "/usr/bin/kedge", nil },
	}
	s.touch("README", "../store/file")
	return s
}

func (s *scene) touch(names ...string) {
	for _, name := range names {
		path := filepath.Join(s.Job.Dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			s.Fatal(err)
		}
	}
}

func (s *scene) has(path, text string) { s.site.Found[path] = launch.File{Real: path, Text: text} }

func (s *scene) configure(text string) { s.has(s.site.CodexHome+"/config.toml", text) }

func (s *scene) asUser() {
	s.Rights = caller.Rights{Files: access.Everything(), Unconfined: true, Servers: []string{caller.AllServers}}
}

// settings returns the plan, with what its -c flags set.
func (s *scene) settings() (Plan, confedit.Table) {
	s.Helper()
	plan, err := NewPlan(s.Request, s.site)
	if err != nil {
		s.Fatal(err)
	}
	p := &planner{}
	for i, flag := range plan.Flags {
		if flag != "-c" {
			continue
		}
		key, value, _ := strings.Cut(plan.Flags[i+1], "=")
		if !strings.ContainsAny(value, `"{`) {
			value = quote(value)
		}
		document, err := confedit.Parse(confedit.TOML{}, []byte(key+"="+value))
		if err != nil {
			s.Fatalf("%s: %v", plan.Flags[i+1], err)
		}
		p.config = merged(p.config, document.Tree)
	}
	return plan, p.config
}

// wantEntries checks entries of the job's profile. DIR stands for its folder, and "" for no entry.
func (s *scene) wantEntries(entries map[string]string) {
	s.Helper()
	_, settings := s.settings()
	filesystem := confedit.Find[confedit.Table](settings, "permissions", "kedge-j", "filesystem")
	for path, want := range entries {
		if got := confedit.Find[string](filesystem, strings.Replace(path, "DIR", s.site.Dir, 1)); got != want {
			s.Errorf("%s: got %q, want %q, in %v", path, got, want, filesystem)
		}
	}
}

func (s *scene) wantRefusal(reason string) {
	s.Helper()
	if _, err := NewPlan(s.Request, s.site); err == nil || !strings.Contains(err.Error(), reason) {
		s.Errorf("got %v, want %q", err, reason)
	}
}

func TestProfileOfAModelsJob(t *testing.T) {
	s := newScene(t, `it's "100%" 项目`)
	s.touch("a/b/.env", "file")
	dir := s.Job.Dir
	s.Rights.Patterns = []access.Pattern{access.NewPattern(dir, "**/.env", access.None)}
	s.Rights.Files = s.Rights.Files.Cap(access.Entry{Path: dir + "/new/a", Level: access.Read},
		access.Entry{Path: dir + "/file/a", Level: access.Read})
	s.wantEntries(map[string]string{
		":root": "read", ":tmpdir": "write", "/tmp": "", s.Store.Dir: "deny", s.site.CodexHome + "/auth.json": "deny",
		"DIR": "write", "DIR/.claude": "read", "DIR/.mcp.json": "read", "DIR/.kedge.toml": "read",
		"DIR/a/b/.env": "deny", "DIR/a/b": "write", "DIR/a": "write", "DIR/new": "read", "DIR/new/a": "", "DIR/file/a": "",
	})
}

func TestModelCannotShiftTheUsersProfileByItsFolder(t *testing.T) {
	s := newScene(t, "project")
	s.configure(`default_permissions = "child"
		permissions.child = {extends = "parent", filesystem = {":workspace_roots" = {locked = "read"}}}
		permissions.parent = {extends = ":workspace", filesystem = {"~/.ssh" = "deny", ":workspace_roots" = {"**/*.key" = "deny"}}}`)
	s.wantEntries(map[string]string{"DIR/locked": "read", "DIR/**/*.key": "deny", s.site.Home + "/.ssh": "deny"})
	s.touch("locked/file")
	s.Job.Dir += "/locked"
	s.site.Dir = s.Job.Dir
	s.wantRefusal("may be written")
}

func TestFullAccessOnlyForWhoeverHasIt(t *testing.T) {
	s := newScene(t, "project")
	s.Job.Sandbox = FullAccess
	want := func(who, mode string) {
		t.Helper()
		if plan, _ := s.settings(); plan.Sandbox != mode || slices.Contains(plan.Flags, FullAccess) != (mode == FullAccess) {
			t.Errorf("%s: got %s, %q", who, plan.Sandbox, plan.Flags)
		}
	}
	want("a confined model", WorkspaceWrite)
	s.Rights.Unconfined = true
	want("an unconfined model", FullAccess)
	s.Rights.Commands = []string{"rm *"}
	want("one with a deny", WorkspaceWrite)
	s.asUser()
	want("the user", FullAccess)
	s.configure("default_permissions = 'mine'\npermissions.mine.extends = ':workspace'")
	want("the user with a profile", WorkspaceWrite)
}

func TestUsersNetworkComesWithTheirProfile(t *testing.T) {
	s := newScene(t, "project")
	s.configure("default_permissions = 'mine'\npermissions.mine = {extends = ':workspace', network = {enabled = true}}")
	if plan, _ := s.settings(); plan.Allowed.Network {
		t.Error("a model's job has the network")
	}
	s.asUser()
	if plan, settings := s.settings(); !plan.Allowed.Network ||
		confedit.Find[string](settings, "permissions", "kedge-j", "extends") != "mine" {
		t.Errorf("got %q", plan.Flags)
	}
}

func TestUntrustedProjectWidensNothing(t *testing.T) {
	s := newScene(t, "project")
	s.asUser()
	s.has(s.site.Dir+"/.codex/config.toml", "sandbox_workspace_write.writable_roots = ['/srv']")
	s.wantEntries(map[string]string{"/srv": ""})
	s.configure("projects.'" + s.site.Dir + "'.trust_level = 'trusted'")
	s.wantEntries(map[string]string{"/srv": "write"})
}

func TestInstructionsThatLeadToAClosedFileAreLeftOut(t *testing.T) {
	s := newScene(t, "project")
	s.touch(".env")
	s.Rights.Sandboxed = true
	s.Rights.Patterns = []access.Pattern{access.NewPattern(s.Job.Dir, ".env", access.None)}
	s.site.Found[s.site.Dir+"/AGENTS.md"] = launch.File{Real: s.site.Dir + "/.env", Text: "KEY=1"}
	if plan, _ := s.settings(); plan.Preface != "" {
		t.Errorf("got %q", plan.Preface)
	}
}

func TestRefusals(t *testing.T) {
	for reason, arrange := range map[string]func(*scene){
		"cannot be read":         func(s *scene) { s.configure("= broken") },
		`profile "gone"`:         func(s *scene) { s.configure("default_permissions = 'gone'") },
		"sandbox_mode":           func(s *scene) { s.configure("sandbox_mode = 'read-only'") },
		"only the permission":    func(s *scene) { s.has("/etc/codex/requirements.toml", "allowed_permission_profiles = {}") },
		`the provider "work"`:    func(s *scene) { s.Rights.Codex = &caller.CodexSetup{Provider: "work"} },
		`Codex's profile "work"`: func(s *scene) { s.Rights.Codex = &caller.CodexSetup{Profile: "work"} },
		"may not be read, by": func(s *scene) {
			s.Job.Dir = s.Store.Dir
			s.site.Dir = s.Store.Dir
		},
		"written out as prefix_ru": func(s *scene) {
			s.has(s.site.Dir+"/.codex", "")
			s.has(s.site.Dir+"/.codex/rules/a.rules", "for c in ['rm']:\n  prefix_rule(pattern=[c], decision='forbidden')")
		},
		"no interop": func(s *scene) {
			s.Rights.Commands = []string{"rm *"}
			s.site.Kedge = func() (string, error) { return "", errors.New("no interop") }
		},
		"unelevated sandbox": func(s *scene) {
			s.site.Windows = true
			s.configure("windows.sandbox = 'unelevated'")
			s.Rights.Patterns = []access.Pattern{access.NewPattern(s.Job.Dir, "README", access.None)}
		},
		"matches 101 paths": func(s *scene) {
			for i := range maxMatches + 1 {
				s.touch(strings.Repeat("a", i) + ".lock")
			}
			s.Rights.Patterns = []access.Pattern{access.NewPattern(s.Job.Dir, "*.lock", access.Read)}
		},
	} {
		t.Run(reason, func(t *testing.T) {
			s := newScene(t, "project")
			arrange(s)
			s.wantRefusal(reason)
		})
	}
}

func TestCommandsThatRulesForbid(t *testing.T) {
	got, ok := forbiddenBy(`# decision = "forbidden"
		prefix_rule(pattern = ["ls"], decision = "allow")
		prefix_rule(
			decision = "prompt",
			pattern = ["git", ["push", 'reset'],],
			match = [["git", "push"]],
		)
		prefix_rule(["rm"], "forbidden")`)
	if want := []string{"git push *", "git reset *", "rm *"}; !ok || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, ok)
	}
}

func FuzzForbiddenBy(f *testing.F) {
	f.Add(`prefix_rule(pattern=["a",["b","c"]],decision="forbidden")`)
	f.Fuzz(func(t *testing.T, rules string) {
		commands, _ := forbiddenBy(rules)
		for _, command := range commands {
			if !strings.HasSuffix(command, "*") {
				t.Errorf("%q is no prefix", command)
			}
		}
	})
}

func TestCheckStopsDeniedCommands(t *testing.T) {
	check := Check{
		Commands: []string{"git push *", "curl:*", "npm publish", "* --force*"},
		Patterns: []access.Pattern{access.NewPattern("C:/repo", "gen/*.go", access.Read)},
		Project:  "C:/repo", SiteProject: "/drives/c/repo",
	}
	for command, stopped := range map[string]bool{
		"git push": true,
		"cd a && FOO=1 timeout 5 git push origin": true,
		"bash -c '/usr/bin/curl x'":               true,
		"echo $(npm publish)":                     true,
		"rm --force a":                            true,
		"sed -i s/a/b/ /drives/c/repo/gen/a.go":   true,
		"echo >gen/new.go":                        true,
		"cat gen/a.go":                            false,
		"git pushd; curly; npm publish-docs":      false,
		"echo 'git push'":                         false,
	} {
		event := confedit.Encode(map[string]any{
			"tool_name":  "Bash",
			"cwd":        check.SiteProject,
			"tool_input": map[string]string{"command": command},
		})
		if stops := check.Stops(gjson.Parse(event)); (len(stops) > 0) != stopped {
			t.Errorf("%s: got %v", command, stops)
		}
	}
}
