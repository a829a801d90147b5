package codex

import (
	"bytes"
	_ "embed" // the scripts that run inside WSL
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"kedge/internal/config"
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
func startWSL(s config.Codex, cacheDir string, l launch, stdout, stderr io.Writer) (*process, error) {
	named, folder := inWSL(l.Dir)
	if named == "" {
		named = s.Distro
	}
	distros, err := usableDistros(named)
	if err != nil {
		return nil, err
	}
	for _, distro := range distros {
		finder := newFinder(cacheDir, distro, s.Bin)
		p, err := startIn(finder, folder, l, stdout, stderr)
		if errors.Is(err, errMoved) {
			finder.forget()
			p, err = startIn(finder, folder, l, stdout, stderr)
		}
		if !errors.Is(err, errNoCodex) {
			return p, err
		}
	}
	return nil, fmt.Errorf("%w in WSL (%s is not on the login shell's PATH or under ~/.nvm in %s, and a copy on a Windows drive does not count); inside WSL, %s",
		errNoCodex, s.Bin, strings.Join(distros, " or "), installHint)
}

// startIn returns once the wrapper has the task and is in the folder.
func startIn(f finder, folder string, l launch, stdout, stderr io.Writer) (*process, error) {
	codex, err := f.find()
	if err != nil {
		return nil, err
	}
	if folder == "" {
		folder = "." // wsl.exe refuses an empty argument
	}
	args := append([]string{l.JobID, strconv.Itoa(len(l.Task)), folder, "env"}, codex.Env...)
	cmd := wslScript(f.distro, gitScript+runScript, codex.private, append(append(args, codex.Path), l.Args...)...)

	stdin, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	out := &gate{to: stdout, mark: []byte("\n" + l.JobID + " started\n"), open: make(chan struct{})}
	log := &trailer{to: stderr, mark: []byte("\n" + l.JobID + " exit ")}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, out, log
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
	case <-time.After(wslPatience):
		lifeline.Close()
		tree.Stop()
		return nil, errStuck
	}
	select {
	case <-out.open:
		return &process{route: codex.Path + " in WSL (" + f.distro + ")", wait: wait, stop: stop}, nil
	default:
		lifeline.Close()
		code, err := tree.Wait()
		return nil, startFailure(code, err, f.distro, l.Dir, wslText(out.last)+" "+wslText(log.held))
	}
}

func startFailure(code int, err error, distro, dir, said string) error {
	switch code {
	case exitMoved:
		return fmt.Errorf("%w in WSL (%s); check that `codex --version` works there", errMoved, distro)
	case exitNoFolder:
		return fmt.Errorf("no such folder in WSL (%s): %s; give a folder that exists, on a drive that WSL mounts or in the distro itself", distro, dir)
	case exitNoTask:
		return fmt.Errorf("the task could not be saved in WSL (%s): %s; check that /tmp has room", distro, strings.TrimSpace(said))
	}
	return wslFailure(code, err, said)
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

// keptBytes is how much of a stream's end is kept, to explain a failure.
const keptBytes = 1024

// A gate passes on what follows mark. What comes before it is not Codex's.
type gate struct {
	to   io.Writer
	mark []byte // nil once open
	open chan struct{}
	last []byte
}

func (g *gate) Write(p []byte) (int, error) {
	n := len(p)
	g.last = append(g.last[max(0, len(g.last)-keptBytes):], p...)
	if g.mark != nil {
		_, after, found := bytes.Cut(g.last, g.mark)
		if !found {
			return n, nil
		}
		g.mark, g.last, p = nil, after, after
		close(g.open)
	}
	_, err := g.to.Write(p)
	return n, err
}

// A trailer holds back the end of a stream, to take off the line that starts with mark.
type trailer struct {
	to   io.Writer
	mark []byte
	held []byte
}

func (t *trailer) Write(p []byte) (int, error) {
	t.held = append(t.held, p...)
	n, err := t.to.Write(t.held[:max(0, len(t.held)-keptBytes)])
	t.held = t.held[n:]
	return len(p), err
}

// end writes what was held back, and returns the rest of the marked line.
func (t *trailer) end() string {
	before, line, _ := bytes.Cut(t.held, t.mark)
	line, _, _ = bytes.Cut(line, []byte("\n"))
	_, _ = t.to.Write(before)
	return string(line)
}
