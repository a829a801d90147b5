package confedit

import "strings"

// newline returns the line end that text uses.
func newline(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	if strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// lineStart returns where the line that holds an offset starts.
func lineStart(text string, offset int) int { return strings.LastIndex(text[:offset], "\n") + 1 }

// lineEnd returns where the line that holds an offset ends, before its line end.
func lineEnd(text string, offset int) int {
	if i := strings.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

// indentAt returns the white space that starts the line of an offset.
func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):offset]
	return strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
}

// addLine puts line after the line that holds an offset.
func addLine(text string, offset int, line string) string {
	end := lineEnd(text, offset)
	return text[:end] + newline(text) + line + text[end:]
}

// trimNewline removes one line end from the end of text.
func trimNewline(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

// withFinalNewline ends the last line of text, if it has one that is not ended.
func withFinalNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + newline(text)
}
