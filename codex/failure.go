package codex

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kedge/state"
)

// A halt is a reason to stop a job, with the status that the job ends in.
type halt struct{ status, cause string }

func (h halt) Error() string { return h.cause }

// end is the one way that a job gets its final status. failure is nil if the
// job is done. It returns the last entry for the job's log.
func end(j *state.Job, failure error) state.JobEvent {
	j.Finished = time.Now()
	if failure == nil {
		j.Status = state.JobDone
		j.Step = ""
	} else {
		j.Status = state.JobFailed
		j.Error = failure.Error()
	}
	if h, ok := errors.AsType[halt](failure); ok {
		j.Status = h.status
	}
	if j.Review {
		setVerdict(j)
	}
	return state.JobEvent{At: j.Finished, Text: strings.TrimSuffix(j.Status+": "+j.Error, ": ")}
}

// explain says why a Codex that exited by itself has not done its job, and what
// to do next. It always passes on Codex's own words, which hold details such as
// when a quota resets.
func explain(s *stream, code int, stderr string, version func() string) error {
	seeLog := "see `kedge jobs logs " + s.job.ID + "`"
	if code == 0 && s.completed && s.failure == "" {
		if s.garbled {
			return errors.New("no answer: other output has garbled Codex's last message; " +
				"resume the job to ask for it again, and " + seeLog)
		}
		return errors.New("no answer: Codex finished without a message, as it does when one of its hooks blocks the prompt; " +
			"check them, and " + seeLog)
	}

	said := cmp.Or(s.failure, lastWords(stderr), s.warning, "nothing")
	saysAny := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(strings.ToLower(said), sign) })
	}
	var cause string
	switch {
	case saysAny("usage limit", "quota", "429 too many", "rate limit"):
		cause = "out of quota: Codex has hit a usage limit; try again once it resets"
	case saysAny("401 unauthorized", "not logged in", "log in again", "sign in again"):
		cause = "not logged in: run `codex login` where Codex runs (inside WSL, if it runs there), or check its API key"
	case saysAny("connection failed", "error sending request", "stream disconnected", "high demand", "unexpected status 5"):
		cause = "server down: Codex cannot get an answer from its model server; " +
			"check the network and any proxy (`kedge doctor`), then try again"
	case saysAny("context window"):
		cause = "out of context: the thread is too long for the model; start a new job with a smaller task"
	case saysAny("--skip-git-repo-check was not specified"):
		cause = "not a Git repository: run in one, or set codex.skip_git_repo_check = true"
	case code == 2 && saysAny("unexpected argument", "invalid value", "unrecognized"):
		cause = fmt.Sprintf("this Codex (%s) rejects how kedge calls it; upgrade Codex and kedge", version())
	case s.failure != "":
		cause = "the turn failed; " + seeLog
	default:
		cause = fmt.Sprintf("exit status %d from Codex before it finished; %s", code, seeLog)
	}
	return fmt.Errorf("%s. Codex said: %s", cause, said)
}

// lastWords returns the part of stderr that says why a program gave up. That
// begins at its last line that starts with "error", or else is its last line.
func lastWords(stderr string) string {
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	from := len(lines) - 1
	for i, line := range lines {
		if strings.HasPrefix(strings.ToLower(line), "error") {
			from = i
		}
	}
	return excerpt(strings.Join(lines[from:], "\n"))
}
