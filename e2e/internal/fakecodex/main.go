// Fakecodex stands in for a Codex that misbehaves. It speaks the event stream
// of `codex exec --json`, and does what its task says after "fake:", one order
// after another, separated by semicolons:
//
//	say TEXT        send a message; \n is a line break
//	long BYTES      send a message of that size, of numbered lines in Chinese
//	run N CODE      report N commands that exit with CODE
//	edit FILE       report a change to FILE
//	print TEXT      write a raw line to stdout
//	warn TEXT       write a line to stderr
//	flood MB BYTES  report MB megabytes of command output, BYTES to a line
//	record FILE     save the arguments, folder and job in FILE, and stdin in FILE.stdin
//	mark FILE       save this process's id in FILE
//	child FILE      start a descendant that ignores SIGTERM, and saves its id in FILE
//	stubborn        ignore SIGTERM
//	alone FILE      fail if another fake is between its own `alone FILE` and its end
//	await FILE      wait until FILE exists
//	sleep TIME      wait
//	fail TEXT       fail the turn
//	exit CODE       exit at once
//	mute            complete the turn with no message
//
// If it has sent no message by the end, it answers with the last line of its task.
package main

import (
	"encoding/json"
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

type object = map[string]any

var (
	task     string
	answered bool
	cleanups []string
)

func main() {
	switch args := os.Args[1:]; {
	case slices.Contains(args, "--version"):
		fmt.Println("codex-cli 0.0.1-fake")
	case len(args) == 2 && args[0] == "descendant":
		obey("stubborn", "")
		obey("mark", args[1])
		time.Sleep(2 * time.Minute)
	case len(args) > 0 && args[0] == "exec":
		turn(args)
	default:
		fmt.Fprintln(os.Stderr, "Logged in using ChatGPT")
	}
}

func turn(args []string) {
	task = string(must(io.ReadAll(os.Stdin)))
	thread := fmt.Sprintf("thread-%d-%d", os.Getpid(), time.Now().UnixNano())
	if i := slices.Index(args, "resume"); i >= 0 {
		thread = args[i+1]
	}
	emit(object{"type": "thread.started", "thread_id": thread})
	emit(object{"type": "turn.started"})

	_, orders, _ := strings.Cut(task, "fake:")
	orders, _, _ = strings.Cut(orders, "\n")
	for order := range strings.SplitSeq(orders, ";") {
		verb, arg, _ := strings.Cut(strings.TrimSpace(order), " ")
		obey(verb, arg)
	}
	if !answered {
		lines := strings.Split(strings.TrimSpace(task), "\n")
		say("answer: " + lines[len(lines)-1])
	}
	emit(object{"type": "turn.completed", "usage": object{"input_tokens": 100, "cached_input_tokens": 40, "output_tokens": 10}})
	for _, path := range cleanups {
		os.Remove(path)
	}
}

//nolint:gocyclo // a flat table of orders
func obey(verb, arg string) {
	var n, m int
	_, _ = fmt.Sscan(arg, &n, &m)
	switch verb {
	case "":
	case "say":
		say(strings.ReplaceAll(arg, `\n`, "\n"))
	case "long":
		var text strings.Builder
		for i := 0; text.Len() < n; i++ {
			fmt.Fprintf(&text, "第%d行\n", i)
		}
		say(text.String() + "the end")
	case "run":
		for range n {
			command("output", m)
		}
	case "edit":
		item("completed", object{"type": "file_change", "status": "completed", "changes": []object{{"path": arg, "kind": "add"}}})
	case "print":
		fmt.Println(arg)
	case "warn":
		fmt.Fprintln(os.Stderr, arg)
	case "flood":
		output := strings.Repeat("x", m)
		for range n << 20 / m {
			command(output, 0)
		}
	case "record":
		save(arg+".stdin", task)
		save(arg, fmt.Sprintf("args: %s\ndir: %s\njob: %s\n", strings.Join(os.Args[1:], " "), must(os.Getwd()), os.Getenv("KEDGE_JOB")))
	case "mark":
		save(arg, strconv.Itoa(os.Getpid()))
	case "child":
		must(0, exec.Command(must(os.Executable()), "descendant", arg).Start())
		obey("await", arg)
	case "stubborn":
		signal.Ignore(syscall.SIGTERM, os.Interrupt)
	case "alone":
		must(0, os.Mkdir(arg, 0o700))
		cleanups = append(cleanups, arg)
	case "await":
		for start := time.Now(); time.Since(start) < 2*time.Minute; time.Sleep(20 * time.Millisecond) {
			if _, err := os.Stat(arg); err == nil {
				break
			}
		}
	case "sleep":
		time.Sleep(must(time.ParseDuration(arg)))
	case "fail":
		emit(object{"type": "turn.failed", "error": object{"message": arg}})
		os.Exit(1)
	case "exit":
		os.Exit(n)
	case "mute":
		answered = true
	default:
		panic("unknown order " + verb)
	}
}

func say(text string) {
	answered = true
	item("completed", object{"type": "agent_message", "text": text})
}

// command keeps the real order of the fields, on which a line that is cut depends.
func command(output string, code int) {
	const head = `{"type":"item.%s","item":{"id":"item_0","type":"command_execution","command":"cat notes","aggregated_output":"`
	fmt.Printf(head+`","exit_code":null,"status":"in_progress"}}`+"\n", "started")
	status := "completed"
	if code != 0 {
		status = "failed"
	}
	fmt.Printf(head+`%s","exit_code":%d,"status":%q}}`+"\n", "completed", output, code, status)
}

func item(phase string, item object) {
	fmt.Printf(`{"type":"item.%s","item":{"type":%q,%s}`+"\n", phase, item["type"], must(json.Marshal(item))[1:])
}

func emit(event object) { fmt.Printf("%s\n", must(json.Marshal(event))) }

// save makes a file appear whole.
func save(path, text string) {
	must(0, os.WriteFile(path+".part", []byte(text), 0o600))
	must(0, os.Rename(path+".part", path))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
