package checkout

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"
)

// A checkout's cache holds three things:
//
//	latest      the last listing, whose stamps save reading the files again
//	snapshots/  the listings that were taken under a name
//	contents/   the content of listed files, unless Git's index has the same bytes
func (c Checkout) latestFile() string              { return filepath.Join(c.Cache, "latest") }
func (c Checkout) snapshotFile(name string) string { return filepath.Join(c.Cache, "snapshots", name) }
func (c Checkout) contents() contents              { return contents(filepath.Join(c.Cache, "contents")) }

// keepSnapshot is how long a snapshot lasts if nobody forgets it.
const keepSnapshot = 30 * 24 * time.Hour

// ErrNoSnapshot is the error for a name under which no snapshot is kept.
var ErrNoSnapshot = errors.New("there is no snapshot to compare with")

// Snapshot records the files as they are now, under a name that is safe as a
// file's name. It replaces any earlier snapshot of that name, even if it fails.
func (c Checkout) Snapshot(ctx context.Context, name string) error {
	if err := removeFile(c.snapshotFile(name)); err != nil {
		return err
	}
	// The latest listing is read while Git reads its index. Without one, every file is read.
	latest := make(chan listing, 1)
	go func() {
		l, _ := readListing(c.latestFile())
		latest <- l
	}()
	w, err := c.newWalk(ctx)
	if err != nil {
		return err
	}
	encoded, err := w.list(ctx, <-latest)
	if err != nil {
		return err
	}
	return replaceFile(c.snapshotFile(name), encoded)
}

// HasSnapshot reports whether a snapshot is kept under name.
func (c Checkout) HasSnapshot(name string) bool { return exists(c.snapshotFile(name)) }

// list runs the walk, and sees to it that the content of each file is in the
// repository or the cache. It does not read a file whose stamp is as in known.
// It saves what it has found as the latest listing, and returns that encoded.
func (w *walk) list(ctx context.Context, known listing) (encoded []byte, err error) {
	reader := fileReader{Checkout: w.Checkout, began: time.Now(), known: known}
	w.visit = reader.read
	if err := w.run(ctx); err != nil {
		// What was read is kept, so that the next attempt gets further.
		progress := listing{}
		maps.Copy(progress, known)
		maps.Copy(progress, w.found)
		_ = replaceFile(w.latestFile(), progress.encode())
		return nil, err
	}
	encoded = w.found.encode()
	return encoded, replaceFile(w.latestFile(), encoded)
}

// A fileReader makes the entries of one listing.
type fileReader struct {
	Checkout
	began time.Time
	known listing
}

func (r *fileReader) read(s sighting) (entry, error) {
	name := s.name
	info := s.info
	stamp := stampOf(info, r.began)
	e := r.known[name]
	if stamp == 0 || e.stamp != stamp || e.mode != info.Mode() {
		e = describe(r.path(name), info)
		e.stamp = stamp
	}
	if !e.hasContent() || e.id == s.trackedID || r.contents().has(e.id) {
		return e, nil
	}
	id, err := r.contents().addFile(r.path(name))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.ErrUnexpectedEOF) {
		return unkept(info), nil // Something is removing or rewriting it at this moment.
	}
	e.id = id
	return e, err
}

// stampOf sums up a file's size and times. It returns zero for a file that
// changed so shortly before now that another change could get the same times.
func stampOf(info fs.FileInfo, now time.Time) uint64 {
	touched := lastTouched(info)
	tick := 50 * time.Millisecond
	if touched.Nanosecond() == 0 {
		tick = 2 * time.Second // The file system may keep only whole, or even, seconds.
	}
	if info.IsDir() || now.Sub(touched) < tick {
		return 0
	}
	const prime = 1099511628211
	stamp := uint64(info.Size())
	stamp = stamp*prime + uint64(info.ModTime().UnixNano())
	return stamp*prime + uint64(touched.UnixNano())
}

// Forget removes a snapshot, and the content that nothing else needs.
func (c Checkout) Forget(name string) error {
	if err := removeFile(c.snapshotFile(name)); err != nil {
		return err
	}
	stored, _ := readFolder(string(c.contents()))
	unused := map[string]bool{}
	for _, info := range stored {
		unused[info.Name()] = true
	}
	for _, file := range c.listings() {
		if len(unused) == 0 {
			break
		}
		l, _ := readListing(file) // One that cannot be read is of no use to anyone.
		for _, e := range l {
			delete(unused, e.id)
		}
	}
	var errs []error
	for id := range unused {
		errs = append(errs, os.Remove(c.contents().path(id)))
	}
	return errors.Join(errs...)
}

// listings returns the files of the cache's listings, and removes those that were abandoned.
func (c Checkout) listings() []string {
	files := []string{c.latestFile()}
	snapshots, _ := readFolder(c.snapshotFile(""))
	for _, info := range snapshots {
		file := c.snapshotFile(info.Name())
		if info.Name() != startSnapshot && time.Since(info.ModTime()) > keepSnapshot {
			_ = os.Remove(file)
			continue
		}
		files = append(files, file)
	}
	return files
}
