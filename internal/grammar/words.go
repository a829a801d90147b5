package grammar

import (
	"slices"
	"strings"
	"unicode/utf8"

	"kedge/internal/text"
)

// words is a list of cues: words and phrases, spelt as [normalize] writes them.
// An English cue matches only whole words. As a [pattern], the list matches the
// longest of its cues.
type words []string

func (cues words) cut(s string) (string, bool) {
	if s == "" {
		return s, false
	}
	longest := 0
	first := s[0]
	for _, cue := range cues {
		// Two bytes rule out nearly every cue. The first alone would not in Chinese.
		if cue == "" || cue[0] != first {
			continue
		}
		n := len(cue)
		if n <= longest || n > len(s) || cue[n-1] != s[n-1] {
			continue
		}
		if s[:n] == cue && !splitsWord(s, n) {
			longest = n
		}
	}
	if longest == 0 {
		return s, false
	}
	return trimSpace(s[longest:]), true
}

// has reports whether s is one of the cues.
func (cues words) has(s string) bool { return slices.Contains(cues, s) }

// opens reports whether s starts with a cue.
func (cues words) opens(s string) bool {
	_, ok := cues.cut(s)
	return ok
}

// ends reports whether s ends with a cue.
func (cues words) ends(s string) bool {
	for _, cue := range cues {
		if strings.HasSuffix(s, cue) && !splitsWord(s, len(s)-len(cue)) {
			return true
		}
	}
	return false
}

// in reports whether s holds a cue.
func (cues words) in(s string) bool {
	_, _, ok := cues.split(s)
	return ok
}

// skip returns s without the cues that it starts with, and any commas after them.
func (cues words) skip(s string) string {
	for {
		rest, ok := cues.cut(s)
		if !ok {
			return s
		}
		s = strings.TrimLeft(rest, ", ")
	}
}

// split returns what stands before and after the first cue in s. If there is
// none, it returns s as before.
func (cues words) split(s string) (before, after string, ok bool) {
	for from := s; from != ""; from = skipWord(from) {
		if after, ok := cues.cut(from); ok {
			return strings.TrimRight(s[:len(s)-len(from)], " "), after, true
		}
	}
	return s, "", false
}

// isCompound reports whether two Chinese characters are a word that holds a cue
// by chance, as 分别 holds 别. Chinese has no spaces, so a cue may start at any
// character, but a search passes over such a word whole.
func isCompound(pair string) bool {
	switch pair {
	case "分别", "区别", "特别", "级别", "类别", "识别", "个别", "性别", "差别",
		"功能", "性能", "需要", "主要", "重要", "自动", "手动", "启动", "滚动", "调用", "应用", "引用":
		return true
	}
	return false
}

// skipWord returns s without its first word, Chinese character or mark.
func skipWord(s string) string {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	if n > 0 {
		return trimSpace(s[n:])
	}
	n = len("分别")
	if len(s) >= n && isCompound(s[:n]) {
		return trimSpace(s[n:])
	}
	_, n = utf8.DecodeRuneInString(s)
	return trimSpace(s[n:])
}

// firstWord returns the word, name or path in Latin letters that s starts with.
func firstWord(s string) string {
	n := 0
	for n < len(s) && s[n] > ' ' && s[n] < utf8.RuneSelf && s[n] != ',' {
		n++
	}
	return s[:n]
}

// wordCount counts the words of an English key.
func wordCount(key string) int { return strings.Count(key, " ") + 1 }

// splitsWord reports whether offset i of s is in the middle of an English word.
func splitsWord(s string, i int) bool {
	return i > 0 && i < len(s) && isWordByte(s[i-1]) && isWordByte(s[i])
}

func trimSpace(s string) string {
	for s != "" && s[0] == ' ' {
		s = s[1:]
	}
	return s
}

func isWordByte(c byte) bool { return text.IsLetter(c) || text.IsDigit(c) || c == '_' }

func isHan(r rune) bool { return 0x3400 <= r && r <= 0x9fff }

func hasHan(s string) bool { return strings.ContainsFunc(s, isHan) }
