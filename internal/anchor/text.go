package anchor

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens estimates what s costs a model: a token for four bytes of ASCII, and
// one for each other character.
func Tokens(s string) int { return (quarters(s) + 3) / 4 }

// quarters is the estimate in quarters of a token, which add up exactly.
func quarters(s string) (n int) {
	for _, r := range s {
		if n++; r >= utf8.RuneSelf {
			n += 3
		}
	}
	return n
}

// Gist returns the start of s as one masked line of at most maxRunes, without
// code blocks, tagged blocks or Markdown's marks.
func Gist(s string, maxRunes int) string {
	s = head(s, 4096+4*max(maxRunes, 0))
	var lines []string
	for line := range strings.Lines((&stripper{text: s}).strip()) {
		line, _ = unbullet(strings.TrimLeft(line, "#> "))
		if line = strings.TrimSpace(strings.ReplaceAll(line, "**", "")); line != "" {
			lines = append(lines, line)
		}
	}
	if lines != nil {
		s = strings.Join(lines, " ")
	}
	return clip(squeeze(tidy(s)), maxRunes)
}

// squeeze leaves single spaces between the words of s.
func squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

// fits reports whether s has at most n characters.
func fits(s string, n int) bool {
	return len(s) <= n || len(s) <= utf8.UTFMax*n && utf8.RuneCountInString(s) <= n
}

// tidy makes s one line that is safe to store and to print: valid UTF-8,
// without credentials, control characters or text-direction overrides.
func tidy(s string) string {
	var last rune
	return Mask(strings.TrimSpace(strings.Map(func(r rune) rune {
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
	}, s)))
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
