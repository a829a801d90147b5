//go:build wine && windows

package wine

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestTry(t *testing.T) {
	contains(t, newBox(t).run("", "try"), "wsl_codex")
}

func TestRacingHooks(t *testing.T) {
	b := newBox(t)
	replies := make([]string, 32)
	var hooks sync.WaitGroup
	for i := range replies {
		hooks.Go(func() {
			replies[i] = b.run(b.prompt(fmt.Sprintf("让codex看看\r\nrule: 第%d条 holds", i)), "hook")
		})
	}
	hooks.Wait()
	if n := strings.Count(strings.Join(replies, ""), "<kedge-reminder>"); n != 1 {
		t.Errorf("%d reminders", n)
	}
	if anchor := b.run("", "anchor"); strings.Count(anchor, "条 holds") != len(replies) {
		t.Errorf("rules were lost:\n%s", anchor)
	}
}

func TestDamagedStoreIsSetAside(t *testing.T) {
	const metaPages = 2 * 4096
	for name, damage := range map[string]func([]byte) []byte{
		"truncated": func(data []byte) []byte { return data[:metaPages+4096] },
		"garbled": func(data []byte) []byte {
			return append(data[:metaPages], bytes.Repeat([]byte{0xa5}, len(data)-metaPages)...)
		},
		"replaced": func([]byte) []byte { return []byte("not a database") },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			b.run(b.prompt("rule: the old one"), "hook")
			files, _ := filepath.Glob(filepath.Join(b.store, `sessions\*.db`))
			data, err := os.ReadFile(files[0])
			check(t, err)
			check(t, os.WriteFile(files[0], damage(data), 0o600))

			contains(t, b.run(b.prompt("rule: the new one"), "hook"), "the new one")
			if aside, _ := filepath.Glob(files[0] + ".damaged-*"); len(aside) != 1 {
				t.Errorf("set aside: %q", aside)
			}
		})
	}
}
