package codex

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"kedge/internal/config"
	"kedge/internal/folder"
)

// Changes returns a fingerprint of the uncommitted changes in the working tree
// that holds dir, or "" if there are none or it is in no repository. Staging a
// file or saving it unchanged leaves the fingerprint as it is.
func Changes(dir string) (digest string, err error) {
	top := config.Checkout(folder.Follow(dir))
	if top == "" {
		return "", nil
	}
	status, err := git(top, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	if err != nil || status == "" {
		return "", err
	}
	// Git lists new files last until they are staged, so order must not count.
	var sum [sha256.Size]byte
	for entry := range strings.SplitSeq(strings.TrimSuffix(status, "\x00"), "\x00") {
		name := entry[min(len("XY "), len(entry)):]
		for i, b := range fingerprint(top, name) {
			sum[i] ^= b
		}
	}
	return fmt.Sprintf("%x", sum[:16]), nil
}

// fingerprint hashes a file's name and content. For a large one, and for those
// of a repository within this one, size and time stand in.
func fingerprint(top, name string) []byte {
	h, path := sha256.New(), filepath.Join(top, name)
	fmt.Fprint(h, name, "\x00")
	switch info, err := os.Lstat(path); {
	case err != nil:
	case info.IsDir() && config.Checkout(path) == path:
		// A sandboxed model may have made this repository, and `git status` would run its filters.
		names, _ := git(path, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		for name := range strings.SplitSeq(names, "\x00") {
			if info, err := os.Lstat(filepath.Join(path, name)); err == nil && !info.IsDir() {
				fmt.Fprint(h, name, info.Size(), info.ModTime().UnixNano())
			}
		}
	case !info.Mode().IsRegular() || info.Size() > 1<<20:
		fmt.Fprint(h, info.Size(), info.ModTime().UnixNano())
	default:
		fmt.Fprint(h, info.Mode())
		if f, err := os.Open(path); err == nil {
			defer f.Close()
			_, _ = io.Copy(h, f)
		}
	}
	return h.Sum(nil)
}

// git runs a command that only reads, and takes no lock that the user's own git could meet.
func git(dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=", "-C", dir}, args...)...)
	cmd.Env = append(cmd.Environ(), "GIT_ALLOW_PROTOCOL=none") // a partial clone would fetch what it lacks
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %w: %s", args[0], err, gist(string(failed.Stderr)))
	}
	return string(out), err
}
