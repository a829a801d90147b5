package hooks

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kedge/codex"
	"kedge/internal/caller"
	"kedge/internal/host"
	"kedge/state"
)

// toolUse is what the event tells of who uses a tool.
func (e Event) toolUse() state.ToolUse {
	return state.ToolUse{Agent: e.Agent, AgentType: e.text("agent_type"), Mode: e.text("permission_mode"), Dir: e.Dir}
}

// ownTool returns which of kedge's tools the event is about, or "". Users name the server as they like.
func (e Event) ownTool() string {
	name := e.text("tool_name")
	if !strings.HasPrefix(name, "mcp__") {
		return ""
	}
	tool := name[strings.LastIndex(name, "__")+2:]
	if !slices.Contains([]string{"wsl_codex", "codex_job", "codex_review", "anchor", "recall"}, tool) {
		return ""
	}
	return tool
}

// noteCaller records who is about to reach kedge, through a tool or a shell,
// and has the host ask the user where it would ask about the model's own edits.
func (s *step) noteCaller() {
	input := s.event.fields["tool_input"]
	if tool := s.event.ownTool(); tool != "" {
		s.use = s.event.toolUse()
		if s.toolWrites(tool, input) {
			s.askToWrite()
		}
		return
	}
	tool := host.ToolNamed(s.event.text("tool_name"))
	command := tool.Command(input)
	if tool.Role == host.Other {
		command = input.Get("command").Str // It may be a shell that kedge does not know.
	}
	if command == "" {
		return
	}
	s.use = s.event.toolUse()
	_, arguments, namesKedge := strings.Cut(strings.ToLower(command), "kedge")
	if namesKedge && s.commandWrites(arguments) {
		s.askToWrite()
	}
	caller.NoteCommand(s.c, s.use, namesKedge)
}

// toolWrites reports whether a call of one of kedge's tools would change files.
func (s *step) toolWrites(tool string, input gjson.Result) bool {
	if tool == "codex_job" {
		return changesFiles(input.Get("action").Str)
	}
	if tool != "wsl_codex" {
		return false
	}
	if !input.IsObject() {
		return true // What cannot be read may do anything.
	}
	return input.Get("write").Bool() || input.Get("worktree").Bool() || s.jobWrites(input.Get("resume").Str)
}

// commandWrites reports whether the text after kedge's name in a command would
// change files. If it misses a case, kedge refuses that command when it runs.
func (s *step) commandWrites(arguments string) bool {
	words := strings.FieldsFunc(arguments, func(r rune) bool { return strings.ContainsRune(" \t\r\n=\"';&|()", r) })
	delegates := slices.Contains(words, "delegate")
	for i, word := range words {
		var next string
		if i+1 < len(words) {
			next = words[i+1]
		}
		flag := strings.TrimPrefix(word, "-")
		switch {
		case word == "jobs" && changesFiles(next):
			return true
		case !delegates || flag == word:
		case flag == "-write", flag == "write", flag == "-worktree", flag == "worktree":
			return true
		case (flag == "-resume" || flag == "resume") && s.jobWrites(next):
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
	j, err := codex.Runner{Store: s.Store}.JobFor(caller.In(s.c, s.use), id)
	return err == nil && j.Writes()
}

// askToWrite has the host ask the user, unless the model may change files
// unasked. A model that may not change them at all is refused by kedge itself.
func (s *step) askToWrite() {
	if s.Host.Permissions != host.RuleLists || s.reply.Block != "" {
		return
	}
	rights, err := caller.In(s.c, s.use).Rights(s.settings.Codex)
	if err != nil || rights.NoWriting != "" || !rights.MustAsk {
		return
	}
	s.use.Asked = true
	s.reply.Ask = strings.TrimSpace(s.reply.Ask + "\n" + s.say(
		"kedge: this lets a Codex job change files in "+rights.Folder+", which this conversation may not do without asking. "+
			"Where nobody can be asked, start Claude Code with --permission-mode acceptEdits.",
		"kedge：这会让 Codex 任务修改 "+rights.Folder+" 中的文件，而本对话未经询问不能修改文件。"+
			"无人值守时，请用 --permission-mode acceptEdits 启动 Claude Code。"))
	s.explain("the user is asked, as for the model's own edits")
}

// announceCall ties a call of one of kedge's own tools to its conversation, for
// a host that tells the MCP server only the call's id.
func (s *step) announceCall() error {
	id := s.event.text("tool_use_id")
	if s.event.Name != host.PreToolUse || s.Host.Meta.Session != "" || id == "" || s.event.ownTool() == "" {
		return nil
	}
	return s.Store.AnnounceCall(id, state.Call{Session: s.event.Session, ToolUse: s.use})
}
