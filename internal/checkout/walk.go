package checkout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// The limits on what Git neither tracks nor ignores. They stop a snapshot of
// something that is no project, such as a home folder with a .git in it.
const (
	maxUntrackedFiles = 200_000
	maxUntrackedBytes = 2 << 30
)

// ErrTooLarge is the error of a checkout that is past those limits.
var ErrTooLarge = errors.New("the checkout has more than 200,000 files or 2 GiB that Git neither tracks nor ignores")

// A walk visits every file and folder of a checkout that Git does not ignore.
// It follows no link. A submodule or a nested repository is walked like any
// other folder, so that no git ever runs in one.
type walk struct {
	Checkout
	// What Git tracks, and what an earlier listing covered, is visited whatever the ignore rules say.
	tracked map[string]string
	earlier listing
	// visit returns the entry for a path. It is called from many goroutines.
	visit func(sighting) (entry, error)

	mu        sync.Mutex // guards the fields below
	found     listing
	undecided []sighting // neither tracked nor listed earlier, and Git has not been asked about them yet
}

// A sighting is a path that a walk has come across.
type sighting struct {
	name string
	info fs.FileInfo
	// trackedID is the id of the content that Git's index has for it, if any.
	trackedID string
}

func (c Checkout) newWalk(ctx context.Context) (*walk, error) {
	tracked, err := c.index(ctx)
	return &walk{Checkout: c, tracked: tracked, found: make(listing, len(tracked))}, err
}

// run fills w.found. It goes in rounds, so that Git is asked about many paths
// at once and no ignored folder is ever opened.
func (w *walk) run(ctx context.Context) error {
	top, err := os.Stat(w.Top)
	if err != nil {
		return err
	}
	var files, bytes int64
	for round := []sighting{{name: ".", info: top}}; len(round) > 0; {
		if err := w.enterAll(ctx, round); err != nil {
			return err
		}
		if round, err = w.decide(ctx); err != nil {
			return err
		}
		for _, s := range round {
			files++
			if s.info.Size() <= MaxFile {
				bytes += s.info.Size()
			}
		}
		if files > maxUntrackedFiles || bytes > maxUntrackedBytes {
			return ErrTooLarge
		}
	}
	delete(w.found, ".")
	return nil
}

// decide asks Git about the undecided paths, and returns those that it does not ignore.
func (w *walk) decide(ctx context.Context) ([]sighting, error) {
	if len(w.undecided) == 0 {
		return nil, nil
	}
	var names []string
	for _, s := range w.undecided {
		names = append(names, s.name)
	}
	ignored, err := w.ignored(ctx, names)
	if err != nil {
		return nil, err
	}
	for name := range ignored {
		w.note(name, entry{id: ignoredID})
	}
	wanted := slices.DeleteFunc(w.undecided, func(s sighting) bool { return ignored[s.name] })
	w.undecided = nil
	return wanted, nil
}

func (w *walk) enterAll(ctx context.Context, round []sighting) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for _, s := range round {
		group.Go(func() error { return w.enter(ctx, group, s) })
	}
	return group.Wait()
}

// enter visits a path and all below it that needs no decision.
func (w *walk) enter(ctx context.Context, group *errgroup.Group, s sighting) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	children, covered := w.open(s)
	if !covered {
		w.note(s.name, entry{id: ignoredID})
		return nil
	}
	e, err := w.visit(s)
	if err != nil {
		return err
	}
	w.note(s.name, e)

	for _, info := range children {
		child, wanted := w.sight(s.name, info)
		switch {
		case strings.EqualFold(info.Name(), ".git") || info.Name() == partName:
		case !wanted:
			w.mu.Lock()
			w.undecided = append(w.undecided, child)
			w.mu.Unlock()
		case info.IsDir() && group.TryGo(func() error { return w.enter(ctx, group, child) }):
			// Another goroutine has taken the folder.
		default:
			if err := w.enter(ctx, group, child); err != nil {
				return err
			}
		}
	}
	return nil
}

// sight looks up a child of a folder, and reports whether it is wanted whatever the ignore rules say.
func (w *walk) sight(folder string, info fs.FileInfo) (s sighting, wanted bool) {
	s = sighting{name: info.Name(), info: info}
	if folder != "." {
		s.name = folder + "/" + s.name
	}
	s.trackedID, wanted = w.tracked[s.name]
	if wanted {
		return s, true
	}
	e, listed := w.earlier[s.name]
	return s, listed && e.id != ignoredID
}

// open lists a folder, and reports whether snapshots cover the path at all.
func (w *walk) open(s sighting) (children []fs.FileInfo, covered bool) {
	if !s.info.IsDir() {
		return nil, isFileOrLink(s.info.Mode())
	}
	dir := w.path(s.name)
	if slices.Contains(w.Skip, dir) {
		return nil, false
	}
	children, err := readFolder(dir)
	if err != nil {
		return nil, errors.Is(err, fs.ErrNotExist)
	}
	hasGitFile := slices.ContainsFunc(children, func(info fs.FileInfo) bool {
		return info.Name() == ".git" && info.Mode().IsRegular()
	})
	if s.name != "." && hasGitFile && isWorktree(dir) {
		return nil, false // Hosts keep their agents' worktrees inside the project.
	}
	return children, true
}

func (w *walk) note(name string, e entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.found[name] = e
}

func readFolder(dir string) ([]fs.FileInfo, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdir(0)
}

// isWorktree reports whether the .git file in dir is that of a worktree, and not of a submodule.
func isWorktree(dir string) bool {
	link, _ := os.ReadFile(filepath.Join(dir, ".git"))
	return path.Base(path.Dir(strings.TrimSpace(string(link)))) == "worktrees"
}

// path returns the absolute path of a name in the checkout.
func (c Checkout) path(name string) string { return filepath.Join(c.Top, filepath.FromSlash(name)) }
