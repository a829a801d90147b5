package launch

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"

	"kedge/internal/config"
)

// Probe runs a short Codex command, such as --version, the way that a job would.
// route says which Codex that was, and output holds its stdout, then its stderr.
// Both are set even if err reports an exit code other than 0.
func Probe(ctx context.Context, s config.Codex, cacheDir string, args ...string) (route, output string, err error) {
	var stdout, stderr bytes.Buffer
	p, err := Start(ctx, s, cacheDir, Run{JobID: "probe-" + rand.Text(), Args: args}, &stdout, &stderr)
	if err != nil {
		return "", "", err
	}
	callOffStop := context.AfterFunc(ctx, p.Stop)
	defer callOffStop()

	code, err := p.Wait()
	command := "codex " + strings.Join(args, " ")
	if ctx.Err() != nil {
		err = fmt.Errorf("%s did not finish: %w", command, ctx.Err())
	} else if err == nil && code != 0 {
		err = fmt.Errorf("%s exited with code %d", command, code)
	}
	return p.route, strings.TrimSpace(stdout.String() + stderr.String()), err
}

// Survey returns the site of the Codex that a job would get, and does not start that Codex.
func Survey(ctx context.Context, s config.Codex, cacheDir string) (Site, error) {
	var found Site
	errSeen := errors.New("the site is known")
	look := func(_ *Run, site Site) error {
		found = site
		return errSeen
	}
	_, err := Start(ctx, s, cacheDir, Run{JobID: "probe-" + rand.Text(), Fit: look}, io.Discard, io.Discard)
	if errors.Is(err, errSeen) {
		return found, nil
	}
	return Site{}, err
}
