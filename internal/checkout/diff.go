package checkout

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
)

// Diff writes the changes as `git diff` would.
func (s *Changeset) Diff(ctx context.Context, git Git, w io.Writer) error {
	return s.diff(ctx, git, w, "--patch")
}

// DiffWithout returns a text from [Changeset.Diff] without the parts about the named files.
func DiffWithout(diff string, names []string) string {
	var kept strings.Builder
	keep := true
	for line := range strings.Lines(diff) {
		if sides, isHeader := strings.CutPrefix(line, "diff --git "); isHeader {
			keep = !slices.ContainsFunc(names, func(name string) bool { return mayName(sides, name) })
		}
		if keep {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// mayName reports whether either side in the header of a file's diff may be
// name. Git quotes odd names, and any of those is taken for any other.
func mayName(sides, name string) bool {
	if strings.ContainsAny(name, `"\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return strings.Contains(sides, `"`)
	}
	return strings.HasPrefix(sides, "a/"+name+" ") || strings.HasSuffix(sides, " b/"+name+"\n")
}

// Lines counts the lines that the changes add and remove. Binary files have none.
func (s *Changeset) Lines(ctx context.Context, git Git) (added, removed int, err error) {
	var table strings.Builder
	if err := s.diff(ctx, git, &table, "--numstat"); err != nil {
		return 0, 0, err
	}
	for row := range strings.Lines(table.String()) {
		var plus, minus int
		if _, err := fmt.Sscan(row, &plus, &minus); err == nil {
			added += plus
			removed += minus
		}
	}
	return added, removed, nil
}

// diff makes each side a commit of a scratch repository, and has Git compare them.
func (s *Changeset) diff(ctx context.Context, git Git, w io.Writer, format string) error {
	if len(s.Files()) == 0 {
		return nil
	}
	scratch, err := os.MkdirTemp(s.dir, "diff-")
	if err != nil {
		return err
	}
	defer removeAll(scratch) //nolint:errcheck // What is left goes with the changeset.
	inScratch := func(args ...string) command {
		cmd := withoutSettings(git, scratch, args...)
		cmd.options = []string{
			"--git-dir=.", "-c", "core.quotePath=false", "-c", "core.ignoreCase=false", "-c", "core.bigFileThreshold=16m",
			"-c", "core.compression=0", "-c", "core.fsync=none", "-c", "fastimport.unpackLimit=0",
		}
		return cmd
	}
	if err := inScratch("init", "--quiet", "--bare", "--template=").run(ctx, nil); err != nil {
		return err
	}

	r, pipe := io.Pipe()
	defer r.Close()
	go func() { pipe.CloseWithError(s.export(pipe)) }()
	load := inScratch("fast-import", "--quiet", "--done")
	load.stdin = r
	if err := load.run(ctx, nil); err != nil {
		return err
	}
	return inScratch("diff-tree", "-r", "--find-renames", format, "before", "after", "--").run(ctx, w)
}

// withoutSettings prepares a command that reads none of the user's Git settings.
func withoutSettings(git Git, dir string, args ...string) command {
	return command{git: git, dir: dir, args: args, env: []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null"}}
}

// export writes the two sides as the branches "before" and "after", in the
// format of `git fast-import`.
func (s *Changeset) export(w io.Writer) error {
	out := bufio.NewWriter(w)
	for branch, side := range map[string]listing{"before": s.before, "after": s.after} {
		fmt.Fprintf(out, "commit refs/heads/%s\ncommitter kedge <> 0 +0000\ndata 0\n", branch)
		for name, e := range side {
			if !e.isFile() {
				continue
			}
			fmt.Fprintf(out, "M %s inline %s\n", gitMode(e), quotePath(name))
			if err := s.exportContent(out, e); err != nil {
				return err
			}
		}
	}
	fmt.Fprintln(out, "done")
	return out.Flush()
}

func (s *Changeset) exportContent(w io.Writer, e entry) error {
	if e.isUnkept() {
		// The NUL makes Git show it as a binary file.
		_, err := fmt.Fprintf(w, "data %d\n\x00%s\n", 1+len(e.id), e.id)
		return err
	}
	f, err := os.Open(s.contents().path(e.id))
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "data %d\n", info.Size())
	_, err = io.Copy(w, f)
	return err
}

func gitMode(e entry) string {
	switch {
	case e.isLink():
		return "120000"
	case e.mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

func quotePath(name string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(name) + `"`
}
