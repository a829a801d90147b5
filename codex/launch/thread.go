package launch

import (
	"context"
	"io"
	"io/fs"
	"os"
	"slices"

	"kedge/internal/config"
)

// CopyThread writes the record that this Codex keeps of a thread to w. The id
// must hold no wildcard.
func (p *Process) CopyThread(ctx context.Context, id string, w io.Writer) error {
	if p.distro != "" {
		const script = `cat "${CODEX_HOME:-$HOME/.codex}"/sessions/*/*/*/rollout-*-"$1".jsonl`
		cmd := wslExec(ctx, p.distro, "", slices.Concat(p.env, []string{"PATH=/usr/bin:/bin", "/bin/sh", "-c", script, "sh", id})...)
		cmd.Stdout = w
		return cmd.Run()
	}
	home := os.DirFS(config.CodexHome())
	found, _ := fs.Glob(home, "sessions/*/*/*/rollout-*-"+id+".jsonl")
	if len(found) == 0 {
		return fs.ErrNotExist
	}
	f, err := home.Open(found[0])
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}
