//go:build unix

package cli

import "os"

// ansi reports whether f is a terminal that understands escape sequences.
func ansi(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }
