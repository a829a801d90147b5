package launch

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"kedge/internal/proc"
)

const installHint = "install it with `npm install -g @openai/codex`, or set codex.bin to its path"

// errNoCodex is the start of each message that says where Codex was looked for.
var errNoCodex = errors.New("Codex was not found") //nolint:staticcheck // a name

// startLocal starts the Codex of this system.
func startLocal(bin string, run Run, stdout, stderr io.Writer) (*Process, error) {
	if info, err := os.Stat(run.Dir); run.Dir != "" && (err != nil || !info.IsDir()) {
		return nil, noFolder(run.Dir)
	}
	path, err := findLocal(bin)
	if err != nil {
		return nil, err
	}
	if err := run.fitTo(func() (Site, error) { return surveyLocal(path, run.Dir) }); err != nil {
		return nil, err
	}
	cmd, err := localCommand(path, run.Args)
	if err != nil {
		return nil, err
	}
	cmd.Dir = run.Dir
	cmd.Env = append(Environ(), run.Env...)
	if run.Dir != "" {
		cmd.Env = append(cmd.Env, "PWD="+run.Dir)
	}
	var temp string
	if run.OwnTemp {
		if temp, err = os.MkdirTemp("", "kedge-job-"); err != nil {
			return nil, err
		}
		cmd.Env = append(cmd.Env, "TMPDIR="+temp, "TEMP="+temp, "TMP="+temp)
	}
	cmd.Stdin = strings.NewReader(run.Task)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	tree, err := proc.Start(cmd, jobMark(run.JobID))
	if err != nil {
		_ = os.RemoveAll(temp)
		return nil, fmt.Errorf("cannot start Codex: %w", err)
	}
	wait := func() (int, error) {
		code, err := tree.Wait()
		_ = os.RemoveAll(temp)
		if err != nil {
			err = fmt.Errorf("Codex did not finish: %w", err) //nolint:staticcheck // a name
		}
		return code, err
	}
	return &Process{route: path, wait: wait, stop: tree.Stop}, nil
}

func noFolder(dir string) error {
	return fmt.Errorf("no such folder: %s; give the path of a folder that exists", dir)
}

// findLocal returns the absolute path of the program that codex.bin names.
func findLocal(bin string) (string, error) {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(bin), "~/") {
		bin = filepath.Join(home, bin[2:])
	}
	path, err := exec.LookPath(bin)
	if err != nil {
		return "", fmt.Errorf("%w (%s: %w); %s", errNoCodex, bin, errors.Unwrap(err), installHint)
	}
	return filepath.Abs(path)
}
