package cli

import (
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"kedge/internal/text"
)

// table lines up rows under a heading. On a terminal each row is cut to fit.
func table(heading []string, rows [][]string) string {
	rows = append([][]string{heading}, rows...)
	widths := make([]int, len(heading))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], columns(oneLine(cell)))
		}
	}
	screenWidth, _ := screen()
	var out strings.Builder
	for n, row := range rows {
		line := cut(padCells(row, widths), screenWidth)
		if n == 0 {
			line = bold.paint(line)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

// padCells joins a row's cells into a line, each padded to its width.
func padCells(row []string, widths []int) string {
	const gap = 2
	var line strings.Builder
	for i, cell := range row {
		cell = oneLine(cell)
		line.WriteString(cell)
		if i < len(row)-1 {
			line.WriteString(strings.Repeat(" ", widths[i]-columns(cell)+gap))
		}
	}
	return strings.TrimRight(line.String(), " ")
}

// clip makes s one plain line of at most limit columns.
func clip(s string, limit int) string { return cut(oneLine(s), limit) }

func oneLine(s string) string { return plain(text.Squeeze(s)) }

// cut shortens a line to at most limit columns, and marks the cut with an ellipsis.
func cut(line string, limit int) string {
	if columns(line) <= limit {
		return line
	}
	used := columns("…")
	for i, r := range line {
		used += runeColumns(r)
		if used > limit {
			return line[:i] + "…"
		}
	}
	return line
}

// columns returns how wide s is on a terminal.
func columns(s string) int {
	n := 0
	for _, r := range s {
		n += runeColumns(r)
	}
	return n
}

// runeColumns returns 2 for a wide character such as a Chinese one, and 0 for an
// accent. The go-runewidth package knows more cases, but it builds its tables at
// start-up, which every hook would pay for.
func runeColumns(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	switch width.LookupRune(r).Kind() {
	case width.EastAsianWide, width.EastAsianFullwidth:
		return 2
	default:
		return 1
	}
}

// unlimited is the width and the height of output that goes to no terminal.
const unlimited = 1 << 20

// screen returns the size of the terminal on stdout.
func screen() (width, height int) {
	width, height, _ = term.GetSize(int(os.Stdout.Fd()))
	if width <= 0 || height <= 0 {
		return unlimited, unlimited
	}
	return width, height
}
