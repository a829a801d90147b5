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
		bare := strings.TrimRight(word, ",.")
		b.WriteString(spellOut(bare))
		b.WriteString(word[len(bare):])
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
	case r == '您':
		return '你'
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
	traditional = "並亂佈併來個們僅儘優別刪則剛創劃動務區問啟嗎嚮嚴圖執報壞實寫將對幫庫廢彆彈後從復應戶採換搆擇擊據擬敗" +
		"數於時暫會東條業構標樣檔氣沒況測準溝滾潰為無爲狀現發盡瞭確碼箇範簡約級終組結絕給統經維編繼續纔興萬著" +
		"裏裝裡製複覆規計討記設許訴註試話誌認語誤說調請論謝識譯變讓資賴跤輯輸迴這運過遠選還邊邏釋鈕銷錄錯錶開" +
		"關階隨隻響頁項須題顏願類顯風餘驗驟體髮鬚麵麼點齣"
	simplified = "并乱布并来个们仅尽优别删则刚创划动务区问启吗向严图执报坏实写将对帮库废别弹后从复应户采换构择击据拟败" +
		"数于时暂会东条业构标样档气没况测准沟滚溃为无为状现发尽了确码个范简约级终组结绝给统经维编继续才兴万着" +
		"里装里制复复规计讨记设许诉注试话志认语误说调请论谢识译变让资赖交辑输回这运过远选还边逻释钮销录错表开" +
		"关阶随只响页项须题颜愿类显风余验骤体发须面么点出"
)

// These verbs take "n't", which people type with or without its apostrophe.
var contractedVerbs = words{"do", "does", "did", "is", "are", "have", "should", "must", "would", "could"}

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
