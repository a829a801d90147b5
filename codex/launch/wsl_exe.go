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
	if path, err := exec.LookPath(filepath.Join(os.Getenv("SystemRoot"), "System32", program)); err == nil && runtime.GOOS == "windows" {
		program = path
	}
	cmd := exec.Command(program, args...)
	cmd.Env = append(ownEnviron(), "WSL_UTF8=1", "WSL_DISABLE_WARNINGS=1", "WSLENV="+shared(os.Getenv("WSLENV"), extra))
	cmd.Env = append(cmd.Env, extra...)
	return cmd
}

// shared is the user's WSLENV, which lists the variables that cross into Linux,
// without those whose Windows values would mislead Codex, and with those in extra.
func shared(wslenv string, extra []string) string {
	var added []string
	for _, pair := range extra {
		name, _, _ := strings.Cut(pair, "=")
		added = append(added, name)
	}
	kept := slices.DeleteFunc(strings.Split(wslenv, ":"), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "/")
		return slices.Contains(added, name) || slices.Contains([]string{"", "HOME", "PATH", "CODEX_HOME", "KEDGE_HOME"}, strings.ToUpper(name))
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
	defer context.AfterFunc(ctx, tree.Stop)()
	code, err := tree.Wait()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case code != 0 || err != nil:
		// The script that finds Codex prints an environment, which belongs in no message.
		if bytes.Contains(stdout.Bytes(), []byte("PATH=")) {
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
	if said = strings.Join(strings.Fields(said), " "); said != "" {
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

// A distro is a row of `wsl.exe -l -v`.
type distro struct {
	name, version string
}

// parseDistros lists the default distro first. The header and the states are in the user's language.
func parseDistros(table string) []distro {
	var distros []distro
	for line := range strings.Lines(table) {
		line, isDefault := strings.CutPrefix(strings.TrimSpace(line), "*")
		fields := strings.Fields(line)
		if len(fields) < 3 {
			continue
		}
		switch d := (distro{fields[0], fields[len(fields)-1]}); {
		case d.version != "1" && d.version != "2":
		case isDefault:
			distros = slices.Insert(distros, 0, d)
		default:
			distros = append(distros, d)
		}
	}
	return distros
}

// usableDistros returns the distro of that name, or for "" all in which a user
// may have Codex. It asks each time, so it follows a change of the default.
func usableDistros(ctx context.Context, name string) ([]string, error) {
	table, err := listDistros(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, errStub):
		return nil, err
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w: wsl.exe is missing; install WSL with `wsl --install`, or set codex.backend to local", errNoWSL)
	case err != nil && strings.Contains(err.Error(), "Wsl/") && !strings.Contains(err.Error(), "WSL_E_"):
		return nil, err // the system's code, such as E_ACCESSDENIED: WSL is there and fails
	case err != nil:
		return nil, fmt.Errorf("%w: %w, or install one with `wsl --install`", errNoWSL, err)
	}
	var all, usable []string
	tooOld := ""
	for _, d := range parseDistros(wslText(table)) {
		all = append(all, d.name)
		switch {
		case name != "" && !strings.EqualFold(name, d.name), name == "" && isAppliance(d.name):
		case d.version == "1":
			tooOld = d.name
		default:
			usable = append(usable, d.name)
		}
	}
	switch {
	case len(usable) > 0:
		return usable, nil
	case tooOld != "":
		return nil, fmt.Errorf("%w: Codex's sandbox does not work in WSL 1; convert the distro with `wsl --set-version %s 2`", errNoWSL, tooOld)
	case name != "":
		return nil, fmt.Errorf("no such distro: %s; WSL has %s. Use one of those in codex.distro or the folder's path", name, strings.Join(all, ", "))
	}
	return nil, fmt.Errorf("%w, only %s; install one with `wsl --install Ubuntu`", errNoWSL, strings.Join(all, ", "))
}

// isAppliance reports whether a container tool made the distro for its own use.
func isAppliance(name string) bool {
	return slices.ContainsFunc([]string{"docker-desktop", "rancher-desktop", "podman-"}, func(prefix string) bool {
		return strings.HasPrefix(strings.ToLower(name), prefix)
	})
}
