package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

func printJSON(v any) error {
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(v)
}

// warn tells the user something on stderr.
func warn(format string, a ...any) {
	fmt.Fprintln(os.Stderr, "kedge:", plain(fmt.Sprintf(format, a...)))
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// plain keeps text from acting on a terminal: of the control characters only
// line ends and tabs pass.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// A style is an ANSI colour or weight for stdout.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

func (s style) paint(text string) string {
	if os.Getenv("NO_COLOR") != "" || !ansi(os.Stdout) {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// columns is how wide text is on a terminal, where CJK takes two cells.
func columns(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

// clip makes text one plain line of at most limit columns.
func clip(text string, limit int) string {
	return cut(plain(strings.Join(strings.Fields(text), " ")), limit)
}

func cut(text string, limit int) string {
	if columns(text) <= limit {
		return text
	}
	used := 1
	for i, r := range text {
		if used += columns(string(r)); used > limit {
			return text[:i] + "…"
		}
	}
	return text
}

const unlimited = 1 << 20

// screen is the size of the terminal on stdout, or unlimited.
func screen() (wide, high int) {
	wide, high, _ = term.GetSize(int(os.Stdout.Fd()))
	if wide <= 0 || high <= 0 {
		return unlimited, unlimited
	}
	return wide, high
}

// table lines up rows under a heading. On a terminal each is cut to fit.
func table(heading []string, rows [][]string) string {
	rows = append([][]string{heading}, rows...)
	last := len(heading) - 1
	widths := make([]int, last)
	for _, row := range rows {
		for i := range last {
			row[i] = clip(row[i], unlimited)
			widths[i] = max(widths[i], columns(row[i]))
		}
	}
	wide, _ := screen()
	var out strings.Builder
	for n, row := range rows {
		line := ""
		for i, w := range widths {
			line += row[i] + strings.Repeat(" ", w-columns(row[i])+2)
		}
		line = cut(strings.TrimRight(line+clip(row[last], unlimited), " "), wide)
		if n == 0 {
			line = bold.paint(line)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

// ago says roughly how long ago t was.
func ago(t time.Time) string {
	switch d := max(time.Since(t), 0); {
	case d < time.Minute:
		return fmt.Sprintf("%ds ago", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm ago", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh ago", d/time.Hour)
	default:
		return fmt.Sprintf("%dd ago", d/(24*time.Hour))
	}
}

// indent sets text off as a quotation.
func indent(text string) string {
	return "    " + strings.ReplaceAll(plain(text), "\n", "\n    ")
}
