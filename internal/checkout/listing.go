package checkout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
)

// An entry is what stands at one path. The zero entry means that nothing does.
type entry struct {
	mode fs.FileMode
	// id names the bytes of a file or the target of a link, as Git would name them.
	id string
	// stamp sums up the file's size and times. While it stays the same, the file
	// need not be read again. It is zero if it cannot be relied on.
	stamp uint64
}

// The ids of entries that have no content in a snapshot.
const (
	folderID = "folder"
	// ignoredID marks a path that the snapshot does not cover, nor anything below it.
	ignoredID = "ignored"
	// unkeptPrefix starts the id of a file that is too large to keep, or cannot be read.
	unkeptPrefix = "unkept-"
)

func (e entry) isAbsent() bool { return e.id == "" }
func (e entry) isFolder() bool { return e.id == folderID }
func (e entry) isLink() bool   { return e.mode&fs.ModeSymlink != 0 }
func (e entry) isUnkept() bool { return strings.HasPrefix(e.id, unkeptPrefix) }

// isFile reports whether the entry is a file or a link.
func (e entry) isFile() bool { return !e.isAbsent() && !e.isFolder() && e.id != ignoredID }

// hasContent reports whether the entry's id names content that is kept.
func (e entry) hasContent() bool { return e.isFile() && !e.isUnkept() }

func (e entry) equals(other entry) bool { return e.id == other.id && e.mode == other.mode }

// A listing maps paths, relative to a checkout's top and with slashes, to their entries.
type listing map[string]entry

// covers reports whether the listing tells what stands at name.
func (l listing) covers(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if l[name].id == ignoredID {
			return false
		}
	}
	return true
}

// listingHeader starts a stored listing, and gives the version of its format.
// Each entry follows as "MODE STAMP ID PATH" and a NUL, with the numbers in hex.
// JSON would garble a name that is not UTF-8.
const listingHeader = "kedge listing 1\n"

func (l listing) encode() []byte {
	data := append(make([]byte, 0, 128*len(l)), listingHeader...)
	for name, e := range l {
		data = append(strconv.AppendUint(data, uint64(e.mode), 16), ' ')
		data = append(strconv.AppendUint(data, e.stamp, 16), ' ')
		data = append(append(data, e.id...), ' ')
		data = append(append(data, name...), 0)
	}
	// An empty item marks the end. A file that was cut short would otherwise
	// pass for a checkout with fewer files.
	return append(data, 0)
}

func readListing(file string) (listing, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	rows, ok := strings.CutPrefix(string(data), listingHeader)
	if !ok {
		return nil, fmt.Errorf("%s is damaged, or was written by a newer kedge", file)
	}
	l := make(listing, strings.Count(rows, "\x00"))
	for row := range items(rows) {
		if row == "" {
			return l, nil
		}
		name, e, err := parseEntry(row)
		if err != nil {
			break
		}
		l[name] = e
	}
	return nil, fmt.Errorf("%s is damaged", file)
}

func parseEntry(row string) (name string, e entry, err error) {
	modeText, row, _ := strings.Cut(row, " ")
	stampText, row, _ := strings.Cut(row, " ")
	id, name, _ := strings.Cut(row, " ")
	mode, modeErr := strconv.ParseUint(modeText, 16, 32)
	stamp, stampErr := strconv.ParseUint(stampText, 16, 64)
	return name, entry{mode: fs.FileMode(mode), id: id, stamp: stamp}, errors.Join(modeErr, stampErr)
}
