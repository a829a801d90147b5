package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"kedge/codex"
	"kedge/state"
)

func (r jobsRun) show(j state.Job) error {
	defer r.runner.MarkRead(r.who, j)
	j = r.paged(j)
	switch {
	case r.flags.Bool("json"):
		return printJSON(j)
	case r.flags.IsSet("offset") || r.flags.Bool("full"):
		return printAnswer(j.Answer)
	}
	for _, field := range jobFields(j) {
		if field.value != "" {
			fmt.Println(dim.paint(fmt.Sprintf("%-8s", field.name)), plain(field.value))
		}
	}
	if summary := codex.Summary(j); summary != "" {
		fmt.Print("\n", plain(summary), "\n")
	}
	if j.Ended() && j.Status != state.JobDone {
		fmt.Print("\n", plain(codex.Failure(j)), "\n")
	}
	if j.Answer != "" {
		fmt.Println()
	}
	return printAnswer(j.Answer)
}

type jobField struct{ name, value string }

func jobFields(j state.Job) []jobField {
	var tokens, took string
	if t := j.Tokens; t != (state.Tokens{}) {
		tokens = fmt.Sprintf("%d in (%d cached), %d out", t.Input, t.Cached, t.Output)
	}
	if j.Ended() && !j.Started.IsZero() {
		took = j.Finished.Sub(j.Started).Round(100 * time.Millisecond).String()
	}
	return []jobField{
		{"Job", j.ID},
		{"Status", codex.Status(j)},
		{"Task", j.Task},
		{"Folder", j.Dir},
		{"Worktree", j.Worktree},
		{"Sandbox", j.Sandbox},
		{"Allowed", codex.Allowance(j, 100)},
		{"Model", strings.TrimSpace(j.Model + " " + j.Effort)},
		{"Session", j.Session},
		{"Resumes", j.Resumes},
		{"Thread", j.Thread},
		{"Step", j.Step},
		{"Active", ago(j.Active)},
		{"Took", took},
		{"Files", strings.Join(j.Files, ", ")},
		{"Tokens", tokens},
	}
}

func (r jobsRun) logs(j state.Job) error {
	return r.runner.Events(r.flags.Context, j.ID, r.flags.Bool("follow"), func(e state.JobEvent) {
		if r.flags.Bool("json") {
			_ = json.NewEncoder(os.Stdout).Encode(e)
			return
		}
		fmt.Println(plain(codex.LogLine(e)))
	})
}
