//go:build unix

package checkout

import (
	"os"
	"syscall"
)

// readFlags opens a file without following a link or waiting for a pipe, in
// case one has just taken the file's place.
const readFlags = syscall.O_RDONLY | syscall.O_NOFOLLOW | syscall.O_NONBLOCK

func removeIn(root *os.Root, name string) error { return root.Remove(name) }
