//go:build wine && windows

package wine

import _ "unsafe" // for go:linkname

// Wine 8 lacks the call with which os.RemoveAll, and so t.TempDir, deletes a file.
//
//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }
