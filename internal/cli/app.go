// Package cli is kedge's command line. Each command is one short file that
// reads its flags, calls one package and prints the result.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"kedge/internal/config"
	"kedge/internal/proc"
	"kedge/plugin"
	"kedge/state"
)

func commands() []*cli.Command {
	return []*cli.Command{
		tryCommand(),
		anchorCommand(),
		guardCommand(),
		handoffCommand(),
		statusCommand(),
		logCommand(),
		delegateCommand(),
		reviewCommand(),
		jobsCommand(),
		proxyCommand(),
		recallCommand(),
		slimCommand(),
		installCommand(),
		uninstallCommand(),
		doctorCommand(),
		configCommand(),
		completionCommand(),
		hookCommand(),
		mcpCommand(),
		workerCommand(),
		wakeCommand(),
		jobHookCommand(),
		keepProxyCommand(),
	}
}

// Main runs kedge and returns its exit code: 0 for success, 1 for failure and
// 2 for wrong usage. A hook always exits 0.
func Main(args []string) int {
	// Go's usual exit code after a crash is 2, which makes a host drop the user's prompt.
	debug.SetTraceback("crash")
	proc.RunIfKeeper()
	if isHook(args[1:]) {
		runHarmlessly(func() error { return hookMain(args[1:]) })
		return 0
	}
	return exitCode(run(args))
}

// exitCode prints a command's error, and returns the exit code for it.
func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, errReported) {
		return 1
	}
	warn("%v", err)
	if _, wrongUsage := errors.AsType[cli.ExitCoder](err); wrongUsage {
		return 2
	}
	return 1
}

// isHook recognises `kedge hook`, and a bare `kedge` on a pipe. It looks at the
// arguments before any flag is judged, since a wrong flag must not fail a hook.
func isHook(args []string) bool {
	if len(args) == 0 {
		info, err := os.Stdin.Stat()
		return err == nil && info.Mode()&os.ModeCharDevice == 0
	}
	first := args[0]
	if first == "hook" || first == "--explain" || strings.HasPrefix(first, "--host") {
		return true
	}
	return strings.HasPrefix(first, "-") && slices.Contains(args, "hook")
}

// run runs any command but the hook.
func run(args []string) error {
	// Under sudo every command is refused. Without a home, those that need no store still work.
	if _, err := openStore(); errors.Is(err, state.ErrOwner) {
		return err
	}
	commands := commands()
	prepare(commands)
	app := &cli.App{
		Name:                 "kedge",
		Usage:                "keep a coding agent's rules in front of it, and hand work to Codex",
		Version:              plugin.Version(),
		Commands:             commands,
		EnableBashCompletion: true,
		Action:               unknownCommand,
		OnUsageError:         onUsageError,
		ExitErrHandler:       func(*cli.Context, error) {}, // Main picks the exit code.
	}
	return app.Run(slices.Concat(args[:1], flagsFirst(commands, args[1:])))
}

// errReported makes kedge exit 1 when the output already says what is wrong.
var errReported = errors.New("reported")

// usageError makes kedge exit 2.
func usageError(c *cli.Context, format string, a ...any) error {
	return cli.Exit(fmt.Sprintf("%s\nSee `%s --help`.", fmt.Sprintf(format, a...), c.Command.HelpName), 2)
}

func onUsageError(c *cli.Context, err error, _ bool) error { return usageError(c, "%v", err) }

func unknownCommand(c *cli.Context) error {
	if !c.Args().Present() {
		return cli.ShowAppHelp(c)
	}
	return usageError(c, "there is no command %q", c.Args().First())
}

// prepare makes every command report wrong usage in the same way. A command
// without ArgsUsage takes no arguments.
func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = onUsageError
		command.HideHelpCommand = true // "help" can be a task or a rule.
		if command.ArgsUsage == "" && command.Action != nil {
			command.Action = refuseArguments(command.Action)
		}
		prepare(command.Subcommands)
	}
}

func refuseArguments(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Args().Present() {
			return usageError(c, "unexpected argument %q", c.Args().First())
		}
		return action(c)
	}
}

// interruptible returns a context that Ctrl-C or SIGTERM ends.
func interruptible(c *cli.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(c.Context, os.Interrupt, syscall.SIGTERM)
}

func openStore() (*state.Store, error) { return state.Open(config.StateDir()) }

// loadSettings returns the settings for the working folder.
func loadSettings() config.Settings {
	dir, _ := os.Getwd()
	return config.Load(dir)
}
