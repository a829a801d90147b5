//go:build hosts && linux

package hosts

import (
	"os"
	"path/filepath"
	"testing"

	"kedge/e2e/internal/model"
)

func addBundle(b *box) {
	b.t.Helper()
	bundle, err := filepath.Abs("../../plugin/dsh")
	check(b.t, err)
	b.Run("dsh", "plugin", "--profile", "headless", "add", "file:"+bundle)
}

// installInDSH runs the installer on an awkward home, which has a patch of the user's.
func installInDSH(b *box) {
	b.t.Helper()
	b.Env = append(b.Env, "DSH_HOME="+b.Path("~/dsh 工具 #1"))
	b.Write("~/dsh 工具 #1/cordis.patch.yml", usersPatch)
	b.Run("kedge", "install", "dsh", "--yes")
}

const usersPatch = "\ufeff# mine\r\n- id: system-prompt\r\n  config:\r\n    persona: THE-USERS-PERSONA"

func TestDSHRunsNothingOfKedgeAfterUninstall(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	d := b.AddDSH()
	installInDSH(b)
	d.Run("Ask Codex")
	want(t, d.Model.Last().History(), reminderTag, "THE-USERS-PERSONA")

	b.Run("kedge", "uninstall", "dsh", "--yes")
	d.Run("Ask Codex")
	want(t, d.Model.Last().History(), "THE-USERS-PERSONA")
	wantCount(t, d.Model.Last().History(), reminderTag, 0)
	wantCount(t, d.Model.Last().Tools(), "kedge", 0)
}

func TestDSHRemindsAndDelegates(t *testing.T) {
	for name, wire := range map[string]func(*box){
		"bundle":    addBundle,
		"installer": installInDSH,
		"both":      func(b *box) { installInDSH(b); addBundle(b) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBox(t)
			d := b.AddDSH()
			wire(b)
			d.Model.Script(calls("wsl_codex", model.Args{"task": task, "write": true}))
			b.Codex.Model.Script(addsFile, model.Say(answer))
			d.Run("Have Codex add an index\nrule: " + pinnedRule)

			first := d.Model.Requests(model.Request.Main)[0]
			want(t, first.Tools(), "mcp__kedge__wsl_codex")
			want(t, newestAnchor(first), pinnedRule)
			want(t, b.Codex.Model.Last().History(), task, pinnedRule)
			want(t, b.Read(addedFile), "CREATE INDEX")
			want(t, d.Model.Last().News(), answer)
			wantCount(t, d.Model.Last().History(), reminderTag, 1)
		})
	}
}

func TestDSHWorksOnWithoutTheBinary(t *testing.T) {
	b, d := bundledDSH(t)
	check(t, os.Remove(filepath.Join(b.Bin, "kedge")))
	d.Model.Script(model.Say("still here"))
	output, err := d.Command("Ask Codex").CombinedOutput()
	check(t, err)
	want(t, string(output), "still here", "kedge install dsh")
}
