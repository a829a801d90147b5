package slim

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A call is the model's use of a tool. Any client can send one, so tools are
// known by the words in their names.
type call struct{ id, tool, input string }

// asksUser reports whether the call's output is the user's answer to a question.
func (c call) asksUser() bool {
	return containsAny(strings.ToLower(c.tool), "user_input", "ask_user", "askuser")
}

// readsInstructions reports whether the call's output may be a skill or a project's
// instructions, which the model has to go on following. It errs towards yes.
func (c call) readsInstructions() bool {
	if strings.Contains(strings.ToLower(c.tool), "skill") {
		return true
	}
	return containsAny(strings.ToLower(c.input),
		"skill.md", "skills/", `skills\`, "agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md")
}

// filesRead names the files that a call prints, if it does nothing else.
func (c call) filesRead() (files []string) {
	tool := strings.ToLower(c.tool)
	if tool == "read" || containsAny(tool, "read_", "view") {
		for _, field := range []string{"path", "file_path", "filePath"} {
			if path := gjson.Get(c.input, field).Str; path != "" {
				return []string{path}
			}
		}
	}
	endsStatement := func(r rune) bool { return r == ';' || r == '&' || r == '\n' }
	for statement := range strings.FieldsFuncSeq(c.command(), endsStatement) {
		firstOfPipe, _, _ := strings.Cut(statement, "|")
		words := strings.Fields(firstOfPipe)
		if len(words) == 0 || words[0] == "cd" {
			continue
		}
		printed := printedBy(words)
		mayWrite := containsAny(statement, ">", "<", " -i")
		if printed == "" || mayWrite {
			return nil
		}
		files = append(files, printed)
	}
	return files
}

// command returns the shell command of a call, or "".
func (c call) command() string {
	if !strings.HasPrefix(c.input, "{") {
		return commandInScript(c.input)
	}
	// The last path finds the command in ["bash", "-lc", "…"].
	for _, path := range []string{"cmd", "command", "command|@reverse|0"} {
		if command := gjson.Get(c.input, path).Str; command != "" {
			return command
		}
	}
	return ""
}

// commandInScript returns the command of a script in Codex's code mode, if that is its only call.
func commandInScript(script string) string {
	if strings.Count(script, "tools.") != 1 {
		return ""
	}
	_, afterKey, _ := strings.Cut(script, "cmd")
	value := strings.TrimLeft(strings.TrimPrefix(afterKey, `"`), ": ")
	return gjson.Parse(value).Str
}

// printedBy returns the files that a command such as cat prints, or "" for any other command.
func printedBy(words []string) string {
	switch strings.ToLower(words[0]) {
	case "cat", "sed", "head", "tail", "nl", "bat", "get-content":
	default:
		return ""
	}
	var files []string
	for _, word := range words[1:] {
		word = strings.Trim(word, `'"`)
		isOption := strings.HasPrefix(word, "-")
		isLineRange := strings.Trim(word, "0123456789,+$p") == ""
		if !isOption && !isLineRange {
			files = append(files, word)
		}
	}
	return strings.Join(files, " ")
}
