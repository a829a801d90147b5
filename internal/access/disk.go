package access

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kedge/internal/folder"
)

// Real returns a path with the links in it followed. What it leads to need not exist.
func Real(path string) string {
	_, target := follow(path)
	existing, missing := Split(target)
	if existing == Root {
		return target
	}
	// This also settles what no link decides, such as a short name on Windows.
	return Join(Path(folder.Follow(filepath.FromSlash(existing))), missing)
}

// A Link is a symbolic link.
type Link struct {
	Path   string // with the links above it followed
	Target string // as the link spells it
}

// Links returns the links that a path leads through.
func Links(path string) []Link {
	links, _ := follow(path)
	return links
}

// maxLinks ends a circle of links. Linux gives up after as many.
const maxLinks = 40

// follow replaces each link in a path by its target, and returns the links and where they lead.
func follow(path string) (links []Link, target string) {
	for len(links) < maxLinks {
		link, found := firstLink(path)
		if !found {
			break
		}
		links = append(links, link)
		leadsTo := Path(link.Target)
		if !filepath.IsAbs(link.Target) && !strings.HasPrefix(leadsTo, "/") {
			leadsTo = Join(Parent(link.Path), leadsTo)
		}
		path, _ = Move(path, link.Path, leadsTo)
	}
	return links, path
}

// firstLink returns the highest part of a path that is a link.
func firstLink(path string) (link Link, found bool) {
	for ; path != Root; path = Parent(path) {
		if !IsLink(path) {
			continue
		}
		if target, err := os.Readlink(filepath.FromSlash(path)); err == nil {
			link = Link{path, target}
			found = true
		}
	}
	return link, found
}

// Split cuts a path after the last part of it that exists.
func Split(path string) (existing, missing string) {
	existing = path
	for existing != Root && !Exists(existing) {
		existing = Parent(existing)
	}
	missing, _ = Below(existing, path)
	return existing, missing
}

// Exists reports whether there is a file, folder or link at path.
func Exists(path string) bool {
	_, err := os.Lstat(filepath.FromSlash(path))
	return err == nil
}

// IsLink reports whether path is a symbolic link.
func IsLink(path string) bool {
	info, err := os.Lstat(filepath.FromSlash(path))
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
