package checkout

import (
	"io/fs"
	"path"
	"path/filepath"
)

// A view tells what stands at the paths of a checkout now. It goes by the
// listings of folders, so it follows no link, and on a file system that ignores
// case it does not take one spelling of a name for another.
type view struct {
	top     string
	folders map[string]map[string]fs.FileInfo
}

func newView(top string) *view {
	return &view{top: top, folders: map[string]map[string]fs.FileInfo{}}
}

func (v *view) path(name string) string { return filepath.Join(v.top, filepath.FromSlash(name)) }

// children returns what a folder holds, by name. Anything but a folder holds nothing.
func (v *view) children(folder string) map[string]fs.FileInfo {
	if children, listed := v.folders[folder]; listed {
		return children
	}
	children := map[string]fs.FileInfo{}
	if folder == "." || v.isFolder(folder) {
		infos, _ := readFolder(v.path(folder)) // A write there will report what is wrong.
		for _, info := range infos {
			children[info.Name()] = info
		}
	}
	v.folders[folder] = children
	return children
}

// stat returns nil if nothing stands at name.
func (v *view) stat(name string) fs.FileInfo { return v.children(path.Dir(name))[path.Base(name)] }

func (v *view) isFolder(name string) bool {
	info := v.stat(name)
	return info != nil && info.IsDir()
}

func (v *view) entry(name string) entry {
	info := v.stat(name)
	if info == nil {
		return entry{}
	}
	return describe(v.path(name), info)
}
