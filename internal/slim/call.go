package slim

import (
	"strings"

	"github.com/tidwall/gjson"
)

// filesRead names the files that a call prints, if it does nothing else.
func (c call) filesRead() (files []string) {
	if tool := strings.ToLower(c.tool); containsAny(tool, "read_", "view") || tool == "read" {
		for _, name := range []string{"path", "file_path", "filePath"} {
			if path := gjson.Get(c.input, name).Str; path != "" {
				return []string{path}
			}
		}
	}
	for statement := range strings.FieldsFuncSeq(c.command(), func(r rune) bool { return r == ';' || r == '&' || r == '\n' }) {
		source, _, _ := strings.Cut(statement, "|")
		words := strings.Fields(source)
		if len(words) == 0 || words[0] == "cd" {
			continue
		}
		file := operand(words)
		if file == "" || containsAny(statement, ">", "<", " -i") {
			return nil
		}
		files = append(files, file)
	}
	return files
}

// command is the shell command of a call, or "".
func (c call) command() string {
	if !strings.HasPrefix(c.input, "{") { // a script in Codex's code mode
		_, rest, _ := strings.Cut(c.input, "cmd")
		if strings.Count(c.input, "tools.") != 1 {
			return ""
		}
		return gjson.Parse(strings.TrimLeft(strings.TrimPrefix(rest, `"`), ": ")).Str
	}
	for _, path := range []string{"cmd", "command", "command|@reverse|0"} { // the last: ["bash", "-lc", "…"]
		if command := gjson.Get(c.input, path).Str; command != "" {
			return command
		}
	}
	return ""
}

// operand is the file that a command prints, or "" for any other command.
func operand(words []string) string {
	switch strings.ToLower(words[0]) {
	case "cat", "sed", "head", "tail", "nl", "bat", "get-content":
	default:
		return ""
	}
	var files []string
	for _, word := range words[1:] {
		word = strings.Trim(word, `'"`)
		// Options, their numbers and sed's ranges are no files.
		if !strings.HasPrefix(word, "-") && strings.Trim(word, "0123456789,+$p") != "" {
			files = append(files, word)
		}
	}
	return strings.Join(files, " ")
}
