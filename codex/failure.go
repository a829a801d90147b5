package codex

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// explain says why a Codex that exited by itself has not done its job, and what
// to do next. It always passes on Codex's own words, which hold details such as
// when a quota resets.
func explain(s *stream, code int, stderr string, version func() string) error {
	if code == 0 && s.completed && s.failure == "" {
		return errors.New("no answer: Codex finished without a message, as it does when one of its hooks blocks the prompt; check them, and see `kedge jobs logs " + s.job.ID + "`")
	}
	said := cmp.Or(s.failure, lastWords(stderr), s.warning, "nothing")
	text := strings.ToLower(said)
	has := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
	}
	var cause string
	switch {
	case has("usage limit", "quota", "429 too many", "rate limit"):
		cause = "out of quota: Codex has hit a usage limit; try again once it resets"
	case has("401 unauthorized", "not logged in", "log in again", "sign in again"):
		cause = "not logged in: run `codex login` where Codex runs (inside WSL, if it runs there), or check its API key"
	case has("connection failed", "error sending request", "stream disconnected", "high demand", "unexpected status 5"):
		cause = "server down: Codex cannot get an answer from its model server; check the network and any proxy (`kedge doctor`), then try again"
	case has("context window"):
		cause = "out of context: the thread is too long for the model; start a new job with a smaller task"
	case has("--skip-git-repo-check was not specified"):
		cause = "not a Git repository: run in one, or set codex.skip_git_repo_check = true"
	case code == 2 && has("unexpected argument", "invalid value", "unrecognized"):
		cause = fmt.Sprintf("this Codex (%s) rejects how kedge calls it; upgrade Codex and kedge", version())
	case s.failure != "":
		cause = "the turn failed; see `kedge jobs logs " + s.job.ID + "`"
	default:
		cause = fmt.Sprintf("exit status %d from Codex before it finished; see `kedge jobs logs %s`", code, s.job.ID)
	}
	return fmt.Errorf("%s. Codex said: %s", cause, said)
}

// lastWords is the part of stderr that says why a program gave up: from its
// last line that starts with "error", or else its last line.
func lastWords(stderr string) string {
	all := strings.Split(strings.TrimSpace(stderr), "\n")
	from := len(all) - 1
	for i, line := range all {
		if strings.HasPrefix(strings.ToLower(line), "error") {
			from = i
		}
	}
	return excerpt(strings.Join(all[from:], "\n"))
}
