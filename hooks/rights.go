package hooks

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/internal/guard"
	"kedge/internal/host"
	"kedge/state"
)

// toolUse is what the event tells of who uses a tool.
func (e Event) toolUse() state.ToolUse {
	return state.ToolUse{Agent: e.Agent, AgentType: e.text("agent_type"), Mode: e.text("permission_mode"), Dir: e.Dir}
}

// ownTool returns which of kedge's tools the event is about, or "".
func (e Event) ownTool() string { return host.OwnTool(e.text("tool_name")) }

// caller is the model that makes the event's tool call.
func (s *step) caller() caller.Caller {
	who := caller.In(s.session, s.event.toolUse())
	if s.event.cameThroughServer() {
		return who.ThroughServer()
	}
	return who
}

// noteCaller works out who is about to reach kedge, through a tool or a shell,
// and has the host ask the user where it would ask about the model's own edits.
func (s *step) noteCaller() {
	s.use = s.event.toolUse()
	input := s.event.fields["tool_input"]
	if tool := s.event.ownTool(); tool != "" {
		if s.toolWrites(tool, input) {
			s.askToWrite()
		}
		return
	}
	tool := host.ToolNamed(s.event.text("tool_name"))
	s.command = tool.Command(input)
	if tool.Role == host.Other {
		s.command = input.Get("command").Str // It may be a shell that kedge does not know.
	}
	if !namesKedge(s.command) {
		return
	}
	call := guard.Call{Dir: s.event.Dir, Script: s.command, PowerShell: tool.Role == host.PowerShell}
	if slices.ContainsFunc(guard.Runs(call, "kedge"), s.commandWrites) {
		s.askToWrite()
	}
}

func namesKedge(command string) bool { return strings.Contains(strings.ToLower(command), "kedge") }

// toolWrites reports whether a call of one of kedge's tools would change files.
func (s *step) toolWrites(tool string, input gjson.Result) bool {
	if tool == host.JobTool {
		return changesFiles(strings.ToLower(input.Get("action").Str))
	}
	if tool != host.DelegateTool {
		return false
	}
	if !input.IsObject() {
		return true // What cannot be read may do anything.
	}
	return input.Get("write").Bool() || s.jobWrites(input.Get("resume").Str)
}

// commandWrites reports whether kedge would change files if it ran with args.
// If it misses a case, kedge refuses that command when it runs.
func (s *step) commandWrites(args []string) bool {
	if len(args) > 0 && args[0] == "jobs" {
		return slices.ContainsFunc(args, changesFiles)
	}
	if len(args) == 0 || args[0] != "delegate" {
		return false
	}
	for i, arg := range args {
		flag, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if strings.HasPrefix(arg, "-") && (flag == "write" || (flag == "resume" && s.jobWrites(value))) {
			return true
		}
	}
	return false
}

func changesFiles(jobAction string) bool {
	return jobAction == "apply" || jobAction == "undo" || jobAction == "discard"
}

// jobWrites reports whether id names one of the conversation's jobs that may write.
func (s *step) jobWrites(id string) bool {
	if id == "" {
		return false
	}
	j, err := codex.Runner{Store: s.Store}.JobFor(s.caller(), id)
	return err == nil && j.Writes()
}

// askToWrite has the host ask the user, unless the model may change files
// unasked. A model that may not change them at all is refused by kedge itself.
func (s *step) askToWrite() {
	if s.Host.Permissions != host.RuleLists || s.reply.Block != "" {
		return
	}
	rights, err := s.caller().Rights(s.settings.Codex)
	if err != nil || rights.NoWriting != "" || !rights.MustAsk {
		return
	}
	s.use.Asked = true
	s.reply.Ask = strings.TrimSpace(s.reply.Ask + "\n" + s.localize(
		"kedge: this lets a Codex job change files in "+rights.Folder+", which this conversation may not do without asking. "+
			"Where nobody can be asked, start Claude Code with --permission-mode acceptEdits.",
		"kedge：这会让 Codex 任务修改 "+rights.Folder+" 中的文件，而本对话未经询问不能修改文件。"+
			"无人值守时，请用 --permission-mode acceptEdits 启动 Claude Code。"))
	s.explain("the user is asked, as for the model's own edits")
}

// recordCaller leaves word of who makes a tool call, for the kedge that the call may reach.
func (s *step) recordCaller() error {
	if s.event.Name != host.PreToolUse {
		return nil
	}
	if s.command != "" {
		return caller.NoteCommand(s.Store, s.session, s.use, namesKedge(s.command))
	}
	// Some hosts tell the MCP server only the call's id.
	id := s.event.text("tool_use_id")
	if s.Host.Meta.Session != "" || id == "" || s.event.ownTool() == "" {
		return nil
	}
	return s.Store.AnnounceCall(id, state.Call{Session: s.event.Session, ToolUse: s.use})
}

// noteShellLeft notes when the main model has no command in the shell.
func (s *step) noteShellLeft() {
	if s.event.Agent != "" {
		return
	}
	switch s.event.Name {
	case host.UserPromptSubmit, host.StopFailure:
		caller.LeaveShell(s.session)
	case host.Stop, host.SessionEnd:
		var background []string
		for _, command := range s.event.fields["background_tasks"].Get("#.command").Array() {
			background = append(background, command.Str)
		}
		caller.EndTurn(s.session, background)
	}
}
