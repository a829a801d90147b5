package checkout

import (
	"io/fs"
	"os"
	"time"
)

const readFlags = os.O_RDONLY

// lastTouched returns when a file was last written. A folder's listing on
// Windows holds no later time than that.
func lastTouched(info fs.FileInfo) time.Time { return info.ModTime() }
