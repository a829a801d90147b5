//go:build hosts && linux

package hosts

import (
	"strings"
	"syscall"
	"testing"

	"kedge/e2e/internal/model"
)

func bundledDSH(t *testing.T) (*box, dsh) {
	t.Helper()
	t.Parallel()
	b := newBox(t)
	d := b.AddDSH()
	addBundle(b)
	return b, d
}

const entersPlanMode = `ctx.on('agent/session-start', ({agent}) => ctx.get('planMode').set(agent, true))`

func dshRuns(command string) model.Reply {
	return model.Call("bash", model.Args{"command": command, "description": "Run"})
}

func TestDSHGetsTheAnchorAfterCompaction(t *testing.T) {
	b, d := bundledDSH(t)
	// dsh keeps the newest part of a history whole, by default more than this one has.
	b.Write("~/keep-little.yml", "- {id: compaction-basic, config: {retainTokens: 1}}")
	full := dshRuns("true")
	full.Tokens = 990_000
	d.Model.Script(
		model.Call("write", model.Args{"file_path": "export.go", "content": strings.Repeat("// filler\n", 500)}),
		full)
	d.Run(opening, "--patch", b.Path("~/keep-little.yml"))

	after := d.Model.Last()
	want(t, after.History(), "<compacted-summary>")
	wantCount(t, after.History(), anchorTag, 1)
	want(t, newestAnchor(after), pinnedRule, "export.go")
}

// One web server holds many conversations, and each may have a folder of its own.
func TestDSHWebKeepsConversationsApartAndForksTogether(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	d := b.AddDSH()
	installInDSH(b)
	call := d.Web()
	say := func(session, prompt string, replies ...model.Reply) {
		t.Helper()
		d.Model.Script(replies...)
		steps := len(d.Model.Requests(model.Request.Main)) + len(replies) + 1
		call("session.prompt", object{"sessionId": session, "mode": "queue", "content": []object{{"type": "text", "text": prompt}}})
		eventually(t, "the turn to end", func() bool {
			return len(d.Model.Requests(model.Request.Main)) == steps &&
				!call("session.list", object{}).Get("items.#(running==true)").Exists()
		})
	}
	b.Write("~/other/README", "")
	first := call("session.create", object{"cwd": b.Project}).Get("sessionId").Str
	second := call("session.create", object{"cwd": b.Path("~/other")}).Get("sessionId").Str
	say(first, opening)

	b.Codex.Model.Script(addsFile)
	say(second, "Add an index\nrule: dates are in UTC", calls("wsl_codex", model.Args{"task": task, "write": true}))
	want(t, b.Read("~/other/"+addedFile), "CREATE INDEX")
	want(t, b.Codex.Model.Last().History(), "dates are in UTC")
	wantCount(t, b.Codex.Model.Last().History(), pinnedRule, 0)

	say(first, "rule: said after the fork's point")
	fork := call("session.fork", object{"sessionId": first, "atSeq": 1}).Get("sessionId").Str
	say(fork, "go on", calls("anchor", model.Args{}))
	want(t, d.Model.Last().News(), pinnedRule)
	wantCount(t, d.Model.Last().History(), "after the fork's point", 0)
}

func TestDSHSubagentGetsTheRulesAndSetsNone(t *testing.T) {
	_, d := bundledDSH(t)
	d.Model.Script(
		model.Call("subagent", model.Args{
			"description":       "Look",
			"prompt":            "Ask Codex\nrule: invented by a model",
			"run_in_background": false,
		}),
		model.Say("Nothing here."),
		calls("anchor", model.Args{}))
	d.Run(opening)

	subagent := d.Model.Requests(model.Request.Main)[1]
	want(t, subagent.News(), "invented by a model")
	want(t, newestAnchor(subagent), pinnedRule)
	wantCount(t, subagent.History(), reminderTag, 0)
	want(t, d.Model.Last().News(), pinnedRule)
	wantCount(t, d.Model.Last().News(), "invented by a model", 0)
}

func TestDSHCannotDelegateAWriteThatItMayNotMake(t *testing.T) {
	b, d := bundledDSH(t)
	refused := func() {
		t.Helper()
		want(t, d.Model.Last().News(), "read-only")
		if n := len(b.Codex.Model.Requests()); n != 0 {
			t.Errorf("Codex ran, and sent %d requests", n)
		}
	}
	write := calls("wsl_codex", model.Args{"task": task, "write": true})

	d.Model.Script(write)
	d.Run(opening, d.plugin(entersPlanMode)...)
	refused()

	b.Env = append(b.Env, "DSH_PERMISSION_MODE=read-only")
	d.Model.Script(write)
	d.Run(opening)
	refused()
}

func TestDSHKeepsTheUsersAnswers(t *testing.T) {
	_, d := bundledDSH(t)
	d.Model.Script(
		model.Call("exit_plan_mode", model.Args{"plan": "# Stream the rows"}),
		model.Call("ask_user_question", model.Args{"questions": []object{{"id": "db", "question": "Which database?"}}}),
		calls("anchor", model.Args{}))
	d.Run(opening, d.plugin(entersPlanMode+`
		ctx.plugin(await ctx.loader.import('@deepseek-ai/dsh-tool-ask-user'))
		ctx.inject(['userQuestions'], (ctx) => ctx.userQuestions.registerProvider({
			ask: async ({questions: [{id, options}]}) => ({answers: [{id, selected: [options?.[0].label ?? 'Postgres']}]}),
		}))`)...)
	want(t, newestAnchor(d.Model.Last()), "Stream the rows", "Which database?", "Postgres")
}

func TestDSHStopButtonCancelsTheJob(t *testing.T) {
	b, d := bundledDSH(t)
	d.Model.Script(calls("wsl_codex", model.Args{"task": task}))
	b.Codex.Model.Script(model.Reply{Hold: t.Context().Done()})
	cmd := d.Command(opening, d.plugin(`
		ctx.on('agent/session-start', ({agent}) => process.once('SIGUSR2', () => agent.cancel({kind: 'user'})))`)...)
	check(t, cmd.Start())
	eventually(t, "Codex to start", func() bool { return len(b.Codex.Model.Requests()) > 0 })
	check(t, cmd.Process.Signal(syscall.SIGUSR2))
	_ = cmd.Wait() // a cancelled turn exits 1
	if status := b.newestJob().Get("status").Str; status != "cancelled" {
		t.Errorf("the job is %s, want cancelled", status)
	}
}

func TestDSHIsHeldOnceForAnUnreadJob(t *testing.T) {
	b, d := bundledDSH(t)
	codexMayEnd := make(chan struct{})
	turnMayEnd := make(chan struct{})
	b.Codex.Model.Script(model.Reply{Text: answer, Hold: codexMayEnd})
	d.Model.Script(calls("wsl_codex", model.Args{"task": task, "background": true}), model.Reply{Text: "Started.", Hold: turnMayEnd})
	cmd := d.Command(opening)
	check(t, cmd.Start())
	eventually(t, "the call to return", func() bool { return len(d.Model.Requests(model.Request.Main)) == 2 })
	close(codexMayEnd)
	id := b.awaitJob()
	close(turnMayEnd)
	check(t, cmd.Wait())

	want(t, d.Model.Last().News(), jobsTag, id)
	wantCount(t, d.Model.Last().History(), jobsTag, 1)
}

func TestDSHKeepsTheProjectsEnvFileFromKedge(t *testing.T) {
	b, d := bundledDSH(t)
	b.Write(".env", "KEDGE_REMINDER_ENABLED=false\n")
	d.Model.Script(dshRuns("echo dsh-has-$KEDGE_REMINDER_ENABLED"))
	d.Run("Ask Codex")
	want(t, d.Model.Last().History(), "dsh-has-false", reminderTag)
}
