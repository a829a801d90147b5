// Fakecodex stands in for a Codex that misbehaves. It speaks the event stream
// of `codex exec --json`, and does what its task says after "fake:", one order
// after another, separated by semicolons:
//
//	say TEXT        send a message; \n is a line break
//	long BYTES      send a message of that size, of numbered lines in Chinese
//	run N CODE      report N commands that exit with CODE
//	edit FILE       report a change to FILE
//	sh COMMAND      run a shell command, and report nothing of it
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
	"fmt"
	"os"
	"slices"
	"time"
)

// longestWait ends every wait, so that a failed test leaves no process behind for long.
const longestWait = 2 * time.Minute

func main() {
	args := os.Args[1:]
	switch {
	case slices.Contains(args, "--version"):
		fmt.Println("codex-cli 0.0.1-fake")
	case len(args) == 2 && args[0] == "descendant":
		ignoreSignals()
		savePID(args[1])
		time.Sleep(longestWait)
	case slices.Contains(args, "app-server") && listsHooks():
		serveHooks()
	case len(args) > 0 && args[0] == "exec":
		runTurn(args)
	default:
		fmt.Fprintln(os.Stderr, "Logged in using ChatGPT")
	}
}

// check panics on an error. A fake that cannot obey must fail its test loudly.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

// must returns v, unless it comes with an error.
func must[T any](v T, err error) T {
	check(err)
	return v
}
