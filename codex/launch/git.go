package launch

import (
	"cmp"
	"context"
	_ "embed" // the scripts that run inside WSL
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"kedge/internal/checkout"
	"kedge/internal/config"
	"kedge/internal/folder"
	"kedge/internal/proc"
)

//go:embed wsl_exec.sh
var execScript string

// Git returns the user's git for the checkout at top. On Windows that is the
// git inside WSL if the checkout lies there, or if Windows has none.
func Git(ctx context.Context, s config.Codex, top string) (checkout.Git, error) {
	distro, err := gitDistro(ctx, s, top)
	if err != nil {
		return nil, err
	}
	if distro == "" {
		return checkout.LocalGit(top)
	}
	return func(ctx context.Context, dir string, env, args []string) *exec.Cmd {
		return wslExec(ctx, distro, dir, slices.Concat(env, []string{"git"}, args)...)
	}, nil
}

// gitDistro returns the distro whose git serves the checkout at top, or "" for this system's git.
func gitDistro(ctx context.Context, s config.Codex, top string) (string, error) {
	if runtime.GOOS != "windows" || s.Backend == "local" {
		return "", nil
	}
	if distro, _ := folder.InWSL(top); distro != "" {
		return distro, nil
	}
	if _, err := checkout.LocalGit(top); err == nil {
		return "", nil
	}
	distros, err := usableDistros(ctx, s.Distro)
	if err != nil {
		return "", checkout.ErrNoGit
	}
	return distros[0], nil
}

// MarkExecutables gives the named files their executable bit back, if WSL's git
// has it on record. Windows cannot see that bit, so a file that it writes has none.
func MarkExecutables(ctx context.Context, s config.Codex, top string, names []string) error {
	distro, err := gitDistro(ctx, s, top)
	if err != nil || distro == "" {
		return err
	}
	const script = `xargs -0 -r git --git-dir=.git --work-tree=. --literal-pathspecs -c core.fsmonitor= ls-files --stage -z -- |
		sed -zn 's,^100755[^\t]*\t,./,p' | xargs -0 -r sh -c 'find "$@" -maxdepth 0 -type f -exec chmod +x {} +; exit 0' sh`
	cmd := wslExec(ctx, distro, top, "/bin/sh", "-c", script)
	cmd.Stdin = strings.NewReader(strings.Join(names, "\x00"))
	return cmd.Run()
}

// wslExec prepares a command in a distro. Its first words may set variables.
// The folder dir, and any word that is a full Windows path, are translated.
func wslExec(ctx context.Context, distro, dir string, words ...string) *exec.Cmd {
	_, dir = folder.InWSL(cmp.Or(dir, "."))
	script := wslScript(distro, execScript, nil, append([]string{dir}, words...)...)
	cmd := exec.CommandContext(ctx, script.Path, script.Args[1:]...)
	cmd.Env = script.Env
	proc.Hide(cmd)
	return cmd
}
