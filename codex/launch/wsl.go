package launch

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // the scripts that run inside WSL
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/internal/proc"
)

// The scripts are constants: all data reaches them as arguments or on stdin.
var (
	//go:embed wsl_run.sh
	runScript string
	//go:embed wsl_git.sh
	gitScript string
)

// How wsl_run.sh exits when it does not get as far as starting Codex.
const (
	exitMoved    = 95
	exitNoFolder = 96
	exitNoTask   = 97
)

var errMoved = errors.New("Codex or its node is not where the shell's PATH says") //nolint:staticcheck // a name

// startWSL starts Codex in the distro that the folder lies in, or else in
// codex.distro, or else in the first that has Codex.
func startWSL(ctx context.Context, s config.Codex, cacheDir string, run Run, stdout, stderr io.Writer) (*Process, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, wslPatience, errStuck)
	defer cancel()
	named, _ := folder.InWSL(run.Dir)
	if named == "" {
		named = s.Distro
	}
	distros, err := usableDistros(ctx, named)
	if err != nil {
		return nil, err
	}
	for _, distro := range distros {
		finder := newFinder(cacheDir, distro, s.Bin)
		p, err := startIn(ctx, finder, run, stdout, stderr)
		if errors.Is(err, errMoved) {
			finder.forget()
			p, err = startIn(ctx, finder, run, stdout, stderr)
		}
		if !errors.Is(err, errNoCodex) {
			return p, err
		}
	}
	return nil, fmt.Errorf("%w in WSL (%s is not on the login shell's PATH or under ~/.nvm in %s, "+
		"and a copy on a Windows drive does not count); inside WSL, %s",
		errNoCodex, s.Bin, strings.Join(distros, " or "), installHint)
}

// startIn returns once the wrapper has the task and is in the folder.
func startIn(ctx context.Context, f finder, run Run, stdout, stderr io.Writer) (*Process, error) {
	codex, err := f.find(ctx)
	if err != nil {
		return nil, err
	}
	if err := run.fitTo(func() (Site, error) { return surveyWSL(ctx, f.distro, codex, run.Dir) }); err != nil {
		return nil, err
	}
	w, err := startWrapper(f.distro, codex, run, stdout, stderr)
	if err != nil {
		return nil, err
	}

	select {
	case <-w.stdout.open:
	case <-w.tree.Done():
	case <-ctx.Done():
		w.stop()
		return nil, context.Cause(ctx)
	}
	if !w.stdout.isOpen() {
		w.lifeline.Close()
		code, err := w.tree.Wait()
		return nil, startFailure(code, err, f.distro, run.Dir, wslText(w.stdout.last)+" "+wslText(w.stderr.last))
	}

	wait := sync.OnceValues(func() (int, error) {
		code, err := w.wait()
		if code != 0 {
			f.forget() // The user may mend the failure by changing their profile.
		}
		return code, err
	})
	route := codex.Path + " in WSL (" + f.distro + ")"
	return &Process{route: route, wait: wait, stop: w.stop, distro: f.distro, env: codex.Env}, nil
}

// A wrapper is a run of wsl_run.sh.
type wrapper struct {
	tree *proc.Tree
	// lifeline is its stdin. Closing it has the wrapper end the Linux side.
	lifeline       *os.File
	stdout, stderr *gate
	// exitLine finds Codex's exit code at the end of stderr.
	exitLine *trailer
}

func startWrapper(distro string, codex installation, run Run, stdout, stderr io.Writer) (*wrapper, error) {
	_, dir := folder.InWSL(cmp.Or(run.Dir, ".")) // wsl.exe refuses an empty argument.
	args := slices.Concat([]string{run.JobID, strconv.Itoa(len(run.Task)), dir, "env"}, codex.Env, run.Env)
	if run.OwnTemp {
		args = append(args, "KEDGE_OWN_TEMP=yes")
	}
	args = slices.Concat(args, []string{codex.Path}, run.Args)
	cmd := wslScript(distro, gitScript+runScript, codex.private, args...)

	stdin, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	w := &wrapper{lifeline: lifeline, exitLine: &trailer{to: stderr, mark: []byte("\n" + run.JobID + " exit ")}}
	w.stdout = newGate(stdout, run.JobID)
	w.stderr = newGate(w.exitLine, run.JobID)
	cmd.Stdin = stdin
	cmd.Stdout = w.stdout
	cmd.Stderr = w.stderr
	w.tree, err = proc.Start(cmd, "")
	if err != nil {
		lifeline.Close()
		return nil, err
	}
	go io.WriteString(lifeline, run.Task) //nolint:errcheck // The wrapper counts the bytes.
	return w, nil
}

// stop has the wrapper end the Linux side. It kills wsl.exe only if WSL itself is stuck.
func (w *wrapper) stop() {
	w.lifeline.Close()
	select {
	case <-w.tree.Done():
	case <-time.After(3 * proc.Grace):
		w.tree.Stop()
	}
}

// wait returns Codex's exit code.
func (w *wrapper) wait() (int, error) {
	code, err := w.tree.Wait()
	w.lifeline.Close()
	return outcome(code, err, w.stdout, w.exitLine)
}

func startFailure(code int, err error, distro, dir, said string) error {
	switch code {
	case exitMoved:
		return fmt.Errorf("%w in WSL (%s); check that `codex --version` works there", errMoved, distro)
	case exitNoFolder:
		return noFolderInWSL(distro, dir)
	case exitNoTask:
		return fmt.Errorf("the task could not be saved in WSL (%s): %s; check that /tmp has room", distro, strings.TrimSpace(said))
	}
	return wslFailure(code, err, said)
}

func noFolderInWSL(distro, dir string) error {
	return fmt.Errorf("no such folder in WSL (%s): %s; "+
		"give a folder that exists, on a drive that WSL mounts or in the distro itself", distro, dir)
}

// outcome is Codex's exit code, given how wsl.exe ended.
func outcome(wslCode int, wslErr error, out *gate, log *trailer) (int, error) {
	code, err := strconv.Atoi(log.end())
	switch {
	case err != nil:
		// wsl.exe's own words follow Codex's last line.
		parts := bytes.Split(out.last, []byte("}\n"))
		return -1, wslFailure(wslCode, wslErr, wslText(parts[len(parts)-1]))
	case code > 128 && code <= 128+64:
		return -1, fmt.Errorf("Codex did not finish: ended by signal %d", code-128) //nolint:staticcheck // a name
	}
	return code, wslErr
}
