package guard

import (
	"strings"

	"kedge/internal/text"
)

// A powerShellScanner splits PowerShell, or a line for cmd.exe, into commands.
// It knows quotes, here-strings, comments, redirects and plain variables. Every
// bracket simply ends a command, which finds the commands inside blocks too.
type powerShellScanner struct {
	reader *reader
	rest   string

	words []string
	// isText is set while the command began with a quoted string, which
	// PowerShell prints and does not run.
	isText bool
	// isCalled is set after &, which runs such a string after all.
	isCalled bool
	// redirected is set when the next word is a file to write.
	redirected bool
}

func (r *reader) readPowerShell(script string) {
	if len(script) > maxScript {
		return
	}
	r.inSubshell(func() {
		r.shell.powerShell = true
		s := powerShellScanner{reader: r, rest: script}
		for s.rest != "" {
			s.step()
		}
		s.endCommand()
	})
}

// step reads one word, sign or comment.
func (s *powerShellScanner) step() {
	switch c := s.rest[0]; {
	case strings.HasPrefix(s.rest, "<#"):
		_, s.rest, _ = strings.Cut(s.rest, "#>")
	case c == '#':
		_, s.rest, _ = strings.Cut(s.rest, "\n")
		s.endCommand()
	case s.skip("`\r\n") || s.skip("`\n") || s.skip(" ") || s.skip("\t") || s.skip("\r") || s.skip(","):
	case s.skip("2>&1"):
	case s.skip(">>") || s.skip(">") || s.skip("2>") || s.skip("*>"):
		s.redirected = true
	case s.skip("&&"):
		s.endCommand()
	case strings.IndexByte(";\n|&(){}", c) >= 0:
		s.rest = s.rest[1:]
		if c == '(' && s.isMethod() {
			return // its arguments follow
		}
		if c == '(' && len(s.words) > 0 {
			s.words = append(s.words, unknown)
		}
		s.endCommand()
		s.isCalled = c == '&'
	default:
		s.addWord()
	}
}

func (s *powerShellScanner) skip(prefix string) bool {
	rest, found := strings.CutPrefix(s.rest, prefix)
	s.rest = rest
	return found
}

// isMethod reports whether the command so far is a name such as [IO.File]::Delete.
func (s *powerShellScanner) isMethod() bool {
	return len(s.words) == 1 && strings.Contains(s.words[0], "]::")
}

func (s *powerShellScanner) addWord() {
	first := s.rest[0]
	if name := variableName(s.rest[1:]); first == '$' && name != "" && len(s.words) == 0 {
		if after := strings.TrimLeft(s.rest[1+len(name):], " "); strings.HasPrefix(after, "=") {
			s.rest = strings.TrimLeft(after[1:], " ")
			s.assign(name)
			return
		}
	}
	word := s.readWord()
	switch {
	case s.redirected:
		if !strings.EqualFold(word, "nul") {
			s.reader.write(word)
		}
		s.redirected = false
	case len(s.words) == 0:
		s.isText = strings.IndexByte(`'"@$`, first) >= 0 && !s.isCalled
		s.words = []string{word}
	default:
		s.words = append(s.words, word)
	}
}

// assign remembers a variable that is set to a string. Any other value is left
// to be read as a command.
func (s *powerShellScanner) assign(name string) {
	value := unknown
	if strings.HasPrefix(s.rest, "'") || strings.HasPrefix(s.rest, `"`) {
		value = s.readWord()
	}
	s.reader.shell.set(strings.ToLower(name), []string{value})
}

// readWord takes at least one byte.
func (s *powerShellScanner) readWord() string {
	for _, quote := range []string{"'", `"`} {
		if s.skip("@" + quote) { // a here-string
			var body string
			body, s.rest, _ = strings.Cut(s.rest, "\n"+quote+"@")
			return body
		}
	}
	var word strings.Builder
	var quote byte
	for first := true; s.rest != ""; first = false {
		c := s.rest[0]
		if quote == 0 && !first && strings.IndexByte(" \t\r\n;|&(){},>", c) >= 0 {
			break
		}
		s.rest = s.rest[1:]
		switch {
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == quote:
			quote = 0
		case c == '`' && quote != '\'' && s.rest != "":
			word.WriteByte(s.rest[0])
			s.rest = s.rest[1:]
		case c == '$' && quote != '\'':
			word.WriteString(s.readVariable(word.Len()))
		default:
			word.WriteByte(c)
		}
	}
	return word.String()
}

// readVariable returns the value of the variable that comes next, in a word
// that already has the given length.
func (s *powerShellScanner) readVariable(length int) string {
	name := variableName(s.rest)
	s.rest = s.rest[len(name):]
	value := s.reader.variable(strings.ToLower(name))[0]
	if length+len(value) > maxWord {
		return unknown
	}
	return value
}

func variableName(script string) string {
	end := 0
	for end < len(script) && (text.IsLetter(script[end]) || strings.IndexByte("0123456789_:", script[end]) >= 0) {
		end++
	}
	return script[:end]
}

func (s *powerShellScanner) endCommand() {
	if s.isText {
		s.reader.piped = nil
	} else {
		s.reader.run(newCommand(s.words))
	}
	*s = powerShellScanner{reader: s.reader, rest: s.rest}
}
