package state

import "io/fs"

// isOwn is always true, since a file on Windows takes its permissions from its folder.
func isOwn(fs.FileInfo) bool { return true }
