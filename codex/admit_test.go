//go:build unix

package codex

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kedge/codex/launch"
	"kedge/internal/caller"
	"kedge/internal/config"
	"kedge/state"
)

func TestWhereAModelMayWrite(t *testing.T) {
	root := t.TempDir()
	home := filepath.Join(root, "home")
	project := filepath.Join(home, "project")
	t.Setenv("HOME", home)
	t.Setenv(launch.JobVariable, "")
	for _, dir := range []string{"sub", "..dots", ".git/hooks", ".claude/worktrees/a", "../project-2"} {
		if err := os.MkdirAll(filepath.Join(project, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"out": "../project-2", "in": filepath.Join(project, "sub"), "hooks": ".git/hooks", "../alias": "project"} {
		if err := os.Symlink(target, filepath.Join(project, link)); err != nil {
			t.Fatal(err)
		}
	}

	r := Runner{Store: state.Open(root), Settings: config.Defaults()}
	for _, c := range []struct{ project, dir, refusal string }{
		{project, "", ""},
		{project, "sub/..", ""},
		{project, "..dots", ""},
		{project, "in", ""},
		{project, ".claude/worktrees/a", ""},
		{filepath.Join(home, "alias"), filepath.Join(project, "sub"), ""},
		{project, "..", "not a folder in"},
		{project, "../project-2", "not a folder in"},
		{project, "out", "not a folder in"},
		{project, "out/new", "not a folder in"},
		{project, ".git/hooks", "outside any sandbox"},
		{project, "hooks", "outside any sandbox"},
		{project, ".claude", "outside any sandbox"},
		{"", project, "not known"},
		{home, "project", "not a project"},
		{root, "home/project", "not a project"},
		{"/", project, "not a project"},
		{"/mnt/c/Users/me", "", "not a project"},
	} {
		req := Request{Caller: caller.Caller{Model: true, Typed: true, Project: c.project}, Task: "edit", Dir: c.dir, Write: true}
		if _, err := r.admit(req); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q in %q: got %v, want %q", c.dir, c.project, err, c.refusal)
		}
		req.Caller.Model = false
		if _, err := r.admit(req); err != nil {
			t.Errorf("the user, %q in %q: %v", c.dir, c.project, err)
		}
	}
}

func TestResumeNeverWidensTheSandbox(t *testing.T) {
	t.Setenv(launch.JobVariable, "")
	const full = "danger-full-access"
	for _, c := range []struct{ was, setting, want string }{
		{readOnly, full, readOnly},
		{workspaceWrite, full, workspaceWrite},
		{full, workspaceWrite, workspaceWrite},
		{full, full, full},
	} {
		r := Runner{Store: state.Open(t.TempDir()), Settings: config.Defaults()}
		r.Settings.Codex.WriteSandbox = c.setting
		if err := r.Store.SaveJob(state.Job{ID: "old", Status: state.JobFailed, Thread: "t", Sandbox: c.was}); err != nil {
			t.Fatal(err)
		}
		if o, err := r.admit(Request{Task: "more", Resume: "old"}); err != nil || o.Job.Sandbox != c.want {
			t.Errorf("%+v: got %q, %v", c, o.Job.Sandbox, err)
		}
	}
}
