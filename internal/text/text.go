// Package text masks, clips and decodes text. It knows nothing of kedge's other
// parts, does no I/O of its own, and has no start-up cost.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens estimates what s costs a model: a token for four bytes of ASCII, and
// one for each other character.
func Tokens(s string) int { return (Quarters(s) + 3) / 4 }

// Quarters is the estimate of [Tokens] in quarters of a token. Unlike tokens,
// the quarters of several texts add up exactly.
func Quarters(s string) int {
	quarters := 0
	for _, r := range s {
		if r < utf8.RuneSelf {
			quarters++
		} else {
			quarters += 4
		}
	}
	return quarters
}

// Squeeze leaves single spaces between the words of s.
func Squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

// Tidy makes s one line that is safe to store and to print. The result is valid
// UTF-8, without credentials, control characters or text-direction overrides.
func Tidy(s string) string { return Mask(OneLine(s)) }

// OneLine is [Tidy] without the masking.
func OneLine(s string) string {
	var last rune
	line := strings.Map(func(r rune) rune {
		if isHidden(r) {
			return -1
		}
		if isBreak(r) {
			if last == ' ' {
				return -1
			}
			r = ' '
		}
		last = r
		return r
	}, s)
	return strings.TrimSpace(line)
}

// isHidden reports whether r is a byte order mark, or changes the direction of text.
func isHidden(r rune) bool {
	return r == '\ufeff' || (r >= '\u202a' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069')
}

// isBreak reports whether r ends a line or controls a terminal.
func isBreak(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return isLower(c) || isUpper(c) }

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }
