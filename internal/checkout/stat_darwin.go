package checkout

import (
	"io/fs"
	"syscall"
	"time"
)

// readFlags opens a file without following a link or waiting for a pipe, in
// case one has just taken the file's place.
const readFlags = syscall.O_RDONLY | syscall.O_NOFOLLOW | syscall.O_NONBLOCK

// lastTouched returns when a file last changed in any way. Unlike the time of
// modification, a program cannot set it back.
func lastTouched(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
