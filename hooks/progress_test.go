package hooks

import (
	"encoding/json"
	"testing"

	"kedge/internal/host"
)

func TestToolsFeedTheAnchor(t *testing.T) {
	for _, test := range []struct{ tool, input, response, want string }{
		{"Edit", `{"file_path":"/work/app/src/a.go"}`, `{}`, `"files":["src/a.go"]`},
		{"write", `{"file_path":"b.txt"}`, `"Created"`, `"files":["b.txt"]`},
		{"write", `{"file_path":"b.txt"}`, `"Error: denied"`, `"progress":{}`},
		{"apply_patch", `{"command":"*** Begin Patch\n*** Update File: 说明.md\r\n+*** Add File: no\n"}`, `""`, `"files":["说明.md"]`},
		{
			"update_plan",
			`{"plan":[{"step":"Write","status":"completed"},{"step":"Test"}]}`,
			`""`,
			`[{"text":"Write","done":true},{"text":"Test"}]`,
		},
		{"TodoWrite", `{"todos":[{"content":"Fix it","status":"in_progress"}]}`, `{}`, `[{"text":"Fix it"}]`},
		{"TaskCreate", `{"subject":"Fix it"}`, `{"task":{"id":"7"}}`, `[{"id":"7","text":"Fix it"}]`},
		{"create_goal", `{"objective":"Ship it"}`, `{}`, `"task":"Ship it"`},
		{"ExitPlanMode", `{}`, `{"plan":"# Move to SQLite\n1. Export\n"}`, `Move to SQLite`},
		{"AskUserQuestion", `{}`, `{"answers":{"Which database?":"SQLite"}}`, `SQLite`},
		{
			"request_user_input",
			`{"questions":[{"id":"db","question":"Which?"}]}`,
			`"{\"answers\":{\"db\":{\"answers\":[\"Postgres\"]}}}"`,
			`Postgres`,
		},
	} {
		t.Run(test.tool, func(t *testing.T) {
			c := newChat(t, host.Any)
			c.send(host.PostToolUse, fields{
				"tool_name":     test.tool,
				"tool_input":    json.RawMessage(test.input),
				"tool_response": json.RawMessage(test.response),
			})
			got, _ := json.Marshal(c.session().Anchor)
			c.has(string(got), test.want)
		})
	}
}

func TestSubagentsPlanIsItsOwn(t *testing.T) {
	c := newChat(t, host.Claude)
	c.send(host.PostToolUse, fields{
		"agent_id":   "a1",
		"tool_name":  "TodoWrite",
		"tool_input": fields{"todos": []fields{{"content": "Look around"}}},
	})
	if steps := c.session().Anchor.Progress.Steps; len(steps) != 0 {
		t.Errorf("steps = %v", steps)
	}
}
