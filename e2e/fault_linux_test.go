package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// children lists the processes that pid has started.
func children(pid int) (pids []int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, path := range threads {
		list, _ := os.ReadFile(path)
		for field := range strings.FieldsSeq(string(list)) {
			child, _ := strconv.Atoi(field)
			pids = append(pids, child)
		}
	}
	return pids
}

func TestKilledWorkersLoseNoJob(t *testing.T) {
	b := newBox(t)
	random := rand.New(rand.NewPCG(*seed, 1))
	const task = "fake: run 3 0; say finished"
	span := b.timed("", kedge, "delegate", task)
	answers := 1
	for killed := 0; killed < *kills && !t.Failed(); {
		var out, said strings.Builder
		cmd := b.command("", "delegate", task)
		cmd.Stdout = &out
		cmd.Stderr = &said
		check(t, cmd.Start())
		pause(random, span)
		// The caller does not reap its worker, so the id cannot have passed to another process.
		for _, worker := range children(cmd.Process.Pid) {
			_ = syscall.Kill(worker, syscall.SIGKILL)
		}
		if cmd.Wait() == nil {
			contains(t, out.String(), "finished")
			answers++
		} else {
			if !strings.Contains(said.String(), "did not start") {
				contains(t, said.String(), "worker ended early")
			}
			killed++
		}
	}
	jobs := b.run("", "jobs", "--json")
	if done := strings.Count(jobs, `"status": "done"`); done != answers ||
		done+strings.Count(jobs, `"status": "failed"`) != strings.Count(jobs, `"status"`) {
		t.Errorf("%d answers were given, and the jobs are:\n%s", answers, jobs)
	}
	b.sound()
}
