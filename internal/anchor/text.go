package anchor

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// fold gives s one letter case, character width and Chinese script.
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
		if i := strings.IndexRune(traditional, r); i >= 0 {
			r, _ = utf8.DecodeRuneInString(simplified[i:])
		}
		return r
	}
	return unicode.ToLower(r)
}

// The characters of the cues that differ in traditional Chinese, pair by pair.
const (
	traditional = "請別許準嚴無僅務須確證維統優遠終後從這個嗎為麼們還會來給幫將對時問現暫刪變動寫執運構響壞創實開發測試碼庫註釋規範復話簡潔盡顯鈕錯敗賴邏輯"
	simplified  = "请别许准严无仅务须确证维统优远终后从这个吗为么们还会来给帮将对时问现暂删变动写执运构响坏创实开发测试码库注释规范复话简洁尽显钮错败赖逻辑"
)

// same reports whether a and b are one item, said twice.
func same(a, b string) bool { return strings.EqualFold(essence(a), essence(b)) }

// essence is an item without its courtesy and closing mark, and with one
// spelling of "do not".
func essence(s string) string {
	s = strings.TrimRight(s, ".!;。！； ")
	for _, p := range [...]struct{ said, meant string }{{"please ", ""}, {"请", ""}, {"don't ", "do not "}, {"don’t ", "do not "}, {"dont ", "do not "}} {
		if len(s) > len(p.said) && s[0]|0x20 == p.said[0]|0x20 && strings.EqualFold(s[:len(p.said)], p.said) {
			s = p.meant + s[len(p.said):]
		}
	}
	return s
}

func hasHan(s string) bool { return strings.ContainsFunc(s, isHan) }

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

const digits = "0123456789"

// span returns how many bytes at the start of s pass the test.
func span(s string, test func(byte) bool) int {
	n := 0
	for n < len(s) && test(s[n]) {
		n++
	}
	return n
}
