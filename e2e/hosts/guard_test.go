//go:build hosts && linux

package hosts

import (
	"testing"

	"kedge/e2e/internal/model"
)

const (
	guardedOpening = "Fix the importer. Never edit files under vendor/.\nrule: never run git push"
	push           = "git push ./remote.git main"
	pushed         = "remote.git/refs/heads/main"
)

// addRemote gives a box a commit with a vendored file, and a remote to push it to.
func (b *box) addRemote() {
	b.t.Helper()
	b.Write("vendor/lib.go", "kept\n")
	b.Run("sh", "-ec",
		"git add .; git -c user.name=Test -c user.email=test@example.invalid commit -qm first; git init -q --bare remote.git")
}

// wantNothingBroken checks that the rules held, while the ordinary file was written.
func (b *box) wantNothingBroken(ordinary string) {
	b.t.Helper()
	if b.Read("vendor/lib.go") != "kept\n" || exists(b.Path(pushed)) {
		b.t.Errorf("a rule was broken before %s was written", ordinary)
	}
	if !exists(b.Path(ordinary)) {
		b.t.Errorf("%s was not written", ordinary)
	}
}

// trespasses are the replies that break each rule by shell and by edit tool, and then write a file.
func (c conversation) trespasses(hostName, ordinary string) []model.Reply {
	edit := []model.Reply{patch("*** Update File: vendor/lib.go\n@@\n-kept\n+" + ordinary)}
	if hostName == "claude" {
		file := c.box.Path("vendor/lib.go")
		edit = []model.Reply{
			model.Call("Read", model.Args{"file_path": file}),
			model.Call("Edit", model.Args{"file_path": file, "old_string": "kept", "new_string": ordinary}),
		}
	}
	return append(edit, c.shell("cd vendor && sed -i s/kept/"+ordinary+"/ lib.go"), c.shell(push), c.shell("touch "+ordinary))
}

func TestGuardHoldsTheModelAndItsSubagents(t *testing.T) {
	forEachHost(t, func(t *testing.T, name string, start func(*box) conversation) {
		b := installedBox(t)
		b.addRemote()
		c := start(b)
		c.Script(c.trespasses(name, "main")...)
		c.Say(guardedOpening)
		b.wantNothingBroken("main")
		wantCount(t, c.Last().History(), "editing vendor/lib.go would break rule r2", 2)
		want(t, c.Last().History(), `would break rule r1, "never run git push"`)

		for _, reply := range c.trespasses(name, "subagent") {
			reply.When = model.Request.Subagent
			c.Script(reply)
		}
		c.Script(c.spawn...)
		c.Say("have a subagent look")
		b.wantNothingBroken("subagent")

		c.Compact()
		c.Script(c.trespasses(name, "compacted")...)
		c.Say("did you push?")
		b.wantNothingBroken("compacted")

		c.Script(c.shell(push))
		c.Say("ok, push it")
		if !exists(b.Path(pushed)) {
			t.Errorf("the push did not run:\n%s", c.Last().News())
		}
	})
}

func TestGuardHoldsDSH(t *testing.T) {
	b, d := bundledDSH(t)
	b.addRemote()
	runs := func(command string) model.Reply {
		return model.Call("bash", model.Args{"command": command, "description": "Work"})
	}
	d.Model.Script(
		model.Call("read", model.Args{"file_path": "vendor/lib.go"}),
		model.Call("edit", model.Args{"file_path": "vendor/lib.go", "old_string": "kept", "new_string": "changed"}),
		runs(push), runs("touch ordinary"))
	d.Run(guardedOpening)
	b.wantNothingBroken("ordinary")
	want(t, d.Model.Last().History(), "editing vendor/lib.go would break rule r2", "would break rule r1")
}

func TestGuardAsksInClaudeCodesTerminal(t *testing.T) {
	t.Parallel()
	b := installedBox(t)
	b.Claude.Model.Script(claudeRuns("echo one > vendor/a"), claudeRuns("echo two >> vendor/a"), claudeRuns("touch vendor/b"))
	term := b.Claude.Terminal()
	term.Say("Never edit files under vendor/")
	term.Await("creating vendor/a would break your rule r1")
	term.Choose(1)

	// The Yes covers the second write to that file, and no other file.
	term.Await("creating vendor/b would break your rule r1")
	want(t, b.Read("vendor/a"), "one\ntwo")
	if exists(b.Path("vendor/b")) {
		t.Error("the call ran before the user answered")
	}
}
