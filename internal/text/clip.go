package text

import (
	"strings"
	"unicode/utf8"
)

// Head returns at most the first n bytes of s, in whole characters.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:max(n, 0)]
}

// Tail returns at most the last n bytes of s, in whole characters.
func Tail(s string, n int) string {
	if len(s) <= n {
		return s
	}
	start := len(s) - max(n, 0)
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return s[start:]
}

// Fits reports whether s has at most n characters. It does not read all of a long s.
func Fits(s string, n int) bool {
	if len(s) <= n {
		return true
	}
	return len(s) <= utf8.UTFMax*n && utf8.RuneCountInString(s) <= n
}

// Clip shortens s to at most n characters, of which the last marks the cut. It
// cuts at a space if one is near.
func Clip(s string, n int) string {
	if n <= 0 {
		return ""
	}
	if Fits(s, n) {
		return s
	}
	end := 0
	for range n - 1 {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	const near = 20
	space := strings.LastIndexByte(s[:end], ' ')
	if space > end/2 && space > end-near {
		end = space
	}
	return s[:end] + "…"
}

// Gist returns the start of s as one masked line of at most n characters. It
// leaves out code blocks, tagged blocks and Markdown's marks, unless s has nothing else.
func Gist(s string, n int) string {
	const searched = 4096 // bytes in which to look for prose, beyond those that are needed
	s = Mask(Head(s, searched+utf8.UTFMax*max(n, 0)))
	if lines := proseLines(s); len(lines) > 0 {
		s = strings.Join(lines, " ")
	}
	return Clip(Squeeze(Tidy(s)), n)
}

// proseLines returns the lines of s that lie outside blocks, without Markdown's marks.
func proseLines(s string) []string {
	var lines []string
	for s != "" {
		s = strings.TrimSpace(s)
		if rest, isBlock := skipBlock(s); isBlock {
			s = rest
			continue
		}
		var line string
		line, s, _ = strings.Cut(s, "\n")
		line = strings.TrimLeft(line, "#> ")
		for _, bullet := range []string{"- ", "* ", "+ ", "• "} {
			line = strings.TrimPrefix(line, bullet)
		}
		line = strings.TrimSpace(strings.ReplaceAll(line, "**", ""))
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// skipBlock returns what follows the code block or tagged block that s starts with.
func skipBlock(s string) (rest string, isBlock bool) {
	if code, isCode := strings.CutPrefix(s, "```"); isCode {
		_, rest, _ = strings.Cut(code, "```")
		return rest, true
	}
	tag, isTag := strings.CutPrefix(s, "<")
	if !isTag {
		return "", false
	}
	name := tag[:span(tag, isNameByte)]
	_, rest, isBlock = strings.Cut(tag, "</"+name+">")
	return rest, isBlock
}
