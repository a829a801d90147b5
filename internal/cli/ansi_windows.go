package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// ansi reports whether f is a terminal that understands escape sequences. A
// Windows console has to be asked to.
func ansi(f *os.File) bool {
	var mode uint32
	console := windows.Handle(f.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
