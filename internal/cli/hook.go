package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"kedge/hooks"
	"kedge/internal/config"
	"kedge/internal/host"
)

// hookInputWait is how long a hook waits for the next byte of its event.
const hookInputWait = 1800 * time.Millisecond

func hookCommand() *cli.Command {
	return &cli.Command{
		Name:  "hook",
		Usage: "handle one hook event from stdin",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "host", Usage: "the `HOST` that sends the event: claude, codex or dsh"},
			&cli.BoolFlag{Name: "explain", Usage: "tell on stderr what was decided and why", DisableDefaultText: true},
			&cli.BoolFlag{Name: "resident", Usage: "tool events go to the MCP server, so say if that is down", DisableDefaultText: true},
		},
	}
}

// hookMain reads the hook's flags without setting up the whole command line,
// which every tool call would pay for. They are the flags that hookCommand describes.
func hookMain(args []string) error {
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	name := flags.String("host", "", "")
	explain := flags.Bool("explain", false, "")
	resident := flags.Bool("resident", false, "")
	err := flags.Parse(slices.DeleteFunc(args, func(arg string) bool { return arg == "hook" }))
	from, known := host.Named(*name)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return run([]string{"kedge", "help", "hook"})
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case *name != "" && !known:
		return fmt.Errorf("--host takes claude, codex or dsh, not %q", *name)
	}
	return runHook(from, *explain, *resident)
}

// runHarmlessly runs a hook so that nothing reaches the host as an exit code: 2
// would drop the user's prompt. A failure is kept for `kedge doctor`.
func runHarmlessly(hook func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			hookFailed(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	signal.Ignore(syscall.SIGPIPE)
	if err := hook(); err != nil {
		hookFailed(err)
	}
}

// hookFailed tells of a failure on stderr, and saves it if there is a store.
func hookFailed(cause error) {
	if store, err := openStore(); err == nil {
		store.RecordFault("hook", cause)
	}
	warn("%v", cause)
}

// readEvent reads the event on stdin. If no whole event arrives in time, it ends the process.
func readEvent() (hooks.Event, error) {
	timer := time.AfterFunc(hookInputWait, func() {
		hookFailed(errors.New("no whole event arrived on stdin"))
		os.Exit(0)
	})
	defer timer.Stop()
	return hooks.ReadEvent(watchedInput{timer})
}

// answerWithoutStore answers the event on stdin when the store cannot be opened, and returns the cause.
func answerWithoutStore(cause error) error {
	event, err := readEvent()
	if err != nil {
		return errors.Join(cause, err)
	}
	return errors.Join(cause, hooks.WithoutStore(event, cause).Write(os.Stdout))
}

func runHook(from host.Host, explain, resident bool) error {
	if isTerminal(os.Stdin) {
		warn(`a hook reads one event from a pipe, for example:
  echo '{"hook_event_name":"UserPromptSubmit","session_id":"demo","prompt":"rule: be brief"}' | kedge hook --explain`)
		return nil
	}
	store, err := openStore()
	if err != nil {
		return answerWithoutStore(err)
	}
	store.RecordCrashes()
	event, err := readEvent()
	if err != nil {
		return err
	}

	handler := hooks.Handler{Store: store, Host: from, Settings: config.Load}
	handle := handler.Handle
	if resident {
		handle = handler.HandleAndWatch
	}
	reply, err := handle(event)

	if explain {
		warn("%s in conversation %s", event.Name, event.Session)
		for _, why := range reply.Why {
			warn("%s", why)
		}
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", event.Name, err)
	}
	return errors.Join(err, reply.Write(os.Stdout))
}

// watchedInput is stdin, with a timer that starts again whenever more arrives.
// A large event on a busy machine is then read whole.
type watchedInput struct{ timer *time.Timer }

func (in watchedInput) Read(p []byte) (int, error) {
	n, err := os.Stdin.Read(p)
	in.timer.Reset(hookInputWait)
	return n, err
}
