package checkout

import (
	"io/fs"
	"syscall"
	"time"
)

// lastTouched returns when a file last changed in any way. Unlike the time of
// modification, a program cannot set it back.
func lastTouched(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctim.Unix())
}
