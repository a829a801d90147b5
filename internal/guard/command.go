package guard

import (
	"path"
	"slices"
	"strings"

	"kedge/internal/grammar"
	"kedge/internal/text"
)

// A command is one run of a program.
type command struct {
	// name is the program in lower case, without its folder or an ending such as .exe.
	name        string
	family      string // the name without a version, so that pip3 counts as pip
	program     string // as it was written
	args        []string
	environment []string // the NAME=value words before the program
	input       string   // the heredoc that it reads
}

// newCommand returns nil if there are no words, or the program is not known.
func newCommand(words []string) *command {
	if len(words) == 0 {
		return nil
	}
	name := programName(words[0])
	if words[0] == "" || !isKnown(name) {
		return nil
	}
	if name == "docker-compose" {
		return &command{name: "docker", family: "docker", program: "docker", args: append([]string{"compose"}, words[1:]...)}
	}
	return &command{name: name, family: familyOf(name), program: words[0], args: words[1:]}
}

func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	switch extension := path.Ext(name); extension {
	case ".exe", ".cmd", ".bat":
		return strings.TrimSuffix(name, extension)
	}
	if at := strings.LastIndexByte(name, '@'); at > 0 { // as in npx prisma@latest
		return name[:at]
	}
	return name
}

func familyOf(name string) string {
	if base := strings.TrimRight(name, "0123456789."); base == "pip" || base == "python" {
		return base
	}
	if name == "gradlew" || name == "mvnw" {
		return strings.TrimSuffix(name, "w")
	}
	return name
}

func (c *command) String() string {
	line := strings.Join(append([]string{c.program}, c.args...), " ")
	return strings.ReplaceAll(line, unknown, "…")
}

// run notes all that a command does, and all that those inside it do.
func (r *reader) run(c *command) {
	if c == nil || len(r.deeds) >= maxDeeds || c.onlyInforms() {
		return
	}
	r.add(c, grammar.Run, c.name)
	if r.unwrap(c) {
		return
	}
	piped := r.piped
	r.piped = nil
	switch {
	case c.name == "git":
		r.runGit(c)
	case r.runCmdlet(c, piped):
	default:
		r.touchFiles(c, piped)
		r.managePackages(c)
		r.runTask(c)
	}
}

// onlyInforms reports whether a command merely tells about itself, or about what it would do.
func (c *command) onlyInforms() bool {
	if len(c.args) == 1 && isOneOf(c.args[0], "--version -v -V -h version") && c.name != "pytest" {
		return true
	}
	if c.name == "git" && c.is("git clean|push|rm|add -n") {
		return true
	}
	return slices.ContainsFunc(c.args, func(arg string) bool {
		isDryRun := arg == "--dry-run" || arg == "--dryrun" || arg == "--dry-run=client" || arg == "--dry-run=server"
		return isDryRun || arg == "--help" || strings.EqualFold(arg, "-WhatIf")
	})
}

// isOneOf reports whether a word is in a list that is divided by spaces.
func isOneOf(word, list string) bool {
	if word == "" || !strings.Contains(list, word) {
		return false
	}
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// has reports whether the command has one of the flags, which are divided by
// spaces. It finds -f in -rf, and --force in --force=yes.
func (c *command) has(flags string) bool {
	for flag := range strings.FieldsSeq(flags) {
		if slices.ContainsFunc(c.args, func(arg string) bool { return givesFlag(arg, flag) }) {
			return true
		}
	}
	return false
}

func givesFlag(arg, flag string) bool {
	if !isFlag(arg) {
		return false
	}
	if name, _, _ := strings.Cut(arg, "="); name == flag || (len(flag) > 2 && strings.EqualFold(name, flag)) {
		return true
	}
	if len(flag) != 2 || arg[1] == '-' {
		return false
	}
	const longestCluster = 5 // a longer word is a flag of its own, as in -race or -Recurse
	end := 1
	for end < len(arg) && text.IsLetter(arg[end]) {
		end++
	}
	return end-1 <= longestCluster && strings.IndexByte(arg[1:end], flag[1]) >= 0
}

// takesValue reports whether an argument is one of the flags, or a cluster that
// ends in one, so that the next argument is its value.
func takesValue(arg, flags string) bool {
	if isOneOf(arg, flags) {
		return true
	}
	last := "-" + arg[len(arg)-1:]
	return isOneOf(last, flags) && givesFlag(arg, last) && !strings.ContainsAny(arg, ".=")
}

// operands returns the arguments that are neither flags nor their values.
// valueFlags lists the flags that take a value.
func (c *command) operands(valueFlags string) []string {
	var operands []string
	for i := 0; i < len(c.args); i++ {
		switch arg := c.args[i]; {
		case arg == "--":
			return append(operands, c.args[i+1:]...)
		case !isFlag(arg):
			operands = append(operands, arg)
		case takesValue(arg, valueFlags):
			i++
		}
	}
	return operands
}

// afterFlags returns the arguments from the first operand on, flags included.
func (c *command) afterFlags(valueFlags string) []string {
	for i := 0; i < len(c.args); i++ {
		switch arg := c.args[i]; {
		case arg == "--":
			return c.args[i+1:]
		case !isFlag(arg):
			return c.args[i:]
		case takesValue(arg, valueFlags):
			i++
		}
	}
	return nil
}

// value returns what follows the first of the flags, or "".
func (c *command) value(flags string) string {
	for i, arg := range c.args {
		if !isFlag(arg) {
			continue
		}
		if name, value, ok := strings.Cut(arg, "="); ok && isOneOf(name, flags) {
			return value
		}
		if takesValue(arg, flags) && i+1 < len(c.args) {
			return c.args[i+1]
		}
	}
	return ""
}
