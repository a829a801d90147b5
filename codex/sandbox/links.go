package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"kedge/internal/access"
)

// watchLinks notes the links on the way to closed paths that the job could
// replace. Codex's sandbox can close what a link leads to, but not the link.
func (p *planner) watchLinks(files access.Files) {
	for _, path := range p.closed {
		for _, link := range access.Links(path) {
			dir := p.there(access.Parent(link.Path))
			if dir != "" && files.At(dir) == access.Write && !slices.Contains(p.Links, link) {
				p.Links = append(p.Links, link)
			}
		}
	}
}

// RestoreLinks puts back each of the plan's links that has been changed, and
// then returns an error that says so. What took a link's place is kept beside
// it, under a name that ends in suffix.
func (p Plan) RestoreLinks(suffix string) error {
	var errs []error
	for _, link := range p.Links {
		path := filepath.FromSlash(link.Path)
		if target, _ := os.Readlink(path); target == link.Target {
			continue
		}
		report := path + " was changed, and it is a link to a path that is closed to the job"
		if access.Exists(link.Path) {
			aside := unusedName(path + suffix)
			if os.Rename(path, aside) == nil {
				report += "; what took its place is now " + aside
			}
		}
		if err := os.Symlink(link.Target, path); err != nil {
			errs = append(errs, fmt.Errorf("%s; the link could not be put back: %w", report, err))
		} else {
			errs = append(errs, errors.New(report+"; the link is back"))
		}
	}
	return errors.Join(errs...)
}

func unusedName(path string) string {
	for access.Exists(path) {
		path += "~"
	}
	return path
}
