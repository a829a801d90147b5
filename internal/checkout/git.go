package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"kedge/internal/folder"
)

// A Git prepares a run of git in the folder dir, with the variables in env added.
type Git func(ctx context.Context, dir string, env, args []string) *exec.Cmd

// ErrNoGit is the error of a system that has no git.
var ErrNoGit = errors.New("git is not on the PATH")

// LocalGit finds this system's git for the checkout at top. It passes over any
// part of the PATH that lies inside the checkout, where a job can put programs.
func LocalGit(top string) (Git, error) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		program, err := exec.LookPath(filepath.Join(dir, "git"))
		if err != nil || !filepath.IsAbs(dir) || isWithin(top, dir) {
			continue
		}
		return func(ctx context.Context, dir string, env, args []string) *exec.Cmd {
			cmd := exec.CommandContext(ctx, program, args...)
			cmd.Dir = dir
			cmd.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit), env...)
			return cmd
		}, nil
	}
	return nil, ErrNoGit
}

// isWithin reports whether the folder dir is top or lies below it.
func isWithin(top, dir string) bool {
	_, within := folder.Rel(top, folder.Follow(dir))
	return within
}

// redirectsGit reports whether a NAME=value pair could point Git at another
// repository or index, as the variables do that Git sets for its own hooks.
func redirectsGit(pair string) bool {
	return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG_") && !strings.HasPrefix(pair, "GIT_EXEC_PATH=")
}

// A command is one run of git.
type command struct {
	git     Git
	dir     string
	env     []string
	options []string // Git's own, which come before args
	args    []string // the subcommand and its arguments
	stdin   io.Reader
}

// run runs the command, and copies its output to stdout.
func (c command) run(ctx context.Context, stdout io.Writer) error {
	safe := []string{
		"--no-pager", "--no-optional-locks", "--no-replace-objects",
		"-c", "core.fsmonitor=",
		"-c", "core.hooksPath=/dev/null",
	}
	// A partial clone would otherwise start a transport to fetch what it lacks.
	env := append([]string{"GIT_ALLOW_PROTOCOL=none"}, c.env...)

	var stderr bytes.Buffer
	cmd := c.git(ctx, c.dir, env, slices.Concat(safe, c.options, c.args))
	cmd.Stdin = c.stdin
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return fmt.Errorf("git %s: %w: %.300s", c.args[0], err, strings.Join(strings.Fields(stderr.String()), " "))
}

// output runs the command and returns what it printed.
func (c command) output(ctx context.Context) (string, error) {
	var stdout strings.Builder
	err := c.run(ctx, &stdout)
	return stdout.String(), err
}

// exitCode returns the code with which a failed command exited, or else -1.
func exitCode(err error) int {
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return failure.ExitCode()
	}
	return -1
}

// items yields the parts of a text in which a NUL ends each part.
func items(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			item, rest, found := strings.Cut(text, "\x00")
			if !found || !yield(item) {
				return
			}
			text = rest
		}
	}
}
