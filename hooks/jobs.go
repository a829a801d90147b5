package hooks

import (
	"errors"
	"fmt"
	"strings"

	"kedge/codex"
	"kedge/internal/text"
	"kedge/state"
)

// maxJobLines keeps a notice short. The other jobs are counted.
const maxJobLines = 10

// noticeJobs tells the model, once, of each job that has ended unread.
func (s *step) noticeJobs() {
	if text := s.jobNews(false); text != "" {
		s.tell("jobs", "a job has ended", text)
	}
}

// checkInOnJobs tells a model that may have lost track of all that is running or unread.
func (s *step) checkInOnJobs() {
	if text := s.jobNews(true); text != "" {
		s.tell("jobs", "jobs are running or unread", text)
	}
}

// holdForJobs keeps the turn open for a result that the model would not hear of
// before the user's next prompt.
func (s *step) holdForJobs() {
	if text := s.jobNews(false); text != "" {
		s.reply.Block = text
		s.record("jobs", "a job has ended", text)
	}
}

// jobNews lists the unread jobs that have newly ended, or all of them.
func (s *step) jobNews(all bool) string {
	runner := codex.Runner{Store: s.Store, Settings: s.settings}
	var lines []string
	var kept []state.JobRef
	for _, ref := range s.c.Jobs {
		if all || !ref.Told {
			switch j, err := runner.Job(ref.ID); {
			case errors.Is(err, state.ErrNoJob):
				continue // pruned
			case err != nil:
				s.explain("job %s cannot be read: %v", ref.ID, err)
			case !j.Awaited && (all || j.Ended()):
				ref.Told = j.Ended()
				lines = append(lines, fmt.Sprintf("- %s (%s): %s", j.ID, strings.ReplaceAll(text.Gist(j.Task, 60), "<", "‹"), j.Status))
			}
		}
		kept = append(kept, ref)
	}
	if s.c.Jobs = kept; len(lines) == 0 {
		return ""
	}
	if more := len(lines) - maxJobLines; more > 0 {
		lines = append(lines[more:], fmt.Sprintf(s.say("- and %d earlier ones", "- 另有 %d 个更早的"), more))
	}
	return "<kedge-jobs>\n" + s.say("Codex jobs whose results are unread:\n", "结果还没读的 Codex 任务：\n") + strings.Join(lines, "\n") +
		s.say("\nThe `codex_job` tool returns a result, as does `kedge jobs show ID`.", "\n用 `codex_job` 工具或 `kedge jobs show ID` 可取得结果。") +
		"\n</kedge-jobs>"
}
