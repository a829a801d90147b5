package build

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// DependOnSource makes `go test` run the calling tests again after any change
// to the module. Go's cache knows the files that a test opens, but not those
// that a compiler started by the test reads. It watches only while tests run,
// so a call from TestMain would do nothing.
var DependOnSource = sync.OnceFunc(func() {
	// Listing a folder records the size and time of each file in it.
	_ = filepath.WalkDir(moduleRoot(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		holdsNoSource := entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && holdsNoSource && path != moduleRoot() {
			return filepath.SkipDir
		}
		return nil
	})
})

// moduleRoot is the nearest folder, from the test's own upwards, that holds go.mod.
var moduleRoot = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	panic("the test does not run inside a module")
})
