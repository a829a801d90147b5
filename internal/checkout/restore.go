package checkout

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// A ConflictError tells why nothing was changed.
type ConflictError struct {
	// Edited lists the paths where someone else's work is in the way.
	Edited []string
	// Unkept lists the files that were too large to keep, or could not be read.
	Unkept []string
}

func (e *ConflictError) Error() string {
	return "these files are in the way: " + strings.Join(slices.Concat(e.Edited, e.Unkept), ", ")
}

func (e *ConflictError) orNil() error {
	if len(e.Edited)+len(e.Unkept) == 0 {
		return nil
	}
	return e
}

// Revert takes the changes out of the checkout at top. If that would lose a
// later edit, it changes nothing and returns a [*ConflictError].
//
// If the process is killed, each file is whole, as on one side or the other.
// Either Revert or Apply then finishes the work.
func (s *Changeset) Revert(top string) error { return s.restore(top, s.after, s.before, Reverted) }

// Apply puts the changes into the checkout at top. It is the reverse of Revert.
func (s *Changeset) Apply(top string) error { return s.restore(top, s.before, s.after, Applied) }

func (s *Changeset) restore(top string, from, to listing, result State) error {
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer root.Close()

	forward, err := s.plan(newView(top), from, to)
	if err != nil {
		return err
	}
	earlier := s.State
	if err := s.setState(Interrupted); err != nil {
		return err
	}
	w := writer{root: root, contents: s.contents()}
	w.removeParts(s.names())
	failure := w.write(forward)
	if failure == nil {
		return s.setState(result)
	}

	backward, err := s.plan(newView(top), forward.to, forward.from)
	if err == nil {
		err = w.write(backward)
	}
	if err != nil {
		return fmt.Errorf("%w; only some files were changed, so put that right and try again", failure)
	}
	return errors.Join(fmt.Errorf("%w; nothing was changed", failure), s.setState(earlier))
}

// A plan holds the paths that have yet to change: what stands there, and what is to.
type plan struct{ from, to listing }

// plan works out what is left to do to get from one side to the other.
func (s *Changeset) plan(v *view, from, to listing) (plan, error) {
	p := plan{from: listing{}, to: listing{}}
	conflict := new(ConflictError)
	for _, name := range slices.Sorted(maps.Keys(from)) {
		now := v.entry(name)
		switch {
		case now.equals(to[name]):
		case !isOnTheWay(now, from[name], to[name]):
			conflict.Edited = append(conflict.Edited, name)
		case now.isUnkept() || to[name].isUnkept():
			conflict.Unkept = append(conflict.Unkept, name)
		default:
			p.from[name] = now
			p.to[name] = to[name]
		}
	}
	conflict.Edited = append(conflict.Edited, p.obstacles(v)...)
	slices.Sort(conflict.Edited)
	conflict.Edited = slices.Compact(conflict.Edited)
	if err := conflict.orNil(); err != nil {
		return plan{}, err
	}
	return p, s.checkContents(p)
}

// isOnTheWay reports whether now is from, or a state that a write passes through on its way to to.
func isOnTheWay(now, from, to entry) bool {
	if !from.isFolder() && !to.isFolder() {
		return now.equals(from)
	}
	return now.equals(from) || now.isFolder() || now.isAbsent()
}

// obstacles returns the paths that the plan would have to destroy, though it does not name them.
func (p plan) obstacles(v *view) []string {
	var found []string
	for name, to := range p.to {
		if to.isAbsent() {
			continue
		}
		for above := path.Dir(name); above != "."; above = path.Dir(above) {
			if v.stat(above) != nil && !v.isFolder(above) && !p.to[above].isFolder() {
				found = append(found, above)
			}
		}
		if to.isFile() {
			found = append(found, p.remainder(v, name)...)
		}
	}
	return found
}

// remainder returns what the plan leaves in a folder.
func (p plan) remainder(v *view, folder string) []string {
	var left []string
	for base := range v.children(folder) {
		name := folder + "/" + base
		if _, planned := p.to[name]; planned {
			left = append(left, p.remainder(v, name)...)
		} else if base != partName {
			left = append(left, name)
		}
	}
	return left
}

// checkContents makes sure that both what the plan writes and what it
// overwrites are safely stored.
func (s *Changeset) checkContents(p plan) error {
	for _, side := range []listing{p.from, p.to} {
		for name, e := range side {
			if !e.hasContent() {
				continue
			}
			if err := s.contents().check(e.id); err != nil {
				return fmt.Errorf("the stored copy of %s is lost, so nothing was changed: %w", name, err)
			}
		}
	}
	return nil
}
