//go:build hosts && linux

package hosts

import (
	"net"
	"testing"

	"kedge/e2e/internal/model"
)

// These tests involve no kedge. If they fail, the machine or a host has changed.

func TestRigHasOnlyLoopback(t *testing.T) {
	interfaces, err := net.Interfaces()
	check(t, err)
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Errorf("%s is up", i.Name)
		}
	}
}

func TestRigRunsCodex(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.Codex.Model.Script(model.Exec("exec_command", model.Args{"cmd": "echo sum=$((40+2))"}))
	b.Codex.Exec("add the numbers")
	want(t, b.Codex.Model.Last().News(), "sum=42")
}

func TestRigRunsClaude(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	b.Claude.Model.Script(model.Call("Bash", model.Args{"command": "git symbolic-ref HEAD"}))
	b.Claude.Print("name the branch", "--allowedTools", "Bash")
	want(t, b.Claude.Model.Last().News(), "refs/heads/main")
}

func TestRigRunsDSH(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	d := b.AddDSH()
	d.Model.Script(model.Call("bash", model.Args{"command": "echo sum=$((40+2))", "description": "Add"}))
	d.Run("add the numbers")
	want(t, d.Model.Last().News(), "sum=42")
}
