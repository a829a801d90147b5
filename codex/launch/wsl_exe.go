package launch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"

	"kedge/internal/proc"
)

// wslPatience is how long WSL has to start Codex, which may include booting.
const wslPatience = 90 * time.Second

var (
	errNoWSL = errors.New("WSL has no distro that can run Codex")
	errStuck = errors.New("WSL does not answer; check that `wsl` opens a shell")
)

// wslCommand runs wsl.exe, and has it pass the variables in extra to Linux.
func wslCommand(extra []string, args ...string) *exec.Cmd {
	program := "wsl.exe"
	if runtime.GOOS == "windows" {
		// The system's own copy goes before any on PATH.
		if path, err := exec.LookPath(filepath.Join(os.Getenv("SystemRoot"), "System32", program)); err == nil {
			program = path
		}
	}
	cmd := exec.Command(program, args...)
	cmd.Env = append(Environ(), "WSL_UTF8=1", "WSL_DISABLE_WARNINGS=1", "WSLENV="+shared(os.Getenv("WSLENV"), extra))
	cmd.Env = append(cmd.Env, extra...)
	return cmd
}

// shared returns the value for WSLENV, which lists the variables that cross into
// Linux. It adds those in extra to the user's, and leaves out those whose Windows
// values would mislead Codex.
func shared(wslenv string, extra []string) string {
	var added []string
	for _, pair := range extra {
		name, _, _ := strings.Cut(pair, "=")
		added = append(added, name)
	}
	kept := slices.DeleteFunc(strings.Split(wslenv, ":"), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "/")
		misleads := slices.Contains([]string{"HOME", "PATH", "CODEX_HOME", "KEDGE_HOME"}, strings.ToUpper(name))
		return name == "" || misleads || slices.Contains(added, name)
	})
	return strings.Join(append(kept, added...), ":")
}

// wslScript runs a script in a distro. With --exec no other shell reads the
// arguments. The script changes folder itself, since a --cd that fails only warns.
func wslScript(distro, script string, extra []string, args ...string) *exec.Cmd {
	return wslCommand(extra, append([]string{"-d", distro, "--cd", "~", "--exec", "/bin/sh", "-c", script, "sh"}, args...)...)
}

// wslOutput runs a short command and returns its stdout.
func wslOutput(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout = tee(&stdout, cmd.Stdout)
	cmd.Stderr = tee(&stderr, cmd.Stderr)
	tree, err := proc.Start(cmd, "")
	if err != nil {
		return nil, err
	}
	callOffStop := context.AfterFunc(ctx, tree.Stop)
	defer callOffStop()
	code, err := tree.Wait()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case code != 0 || err != nil:
		// Two scripts print an environment or Codex's settings, which belong in no message.
		if bytes.Contains(stdout.Bytes(), []byte("PATH=")) || bytes.Contains(stdout.Bytes(), []byte("kedge:site")) {
			stdout.Reset()
		}
		return nil, wslFailure(code, err, wslText(stdout.Bytes())+" "+wslText(stderr.Bytes()))
	}
	return stdout.Bytes(), nil
}

func wslFailure(code int, err error, said string) error {
	if err == nil {
		err = fmt.Errorf("exit code %d", int32(code))
	}
	said = strings.Join(strings.Fields(said), " ")
	if said != "" {
		said = ": " + said
	}
	return fmt.Errorf("wsl.exe failed (%w)%s; check that `wsl` opens a shell", err, said)
}

// wslText decodes what wsl.exe itself prints, which is UTF-16 where it is too old to know WSL_UTF8.
func wslText(data []byte) string {
	if !bytes.Contains(data, []byte{0}) {
		return string(data)
	}
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	return string(text)
}
