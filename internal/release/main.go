// Release builds kedge's archives and their checksums. Run it from the top of the source:
//
//	go run ./internal/release [-o dist] [GOOS/GOARCH...]
//
// The version is the plugin manifest's. The same source and Go version give the same bytes.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// A file is one entry of an archive.
type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// stamp dates every entry. Zip knows no time before 1980.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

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

func release(out string, platforms []string) error {
	var manifest struct{ Version string }
	data, err := os.ReadFile("plugin/.claude-plugin/plugin.json")
	if err != nil {
		return fmt.Errorf("%w; run this from the top of the source", err)
	}
	extras, err := companions()
	if err := errors.Join(err, json.Unmarshal(data, &manifest), os.MkdirAll(out, 0o755)); err != nil {
		return err
	}

	var sums bytes.Buffer
	for _, platform := range platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		program, err := build(manifest.Version, goos, goarch)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		pack, suffix := tarball, ".tar.gz"
		if goos == "windows" {
			pack, suffix = zipped, ".zip"
		}
		name := fmt.Sprintf("kedge_%s_%s_%s", manifest.Version, goos, goarch)
		archive, err := pack(name, append([]file{program}, extras...))
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name+suffix), archive, 0o644)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name+suffix)
		fmt.Println(filepath.Join(out, name+suffix))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), sums.Bytes(), 0o644)
}

func build(version, goos, goarch string) (file, error) {
	program := file{name: "kedge", mode: 0o755}
	if goos == "windows" {
		program.name += ".exe"
	}
	dir, err := os.MkdirTemp("", "kedge-release-")
	if err != nil {
		return program, err
	}
	defer os.RemoveAll(dir)
	built := filepath.Join(dir, program.name)
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-tags=urfave_cli_no_docs",
		"-ldflags=-s -w -X kedge/internal/cli.release="+version, "-o", built, ".")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch), os.Stderr
	if err = cmd.Run(); err == nil {
		program.data, err = os.ReadFile(built)
	}
	return program, err
}

// companions returns the manual and the plugin, so that an unpacked archive is also a marketplace.
func companions() (files []file, err error) {
	source := os.DirFS(".")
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
		files = append(files, file{name, 0o644, data})
		return err
	}
	pages, err := fs.Glob(source, "*.md")
	for _, root := range append(pages, "docs", "hooks.json.example", ".claude-plugin", "plugin") {
		err = errors.Join(err, fs.WalkDir(source, root, collect))
	}
	return files, err
}

func tarball(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	for _, f := range files {
		err := w.WriteHeader(&tar.Header{Name: path.Join(folder, f.name), Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: stamp})
		if err == nil {
			_, err = w.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressed.Close())
	return out.Bytes(), err
}

func zipped(folder string, files []file) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: path.Join(folder, f.name), Method: zip.Deflate, Modified: stamp}
		header.SetMode(f.mode)
		entry, err := w.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
