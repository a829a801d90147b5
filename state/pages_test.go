package state

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// grown returns a store whose one conversation has a log of several pages, and that file.
func grown(t testing.TB) (s *Store, path string, data []byte) {
	s = newStore(t)
	for i := range 4 {
		must(t, s.UpdateSession("one", func(c *Session) error {
			for range 4 {
				c.Log(Injection{Text: strings.Repeat("old ", 200)})
			}
			return nil
		}))
		must(t, pin(s, "one", fmt.Sprint("rule ", i)))
	}
	path = s.file(sessionsFolder, "one")
	data, err := os.ReadFile(path)
	must(t, err)
	return s, path, data
}

// Each size and link of the top page, the free list and the log's branch is
// made wrong in turn. Unchecked, some of these end the process.
func TestWrongSizeOrLinkCostsNoMemoryAndIsNeverSilent(t *testing.T) {
	s, path, whole := grown(t)
	p := pages{file: bytes.NewReader(whole)}
	p.readMeta(0)
	p.readMeta(p.size)
	for id := uint64(2); id < p.count; id++ {
		if id != p.root && id != p.freelist && u16(whole, id*p.size+8) != branchPage {
			continue
		}
		for at := uint64(8); at < headerSize+3*elementSize; at += 4 {
			for _, wrong := range []uint64{0, id, 2<<16 | leafPage, 0xFFFF<<16 | freelistPage, 1 << 30} {
				data := slices.Clone(whole)
				binary.LittleEndian.PutUint32(data[id*p.size+at:], uint32(wrong))
				must(t, os.WriteFile(path, data, 0o600))

				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				must(t, pin(s, "one", "new rule"))
				rules := rulesOf(t, s, "one")
				runtime.ReadMemStats(&after)
				aside, _ := filepath.Glob(path + damagedMark + "*")
				if used := after.TotalAlloc - before.TotalAlloc; used > 10<<20 || (len(aside) == 0 && len(rules) != 5) {
					t.Fatalf("%#x at %d of page %d: %d bytes used, rules = %v", wrong, at, id, used, rules)
				}
				for _, file := range aside {
					must(t, os.Remove(file))
				}
			}
		}
	}
}

func FuzzCheckPages(f *testing.F) {
	_, _, whole := grown(f)
	f.Add(uint(3*4096+8), []byte{branchPage, 0, 1, 0})
	f.Fuzz(func(_ *testing.T, at uint, garbage []byte) {
		data := slices.Clone(whole)
		copy(data[at%uint(len(data)):], garbage)
		_ = checkPages(bytes.NewReader(data), true) // it must end, and not panic
	})
}
