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
	traditional = "丟並乾亂佈併來侷俱倉個們倣僅儘優內兩別刪則剛創劃動務區參問啟單嗎嘗噹嚐嚮嚴圍圖執堅報塊壞夾實審寫將對" +
		"導帶幫幹幾庫廢張強彆彈後從復徵應戶採換搆擇擊據擬敗數於昇時暫曆書會東條棄業構標樣檔檢檯歷殺氣決沒況測" +
		"準溝滾潰為無煩爲狀獨現環產當發盡瞭確碼種箇範簡約級細終組結絕給統經維線編緻總繞繼續纔聲腳臨臺與興舊萬" +
		"著蓋處號裏補裝裡製複覆見規觸訂計討記訪設許訴註証詢試話該詳誌認語誤說調請論講謝證識譯讀變讓負責資賴跤" +
		"跼軟輕輯輸迴這連進運過遠遷選還邊邏釋鈕鉤銷錄錯錶鎖鏡鑰開閱闆關陞階際隨險隻響頁項順須頭題額顏願類顯風" +
		"颱餘馬驗驟體髮鬚麵麼點齣"
	simplified = "丢并干乱布并来局具仓个们仿仅尽优内两别删则刚创划动务区参问启单吗尝当尝向严围图执坚报块坏夹实审写将对" +
		"导带帮干几库废张强别弹后从复征应户采换构择击据拟败数于升时暂历书会东条弃业构标样档检台历杀气决没况测" +
		"准沟滚溃为无烦为状独现环产当发尽了确码种个范简约级细终组结绝给统经维线编致总绕继续才声脚临台与兴旧万" +
		"着盖处号里补装里制复复见规触订计讨记访设许诉注证询试话该详志认语误说调请论讲谢证识译读变让负责资赖交" +
		"局软轻辑输回这连进运过远迁选还边逻释钮钩销录错表锁镜钥开阅板关升阶际随险只响页项顺须头题额颜愿类显风" +
		"台余马验骤体发须面么点出"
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
