package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"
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

// plain keeps text from acting on a terminal. It replaces every control character
// but line ends and tabs.
func plain(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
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

// paint returns text in the style, if stdout shows styles and the user has not set NO_COLOR.
func (s style) paint(text string) string {
	if os.Getenv("NO_COLOR") != "" || !ansi(os.Stdout) {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// ago says roughly how long ago t was.
func ago(t time.Time) string {
	d := max(time.Since(t), 0)
	switch {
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

// count returns a phrase such as "1 rule" or "2 rules".
func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}
