// Release builds kedge's archives and their checksums. Run it from the top of the source:
//
//	go run ./internal/release [-o dist] [GOOS/GOARCH...]
//
// The version is the plugin manifest's. The same source and Go version give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"kedge/plugin"
)

func main() {
	log.SetFlags(0)
	out := flag.String("o", "dist", "the `folder` to write to")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}
	}
	if err := release(*out, platforms); err != nil {
		log.Fatal("release: ", err)
	}
}

// release writes an archive for each platform, and checksums.txt, to the folder out.
func release(out string, platforms []string) error {
	extras, err := companions()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		name, archive, err := pack(platform, extras)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), sums.Bytes(), 0o644)
}

// pack builds kedge for a platform, and returns the name and the bytes of its archive.
func pack(platform string, extras []file) (string, []byte, error) {
	goos, goarch, _ := strings.Cut(platform, "/")
	program, err := build(goos, goarch)
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("kedge_%s_%s_%s", plugin.Version(), goos, goarch)
	files := append([]file{program}, extras...)
	if goos == "windows" {
		archive, err := zipped(folder, files)
		return folder + ".zip", archive, err
	}
	archive, err := tarball(folder, files)
	return folder + ".tar.gz", archive, err
}

// build compiles kedge as one static program.
func build(goos, goarch string) (file, error) {
	name := "kedge"
	if goos == "windows" {
		name += ".exe"
	}
	dir, err := os.MkdirTemp("", "kedge-release-")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(dir)
	built := filepath.Join(dir, name)
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-tags=urfave_cli_no_docs",
		"-ldflags=-s -w", "-o", built, ".")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(built)
	return file{name: name, mode: 0o755, data: data}, err
}

// companions returns the manual and the plugin, so that an unpacked archive is also a marketplace.
func companions() ([]file, error) {
	source := os.DirFS(".")
	var files []file
	collect := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules":
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) == ".go":
			return nil
		}
		data, err := fs.ReadFile(source, name)
		files = append(files, file{name: name, mode: 0o644, data: data})
		return err
	}
	pages, err := fs.Glob(source, "*.md")
	if err != nil {
		return nil, err
	}
	for _, root := range append(pages, "docs", "hooks.json.example", ".claude-plugin", "plugin") {
		if err := fs.WalkDir(source, root, collect); err != nil {
			return nil, err
		}
	}
	return files, nil
}
