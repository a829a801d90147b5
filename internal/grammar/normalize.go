package grammar

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// keyOf returns s as patterns read it: normalized, with quotations blanked.
func keyOf(s string) string { return normalize(BlankQuotes(s)) }

// normalize writes s as the cues are written. It folds s, leaves single spaces,
// drops Markdown's stars and spells out contractions.
func normalize(s string) string {
	var b strings.Builder
	b.Grow(len(s) + len(" not"))
	for word := range strings.FieldsSeq(Fold(s)) {
		word = strings.Trim(word, "*()")
		if word == "" {
			continue
		}
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(spellOut(word))
	}
	return b.String()
}

// Fold writes s in lower case, with narrow punctuation and in simplified Chinese.
func Fold(s string) string { return strings.Map(foldRune, s) }

func foldRune(r rune) rune {
	switch {
	case '！' <= r && r <= '～':
		return unicode.ToLower(r - '！' + '!')
	case r == '\u3000' || r == '\u00a0':
		return ' '
	case r == '’':
		return '\''
	case isHan(r):
		return simplify(r)
	}
	return unicode.ToLower(r)
}

func simplify(r rune) rune {
	if i := strings.IndexRune(traditional, r); i >= 0 {
		r, _ = utf8.DecodeRuneInString(simplified[i:])
	}
	return r
}

// These are the characters of the cues that differ in traditional Chinese. Each
// stands at the same offset in both strings.
const (
	traditional = "體覆請別許準嚴無僅務須確證維統優遠終後從這個嗎為麼們還會來給幫將對時問現暫刪變動寫執運構響壞創實開發測試碼庫註釋規範復話簡潔盡顯鈕錯敗賴邏輯"
	simplified  = "体复请别许准严无仅务须确证维统优远终后从这个吗为么们还会来给帮将对时问现暂删变动写执运构响坏创实开发测试码库注释规范复话简洁尽显钮错败赖逻辑"
)

// These verbs take "n't", which people type with or without its apostrophe.
var contractedVerbs = words{
	"do", "does", "did", "is", "are", "was", "were", "has", "have", "should", "must", "would", "could",
}

// spellOut returns the full form of a contraction or a chat spelling.
func spellOut(word string) string {
	switch word {
	case "can't", "cant", "cannot":
		return "can not"
	case "won't", "wont":
		return "will not"
	case "let's":
		return "lets"
	case "it's", "that's", "here's", "there's", "what's":
		return strings.TrimSuffix(word, "'s") + " is"
	case "i'm", "im":
		return "i am"
	case "pls", "plz":
		return "please"
	case "u":
		return "you"
	}
	for _, ending := range [...]string{"n't", "nt"} {
		if verb, ok := strings.CutSuffix(word, ending); ok && contractedVerbs.has(verb) {
			return verb + " not"
		}
	}
	subject, ending, _ := strings.Cut(word, "'")
	switch ending {
	case "d":
		return subject + " would"
	case "ll":
		return subject + " will"
	case "re":
		return subject + " are"
	case "ve":
		return subject + " have"
	}
	return word
}

// lowerASCII returns s with its English letters in lower case. Unlike [Fold],
// it leaves every offset as it was.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c - 'A' + 'a'
		}
	}
	return string(lower)
}
