package anchor

import (
	"slices"
	"strings"
)

const (
	masked  = "[masked]"
	digits  = "0123456789"
	symbols = "!@#%^&*"
)

var (
	// How the keys of well-known services begin.
	keyPrefixes = cues{
		"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-",
		"xoxb-", "xoxp-", "xoxa-", "xapp-", "AKIA", "ASIA", "AIza", "ya29.", "eyJ", "hf_", "npm_", "pypi-", "gsk_", "xai-",
		"LTAI", "SG.",
	}
	// How the names of secrets end, without spaces, hyphens and underscores.
	passwordNames = cues{"password", "passwd", "passphrase", "密码", "口令"}
	secretNames   = cues{
		"secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "appkey", "pwd", "bearer", "basic", "密钥",
		"秘钥", "令牌",
	}
	// What may stand between a secret's name and its value.
	assignments = cues{"=", ":", "：", " is", "是", "为"}
)

// Mask replaces credential-shaped text with a mark: keys with a known prefix,
// long random strings, the values of names such as "password", the password in
// a URL, and private keys.
func Mask(s string) string {
	var out strings.Builder
	from := 0
	for i := 0; i < len(s); {
		if !isKeyByte(s[i]) && (s[i] >= 0x80 || strings.IndexByte(symbols, s[i]) < 0) {
			i++
			continue
		}
		word := i + max(1, span(s[i:], isKeyByte))
		start, end := secretAt(s, i, word)
		if end > start {
			out.WriteString(s[from:start])
			out.WriteString(masked)
			from = end
		}
		i = max(word, end)
	}
	if from == 0 {
		return s
	}
	return out.String() + s[from:]
}

// secretAt returns the secret that starts with the word s[i:end], if any.
func secretAt(s string, i, end int) (int, int) {
	word := s[i:end]
	switch {
	case word == "-----BEGIN" && strings.Contains(head(s[i:], 48), "PRIVATE KEY"):
		if _, rest, ok := strings.Cut(s[i:], "-----END"); ok {
			_, rest, _ = strings.Cut(rest, "-----")
			return i, len(s) - len(rest)
		}
		return i, len(s)
	case len(word) >= 16 && keyPrefixes.prefix(word) && (strings.ContainsAny(word, digits) || word != strings.ToLower(word) || len(word) >= 32), isRandom(word):
		return i, i + len(strings.TrimRight(word, "."))
	case strings.HasPrefix(s[end:], "://"):
		authority := head(s[end+3:], 256)
		authority = authority[:span(authority, func(c byte) bool { return c > ' ' && c != '/' })]
		if colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@'); colon >= 0 && at > colon {
			return end + 3 + colon + 1, end + 3 + at
		}
	}
	return valueAt(s, i)
}

// valueAt returns the value that starts at i, if the name of a secret stands before it.
func valueAt(s string, i int) (start, end int) {
	const padding = " \"'`"
	before, value := s[max(0, i-32):i], head(s[i:], 4096)
	name, sign := strings.TrimRight(before, padding), ""
	for _, a := range assignments {
		if rest, ok := strings.CutSuffix(name, a); ok {
			name, sign = strings.TrimRight(rest, padding), a
			break
		}
	}
	if sign == "" && !strings.ContainsAny(head(value, 16), digits) {
		return 0, 0 // most words: no need to look at the name
	}
	name = strings.ToLower(strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return r
	}, name))
	named := func(names cues) bool {
		return slices.ContainsFunc(names, func(n string) bool { return strings.HasSuffix(name, n) })
	}
	password, quoted := named(passwordNames), strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'")
	if !password && !named(secretNames) {
		return 0, 0
	}
	value = value[:span(value, func(c byte) bool {
		return c < 0x80 && (c > ' ' || quoted && c == ' ') && !strings.ContainsRune("\"'`,;)", rune(c))
	})]
	if value = strings.TrimRight(value, "."); !isSecret(value, sign, password, quoted) {
		return 0, 0
	}
	return i, i + len(value)
}

// isSecret tells a secret from the next word of a sentence about secrets.
func isSecret(value, sign string, password, quoted bool) bool {
	odd := strings.ContainsAny(value, digits+symbols)
	switch {
	case password:
		return odd && len(value) >= 4 || sign == "=" || sign != "" && quoted
	case odd:
		return len(value) >= 16 || len(value) >= 8 && sign != ""
	}
	return sign == "=" && len(value) >= 12 && !strings.ContainsAny(value, ".(")
}

// isRandom reports whether word is long and keeps jumping between capitals,
// small letters and digits, as no name or commit hash does.
func isRandom(word string) bool {
	if len(word) < 32 {
		return false
	}
	var counts [3]int
	jumps, last := 0, 0
	for i := range len(word) {
		class := 0
		if isDigit(word[i]) {
			class = 1
		} else if word[i] >= 'A' && word[i] <= 'Z' {
			class = 2
		}
		if counts[class]++; class != last {
			jumps++
		}
		last = class
	}
	return min(counts[0], counts[1], counts[2]) >= 2 && 2*jumps >= len(word)
}

func isKeyByte(c byte) bool { return isWord(c) || c == '-' || c == '.' || c == '+' }

// span returns how many bytes at the start of s pass the test.
func span(s string, test func(byte) bool) int {
	n := 0
	for n < len(s) && test(s[n]) {
		n++
	}
	return n
}
