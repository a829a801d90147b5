package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// job VARIABLE ARG... runs kedge, and keeps the job id that it prints.
func jobCmd(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("kedge", args[1:]...))
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// until PATTERN ARG... runs kedge until what it prints matches.
func untilCmd(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		ts.Check(ts.Exec("kedge", args[1:]...))
		if regexp.MustCompile(args[0]).MatchString(ts.ReadFile("stdout")) {
			return
		}
	}
	ts.Fatalf("gave up waiting for %s", args[0])
}

// start starts a job in the background, which does not outlive the test.
func (b *box) start(args ...string) (id string) {
	b.t.Helper()
	id = strings.TrimSpace(b.run("", append([]string{"delegate", "--background"}, args...)...))
	b.t.Cleanup(func() { b.run("", "jobs", "cancel", id) })
	return id
}

func (b *box) show(id string) gjson.Result {
	return gjson.Parse(b.run("", "jobs", "show", id, "--json"))
}

func (b *box) awaitStep(id, step string) {
	b.t.Helper()
	eventually(b.t, "job "+id+" is at "+step, func() bool { return strings.Contains(b.show(id).Get("step").Str, step) })
}

// openGate lets a fake Codex go on from "await gate".
func (b *box) openGate() {
	check(b.t, os.WriteFile(filepath.Join(b.project, "gate"), nil, 0o600))
}

func TestHundredJobsAtOnceGiveHundredResults(t *testing.T) {
	b := newBox(t)
	b.say("one", "ok")
	var all sync.WaitGroup
	for n := range 100 {
		all.Go(func() {
			if got, want := b.run("", "delegate", "--session", "one", fmt.Sprint("task ", n)), fmt.Sprintln("answer: task", n); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
		if n%2 == 0 {
			all.Go(func() { b.say(fmt.Sprint("other-", n%10), fmt.Sprint("rule: keep number ", n)) })
		}
	}
	all.Wait()

	if done := gjson.Get(b.run("", "jobs", "--json"), `#(status=="done")#|#`).Int(); done != 100 {
		t.Errorf("%d jobs are listed as done", done)
	}
	if rules := gjson.Get(b.run("", "anchor", "--session", "other-0", "--json"), "rules.#").Int(); rules != 10 {
		t.Errorf("%d of 10 rules were kept", rules)
	}
	if reply := b.hook("one", "SessionStart", fields{"source": "resume"}); strings.Contains(reply, "kedge-jobs") {
		t.Errorf("results that were returned count as unread: %s", reply)
	}
}

func TestTaskArrivesByteForByteAndIsNotKept(t *testing.T) {
	b := newBox(t)
	task := "--write -m x fake: record call; say fine\n" + strings.Repeat("C:\\a\\b \"q\" 'r' %PATH% $(x) <&> 中文\r\n", 5000) +
		"private ending"
	b.run(task, "delegate", "-")

	got, err := os.ReadFile(filepath.Join(b.project, "call.stdin"))
	check(t, err)
	if string(got) != task {
		t.Errorf("Codex read %d bytes that differ from the task's %d", len(got), len(task))
	}
	call, err := os.ReadFile(filepath.Join(b.project, "call"))
	check(t, err)
	if !strings.Contains(string(call), "-s read-only") || strings.Contains(string(call), " -m ") {
		t.Errorf("the task's text changed the call: %s", call)
	}
	files, _ := filepath.Glob(filepath.Join(b.store, "*", "*"))
	for _, file := range files {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), "private ending") {
			t.Errorf("%s holds the task", file)
		}
	}
}

func TestJobsQueueForASlot(t *testing.T) {
	b := newBox(t)
	b.env = append(b.env, "KEDGE_CODEX_MAX_JOBS=1")
	first := b.start("fake: say busy; sleep 1m")
	b.awaitStep(first, "busy")
	dropped := b.start("fake: mark dropped")
	last := b.start("hello")
	b.awaitStep(dropped, "waiting for a free slot")
	b.awaitStep(last, "waiting for a free slot")

	b.run("", "jobs", "cancel", dropped)
	contains(t, b.show(last).Get("status").Str, "queued")
	b.run("", "jobs", "cancel", first)
	contains(t, b.run("", "jobs", "wait", last), "answer: hello")
	if _, err := os.Stat(filepath.Join(b.project, "dropped")); err == nil {
		t.Error("a job that was cancelled in the queue ran")
	}
}

func TestTimeInTheQueueDoesNotCount(t *testing.T) {
	b := newBox(t)
	b.env = append(b.env, "KEDGE_CODEX_MAX_JOBS=1")
	first := b.start("fake: say busy; sleep 1m")
	b.awaitStep(first, "busy")
	second := b.start("--timeout", "1ms", "fake: sleep 1m")
	b.awaitStep(second, "waiting for a free slot")
	contains(t, b.show(second).Get("status").Str, "queued")
	b.run("", "jobs", "cancel", first)
	_, stderr, _ := b.try("", "jobs", "wait", second)
	contains(t, stderr, "timed out")
}

func TestWritersTakeTurnsInOneWorkingTree(t *testing.T) {
	b := newBox(t)
	b.env = append(b.env, "KEDGE_CODEX_MAX_JOBS=2")
	for _, dir := range []string{".git", "sub", "../other"} {
		check(t, os.Mkdir(filepath.Join(b.project, dir), 0o700))
	}
	first := b.start("--write", "fake: alone busy; say writing; await gate")
	b.awaitStep(first, "writing")
	var waiting []string
	for range 3 {
		waiting = append(waiting, b.start("--write", "--cwd", "sub", "fake: alone ../busy; sleep 20ms"))
	}
	b.awaitStep(waiting[0], "waiting for another job that writes")

	// Those that wait hold no slot, and keep out neither a reader nor another tree.
	b.run("", "delegate", "read")
	b.run("", "delegate", "--write", "--cwd", "../other", "write")
	b.openGate()
	for _, id := range waiting {
		b.run("", "jobs", "wait", id)
	}
}

func TestDelegatedCodexCannotDelegateOverMCP(t *testing.T) {
	b := newBox(t)
	id := b.start("fake: say busy; sleep 1m")
	b.awaitStep(id, "busy")
	c := b.connect()
	task := fields{"task": "again"}
	contains(t, c.call(asCodex(b.show(id).Get("thread").Str, "read-only"), "wsl_codex", task), "cannot delegate again")

	labelled := asCodex("of another store", "read-only")
	labelled["x-codex-turn-metadata"] = fields{"thread_source": "kedge"}
	contains(t, c.call(labelled, "wsl_codex", task), "cannot delegate again")
}

func TestCancelAsAJobFinishesGivesOneFinalStatus(t *testing.T) {
	b := newBox(t)
	var all sync.WaitGroup
	for n := range 12 {
		id := b.start(fmt.Sprintf("fake: sleep %dms", n*10))
		seen := make(chan string, 3)
		for _, command := range []string{"cancel", "cancel", "wait"} {
			all.Go(func() {
				stdout, _, _ := b.try("", "jobs", command, id, "--json")
				seen <- gjson.Get(stdout, "status").Str
			})
		}
		all.Go(func() {
			if first, second, third := <-seen, <-seen, <-seen; first != second || second != third ||
				(first != "done" && first != "cancelled") {
				t.Errorf("one job was %q, %q and %q", first, second, third)
			}
		})
	}
	all.Wait()
}
