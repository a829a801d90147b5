// Package launch starts Codex, on this system or inside WSL, and ends it with
// everything that it has started.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/internal/host"
	"kedge/internal/proc"
)

// JobVariable holds the job's id in the environment of a delegated Codex, inside WSL too.
const JobVariable = "KEDGE_JOB"

// A Run is one run of Codex.
type Run struct {
	JobID string
	Dir   string   // as folder.Resolve returns it; "" if the folder does not matter
	Task  string   // all of Codex's stdin
	Args  []string // after the program's name
	Env   []string // added to Codex's environment
	// OwnTemp gives the run a new temporary folder, which is removed when it ends.
	OwnTemp bool

	// Fit, if it is set, completes the run once it is known which Codex will be started.
	Fit func(*Run, Site) error
}

// fitTo calls Fit, if there is one, with what survey finds.
func (run *Run) fitTo(survey func() (Site, error)) error {
	if run.Fit == nil {
		return nil
	}
	site, err := survey()
	if err != nil {
		return err
	}
	return run.Fit(run, site)
}

// A Process is a running Codex with everything that it has started.
type Process struct {
	route string // which Codex this is, in words
	wait  func() (int, error)
	stop  func()

	distro string   // "" unless it runs in WSL
	env    []string // the paths that the profile sets there
}

// Wait returns Codex's exit code once none of its processes is left and all its
// output is written. err is set when there is no such code, as after a signal.
func (p *Process) Wait() (exitCode int, err error) { return p.wait() }

// Stop ends all of Codex's processes, allowing them proc.Grace, and returns when they are gone.
func (p *Process) Stop() { p.stop() }

// Start starts Codex by the route that the settings and the folder call for.
// What it learns of a WSL distro is kept in cacheDir. ctx bounds only the start.
func Start(ctx context.Context, s config.Codex, cacheDir string, run Run, stdout, stderr io.Writer) (*Process, error) {
	prefersLocal := runtime.GOOS != "windows" || folder.HasDrive(s.Bin)
	if s.Backend == "local" || (s.Backend == "auto" && prefersLocal) {
		return startLocal(s.Bin, run, stdout, stderr)
	}
	p, err := startWSL(ctx, s, cacheDir, run, stdout, stderr)

	// Windows' own Codex is tried only if WSL or its Codex is missing. A WSL that
	// fails must not change which Codex runs.
	_, dir := folder.InWSL(run.Dir)
	missing := errors.Is(err, errNoWSL) || errors.Is(err, errNoCodex)
	needsWSL := s.Backend == "wsl" || s.Distro != "" || strings.HasPrefix(dir, "/")
	if !missing || needsWSL {
		return p, err
	}
	p, localErr := startLocal(s.Bin, run, stdout, stderr)
	if errors.Is(localErr, errNoCodex) {
		return nil, fmt.Errorf("%w. Windows has no Codex of its own either", err)
	}
	return p, localErr
}

// Sweep ends what a killed worker left behind. It goes by the job's id in each
// process's environment, so it never signals an unrelated one.
func Sweep(jobID string) { proc.Sweep(jobMark(jobID)) }

func jobMark(jobID string) string { return JobVariable + "=" + jobID }

// Environ is this process's environment without what ties it to the calling
// conversation, which Codex's hooks and commands would take for their own.
func Environ() []string {
	names := []string{"CLAUDECODE", "CLAUDE_PID", "CLAUDE_ENV_FILE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ATTENDED",
		"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "PLUGIN_ROOT", "PLUGIN_DATA", "AI_AGENT"}
	for _, h := range host.All() {
		names = append(names, h.SessionVariable, h.ProjectVariable)
	}
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name != "" && slices.Contains(names, name)
	})
}
