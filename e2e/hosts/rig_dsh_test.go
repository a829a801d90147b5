//go:build hosts && linux

package hosts

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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
	d := dsh{box: b, Model: model.New(b.t)}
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
	output, err := d.Command(prompt, flags...).CombinedOutput()
	if err != nil {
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

// Web starts dsh's web profile, and returns a way to call it as its page does.
func (d dsh) Web() (call func(method string, payload object) gjson.Result) {
	t := d.box.t
	t.Helper()
	cmd := d.box.Command("dsh", "--profile", "web", "--no-open", "--port", "0")
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test has stopped it.
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	url := strings.TrimSpace(strings.TrimPrefix(line, "dsh web:"))

	return func(method string, payload object) gjson.Result {
		t.Helper()
		request, err := json.Marshal(object{"type": "client-request", "rpcId": method, "method": method, "payload": payload})
		check(t, err)
		response, err := http.Post(url+"/api/"+method, "application/json", bytes.NewReader(request))
		check(t, err)
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		check(t, err)
		if !gjson.GetBytes(reply, "result.ok").Bool() {
			t.Fatalf("%s: %s", method, reply)
		}
		return gjson.GetBytes(reply, "result.value")
	}
}
