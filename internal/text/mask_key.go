package text

import (
	"slices"
	"strings"
)

// privateKey finds the PEM or PGP private key whose first word is s[at:end].
// A key that was cut short is masked to the end of the text.
func privateKey(s string, at, end int) secret {
	if !strings.HasSuffix(s[at:end], "---BEGIN") || !strings.Contains(Head(s[end:], 48), "PRIVATE KEY") {
		return secret{}
	}
	_, rest, _ := strings.Cut(s[end:], "---END")
	_, rest, _ = strings.Cut(rest, "---")
	return secret{at, len(s) - len(strings.TrimLeft(rest, "-"))}
}

// The keys of well-known services begin in these ways.
var (
	// No ordinary name begins with one of these.
	sureKeyPrefixes = []string{
		"sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_",
		"glpat-", "xoxb-", "xoxp-", "xoxa-", "xapp-", "AIza", "ya29.", "eyJ",
	}
	// Names begin with these too, as "npm_config_registry" and "ASIA_PACIFIC" do.
	likelyKeyPrefixes = []string{"sk-", "hf_", "npm_", "pypi-", "gsk_", "xai-", "SG.", "AKIA", "ASIA", "LTAI"}
)

// prefixedKey finds a well-known service's key that starts at the given byte.
func prefixedKey(s string, at int) secret {
	const shortestKey = 16
	rest := s[at:]
	if len(rest) < shortestKey || span(rest[:shortestKey], isKeyByte) < shortestKey {
		return secret{}
	}
	begins := func(prefix string) bool { return strings.HasPrefix(rest, prefix) }
	sure := slices.ContainsFunc(sureKeyPrefixes, begins)
	if !sure && !slices.ContainsFunc(likelyKeyPrefixes, begins) {
		return secret{}
	}
	if !sure && readsAsName(rest[:span(Head(rest, judgedBytes), isKeyByte)]) {
		return secret{}
	}
	key := strings.TrimRight(rest[:span(rest, isKeyByte)], ".")
	return secret{at, at + len(key)}
}

func isKeyByte(c byte) bool { return isNameByte(c) || c == '.' }

// readsAsName reports whether s is made of short words and numbers, such as
// "user_id_2" or "ES2015-compatible".
func readsAsName(s string) bool {
	const (
		longestWord   = 14
		longestNumber = 4
	)
	isSeparator := func(r rune) bool { return r == '-' || r == '_' || r == '.' || r == '/' }
	for part := range strings.FieldsFuncSeq(s, isSeparator) {
		letters := span(part, IsLetter)
		digits := span(part[letters:], IsDigit)
		if letters+digits < len(part) || letters > longestWord || digits > longestNumber {
			return false
		}
	}
	return true
}

// randomKey finds a long stretch of random base64 that starts at the given byte.
// In a path or URL it passes over the plain parts, so that those stay readable.
func (m *masker) randomKey(at int) secret {
	if at < m.notRandomUntil || !isBase64Byte(m.text[at]) {
		return secret{}
	}
	stretch := m.text[at : at+span(m.text[at:], isBase64Byte)]
	m.notRandomUntil = at + len(stretch)
	if len(stretch) < shortestRandomKey {
		return secret{}
	}
	start, end := withoutPlainFolders(stretch)
	if isRandom(stretch[start:end]) {
		padding := span(Head(m.text[at+end:], 2), func(c byte) bool { return c == '=' })
		return secret{at + start, at + end + padding}
	}
	for part := range strings.SplitSeq(stretch, "/") {
		if isRandom(part) {
			start := at + strings.Index(stretch, part)
			m.notRandomUntil = start
			return secret{start, start + len(part)}
		}
	}
	return secret{}
}

func isBase64Byte(c byte) bool { return isNameByte(c) || c == '+' || c == '/' }

// withoutPlainFolders returns the bounds of path without the lower-case names at
// its two ends. It keeps them if too little for a key would be left.
func withoutPlainFolders(path string) (start, end int) {
	isPlain := func(c byte) bool { return isLower(c) || c == '/' }
	start = strings.LastIndexByte(path[:span(path, isPlain)], '/') + 1
	end = len(path)
	for i := len(path) - 1; i > start && isPlain(path[i]); i-- {
		if path[i] == '/' {
			end = i
		}
	}
	const shortestFolder = len("api/")
	if start < shortestFolder {
		start = 0
	}
	if len(path)-end < shortestFolder {
		end = len(path)
	}
	return start, end
}

const shortestRandomKey = 32

// isRandom reports whether s is long, keeps changing between capitals, small
// letters and digits, and is not made of words. No name or commit hash is like that.
func isRandom(s string) bool {
	if len(s) < shortestRandomKey {
		return false
	}
	var upper, lower, changes int
	for i := range len(s) {
		if isUpper(s[i]) {
			upper++
		} else if isLower(s[i]) {
			lower++
		}
		if i > 0 && (isUpper(s[i]) != isUpper(s[i-1]) || isLower(s[i]) != isLower(s[i-1])) {
			changes++
		}
	}
	mixesCases := 8*min(upper, lower) >= len(s)
	changesOften := 3*changes >= len(s)
	return mixesCases && changesOften && 2*bytesInWords(s) < len(s)
}

// bytesInWords counts the bytes of s that look like parts of a name: a word
// with a vowel, or a word in capitals that stands between separators.
func bytesInWords(s string) int {
	count := 0
	for i := 0; i < len(s); {
		capitals := span(s[i:], isUpper)
		small := span(s[i+capitals:], isLower)
		end := i + capitals + small
		afterSeparator := i == 0 || !isAlphanumeric(s[i-1])
		beforeSeparator := end == len(s) || !isAlphanumeric(s[end])
		switch {
		case small >= 3 && strings.ContainsAny(s[i+capitals:end], "aeiouy"):
			count += min(capitals, 1) + small
		case end > i && afterSeparator && beforeSeparator && min(capitals, small) == 0:
			count += end - i + 1
		}
		i = max(end, i+1)
	}
	return count
}
