package confedit

import (
	"cmp"
	"errors"
	"strings"
	"testing"
)

const (
	patchID    = "kedge-installed"
	patchEntry = `- {"insert":[{"id":"kedge-installed"}]}`
)

var testPatch = Patch{ID: patchID, Mark: "/kedge/index.js"}

var patchCases = []struct{ name, before, wired, unwired string }{
	{"no file", "", "@\n", "[]\n"},
	{"empty list", "# mine\n[]\n", "# mine\n@\n", "# mine\n[]\n"},
	{"comment on the empty list", "[] # none yet\n", "@\n# none yet\n", "# none yet\n[]\n"},
	{"entries", "---\n- id: a\n  config: |\n    []\n\n# end\n", "---\n- id: a\n  config: |\n    []\n\n# end\n@\n", ""},
	{"indented", "  -\n    id: a\n", "  -\n    id: a\n  @\n", ""},
	{"CRLF, cut short", "- id: a\r\n- id: b", "- id: a\r\n- id: b\r\n@\r\n", "- id: a\r\n- id: b\r\n"},
	{"older entry", `- {"insert":[{"id":"kedge-installed","name":"old"}]} # x` + "\n- id: a\n", "@\n- id: a\n", "- id: a\n"},
}

func TestPatchKeepsOtherEntries(t *testing.T) {
	for _, c := range patchCases {
		t.Run(c.name, func(t *testing.T) {
			wired, err := testPatch.set(c.before, nil, Table{"id": patchID})
			if want := strings.ReplaceAll(c.wired, "@", patchEntry); err != nil || wired != want {
				t.Fatalf("set gave %q, %v; want %q", wired, err, want)
			}
			unwired, err := testPatch.remove(wired, nil)
			if want := cmp.Or(c.unwired, c.before); err != nil || unwired != want {
				t.Errorf("remove gave %q, %v; want %q", unwired, err, want)
			}
		})
	}
}

func TestPatchRefusesWhatIsNoBlockList(t *testing.T) {
	for text, line := range map[string]int{
		"[{id: a}]\n":             1,
		"id: a\n":                 1,
		"- id: a\n...\n":          2,
		"- id: a\n---\n- id: b\n": 2,
		" - a\n- b\n":             2,
	} {
		_, err := testPatch.set(text, nil, Table{"id": patchID})
		if e, ok := errors.AsType[LineError](err); !ok || e.Line != line {
			t.Errorf("%q: got %#v, want a refusal in line %d", text, err, line)
		}
	}
}

func FuzzPatch(f *testing.F) {
	for _, c := range patchCases {
		f.Add(c.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := testPatch
		if _, err := s.parse(text); err != nil {
			return
		}
		wired, err := s.set(text, nil, Table{"id": patchID})
		if err != nil {
			return
		}
		if tree, err := s.parse(wired); err != nil || tree[patchID] == nil {
			t.Fatalf("no row in %q: %v", wired, err)
		}
		unwired, _ := s.remove(wired, nil)
		if tree, err := s.parse(unwired); err != nil || len(tree) > 0 {
			t.Fatalf("a row is left in %q: %v", unwired, err)
		}
	})
}
