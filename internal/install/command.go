package install

import (
	"os"
	"os/exec"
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

// shellCommand spells a program for sh, PowerShell and cmd alike, since Codex picks the shell.
//
// PowerShell takes a line that starts with a quote for a string, and cmd knows
// neither its & nor single quotes. So the quotes open after the path's first
// slash. Only a path that has $, ` or the like needs single quotes, and loses cmd.
func shellCommand(program string) Command {
	root, rest, _ := strings.Cut(filepath.ToSlash(program), "/")
	if !strings.ContainsAny(rest, "$`\\\"%!“”„") {
		return Command{Program: program, Word: quoteAfterRoot(program)}
	}
	var quoted strings.Builder
	for _, r := range rest {
		if strings.ContainsRune("'‘’‚‛", r) { // PowerShell takes them all for quotes.
			quoted.WriteString(`'"` + string(r) + `"'`)
		} else {
			quoted.WriteRune(r)
		}
	}
	return Command{Program: program, Word: root + "/'" + quoted.String() + "'"}
}

// quoteAfterRoot puts what follows a path's first slash in double quotes, if it needs them.
func quoteAfterRoot(path string) string {
	path = filepath.ToSlash(path)
	root, rest, _ := strings.Cut(path, "/")
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/:._-", r)
	}
	if !strings.ContainsFunc(rest, special) {
		return path
	}
	return root + `/"` + rest + `"`
}

// parseCommand reads a shell line. plain reports whether it does nothing but run one program.
func parseCommand(line string) (c Command, args []string, plain bool) {
	line = strings.TrimSpace(line)
	body := strings.TrimPrefix(line, "& ") // PowerShell's call operator.
	var program strings.Builder
	var quote rune
	rest := ""
	for i, r := range body {
		if quote == 0 && r == ' ' {
			rest = body[i:]
			break
		}
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && strings.ContainsRune(";&|<>=\t\n", r):
			return Command{}, nil, false
		default:
			program.WriteRune(r)
		}
	}
	c = Command{Program: program.String(), Word: strings.TrimSuffix(line, rest)}
	return c, strings.Fields(rest), !strings.ContainsAny(rest, ";&|<>`$\n")
}

func isKedge(program string) bool {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	return name == "kedge" || name == "kedge.exe"
}

// isPortable reports whether the user has written a program so that it works on
// several machines: through a variable, or as a bare name that PATH leads to installed.
func isPortable(program, installed string) bool {
	return usesVariable(program) || (program == filepath.Base(program) && leadsTo(program, installed))
}

// usesVariable reports whether a path starts with ~, $HOME, %USERPROFILE% or the like.
func usesVariable(path string) bool { return strings.IndexAny(path, "~$%") == 0 }

// leadsTo reports whether a program as it is written means the file installed.
func leadsTo(program, installed string) bool {
	path := expand(program)
	if found, err := exec.LookPath(path); err == nil {
		path = found
	}
	return resolve(path) == resolve(installed)
}

// expand replaces the variable that a path starts with, in the spelling of any shell.
func expand(path string) string {
	if !usesVariable(path) {
		return path
	}
	root, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
	name := strings.TrimPrefix(strings.Trim(root, "${}%"), "env:")
	dir := os.Getenv(name)
	if name == "~" || name == "HOME" {
		dir, _ = os.UserHomeDir()
	}
	return filepath.Join(dir, rest)
}
