package text

import (
	"encoding/base64"
	"slices"
	"strings"
)

// judgedBytes is how much of a word is read to judge it. It keeps the time
// linear on a text with many names and no spaces.
const judgedBytes = 64

// A nameKind says how readily the value after a name is taken for a secret.
type nameKind int

const (
	passwordName nameKind = iota // Its value may be any word.
	tokenName                    // Its value is long.
	keyName                      // It also names harmless things, such as a column.
	basicName                    // It is HTTP's word before a login in base64.
	vagueName                    // It only hints that a secret may be near.
)

// A secretName is how the name of a secret ends.
type secretName struct {
	ending string
	kind   nameKind
}

var englishNames = []secretName{
	{"password", passwordName}, {"passwd", passwordName}, {"passphrase", passwordName}, {"passcode", passwordName},
	{"pwd", passwordName}, {"_pw", passwordName},
	{"secret", tokenName}, {"token", tokenName}, {"bearer", tokenName}, {"credential", tokenName},
	{"apikey", tokenName}, {"api_key", tokenName}, {"api-key", tokenName},
	{"accesskey", tokenName}, {"access_key", tokenName}, {"secretkey", tokenName}, {"secret_key", tokenName},
	{"privatekey", tokenName}, {"private_key", tokenName}, {"appkey", tokenName}, {"app_key", tokenName},
	{"key", keyName}, {"auth", keyName}, {"authorization", keyName},
	{"basic", basicName},
	{"pass", vagueName}, {"pw", vagueName}, {"passwords", vagueName}, {"secrets", vagueName}, {"credentials", vagueName},
	{"creds", vagueName}, {"login", vagueName}, {"cookie", vagueName}, {"identified", vagueName}, {"securestring", vagueName},
}

var chineseNames = []secretName{
	{"密码", passwordName}, {"密碼", passwordName}, {"口令", passwordName},
	{"密钥", tokenName}, {"秘钥", tokenName}, {"密鑰", tokenName}, {"金鑰", tokenName}, {"令牌", tokenName},
	{"账号", vagueName}, {"帳號", vagueName},
}

// chineseName returns the name of a secret that s starts with.
func chineseName(s string) (secretName, bool) {
	const firstByteOfHan = 0xe4
	if s[0] < firstByteOfHan {
		return secretName{}, false
	}
	for _, name := range chineseNames {
		if strings.HasPrefix(s, name.ending) {
			return name, true
		}
	}
	return secretName{}, false
}

// namedValue finds the value that follows the word m.text[at:end], if that word names a secret.
func (m *masker) namedValue(at, end int) secret {
	kind, isName := englishName(m.text, at, end)
	if !isName {
		return secret{}
	}
	m.nearNameUntil = end + nearbyBytes
	implied := noSign
	if strings.HasPrefix(m.text[at:end], "--") {
		implied = colonSign
	}
	return valueAfter(m.text, end, kind, implied)
}

// englishName returns the kind of secret that the word s[at:end] names.
func englishName(s string, at, end int) (nameKind, bool) {
	if isPassName(s, at, end) {
		return passwordName, true
	}
	word := withoutQualifier(s[at:end])
	for _, name := range englishNames {
		if endsIn(word, name.ending) {
			return name.kind, true
		}
	}
	return 0, false
}

// qualifiers tell one secret from another of its kind, as in DB_PASSWORD_PROD.
var qualifiers = []string{"_prod", "_production", "_staging", "_dev", "_test", "_live", "_local", "_old", "_new", "_base"}

// withoutQualifier returns a name without its number or qualifier, and without
// the mark that ends italics in Markdown.
func withoutQualifier(name string) string {
	for name != "" && (isDigit(name[len(name)-1]) || name[len(name)-1] == '_') {
		name = name[:len(name)-1]
	}
	if !strings.Contains(name, "_") {
		return name
	}
	for _, qualifier := range qualifiers {
		if endsIn(name, qualifier) {
			return name[:len(name)-len(qualifier)]
		}
	}
	return name
}

// endsIn reports whether word has the lower-case ending, in any letter case.
func endsIn(word, ending string) bool {
	if len(word) < len(ending) || word[len(word)-1]|0x20 != ending[len(ending)-1] {
		return false
	}
	return strings.EqualFold(word[len(word)-len(ending):], ending)
}

// isPassName reports whether s[at:end] ends in a "pass" that means a password.
// It does in DB_PASS and dbPass, but not in "bypass" or "PASS: TestX".
func isPassName(s string, at, end int) bool {
	word := s[at:end]
	if !endsIn(word, "pass") || endsIn(word, "bypass") || endsIn(word, "compass") {
		return false
	}
	if len(word) > len("pass") {
		return !strings.Contains(strings.TrimLeft(word, "-"), "-") // "single-pass" is prose.
	}
	isKey := at > 0 && strings.Contains(`."'`, s[at-1:at])
	return isKey || strings.HasPrefix(s[end:], "=")
}

// A sign is what stands between a name and its value. Later ones leave less doubt.
type sign int

const (
	noSign sign = iota
	verbSign
	colonSign
	equalsSign
)

var signs = []struct {
	text string
	sign sign
}{
	{"=>", equalsSign}, {":=", equalsSign}, {"==", verbSign}, {"=", equalsSign}, {"＝", equalsSign}, {":", colonSign}, {"：", colonSign},
	{"is ", verbSign}, {"is:", colonSign}, {"to ", verbSign},
	{"是", colonSign}, {"为", colonSign}, {"為", colonSign}, {"就是", colonSign},
	{"改成了", colonSign}, {"改成", colonSign}, {"改为", colonSign}, {"设为", colonSign},
}

// A value is what follows the name of a secret.
type value struct {
	text   string // If it is not quoted, this has only its first judgedBytes.
	sign   sign
	quoted bool
	last   bool // No word follows it in its clause.
}

// valueAfter finds the secret that follows a name, which ends at the given byte.
// The implied sign holds if none is written.
func valueAfter(s string, at int, kind nameKind, implied sign) secret {
	at, written := skipSign(s, at)
	at, v := readValue(s, at)
	v.sign = max(written, implied)
	if !v.isSecret(kind) {
		return secret{}
	}
	return v.place(s, at)
}

// place returns where in s the whole value lies, given where it starts.
func (v value) place(s string, at int) secret {
	if v.quoted {
		return secret{at, at + len(v.text)}
	}
	return secret{at, at + len(withoutPunctuation(s[at:at+span(s[at:], isVisible)]))}
}

func withoutPunctuation(word string) string { return strings.TrimRight(word, ".,;:)}\"'`\\") }

// skipSign passes over the marks that close a name, and the sign after them.
func skipSign(s string, at int) (int, sign) {
	const longestGap = 64
	closers := span(Head(s[at:], 4), func(c byte) bool { return strings.IndexByte("\"'`*]\\", c) >= 0 })
	signAt := at + closers
	signAt += span(Head(s[signAt:], longestGap), isBlank)
	for _, known := range signs {
		rest, isSign := strings.CutPrefix(s[signAt:], known.text)
		if !isSign {
			continue
		}
		rest = strings.TrimPrefix(rest, "：")
		for _, bold := range []string{"**", "__"} {
			rest = strings.TrimPrefix(rest, bold)
		}
		rest = strings.TrimPrefix(rest, "\u3000")
		return len(s) - len(rest) + span(Head(rest, longestGap), isBlank), known.sign
	}
	return signAt, noSign
}

var quotes = []struct{ open, close string }{
	{`\"`, `\"`}, {`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"「", "」"}, {"**", "**"},
}

// readValue reads the quoted text or the word at the given byte, and returns where it starts.
func readValue(s string, at int) (int, value) {
	const longestQuoted = 512
	rest := s[at:]
	for _, quote := range quotes {
		inner, isQuoted := strings.CutPrefix(rest, quote.open)
		if !isQuoted {
			continue
		}
		at += len(quote.open)
		rest = inner
		if end := closingQuote(Head(inner, longestQuoted), quote.close); end >= 0 {
			return at, value{text: inner[:end], quoted: true}
		}
		break
	}
	word := rest[:span(Head(rest, judgedBytes), isVisible)]
	bare := withoutPunctuation(word)
	after := strings.TrimLeft(rest[len(word):], " \t")
	return at, value{text: bare, last: bare != word || after == "" || !isLetter(after[0])}
}

// closingQuote returns the place of the quote that ends s on its first line, or -1.
func closingQuote(s, quote string) int {
	for i := 0; i < len(s) && s[i] != '\n'; i++ {
		if strings.HasPrefix(s[i:], quote) {
			return i
		}
		if s[i] == '\\' {
			i++
		}
	}
	return -1
}

// isSecret tells a secret from the next word of a sentence about secrets.
func (v value) isSecret(kind nameKind) bool {
	if v.isPlaceholder() {
		return false
	}
	assigned := v.sign == equalsSign || (v.quoted && v.sign != noSign)
	odd := strings.ContainsAny(v.text, "0123456789!@#$%^&*+")
	switch kind {
	case passwordName:
		return assigned || v.isSpokenPassword(odd)
	case tokenName:
		if v.sign == noSign {
			return len(v.text) >= 16 && odd && !readsAsName(v.text)
		}
		return len(v.text) >= 8 && (assigned || (odd && !strings.Contains(v.text, "-")) || !readsAsName(v.text))
	case keyName:
		return v.sign != noSign && len(v.text) >= 16 && odd && span(v.text, isEncodedByte) == len(v.text) && !readsAsName(v.text)
	case vagueName:
		return false
	default:
		login, err := base64.StdEncoding.DecodeString(v.text)
		return err == nil && span(string(login), isVisible) == len(login) && slices.Contains(login, ':')
	}
}

func isEncodedByte(c byte) bool { return isBase64Byte(c) || c == '=' || c == '.' }

// isSpokenPassword judges a word that follows "password" without being assigned to it.
func (v value) isSpokenPassword(odd bool) bool {
	switch v.sign {
	case colonSign:
		return len(v.text) >= 4 && (odd || v.last)
	case verbSign:
		return len(v.text) >= 4 && odd && !v.isCompoundName()
	default:
		return len(v.text) >= 6 && odd && !v.isCompoundName()
	}
}

// isCompoundName reports whether the value is a name of several parts, such as "UTF-8".
func (v value) isCompoundName() bool {
	return strings.ContainsAny(v.text, "-_/.") && readsAsName(v.text)
}

// notValues are words that stand after the name of a secret in code and in forms.
var notValues = []string{
	"true", "false", "null", "nil", "none", "undefined", "string", "str", "text", "required", "optional", "password", "token",
}

// codePrefixes begin an expression that fetches a secret, or a path.
var codePrefixes = []string{
	Masked, "${", "$(", "{{", "$env:", "process.env", "import.meta", "os.", "env.", "self.", "this.", "req.", "config.", "settings.",
	"/", "./", "~/", "--",
}

// isPlaceholder reports whether the value only stands for a secret, as a variable or a call does.
func (v value) isPlaceholder() bool {
	s := v.text
	if s == "" || strings.Trim(s, "*.{[(") == "" {
		return true
	}
	if slices.ContainsFunc(codePrefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) }) {
		return true
	}
	isVariable := s[0] == '$' && (s == strings.ToUpper(s) || s == strings.ToLower(s)) && readsAsName(s[1:]) && !isDigit(s[len(s)-1])
	isTemplate := s[0] == '<' && strings.HasSuffix(s, ">")
	if isVariable || isTemplate {
		return true
	}
	if v.quoted {
		return false
	}
	name := s[:span(s, func(c byte) bool { return isLetter(c) || c == '_' || c == '.' })]
	isCall := name != "" && strings.HasPrefix(s[len(name):], "(")
	return isCall || slices.ContainsFunc(notValues, func(word string) bool { return strings.EqualFold(word, s) })
}
