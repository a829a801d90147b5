package install

import (
	"path/filepath"
	"strings"
	"unicode"
)

// A Command is how a hook starts kedge.
type Command struct {
	Program string
	// Word is the program as written for a shell, or "" if the host starts it without one.
	Word string
}

// ShellCommand returns a line that runs program in sh, PowerShell and cmd alike,
// since Codex picks the shell. The arguments must be plain words.
//
// PowerShell takes a line that starts with a quote for a string, and cmd knows
// neither its & nor single quotes. So the quotes open after the path's first
// slash. Only a path that has $, ` or the like needs single quotes, and loses cmd.
func ShellCommand(program string, args ...string) string {
	word := filepath.ToSlash(program)
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/:._-", r)
	}
	switch root, rest, _ := strings.Cut(word, "/"); {
	case strings.ContainsAny(rest, "$`\\\"%!“”„"):
		var quoted strings.Builder
		for _, r := range rest {
			if strings.ContainsRune("'‘’‚‛", r) { // PowerShell takes them all for quotes
				quoted.WriteString(`'"` + string(r) + `"'`)
			} else {
				quoted.WriteRune(r)
			}
		}
		word = root + "/'" + quoted.String() + "'"
	case strings.ContainsFunc(rest, special):
		word = root + `/"` + rest + `"`
	}
	return strings.Join(append([]string{word}, args...), " ")
}

// parseCommand reads a shell line, and reports whether it does nothing but run kedge's hook.
func parseCommand(line string) (Command, bool) {
	line = strings.TrimSpace(line)
	body := strings.TrimPrefix(line, "& ")
	var program strings.Builder
	var quote rune
	args := ""
	for i, r := range body {
		if quote == 0 && r == ' ' {
			args = body[i:]
			break
		}
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && strings.ContainsRune(";&|<>=\t\n", r):
			return Command{}, false
		default:
			program.WriteRune(r)
		}
	}
	c := Command{program.String(), strings.TrimSuffix(line, args)}
	return c, isKedge(c.Program) && isHook(strings.Fields(args)) && !strings.ContainsAny(args, ";&|<>`$\n")
}

func isKedge(program string) bool {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	return name == "kedge" || name == "kedge.exe"
}

// isHook reports whether kedge runs as a hook with these arguments. It does with none, too.
func isHook(args []string) bool { return len(args) == 0 || args[0] == "hook" }
