//go:build hosts && linux

package hosts

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"kedge/e2e/internal/model"
)

const (
	task      = `Add an index; keep "C:\a\b", $(x) and 发票 as they are`
	answer    = "The index is on invoice_date."
	addedFile = "index.sql"
)

var addsFile = model.Exec("apply_patch", "*** Begin Patch\n*** Add File: "+addedFile+"\n+CREATE INDEX\n*** End Patch\n")

func TestClaudeDelegatesToCodex(t *testing.T) {
	t.Parallel()
	claudeDelegates(t, wiredBox(t))
}

func TestClaudeDelegatesThroughWSL(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Link("wsl.exe", os.Getenv(builtVar)+"/wsl.exe")
	b.Env = append(b.Env, "KEDGE_CODEX_BACKEND=wsl", "FAKEWSL_HOME="+b.Path("~/wsl"))

	// Codex and its settings are only in the Linux user's home, as nvm leaves them.
	const nvm = "~/wsl/.nvm/versions/node/v24.0.0/bin"
	check(t, os.MkdirAll(b.Path(nvm), 0o700))
	check(t, os.Rename(b.Bin+"/codex", b.Path(nvm+"/codex")))
	check(t, os.RemoveAll(b.Path("~/.codex")))
	b.Write("~/wsl/.codex/config.toml", fmt.Sprintf(codexConfig, b.Codex.Model.URL))
	claudeDelegates(t, b)
}

// claudeDelegates has Codex try the same edit twice: without leave to write, and with it.
func claudeDelegates(t *testing.T, b *box) {
	chat := b.Claude.Chat(acceptEdits...)
	chat.Say(opening)
	for _, write := range []bool{false, true} {
		b.Claude.Model.Script(calls("wsl_codex", model.Args{"task": task, "write": write}))
		b.Codex.Model.Script(addsFile, model.Say(answer))
		chat.Say("Have Codex add an index")

		want(t, b.Codex.Model.Last().History(), task, pinnedRule)
		want(t, b.Claude.Model.Last().News(), answer)
		if edited := exists(b.Path(addedFile)); edited != write {
			t.Errorf("with write = %v, edited = %v", write, edited)
		}
	}
}

func TestRemindersCommandWorksInClaudesShell(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	chat := b.Claude.Chat("--strict-mcp-config") // hooks only
	chat.Say("Have Codex add an index\nrule: " + pinnedRule)
	wantCount(t, b.Claude.Model.Last().Tools(), "wsl_codex", 0)

	reminder, _, _ := strings.Cut(b.Claude.Model.Last().History(), "\n</kedge-reminder>")
	lines := strings.Split(reminder, "\n")
	command := lines[len(lines)-3:]
	command[1] = task
	b.Claude.Model.Script(claudeRuns(strings.Join(command, "\n")))
	b.Codex.Model.Script(model.Say(answer))
	chat.Say("go on")

	want(t, b.Codex.Model.Last().History(), task, pinnedRule)
	want(t, b.Claude.Model.Last().News(), answer)
}

func TestCodexDelegatesOnlyOneLevelDeep(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	b.Append("~/.codex/config.toml", `
[[hooks.UserPromptSubmit]]
hooks = [{type = "command", command = "echo FROM-ANOTHER-HOOK"}]
`)
	b.Codex.TrustHooks()
	b.Codex.Model.Script(
		codexCalls("wsl_codex", model.Args{"task": "Codex, " + task}),
		codexCalls("wsl_codex", model.Args{"task": "pass it on"}),
		model.Say(answer))
	b.Codex.Chat().Say(opening)

	requests := b.Codex.Model.Requests()
	if len(requests) != 4 {
		t.Fatalf("%d requests, want two from each Codex", len(requests))
	}
	delegated := requests[2]
	want(t, delegated.History(), task, "FROM-ANOTHER-HOOK")
	wantCount(t, delegated.History(), pinnedRule, 1) // with the task, and from no hook
	wantCount(t, delegated.History(), reminderTag, 0)
	want(t, delegated.News(), "cannot delegate again")
	want(t, requests[3].News(), answer)
}

func TestPlanModeCannotDelegateAWrite(t *testing.T) {
	t.Parallel()
	b := wiredBox(t)
	write := model.Args{"task": task, "write": true}

	// Claude Code refuses by itself, as long as the tool does not claim to be read-only.
	b.Claude.Model.Script(calls("wsl_codex", write))
	b.Claude.Print(opening, "--permission-mode", "plan")
	want(t, b.Claude.Model.Last().News(), "plan mode")

	// Codex does not, and tells neither hooks nor tools that it is planning.
	b.Codex.Model.Script(codexCalls("wsl_codex", write))
	b.Codex.Chat().SayIn("plan", opening)
	want(t, b.Codex.Model.Last().News(), "read-only")
	if n := len(b.Codex.Model.Requests()); n != 2 {
		t.Errorf("%d requests, want only the two of the planning Codex", n)
	}
}

// This ends the server as Codex does, which gives up waiting only after two seconds.
func TestServersGroupEmptiesBeforeItIsReaped(t *testing.T) {
	t.Parallel()
	server := newBox(t).Command("kedge", "mcp")
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := server.StdinPipe()
	check(t, err)
	stdout, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	_, err = bufio.NewReader(stdout).ReadString('\n')
	check(t, err)

	group := -server.Process.Pid
	check(t, syscall.Kill(group, syscall.SIGTERM))
	eventually(t, "the group to empty", func() bool { return syscall.Kill(group, 0) != nil })
	check(t, server.Wait())
}
