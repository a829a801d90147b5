package grammar

import "kedge/internal/text"

// Language returns "zh" or "en", or "" if a text is too short to tell. Chinese
// speakers use many English terms, so a few characters outweigh them. Quotations
// do not count, and any other language is taken for English.
func Language(s string) string {
	s = BlankQuotes(s)
	characters := 0
	words := 0
	for i, r := range s {
		switch {
		case isKana(r):
			return "en"
		case isHan(r):
			characters++
		case r <= ' ' && i > 0 && text.IsLetter(s[i-1]):
			words++
		}
	}
	switch {
	case characters >= 2 && characters >= words:
		return "zh"
	case words >= 4:
		return "en"
	}
	return ""
}

// isKana reports whether r is Japanese, which also has Chinese characters.
func isKana(r rune) bool { return 0x3040 <= r && r <= 0x30ff }
