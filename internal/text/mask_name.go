package text

import (
	"strings"
)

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
	for name != "" && (IsDigit(name[len(name)-1]) || name[len(name)-1] == '_') {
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
	isKey := at > 0 && strings.ContainsAny(s[at-1:at], `."'`)
	return isKey || strings.HasPrefix(s[end:], "=")
}
