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
	if news := s.jobNews(false); news != "" {
		s.inject("jobs", "a job has ended", news)
	}
}

// checkInOnJobs tells a model that may have lost track of all that is running or unread.
func (s *step) checkInOnJobs() {
	if news := s.jobNews(true); news != "" {
		s.inject("jobs", "jobs are running or unread", news)
	}
}

// holdForJobs keeps the turn open for a result that the model would not hear of
// before the user's next prompt.
func (s *step) holdForJobs() {
	if news := s.jobNews(false); news != "" {
		s.reply.Block = news
		s.logInjection("jobs", "a job has ended", news)
	}
}

// jobNews returns a notice of the unread jobs that have newly ended, or of all
// unread jobs. It notes which the model has now been told of.
func (s *step) jobNews(all bool) string {
	var news []state.Job
	var kept []state.JobRef
	for _, ref := range s.session.Jobs {
		if ref.Told && !all {
			kept = append(kept, ref)
			continue
		}
		j, err := s.runner().Job(ref.ID)
		switch {
		case errors.Is(err, state.ErrNoJob):
			continue // It was pruned.
		case err != nil:
			s.explain("job %s cannot be read: %v", ref.ID, err)
		case !j.Awaited && (all || j.Ended()):
			ref.Told = j.Ended()
			news = append(news, j)
		}
		kept = append(kept, ref)
	}
	s.session.Jobs = kept
	if len(news) == 0 {
		return ""
	}
	return s.jobNotice(news)
}

func (s *step) jobNotice(jobs []state.Job) string {
	lines := []string{"<kedge-jobs>", s.localize("Codex jobs whose results are unread:", "结果还没读的 Codex 任务：")}
	earlier := max(len(jobs)-maxJobLines, 0)
	for _, j := range jobs[earlier:] {
		task := strings.ReplaceAll(text.Gist(j.Task, 60), "<", "‹") // It must not close the tag.
		lines = append(lines, fmt.Sprintf("- %s (%s): %s", j.ID, task, codex.Status(j)))
	}
	if earlier > 0 {
		lines = append(lines, fmt.Sprintf(s.localize("- and %d earlier ones", "- 另有 %d 个更早的"), earlier))
	}
	howToRead := s.localize("The `codex_job` tool returns a result, as does `kedge jobs show ID`.",
		"用 `codex_job` 工具或 `kedge jobs show ID` 可取得结果。")
	return strings.Join(append(lines, howToRead, "</kedge-jobs>"), "\n")
}
