package cli

import (
	"fmt"
	"strings"
	"testing"

	"kedge/state"
)

func TestWatchedStatusFitsTheScreenAndKeepsTheNewest(t *testing.T) {
	var s status
	for i := range 15 {
		s.Sessions = append(s.Sessions, sessionStatus{ID: fmt.Sprint("talk-", i), Task: "修复导入器"})
		s.Jobs = append(s.Jobs, state.Job{ID: fmt.Sprint("job-", i)})
	}
	for lines := range 40 {
		text := s.within(lines)
		newest := strings.Contains(text, "talk-0") && strings.Contains(text, "job-0")
		if strings.Count(text, "\n") > lines || (lines >= 5 && !newest) {
			t.Errorf("in %d lines:\n%s", lines, text)
		}
	}
}
