//go:build hosts && linux

package hosts

import (
	"os"
	"path/filepath"
	"testing"

	"kedge/e2e/internal/model"
)

func TestSubagentsShellIsTheConversations(t *testing.T) {
	inEachHost(t, func(t *testing.T, c conversation) {
		run := c.shell(filepath.Join(os.Getenv(builtVar), "kedge") + " anchor") // a login shell resets PATH
		run.When = model.Request.Subagent
		c.Script(append(c.spawn, run)...)
		c.Say(opening)
		requests := c.Requests(model.Request.Subagent)
		want(t, requests[len(requests)-1].News(), pinnedRule)
	})
}

func TestDSHShellHasAModelsRights(t *testing.T) {
	b, d := bundledDSH(t)
	b.Env = append(b.Env, "DSH_PERMISSION_MODE=danger-full-access")
	d.Model.Script(dshRuns("kedge anchor clear; kedge delegate --write --cwd ~ 'add a file'"))
	d.Run(opening, d.plugin(entersPlanMode)...)
	want(t, d.Model.Last().News(), "only the user can clear", "plan mode")
}
