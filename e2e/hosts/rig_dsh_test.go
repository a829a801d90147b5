//go:build hosts && linux

package hosts

import (
	"os/exec"
	"slices"

	"kedge/e2e/internal/model"
)

// dsh is the DeepSeek Harness of a box, under its default sandbox.
type dsh struct {
	box   *box
	Model *model.Server
}

// AddDSH puts dsh in the box, with the Node and pnpm that it needs.
func (b *box) AddDSH() dsh {
	b.t.Helper()
	d := dsh{b, model.New(b.t)}
	node, err := exec.LookPath("node")
	check(b.t, err)
	b.Link("node", node)
	b.Link("pnpm", "node_modules/pnpm/bin/pnpm.cjs")
	b.Link("dsh", "dsh/node_modules/@deepseek-ai/dsh/lib/bin.js")
	b.Env = append(b.Env, "DEEPSEEK_BASE_URL="+d.Model.URL, "DEEPSEEK_API_KEY=dummy-key")
	return d
}

// Command prepares a conversation of one turn.
func (d dsh) Command(prompt string, flags ...string) *exec.Cmd {
	return d.box.Command("dsh", slices.Concat([]string{"--profile", "headless"}, flags, []string{prompt})...)
}

// Run runs a conversation of one turn, which must succeed.
func (d dsh) Run(prompt string, flags ...string) {
	d.box.t.Helper()
	if output, err := d.Command(prompt, flags...).CombinedOutput(); err != nil {
		d.box.t.Fatalf("dsh: %v\n%s", err, output)
	}
}

// plugin returns the flags that make dsh run a script, with its ctx. Headless dsh
// has no interface, so this is how a test plays the user.
func (d dsh) plugin(script string) []string {
	d.box.Write("~/user.mjs", "export async function apply(ctx) {\n"+script+"\n}")
	d.box.Write("~/user.yml", "- insert: [{id: user, name: '"+d.box.Path("~/user.mjs")+"'}]")
	return []string{"--patch", d.box.Path("~/user.yml")}
}
