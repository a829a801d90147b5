package checkout

import (
	"bufio"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// MaxFile is the size in bytes of the largest file whose content is kept. A
// change to a larger one is noticed, but cannot be taken back.
const MaxFile = 256 << 20

// copyBuffers saves each of many small files an allocation.
var copyBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// identify copies size bytes from r to w, and returns the id that Git gives those bytes.
func identify(w io.Writer, r io.Reader, size int64) (string, error) {
	buffer := copyBuffers.Get().(*[32 << 10]byte)
	defer copyBuffers.Put(buffer)

	sum := sha1.New()
	fmt.Fprintf(sum, "blob %d\x00", size)
	copied, err := io.CopyBuffer(io.MultiWriter(sum, w), io.LimitReader(r, size), buffer[:])
	if err == nil && copied < size {
		err = io.ErrUnexpectedEOF
	}
	return hex.EncodeToString(sum.Sum(nil)), err
}

// readContent passes the bytes of a file, or the target of a link, to use.
func readContent(file string, info fs.FileInfo, use func(r io.Reader, size int64) (id string, err error)) (string, error) {
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(file)
		if err != nil {
			return "", err
		}
		return use(strings.NewReader(target), int64(len(target)))
	}
	f, err := os.OpenFile(file, readFlags, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return use(f, info.Size())
}

// describe reads what stands at file, and keeps none of it.
func describe(file string, info fs.FileInfo) entry {
	if info.IsDir() {
		return entry{mode: info.Mode(), id: folderID}
	}
	if !isFileOrLink(info.Mode()) || info.Size() > MaxFile {
		return unkept(info)
	}
	id, err := readContent(file, info, func(r io.Reader, size int64) (string, error) {
		return identify(io.Discard, r, size)
	})
	if err != nil {
		return unkept(info)
	}
	return entry{mode: info.Mode(), id: id}
}

// unkept describes a file by its size and time, in place of its content.
func unkept(info fs.FileInfo) entry {
	return entry{mode: info.Mode(), id: fmt.Sprintf("%s%d-%d", unkeptPrefix, info.Size(), info.ModTime().UnixNano())}
}

func isFileOrLink(mode fs.FileMode) bool { return mode.IsRegular() || mode&fs.ModeSymlink != 0 }

// contents is a private folder of files, each named by the id of its bytes.
type contents string

func (c contents) path(id string) string { return filepath.Join(string(c), id) }

func (c contents) has(id string) bool { return exists(c.path(id)) }

// add stores size bytes from r, and returns their id.
func (c contents) add(r io.Reader, size int64) (string, error) {
	if err := os.MkdirAll(string(c), 0o700); err != nil {
		return "", err
	}
	part, err := os.CreateTemp(string(c), "part-")
	if err != nil {
		return "", err
	}
	id, err := identify(part, r, size)
	err = errors.Join(err, part.Close())
	if err == nil && !c.has(id) {
		if err = os.Rename(part.Name(), c.path(id)); err == nil {
			return id, nil
		}
	}
	_ = os.Remove(part.Name())
	if c.has(id) { // Two files with the same bytes were added at once.
		return id, nil
	}
	return "", err
}

// addFile stores the bytes of a file or link, and returns their id.
func (c contents) addFile(file string) (string, error) {
	info, err := os.Lstat(file)
	if err != nil {
		return "", err
	}
	return readContent(file, info, c.add)
}

// check makes sure that the content with that id is stored and whole.
func (c contents) check(id string) error {
	info, err := os.Lstat(c.path(id))
	if err != nil {
		return err
	}
	if describe(c.path(id), info).id != id {
		return fmt.Errorf("%s is damaged", c.path(id))
	}
	return nil
}

// fetch copies content from the repository to the cache.
func (c Checkout) fetch(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	cmd := c.git("cat-file", "--batch")
	cmd.stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	r, w := io.Pipe()
	defer r.Close()
	go func() { w.CloseWithError(cmd.run(ctx, w)) }()

	batch := bufio.NewReader(r)
	for _, id := range ids {
		// Each comes as "ID blob SIZE\n", the bytes, and another "\n".
		header, err := batch.ReadString('\n')
		if err != nil {
			return err
		}
		var size int64
		if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
			return fmt.Errorf("the repository no longer has the object %s", id)
		}
		if _, err := c.contents().add(batch, size); err != nil {
			return err
		}
		if _, err := batch.Discard(1); err != nil {
			return err
		}
	}
	_, err := io.Copy(io.Discard, batch)
	return err
}
