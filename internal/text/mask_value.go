package text

import (
	"encoding/base64"
	"slices"
	"strings"
)

// judgedBytes is how much of a word is read to judge it. It keeps the time
// linear on a text with many names and no spaces.
const judgedBytes = 64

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
	{"=>", equalsSign}, {":=", equalsSign}, {"==", verbSign}, {"=", equalsSign}, {"＝", equalsSign},
	{":", colonSign}, {"：", colonSign},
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
	return at, value{text: bare, last: bare != word || after == "" || !IsLetter(after[0])}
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
		return v.isToken(assigned, odd)
	case keyName:
		return v.sign != noSign && len(v.text) >= 16 && odd && span(v.text, isEncodedByte) == len(v.text) && !readsAsName(v.text)
	case vagueName:
		return false
	default:
		login, err := base64.StdEncoding.DecodeString(v.text)
		return err == nil && span(string(login), isVisible) == len(login) && slices.Contains(login, ':')
	}
}

// isToken judges the word after the name of a token. An odd word holds a digit or a symbol.
func (v value) isToken(assigned, odd bool) bool {
	if v.sign == noSign {
		return len(v.text) >= 16 && odd && !readsAsName(v.text)
	}
	oddInOnePart := odd && !strings.Contains(v.text, "-")
	return len(v.text) >= 8 && (assigned || oddInOnePart || !readsAsName(v.text))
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
	isVariable := s[0] == '$' && (s == strings.ToUpper(s) || s == strings.ToLower(s)) && readsAsName(s[1:]) && !IsDigit(s[len(s)-1])
	isTemplate := s[0] == '<' && strings.HasSuffix(s, ">")
	if isVariable || isTemplate {
		return true
	}
	if v.quoted {
		return false
	}
	name := s[:span(s, func(c byte) bool { return IsLetter(c) || c == '_' || c == '.' })]
	isCall := name != "" && strings.HasPrefix(s[len(name):], "(")
	return isCall || slices.ContainsFunc(notValues, func(word string) bool { return strings.EqualFold(word, s) })
}
