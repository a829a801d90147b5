package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kedge/internal/host"
)

// timeOf returns how long work takes.
func timeOf(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// workPrompt is one of the prompts of a long working day.
func workPrompt(n int) string {
	prompts := []string{
		"Fix the rounding of invoice %d in the export. Never change the public API.",
		"Page %d loads slowly when the cache is cold. I think it is the query in reports.go, but check the index first.",
		"给上传模块 %d 加上重试，网络慢的时候会失败。完成后告诉我结果。",
		"no, use the helper from package %d instead",
		"Now add a column for tax rate %d to the CSV export, and update the docs. Keep the order of the columns.",
	}
	return fmt.Sprintf(prompts[n%len(prompts)], n)
}

// BenchmarkRecord times all that reads the record of the user's words.
func BenchmarkRecord(b *testing.B) {
	for _, prompts := range []int{20, 200} {
		b.Run(fmt.Sprint(prompts), func(b *testing.B) {
			in := newBox(b)
			for n := range prompts {
				in.say("one", workPrompt(n))
			}
			benchEvent(b, in, "compaction", func(round int) string { return in.sample("SessionStart-compact", round, 1) })
			benchEvent(b, in, "subagent", func(round int) string {
				return in.event("one", host.SubagentStart, fields{"agent_id": fmt.Sprint("agent", round)})
			})
			benchCommands(b, in, "anchor --session one", "handoff one")
			benchEvent(b, in, "handoff", func(round int) string {
				return in.event(fmt.Sprint("next", round), host.UserPromptSubmit, fields{"prompt": "handoff: one"})
			})
		})
	}
}

// BenchmarkGuard times a shell call that is checked against many rules, and breaks none.
func BenchmarkGuard(b *testing.B) {
	const command = "cd src && sed -i 's/old/new/' a.go && go test ./... 2>&1 | tail -20"
	for _, tc := range []struct {
		name, pin string
		rules     int
	}{
		{"none", "rule", 0},
		{"20", "rule", 20},
		{"200", "settings", 200},
		{"project-5", "project rule", 5},
		{"project-50", "project rule", 50},
	} {
		b.Run(tc.name, func(b *testing.B) {
			in := newBox(b)
			in.say("one", "Port the billing importer to Go.")
			var rules []string
			for n := range tc.rules {
				rules = append(rules, fmt.Sprintf("never edit files under lib%d/", n))
			}
			if tc.pin == "settings" {
				list, _ := json.Marshal(rules)
				check(b, os.WriteFile(filepath.Join(in.store, "config.toml"), fmt.Appendf(nil, "anchor.rules = %s", list), 0o600))
			} else {
				for _, rule := range rules {
					in.say("one", tc.pin+": "+rule)
				}
			}
			c := in.connect()
			if tc.rules > 0 && !c.stops("one", fmt.Sprintf("touch lib%d/a", tc.rules-1)) {
				b.Fatal("the rules are not enforced")
			}

			event := in.shellEvent("one", command)
			benchEvent(b, in, "process", func(int) string { return event })
			b.Run("server", func(b *testing.B) {
				againstEmpty(b, in, func(int) time.Duration { return timeOf(func() { c.sendEvent(host.Claude, event) }) })
			})
			b.Run("command", func(b *testing.B) {
				againstEmpty(b, in, func(int) time.Duration { return in.timed("", kedge, "guard", "--session", "one", command) })
			})
			benchEvent(b, in, "prompt", func(round int) string { return in.sample(host.UserPromptSubmit, round, 1) })
		})
	}
}

// writeTranscript writes about so many bytes of rows as Claude Code does, and returns their file.
func (b *box) writeTranscript(size int) string {
	var rows bytes.Buffer
	output := strings.Repeat("\tif err := run(\"step\"); err != nil {\n", 100)
	start := time.Now().Add(-24 * time.Hour)
	for n := 0; rows.Len() < size; n++ {
		message, _ := json.Marshal(fields{"content": []fields{{"type": "tool_result", "content": output}}})
		at := start.Add(time.Duration(n) * time.Second).Format(time.RFC3339)
		fmt.Fprintf(&rows, `{"parentUuid":"row%d","isSidechain":false,"type":"user","message":%s,"uuid":"row%d","timestamp":%q}`+"\n",
			n-1, message, n, at)
	}
	file := filepath.Join(b.dir, "transcript.jsonl")
	check(b.t, os.WriteFile(file, rows.Bytes(), 0o600))
	return file
}

// BenchmarkTranscript times the events that look into the host's transcript.
func BenchmarkTranscript(b *testing.B) {
	for _, megabytes := range []int{5, 50} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			in := newBox(b)
			transcript := in.writeTranscript(megabytes << 20)
			in.say("one", "Port the billing importer to Go.")
			for _, name := range []string{host.UserPromptSubmit, host.Stop, host.PreToolUse, host.SessionStart} {
				benchEvent(b, in, name, func(round int) string {
					return in.event("one", name, fields{
						"transcript_path": transcript, "prompt_id": fmt.Sprint(round), "prompt": workPrompt(round), "source": "compact",
					})
				})
			}
		})
	}
}

// BenchmarkChanges times the commands on a job that has edited a tenth of a checkout's files.
func BenchmarkChanges(b *testing.B) {
	for _, files := range []int{100, 1000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			in := newBox(b)
			in.sh(fmt.Sprintf(`git init -q; for n in $(seq %d); do seq $n $((n+100)) >f$n; done; git add .`, files))
			check(b, os.WriteFile(filepath.Join(in.dir, "work"), []byte(`for f in f*0; do echo job >>$f; done`), 0o600))
			delegate := func(flags ...string) {
				in.run("fake: sh sh "+filepath.Join(in.dir, "work"), append(append([]string{"delegate", "--write"}, flags...), "-")...)
			}
			delegate()
			benchCommands(b, in, "jobs diff last", "jobs undo last") // Each undo takes back the one before.
			b.Run("jobs apply last", func(b *testing.B) {
				againstEmpty(b, in, func(int) time.Duration {
					delegate("--worktree")
					return in.timed("", kedge, "jobs", "apply", "last")
				})
			})
		})
	}
}
