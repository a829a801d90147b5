package state

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"io"
	"os"
)

// bbolt believes the sizes and links in its pages. A wrong one makes it loop or
// ask for gigabytes, which Go cannot recover from, so they are checked first.
//
// A page starts with its id (8 bytes), kind (2), number of elements (2) and
// number of further pages (4). The elements follow, then their keys and values.
const (
	headerSize, elementSize            = 16, 16
	branchPage, leafPage, freelistPage = 0x01, 0x02, 0x10
	isBucket                           = 0x01 // of a leaf's element
	maxDepth                           = 8
)

var errPage = errors.New("a page is garbled or missing")

func u16(b []byte, at uint64) uint64 { return uint64(binary.LittleEndian.Uint16(b[at:])) }
func u32(b []byte, at uint64) uint64 { return uint64(binary.LittleEndian.Uint32(b[at:])) }
func u64(b []byte, at uint64) uint64 { return binary.LittleEndian.Uint64(b[at:]) }

// pages is a file as its latest commit left it.
type pages struct {
	file                                io.ReaderAt
	size, root, freelist, count, commit uint64
}

// checkPages checks the pages that reading a record or adding to a log can reach.
func checkPages(file io.ReaderAt, writable bool) error {
	p := pages{file: file, size: uint64(os.Getpagesize())}
	p.readMeta(0)
	p.readMeta(p.size)
	if p.count == 0 {
		return nil // the file is new, or bbolt will refuse it
	}
	if _, err := p.bytes(p.count*p.size-1, 1); err != nil {
		return err
	}
	if writable {
		if err := p.checkFreelist(); err != nil {
			return err
		}
	}
	return p.checkTree(p.root, 0)
}

// readMeta takes the meta page at offset, if it is whole and the later of the two.
func (p *pages) readMeta(offset uint64) {
	meta, err := p.bytes(offset+headerSize, 64)
	if err != nil {
		return
	}
	sum := fnv.New64a()
	if sum.Write(meta[:56]); sum.Sum64() == u64(meta, 56) && u64(meta, 48) >= p.commit {
		p.size, p.root, p.freelist, p.count, p.commit = u32(meta, 8), u64(meta, 16), u64(meta, 32), u64(meta, 40), u64(meta, 48)
	}
}

func (p *pages) bytes(offset, n uint64) ([]byte, error) {
	b := make([]byte, n)
	_, err := p.file.ReadAt(b, int64(offset))
	if errors.Is(err, io.EOF) {
		err = errPage
	}
	return b, err
}

func (p *pages) has(id uint64) bool { return id >= 2 && id < p.count }

// read returns a page with those that it runs on into.
func (p *pages) read(id uint64) ([]byte, error) {
	if !p.has(id) {
		return nil, errPage
	}
	page, err := p.bytes(id*p.size, p.size)
	switch more := u32(page, 12); {
	case err != nil || more == 0:
		return page, err
	case !p.has(id + more):
		return nil, errPage
	default:
		return p.bytes(id*p.size, (1+more)*p.size)
	}
}

func (p *pages) checkFreelist() error {
	page, err := p.read(p.freelist)
	if err != nil {
		return err
	}
	at, n := uint64(headerSize), u16(page, 10)
	if n == 0xFFFF { // the true number comes first
		at, n = at+8, u64(page, at)
	}
	if u16(page, 8) != freelistPage || n > (uint64(len(page))-at)/8 {
		return errPage
	}
	for i := range n {
		if !p.has(u64(page, at+8*i)) {
			return errPage
		}
	}
	return nil
}

func (p *pages) checkTree(id uint64, depth int) error {
	page, err := p.read(id)
	if err != nil {
		return err
	}
	return p.checkNode(page, depth)
}

// checkNode checks a branch or a leaf, and what lies below it.
func (p *pages) checkNode(page []byte, depth int) (err error) {
	kind, n := u16(page, 8), u16(page, 10)
	end := headerSize + n*elementSize // of what the elements have claimed so far
	if depth > maxDepth || end > uint64(len(page)) || kind != leafPage && (kind != branchPage || n == 0) {
		return errPage
	}
	for i := uint64(0); i < n && err == nil; i++ {
		at := headerSize + i*elementSize
		offset, key, value := sizes(kind, page[at:])
		if at+offset != end || end+key+value > uint64(len(page)) {
			return errPage
		}
		end += key + value
		switch {
		case kind == branchPage && (i < 2 || i == n-1): // a log changes only at its ends, so its length costs nothing
			err = p.checkTree(u64(page, at+8), depth+1)
		case kind == branchPage && u64(page, at+8) == u64(page, 0):
			err = errPage // a link to itself
		case kind == leafPage && u32(page, at) == isBucket:
			err = p.checkBucket(page[end-value:end], depth+1)
		case kind == leafPage && depth == 0:
			err = errPage // the top holds only buckets
		}
	}
	return err
}

// sizes tells how far from an element its key is, and how long the key and value are.
func sizes(kind uint64, element []byte) (offset, key, value uint64) {
	if kind == branchPage {
		return u32(element, 0), u32(element, 4), 0
	}
	return u32(element, 4), u32(element, 8), u32(element, 12)
}

// checkBucket checks a value that is a bucket: its root page's id and a counter,
// then, if the id is 0, its one leaf.
func (p *pages) checkBucket(value []byte, depth int) error {
	const size = 16
	switch {
	case len(value) == size:
		return p.checkTree(u64(value, 0), depth)
	case len(value) < size+headerSize || u64(value, 0) != 0 || u16(value, size+8) != leafPage:
		return errPage
	}
	return p.checkNode(value[size:], depth)
}
