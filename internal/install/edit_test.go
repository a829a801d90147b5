package install

import (
	"strings"
	"testing"

	"kedge/internal/host"
)

// inMemory is a document with no file behind it. It is nil if text does not parse.
func inMemory(s syntax, text string) *document {
	tree, err := s.parse(text)
	if err != nil {
		return nil
	}
	return &document{Change: &Change{before: []byte(text)}, plan: &Plan{}, syntax: s, text: text, tree: tree}
}

// Each case sets a.b.c to "v", and then removes it again.
func TestAnEditFitsInAndComesOutAgain(t *testing.T) {
	for name, c := range map[string]struct {
		syntax        syntax
		before, after string
	}{
		"json on one line":  {jsonSyntax{}, `{"x":1}`, `{"x":1,"a": {"b":{"c":"v"}}}`},
		"json with tabs":    {jsonSyntax{}, "{\n\t\"x\" : 1.0\n}", "{\n\t\"x\" : 1.0,\n\t\"a\": {\n\t\t\"b\": {\n\t\t\t\"c\": \"v\"\n\t\t}\n\t}\n}"},
		"json with CRLF":    {jsonSyntax{}, "{\r\n \"a\": {\"b\": {\r\n  \"x\": 1\r\n }}\r\n}\r\n", "{\r\n \"a\": {\"b\": {\r\n  \"x\": 1,\r\n  \"c\": \"v\"\r\n }}\r\n}\r\n"},
		"json, escaped key": {jsonSyntax{}, ` {"\u0061": {"b": {"x": 1, "y": 2}}} `, ` {"\u0061": {"b": {"x": 1, "y": 2, "c": "v"}}} `},

		"empty toml":       {tomlSyntax{}, "", "[a.b]\nc = \"v\"\n"},
		"no final newline": {tomlSyntax{}, "x = 1 # one", "x = 1 # one\n\n[a.b]\nc = \"v\""},
		"toml with CRLF":   {tomlSyntax{}, "[a.x]\r\ny = 1\r\n\r\n", "[a.x]\r\ny = 1\r\n\r\n\r\n[a.b]\r\nc = \"v\"\r\n"},
		"under a header":   {tomlSyntax{}, "[ 'a' . b ]\n  x = 1 # one\n\n# next\n[z]\n", "[ 'a' . b ]\n  x = 1 # one\n  c = \"v\"\n\n# next\n[z]\n"},
		"before subtables": {tomlSyntax{}, "[a.b]\n[a.b.env]\nx = 1\n", "[a.b]\nc = \"v\"\n[a.b.env]\nx = 1\n"},
		"dotted":           {tomlSyntax{}, "[a]\nb.x = 1\ny = 2\n", "[a]\nb.x = 1\nb.c = \"v\"\ny = 2\n"},
		"dotted neighbour": {tomlSyntax{}, "a.x.y = 1\n", "a.x.y = 1\n\n[a.b]\nc = \"v\"\n"},
		"inline":           {tomlSyntax{}, "a = { x = { y = 1 } }\n", "a = { x = { y = 1 }, b.c = \"v\" }\n"},
		"inline, nested":   {tomlSyntax{}, "a = {b = {x = 1}, y = 2}\n", "a = {b = {x = 1, c = \"v\"}, y = 2}\n"},
		"header in a text": {tomlSyntax{}, "x = '''\n[a.b]\n'''\nn = nan\n", "x = '''\n[a.b]\n'''\nn = nan\n\n[a.b]\nc = \"v\"\n"},
	} {
		t.Run(name, func(t *testing.T) {
			d := inMemory(c.syntax, c.before)
			if d.set(place{"a", "b", "c"}, "v"); d.text != c.after {
				t.Fatalf("set gave %q %v, want %q", d.text, d.plan.refusals, c.after)
			}
			if d.remove(place{"a", "b", "c"}); d.text != c.before {
				t.Errorf("remove gave %q %v", d.text, d.plan.refusals)
			}
		})
	}
}

func TestCommentsOutliveARemovedTable(t *testing.T) {
	d := inMemory(tomlSyntax{}, "# top\n[a.b]\nc = 1\n\n# on z\n[z]\nc = 2\n[a.b.env]\nx = 1\n# end\n")
	if d.remove(place{"a", "b"}); d.text != "# top\n\n# on z\n[z]\nc = 2\n# end\n" {
		t.Errorf("got %q %v", d.text, d.plan.refusals)
	}
}

func hooksText(groups ...string) string {
	return `{"hooks":{"Stop":[` + strings.Join(groups, ",") + `]}}`
}

func groupText(commands ...string) string {
	return `{"hooks":[{"command":"` + strings.Join(commands, `"},{"command":"`) + `"}]}`
}

func TestOthersHooksKeepTheirPosition(t *testing.T) {
	const ours, idle = "kedge hook", `{"type":"command","command":"exit 0","timeout":3}`
	for _, c := range []struct{ before, codex, claude string }{
		{hooksText(groupText("a"), groupText(ours)), hooksText(groupText("a")), hooksText(groupText("a"))},
		{hooksText(groupText(ours), groupText("a"), groupText(ours)), hooksText(`{"hooks":[]}`, groupText("a")), hooksText(groupText("a"))},
		{hooksText(groupText("a", ours)), hooksText(groupText("a")), hooksText(groupText("a"))},
		{hooksText(groupText(ours, "a")), hooksText(`{"hooks":[` + idle + `,{"command":"a"}]}`), hooksText(groupText("a"))},
		{hooksText(groupText(ours), groupText(ours)), `{}`, `{}`},
	} {
		for positional, want := range map[bool]string{true: c.codex, false: c.claude} {
			f := hooksFile{inMemory(jsonSyntax{}, c.before), positional}
			if f.subscribe(nil, handler{}); f.text != want {
				t.Errorf("%s\nbecame %s\nwant   %s", c.before, f.text, want)
			}
		}
	}
}

func TestAnOldEntryIsUpdatedWhereItStands(t *testing.T) {
	f := hooksFile{inMemory(jsonSyntax{}, hooksText(groupText("/old/kedge hook"), groupText("a"), groupText("kedge"))), true}
	f.subscribe([]host.Wire{{Event: host.Stop, Timeout: host.ReviewTimeout}}, handler{Command: "/new/kedge hook"})
	if want := hooksText(`{"hooks":[{"type":"command","command":"/new/kedge hook","timeout":900}]}`, groupText("a")); f.text != want {
		t.Errorf("got %s", f.text)
	}
}

// keepsBytes fails unless all of before, white space aside, is in after and in order.
func keepsBytes(t *testing.T, before, after string) {
	for _, b := range []byte(before) {
		i := strings.IndexByte(after, b)
		if strings.IndexByte(space, b) >= 0 {
			continue
		} else if i < 0 {
			t.Fatalf("%q was lost from %q", b, before)
		}
		after = after[i+1:]
	}
}

func FuzzHooksEdits(f *testing.F) {
	for _, seed := range []string{"", "{ }", `{"hooks":{}}`, `{"hooks":[]}`, `{"a":1,}`, `{"hooks":{"Stop":[1,{"hooks":[null]}]},"n":1e999}`,
		"{\r\n\t\"hooks\": {\"Stop\": [ ]}\r\n}", hooksText(groupText("kedge", "a"), groupText("b"))} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d := inMemory(jsonSyntax{}, text)
		if d == nil {
			return
		}
		file, before, wiring := hooksFile{d, true}, d.tree, host.Codex.Wiring()[:5]
		fresh := len(file.entries()) == 0
		file.subscribe(wiring, handler{Command: "kedge hook"})
		if d.refused {
			if cause := d.plan.refusals[0].Error(); strings.Contains(cause, "in the way") {
				t.Fatal(cause)
			}
			return
		}
		wired := d.text
		if file.subscribe(wiring, handler{Command: "kedge hook"}); d.text != wired || len(file.entries()) != len(wiring) {
			t.Fatalf("a second run made %q of %q", d.text, wired)
		}
		if file.subscribe(nil, handler{}); len(file.entries()) > 0 || fresh && !same(d.tree, before) {
			t.Fatalf("removal left %q", d.text)
		}
		if fresh && !strings.Contains(text, "null") {
			keepsBytes(t, text, wired)
		}
	})
}

func FuzzTOMLEdits(f *testing.F) {
	for _, seed := range []string{"", "# c", "a = {}", "a = 1", "[a]\r\nx.y = 1", "a = {\n  x = 1, # c\n}\n", "[[a.x]]\n[[z]]\nb = [{c = 1}]\n", "a.b.x = 1\n[a.b.y]\n", "#:schema x\n[z]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, at := range []place{{"a", "b", "c"}, {"top"}} {
			d := inMemory(tomlSyntax{}, text)
			if d == nil || find[any](d.tree, at...) != nil {
				return
			}
			before, possible := d.tree, true
			for i := range at {
				possible = possible && (find[any](before, at[:i]...) == nil || find[table](before, at[:i]...) != nil)
			}
			if d.set(at, []string{"C:\\工具 \"x\"", strings.Repeat("long", 30)}); d.refused == possible {
				t.Fatalf("possible: %v, refused: %v", possible, d.plan.refusals)
			} else if d.refused {
				continue
			}
			keepsBytes(t, text, d.text)
			if d.remove(at); !same(d.tree, before) || d.refused {
				t.Fatalf("removal left %q %v", d.text, d.plan.refusals)
			}
		}
	})
}
