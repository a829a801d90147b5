package codex

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kedge/codex/launch"
	"kedge/codex/sandbox"
	"kedge/internal/access"
	"kedge/internal/folder"
)

const (
	maxImages    = 20
	maxImageSize = 50 << 20
)

// findImages returns the full paths of a request's images.
func (r Runner) findImages(names []string, base string) ([]string, error) {
	if len(names) > maxImages {
		return nil, fmt.Errorf("a job takes at most %d images", maxImages)
	}
	var paths []string
	for _, name := range names {
		path, err := folder.Resolve(r.Settings.Codex, base, name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// checkImages says why the caller cannot show Codex the order's images, if it cannot.
// Codex itself would go on without one that it cannot use, and say nothing.
func (o order) checkImages() error {
	for _, path := range o.Images {
		if err := o.Rights.In(filepath.Dir(path)).MayRead(path); err != nil {
			return err
		}
		switch info, err := os.Stat(path); {
		case err != nil:
			return fmt.Errorf("the image cannot be read: %w", err)
		case !info.Mode().IsRegular() || !isImage(path):
			return fmt.Errorf("%s is not a PNG, JPEG, GIF or WebP image", path)
		case info.Size() > maxImageSize:
			return fmt.Errorf("the image %s is over %d MiB", path, maxImageSize>>20)
		}
	}
	return nil
}

// isImage goes by a file's name, or else by how the file starts.
func isImage(path string) bool {
	if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 16)
	_, _ = io.ReadFull(f, start) // A shorter file matches nothing.
	return slices.ContainsFunc([]string{"\x89PNG", "\xff\xd8\xff", "GIF8", "WEBPVP8"}, func(mark string) bool {
		return bytes.Contains(start, []byte(mark))
	})
}

// imagesAt returns the paths by which the Codex at a site reaches the job's images.
// Codex reads them outside its sandbox, so the job's limits are checked here.
func (w *worker) imagesAt(site launch.Site, plan sandbox.Plan) ([]string, error) {
	var paths []string
	for i, image := range w.Images {
		if !w.Rights.Caller.IsUser() && w.isClosed(site, plan, image) {
			return nil, fmt.Errorf("the job was refused: the image %s may not be read, "+
				"by the conversation's rules or the user's limits in Codex", image)
		}
		if strings.Contains(image, ",") { // Codex would split the path there.
			var err error
			if image, err = w.copyImage(i); err != nil {
				return nil, err
			}
		}
		path, ok := site.Path(access.Path(image))
		if !ok {
			return nil, fmt.Errorf("WSL (%s) cannot reach the image %s; copy it to a drive", site.Distro, image)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// copyImage returns a copy of one of the job's images, under a plain name. It goes with the job.
func (w *worker) copyImage(i int) (string, error) {
	data, err := os.ReadFile(w.Images[i])
	if err != nil {
		return "", err
	}
	dir := w.Store.JobFiles(w.order.Job.ID)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, "image"+strconv.Itoa(i)+strings.ReplaceAll(filepath.Ext(w.Images[i]), ",", ""))
	return path, os.WriteFile(path, data, 0o600)
}
