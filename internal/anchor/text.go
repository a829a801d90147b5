package anchor

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens estimates what s costs a model: a token for four bytes of ASCII, and
// one for each other character.
func Tokens(s string) int {
	quarters := 0
	for _, r := range s {
		if r < utf8.RuneSelf {
			quarters++
		} else {
			quarters += 4
		}
	}
	return (quarters + 3) / 4
}

// Gist returns the start of s as one masked line of at most maxRunes.
func Gist(s string, maxRunes int) string {
	return clip(tidy(head(s, 4096+4*maxRunes)), maxRunes)
}

// tidy makes s one line that is safe to store and to print: valid UTF-8,
// without credentials, control characters or text-direction overrides.
func tidy(s string) string {
	var last rune
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\ufeff', r >= '\u202a' && r <= '\u202e', r >= '\u2066' && r <= '\u2069':
			return -1
		case unicode.IsControl(r), r == '\u2028', r == '\u2029':
			if last == ' ' {
				return -1
			}
			r = ' '
		}
		last = r
		return r
	}, Mask(s)))
}

// head returns at most the first n bytes of s, in whole characters.
func head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// clip shortens s to at most n characters, at a space if one is near, and marks the cut.
func clip(s string, n int) string {
	if n <= 0 {
		return ""
	}
	count, end := 0, 0
	for i := range s {
		if count++; count == n {
			end = i
		} else if count > n {
			if space := strings.LastIndexByte(s[:end], ' '); space > end/2 && space > end-20 {
				end = space
			}
			return s[:end] + "…"
		}
	}
	return s
}

// fold gives s one letter case and one character width.
func fold(s string) string { return strings.Map(foldRune, s) }

func foldRune(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		r -= '！' - '!'
	case r == '\u3000', r == '\u00a0':
		return ' '
	case r == '’':
		return '\''
	case isHan(r):
		return r
	}
	return unicode.ToLower(r)
}

// essence is what two wordings of one item have in common.
func essence(s string) string {
	s = strings.Join(strings.Fields(fold(s)), " ")
	return strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(s, "please "), "请"), ".!,;。 ")
}

func isHan(r rune) bool { return r >= 0x3400 && r <= 0x9fff }

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWord(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }

// index finds phrase in s as whole words, or returns -1. Chinese has no spaces,
// so it matches anywhere.
func index(s, phrase string) int {
	for from := 0; phrase != ""; {
		i := strings.Index(s[from:], phrase)
		if i < 0 {
			break
		}
		i += from
		if !splitsWord(s, i) && !splitsWord(s, i+len(phrase)) {
			return i
		}
		from = i + 1
	}
	return -1
}

func splitsWord(s string, i int) bool { return i > 0 && i < len(s) && isWord(s[i-1]) && isWord(s[i]) }

// language returns "zh" or "en", or "" if s is too short to tell. Chinese
// speakers use many English terms, so a few characters outweigh them.
func language(s string) string {
	han, words := 0, 0
	for i, r := range s {
		switch {
		case r >= 0x3040 && r <= 0x30ff: // kana: Japanese, which gets the English headings
			return "en"
		case isHan(r):
			han++
		case r == ' ' && i > 0 && isLetter(s[i-1]):
			words++
		}
	}
	switch {
	case han >= 2 && han >= words:
		return "zh"
	case words >= 4:
		return "en"
	}
	return ""
}
