package anchor

import "strings"

// Mask replaces credential-shaped text with a mark.
func Mask(s string) string {
	for w := range strings.FieldsSeq(s) {
		if len(w) > 20 && (strings.HasPrefix(w, "sk-") || strings.HasPrefix(w, "ghp_")) {
			s = strings.Replace(s, w, "[masked]", 1)
		}
	}
	return s
}
