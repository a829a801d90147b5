package state

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"io"
	"os"
)

// This file checks a database's pages before bbolt reads them. bbolt believes
// the sizes and links in its pages, and a wrong one makes it loop or ask for
// gigabytes. Go cannot recover from either, so the file would never be set
// aside, and every later hook of its conversation would fail too.

// A page is a header, then its elements, then their keys and values.
const (
	headerSize  = 16
	elementSize = 16
)

// The kinds of page.
const (
	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
)

// maxDepth is more than any of kedge's databases needs. It ends a cycle of links.
const maxDepth = 8

var errPage = errors.New("a page is garbled or missing")

func u16(b []byte, at uint64) uint64 { return uint64(binary.LittleEndian.Uint16(b[at:])) }
func u32(b []byte, at uint64) uint64 { return uint64(binary.LittleEndian.Uint32(b[at:])) }
func u64(b []byte, at uint64) uint64 { return binary.LittleEndian.Uint64(b[at:]) }

// A page is the bytes of one page, with those of the pages that it runs on into.
type page []byte

func (p page) id() uint64       { return u64(p, 0) }
func (p page) kind() uint64     { return u16(p, 8) }
func (p page) elements() uint64 { return u16(p, 10) }
func (p page) overflow() uint64 { return u32(p, 12) }

// An element is one entry of a branch or a leaf.
type element struct {
	keyStart uint64 // counted from the start of the page
	valueEnd uint64
	value    uint64 // the size of a leaf's value
	child    uint64 // the page that a branch's element links to
	isBucket bool   // whether a leaf's value is a bucket
}

// element reads the page's element number i.
func (p page) element(i uint64) element {
	at := headerSize + i*elementSize
	if p.kind() == branchPage {
		keyStart := at + u32(p, at)
		return element{keyStart: keyStart, valueEnd: keyStart + u32(p, at+4), child: u64(p, at+8)}
	}
	const bucketFlag = 0x01
	keyStart := at + u32(p, at+4)
	value := u32(p, at+12)
	return element{
		keyStart: keyStart,
		valueEnd: keyStart + u32(p, at+8) + value,
		value:    value,
		isBucket: u32(p, at) == bucketFlag,
	}
}

// pages is a file as its latest commit left it.
type pages struct {
	file     io.ReaderAt
	size     uint64 // of one page
	count    uint64
	root     uint64
	freelist uint64
	commit   uint64

	// buffers holds the page that is being checked at each depth. Fresh memory
	// for each page would cost a hook more than the checks do.
	buffers [maxDepth + 1]page
}

// checkPages checks the pages that reading a record or adding to a log can reach.
func checkPages(file io.ReaderAt, writable bool) error {
	p := pages{file: file, size: uint64(os.Getpagesize())}
	p.readMeta(0)
	p.readMeta(p.size)
	if p.count == 0 {
		return nil // The file is new, or bbolt will refuse it.
	}
	lastByte := p.count*p.size - 1
	if _, err := p.bytes(lastByte, 1); err != nil {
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
	const summed = 56 // The checksum follows this many bytes.
	meta, err := p.bytes(offset+headerSize, summed+8)
	if err != nil {
		return
	}
	sum := fnv.New64a()
	sum.Write(meta[:summed])
	commit := u64(meta, 48)
	if sum.Sum64() != u64(meta, summed) || commit < p.commit {
		return
	}
	p.size = u32(meta, 8)
	p.root = u64(meta, 16)
	p.freelist = u64(meta, 32)
	p.count = u64(meta, 40)
	p.commit = commit
}

// bytes reads n bytes of the file.
func (p *pages) bytes(offset, n uint64) ([]byte, error) {
	b := make([]byte, n)
	return b, p.fill(b, offset)
}

// fill reads as much of the file as b holds.
func (p *pages) fill(b []byte, offset uint64) error {
	_, err := p.file.ReadAt(b, int64(offset))
	if errors.Is(err, io.EOF) {
		return errPage
	}
	return err
}

// has reports whether id is a page of the file, other than its two meta pages.
func (p *pages) has(id uint64) bool { return id >= 2 && id < p.count }

// read returns the page with the given id. The next read at the same depth may overwrite it.
func (p *pages) read(id uint64, depth int) (page, error) {
	if !p.has(id) || depth > maxDepth {
		return nil, errPage
	}
	if p.buffers[depth] == nil {
		p.buffers[depth] = make(page, p.size)
	}
	first := p.buffers[depth]
	if err := p.fill(first, id*p.size); err != nil {
		return nil, err
	}
	overflow := first.overflow()
	if overflow == 0 {
		return first, nil
	}
	if !p.has(id + overflow) {
		return nil, errPage
	}
	return p.bytes(id*p.size, (1+overflow)*p.size)
}

// checkFreelist checks that each page listed as free is in the file.
func (p *pages) checkFreelist() error {
	list, err := p.read(p.freelist, 0)
	if err != nil {
		return err
	}
	const idSize = 8
	start := uint64(headerSize)
	count := list.elements()
	if count == 0xFFFF { // The true count is too large for the header, and comes first.
		count = u64(list, start)
		start += idSize
	}
	room := (uint64(len(list)) - start) / idSize
	if list.kind() != freelistPage || count > room {
		return errPage
	}
	for i := range count {
		if !p.has(u64(list, start+i*idSize)) {
			return errPage
		}
	}
	return nil
}

// checkTree checks the page with the given id, and what lies below it.
func (p *pages) checkTree(id uint64, depth int) error {
	node, err := p.read(id, depth)
	if err != nil {
		return err
	}
	return p.checkNode(node, depth)
}

// checkNode checks a branch or a leaf, and what lies below it.
func (p *pages) checkNode(node page, depth int) error {
	count := node.elements()
	isBranch := node.kind() == branchPage && count > 0
	if !isBranch && node.kind() != leafPage {
		return errPage
	}
	// Each element's key starts where the one before it ends.
	used := headerSize + count*elementSize
	if depth > maxDepth || used > uint64(len(node)) {
		return errPage
	}
	for i := range count {
		e := node.element(i)
		if e.keyStart != used || e.valueEnd > uint64(len(node)) {
			return errPage
		}
		used = e.valueEnd
		// A log changes only at its ends, so checking them alone keeps a long one cheap.
		atAnEnd := i < 2 || i == count-1
		var err error
		switch {
		case isBranch && atAnEnd:
			err = p.checkTree(e.child, depth+1)
		case isBranch && e.child == node.id():
			err = errPage
		case e.isBucket:
			err = p.checkBucket(node[e.valueEnd-e.value:e.valueEnd], depth+1)
		case !isBranch && depth == 0:
			err = errPage // The top page holds only buckets.
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkBucket checks a value that is a bucket. Its header holds the id of its
// root page. A small bucket has the id 0, and its one leaf follows the header.
func (p *pages) checkBucket(value []byte, depth int) error {
	const bucketHeaderSize = 16
	if len(value) == bucketHeaderSize {
		return p.checkTree(u64(value, 0), depth)
	}
	if len(value) < bucketHeaderSize+headerSize || u64(value, 0) != 0 {
		return errPage
	}
	leaf := page(value[bucketHeaderSize:])
	if leaf.kind() != leafPage {
		return errPage
	}
	return p.checkNode(leaf, depth)
}
