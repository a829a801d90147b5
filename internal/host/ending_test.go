package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kedge/internal/host"
)

// These rows have the shapes that Codex 0.177.4 and Claude Code 2.1.358 write.
const (
	codexStarted = `{"type":"event_msg","payload":{"type":"task_started"}}`
	codexDone    = `{"type":"event_msg","payload":{"type":"task_complete","last_agent_message":"usage_limit_exceeded"}}`
	codexLimit   = `{"timestamp":"2027-01-02T13:35:51.445Z","type":"event_msg","payload":{"type":"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}}}`
	codexPlan    = `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"Plan","text":"# Faster export\n"}}}`
	claudeLimit  = `{"type":"assistant","timestamp":"2027-01-02T13:35:46.837Z","error":"rate_limit","isApiErrorMessage":true}`
	claudeFault  = `{"type":"assistant","timestamp":"2027-01-02T13:35:46.837Z","error":"unknown","isApiErrorMessage":true}`
	claudeReply  = `{"type":"assistant","message":{"content":[{"type":"text","text":"rate_limit"}]}}`
	claudeCosts  = `{"type":"cost-state"}`
)

func TestHowATranscriptEnds(t *testing.T) {
	long := `{"type":"response_item","text":"` + strings.Repeat("x", 1<<20) + `"}`
	for name, test := range map[string]struct {
		rows    []string
		limited bool
		plan    string
	}{
		"empty":                  {},
		"Codex on a limit":       {rows: []string{long, codexStarted, codexLimit}, limited: true},
		"Codex at work again":    {rows: []string{codexLimit, codexStarted}},
		"Codex done since":       {rows: []string{codexLimit, codexStarted, codexDone}},
		"Codex with a plan":      {rows: []string{long, codexStarted, codexPlan, codexDone}, plan: "# Faster export"},
		"Codex past its plan":    {rows: []string{codexPlan, codexDone, codexStarted, codexDone}},
		"Claude on a limit":      {rows: []string{claudeReply, claudeLimit, claudeCosts, `{"type":"assis`}, limited: true},
		"Claude on another one":  {rows: []string{claudeFault}},
		"Claude answering since": {rows: []string{claudeLimit, claudeReply}},
	} {
		path := filepath.Join(t.TempDir(), "transcript.jsonl")
		if err := os.WriteFile(path, []byte(strings.Join(test.rows, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		if at := host.Transcript(path).UsageLimit(); at.IsZero() == test.limited {
			t.Errorf("%s: the limit is at %v", name, at)
		}
		if plan := host.Transcript(path).ProposedPlan(); plan != test.plan {
			t.Errorf("%s: the plan is %q", name, plan)
		}
	}
}
