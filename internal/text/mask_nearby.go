package text

import "strings"

// nearbyBytes is how far after the name of a secret a made-up word is taken for
// that secret. People put all sorts of things between the two: "the password for
// staging is", a table's bar, a line break.
const nearbyBytes = 40

// passwordSymbols are what people add to a password, and seldom to a name.
const passwordSymbols = "!@#$%^&*"

// madeUpWord finds a word at the given byte that looks like a password, and like
// no name, version or commit.
func madeUpWord(s string, at int) secret {
	const shortest = 8
	word := s[at : at+span(Head(s[at:], judgedBytes), isPasswordByte)]
	after := s[at+len(word):]
	isFileOrVersion := len(after) > 1 && after[0] == '.' && isAlphanumeric(after[1])
	if len(word) < shortest || isFileOrVersion || !looksMadeUp(strings.TrimRight(word, "*!")) {
		return secret{}
	}
	return secret{at, at + span(s[at:], isPasswordByte)}
}

func isPasswordByte(c byte) bool {
	return isAlphanumeric(c) || strings.IndexByte(passwordSymbols, c) >= 0
}

func looksMadeUp(word string) bool {
	const (
		shortestHexKey = 24
		commitHash     = 40
	)
	has := func(test func(byte) bool) bool {
		return span(word, func(c byte) bool { return !test(c) }) < len(word)
	}
	switch {
	case !has(IsDigit) || !has(IsLetter):
		return false
	case strings.ContainsAny(word, passwordSymbols):
		return has(isUpper) // "react@18" has none.
	case has(isUpper) && has(isLower):
		return 2*bytesInWords(word) < len(word)
	}
	return len(word) >= shortestHexKey && len(word) != commitHash
}
