//go:build hosts && linux

package hosts

import (
	"os/exec"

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

// Run runs a conversation of one turn and returns the answer.
func (d dsh) Run(prompt string, flags ...string) string {
	d.box.t.Helper()
	return d.box.Run("dsh", append(append([]string{"--profile", "headless"}, flags...), prompt)...)
}
