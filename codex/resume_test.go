//go:build unix

package codex

import (
	"testing"

	"kedge/codex/launch"
	"kedge/internal/config"
	"kedge/state"
	"kedge/state/statetest"
)

func TestResumeNeverWidensTheSandbox(t *testing.T) {
	t.Setenv(launch.JobVariable, "")
	const full = "danger-full-access"
	for _, c := range []struct{ was, setting, want string }{
		{readOnly, full, readOnly},
		{workspaceWrite, full, workspaceWrite},
		{full, workspaceWrite, workspaceWrite},
		{full, full, full},
	} {
		r := Runner{Store: statetest.New(t), Settings: config.Defaults()}
		r.Settings.Codex.WriteSandbox = c.setting
		if err := r.Store.SaveJob(state.Job{ID: "old", Status: state.JobFailed, Thread: "t", Sandbox: c.was}); err != nil {
			t.Fatal(err)
		}
		if o, err := r.admit(Request{Task: "more", Resume: "old"}); err != nil || o.Job.Sandbox != c.want {
			t.Errorf("%+v: got %q, %v", c, o.Job.Sandbox, err)
		}
	}
}
