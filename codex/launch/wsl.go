package launch

import (
	"bytes"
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
func startWSL(ctx context.Context, s config.Codex, cacheDir string, l Run, stdout, stderr io.Writer) (*Process, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, wslPatience, errStuck)
	defer cancel()
	named, _ := folder.InWSL(l.Dir)
	if named == "" {
		named = s.Distro
	}
	distros, err := usableDistros(ctx, named)
	if err != nil {
		return nil, err
	}
	for _, distro := range distros {
		finder := newFinder(cacheDir, distro, s.Bin)
		p, err := startIn(ctx, finder, l, stdout, stderr)
		if errors.Is(err, errMoved) {
			finder.forget()
			p, err = startIn(ctx, finder, l, stdout, stderr)
		}
		if !errors.Is(err, errNoCodex) {
			return p, err
		}
	}
	return nil, fmt.Errorf("%w in WSL (%s is not on the login shell's PATH or under ~/.nvm in %s, and a copy on a Windows drive does not count); inside WSL, %s",
		errNoCodex, s.Bin, strings.Join(distros, " or "), installHint)
}

// startIn returns once the wrapper has the task and is in the folder.
func startIn(ctx context.Context, f finder, l Run, stdout, stderr io.Writer) (*Process, error) {
	codex, err := f.find(ctx)
	if err != nil {
		return nil, err
	}
	if err := l.fitTo(func() (Site, error) { return surveyWSL(ctx, f.distro, codex, l.Dir) }); err != nil {
		return nil, err
	}
	if l.OwnTemp {
		l.Env = append(l.Env, "KEDGE_OWN_TEMP=yes")
	}
	_, dir := folder.InWSL(l.Dir)
	if dir == "" {
		dir = "." // wsl.exe refuses an empty argument
	}
	args := slices.Concat([]string{l.JobID, strconv.Itoa(len(l.Task)), dir, "env"}, codex.Env, l.Env, []string{codex.Path}, l.Args)
	cmd := wslScript(f.distro, gitScript+runScript, codex.private, args...)

	stdin, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	log := &trailer{to: stderr, mark: []byte("\n" + l.JobID + " exit ")}
	out, warnings := newGate(stdout, l.JobID), newGate(log, l.JobID)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, out, warnings
	tree, err := proc.Start(cmd, "")
	stdin.Close()
	if err != nil {
		lifeline.Close()
		return nil, err
	}
	go io.WriteString(lifeline, l.Task) //nolint:errcheck // the wrapper counts the bytes

	// The wrapper ends the Linux side. Killing wsl.exe is for when WSL itself is stuck.
	stop := func() {
		lifeline.Close()
		select {
		case <-tree.Done():
		case <-time.After(3 * proc.Grace):
			tree.Stop()
		}
	}
	wait := sync.OnceValues(func() (int, error) {
		code, err := tree.Wait()
		lifeline.Close()
		code, err = outcome(code, err, out, log)
		if code != 0 {
			f.forget()
		}
		return code, err
	})
	select {
	case <-out.open:
	case <-tree.Done():
	case <-ctx.Done():
		stop()
		return nil, context.Cause(ctx)
	}
	select {
	case <-out.open:
		return &Process{route: codex.Path + " in WSL (" + f.distro + ")", wait: wait, stop: stop, distro: f.distro, env: codex.Env}, nil
	default:
		lifeline.Close()
		code, err := tree.Wait()
		return nil, startFailure(code, err, f.distro, l.Dir, wslText(out.last)+" "+wslText(warnings.last))
	}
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
	return fmt.Errorf("no such folder in WSL (%s): %s; give a folder that exists, on a drive that WSL mounts or in the distro itself", distro, dir)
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
