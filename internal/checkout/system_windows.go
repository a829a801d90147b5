package checkout

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const readFlags = os.O_RDONLY

// lastTouched returns when a file was last written. A folder's listing on
// Windows holds no later time than that.
func lastTouched(info fs.FileInfo) time.Time { return info.ModTime() }

// removeIn is root.Remove, which relies on a call that Wine lacks. The root
// still checks that the name leads nowhere else.
func removeIn(root *os.Root, name string) error {
	if _, err := root.Lstat(name); err != nil {
		return err
	}
	return os.Remove(filepath.Join(root.Name(), name))
}
