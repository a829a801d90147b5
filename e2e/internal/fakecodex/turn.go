package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A turn is one run of `codex exec`.
type turn struct {
	task     string
	answered bool     // a message has been sent, or none is wanted
	claimed  []string // the folders that "alone" made, to be removed at the end
}

// runTurn reads a task from stdin and obeys the orders in it.
func runTurn(args []string) {
	t := &turn{task: string(must(io.ReadAll(os.Stdin)))}
	thread := fmt.Sprintf("thread-%d-%d", os.Getpid(), time.Now().UnixNano())
	if i := slices.Index(args, "resume"); i >= 0 {
		thread = args[i+1]
	}
	emit(object{"type": "thread.started", "thread_id": thread})
	emit(object{"type": "turn.started"})

	_, orders, _ := strings.Cut(t.task, "fake:")
	orders, _, _ = strings.Cut(orders, "\n")
	for order := range strings.SplitSeq(orders, ";") {
		verb, arg, _ := strings.Cut(strings.TrimSpace(order), " ")
		t.obey(verb, arg)
	}
	if !t.answered {
		lines := strings.Split(strings.TrimSpace(t.task), "\n")
		t.say("answer: " + lines[len(lines)-1])
	}
	usage := object{"input_tokens": 100, "cached_input_tokens": 40, "output_tokens": 10}
	emit(object{"type": "turn.completed", "usage": usage})
	for _, path := range t.claimed {
		os.Remove(path)
	}
}

// obey carries out one order. The package comment lists them.
//
//nolint:gocyclo // It is a flat table of orders.
func (t *turn) obey(verb, arg string) {
	switch verb {
	case "":
	case "say":
		t.say(strings.ReplaceAll(arg, `\n`, "\n"))
	case "long":
		t.say(numberedLines(must(strconv.Atoi(arg))))
	case "run":
		count, exitCode := twoNumbers(arg)
		for range count {
			emitCommand("output", exitCode)
		}
	case "edit":
		emitItem("file_change", object{"status": "completed", "changes": []object{{"path": arg, "kind": "add"}}})
	case "sh":
		check(exec.Command("/bin/sh", "-c", arg).Run())
	case "print":
		fmt.Println(arg)
	case "warn":
		fmt.Fprintln(os.Stderr, arg)
	case "flood":
		flood(twoNumbers(arg))
	case "record":
		t.record(arg)
	case "mark":
		savePID(arg)
	case "child":
		check(exec.Command(must(os.Executable()), "descendant", arg).Start())
		awaitFile(arg)
	case "stubborn":
		ignoreSignals()
	case "alone":
		check(os.Mkdir(arg, 0o700))
		t.claimed = append(t.claimed, arg)
	case "await":
		awaitFile(arg)
	case "sleep":
		time.Sleep(must(time.ParseDuration(arg)))
	case "fail":
		emit(object{"type": "turn.failed", "error": object{"message": arg}})
		os.Exit(1)
	case "exit":
		os.Exit(must(strconv.Atoi(arg)))
	case "mute":
		t.answered = true
	default:
		panic("unknown order " + verb)
	}
}

func (t *turn) say(text string) {
	t.answered = true
	emitItem("agent_message", object{"text": text})
}

// record saves how the fake was started.
func (t *turn) record(path string) {
	args := strings.Join(os.Args[1:], " ")
	save(path+".stdin", t.task)
	save(path, fmt.Sprintf("args: %s\ndir: %s\njob: %s\n", args, must(os.Getwd()), os.Getenv("KEDGE_JOB")))
}

// twoNumbers reads an order's numbers. One that is left out is 0.
func twoNumbers(arg string) (first, second int) {
	_, _ = fmt.Sscan(arg, &first, &second)
	return first, second
}

// numberedLines returns at least size bytes of Chinese, and then "the end".
func numberedLines(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, "第%d行\n", i)
	}
	return text.String() + "the end"
}

// flood reports commands until their output adds up to the given size.
func flood(megabytes, lineBytes int) {
	output := strings.Repeat("x", lineBytes)
	for range (megabytes << 20) / lineBytes {
		emitCommand(output, 0)
	}
}

func ignoreSignals() { signal.Ignore(syscall.SIGTERM, os.Interrupt) }

func savePID(path string) { save(path, strconv.Itoa(os.Getpid())) }

// save makes a file appear whole, since a test may be waiting to read it.
func save(path, text string) {
	check(os.WriteFile(path+".part", []byte(text), 0o600))
	check(os.Rename(path+".part", path))
}

func awaitFile(path string) {
	deadline := time.Now().Add(longestWait)
	for time.Now().Before(deadline) {
		if _, err := os.Stat(path); err == nil {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}
