package text

import "strings"

// Masked stands where a credential was.
const Masked = "[masked]"

// A secret is the place of a credential in a text. The zero value means that there is none.
type secret struct{ start, end int }

func (c secret) found() bool { return c.end > c.start }

// Mask replaces credentials with [Masked]. It finds private keys, keys that are
// known by their shape (mask_key.go), the values of names such as "password"
// (mask_value.go), made-up words near such names (mask_nearby.go), and passwords
// in URLs and commands (mask_command.go).
//
// A private key has many lines, so mask a text before you split or cut it.
// The time is linear in the text.
func Mask(s string) string {
	var out strings.Builder
	copied := 0
	m := masker{text: s}
	for at := 0; at < len(s); {
		c, next := m.read(at)
		if c.found() {
			out.WriteString(s[copied:c.start])
			out.WriteString(Masked)
			copied = c.end
		}
		at = max(next, c.end)
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

// A masker reads a text from its start to its end.
type masker struct {
	text string
	// command is the last program on this line that takes a password as an argument.
	command *passwordCommand
	// notRandomUntil is the end of the last stretch that was found not to be random.
	notRandomUntil int
	// nearNameUntil is the end of the stretch that follows the last name of a secret.
	nearNameUntil int
}

// read looks at what starts at the given byte. It returns the secret that starts
// there or is announced there, if any, and the byte at which to read on.
func (m *masker) read(at int) (secret, int) {
	s := m.text
	if s[at] == '\n' && !isContinued(s[:at]) {
		m.command = nil
	}
	if c := m.randomKey(at); c.found() {
		return c, c.end
	}
	if !isNameByte(s[at]) {
		name, isName := chineseName(s[at:])
		if !isName {
			return secret{}, at + 1
		}
		end := at + len(name.ending)
		m.nearNameUntil = end + nearbyBytes
		return valueAfter(s, end, name.kind, noSign), end
	}
	end := at + span(s[at:], isNameByte)
	if c := privateKey(s, at, end); c.found() {
		return c, end
	}
	if c := prefixedKey(s, at); c.found() {
		return c, end
	}
	if c := urlPassword(s, end); c.found() {
		return c, end
	}
	if c := m.commandPassword(at, end); c.found() {
		return c, end
	}
	if at < m.nearNameUntil {
		if c := madeUpWord(s, at); c.found() {
			return c, end
		}
	}
	return m.namedValue(at, end), end
}

// isContinued reports whether a command's line ends in the mark that carries it on.
func isContinued(line string) bool {
	return strings.HasSuffix(strings.TrimSuffix(line, "\r"), `\`)
}

// span returns how many bytes at the start of s pass the test.
func span(s string, test func(byte) bool) int {
	n := 0
	for n < len(s) && test(s[n]) {
		n++
	}
	return n
}

func isLower(c byte) bool        { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool        { return c >= 'A' && c <= 'Z' }
func isAlphanumeric(c byte) bool { return IsLetter(c) || IsDigit(c) }
func isBlank(c byte) bool        { return c == ' ' || c == '\t' }

// isNameByte reports whether c can be part of the name of a variable, flag or tag.
func isNameByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' }

// isVisible reports whether c is an ASCII character that leaves ink.
func isVisible(c byte) bool { return c > ' ' && c < 0x7f }
