package confedit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func mustParse(t testing.TB, format Format, text string) *Document {
	t.Helper()
	d, err := Parse(format, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// Each case sets a.b.c to "v", and then removes it again.
func TestAnEditFitsInAndComesOutAgain(t *testing.T) {
	for name, c := range map[string]struct {
		format        Format
		before, after string
	}{
		"json on one line": {JSON{}, `{"x":1}`, `{"x":1,"a": {"b":{"c":"v"}}}`},
		"json with tabs": {
			JSON{},
			"{\n\t\"x\" : 1.0\n}",
			"{\n\t\"x\" : 1.0,\n\t\"a\": {\n\t\t\"b\": {\n\t\t\t\"c\": \"v\"\n\t\t}\n\t}\n}",
		},
		"json with CRLF": {
			JSON{},
			"{\r\n \"a\": {\"b\": {\r\n  \"x\": 1\r\n }}\r\n}\r\n",
			"{\r\n \"a\": {\"b\": {\r\n  \"x\": 1,\r\n  \"c\": \"v\"\r\n }}\r\n}\r\n",
		},
		"json, escaped key": {JSON{}, ` {"\u0061": {"b": {"x": 1, "y": 2}}} `, ` {"\u0061": {"b": {"x": 1, "y": 2, "c": "v"}}} `},

		"empty toml":       {TOML{}, "", "[a.b]\nc = \"v\"\n"},
		"no final newline": {TOML{}, "x = 1 # one", "x = 1 # one\n\n[a.b]\nc = \"v\""},
		"toml with CRLF":   {TOML{}, "[a.x]\r\ny = 1\r\n\r\n", "[a.x]\r\ny = 1\r\n\r\n\r\n[a.b]\r\nc = \"v\"\r\n"},
		"under a header": {
			TOML{},
			"[ 'a' . b ]\n  x = 1 # one\n\n# next\n[z]\n",
			"[ 'a' . b ]\n  x = 1 # one\n  c = \"v\"\n\n# next\n[z]\n",
		},
		"before subtables": {TOML{}, "[a.b]\n[a.b.env]\nx = 1\n", "[a.b]\nc = \"v\"\n[a.b.env]\nx = 1\n"},
		"dotted":           {TOML{}, "[a]\nb.x = 1\ny = 2\n", "[a]\nb.x = 1\nb.c = \"v\"\ny = 2\n"},
		"dotted neighbour": {TOML{}, "a.x.y = 1\n", "a.x.y = 1\n\n[a.b]\nc = \"v\"\n"},
		"inline":           {TOML{}, "a = { x = { y = 1 } }\n", "a = { x = { y = 1 }, b.c = \"v\" }\n"},
		"inline, nested":   {TOML{}, "a = {b = {x = 1}, y = 2}\n", "a = {b = {x = 1, c = \"v\"}, y = 2}\n"},
		"header in a text": {TOML{}, "x = '''\n[a.b]\n'''\nn = nan\n", "x = '''\n[a.b]\n'''\nn = nan\n\n[a.b]\nc = \"v\"\n"},
	} {
		t.Run(name, func(t *testing.T) {
			d := mustParse(t, c.format, c.before)
			err := d.Set(Place{"a", "b", "c"}, "v")
			if err != nil || d.Text() != c.after {
				t.Fatalf("Set gave %q, %v; want %q", d.Text(), err, c.after)
			}
			err = d.Remove(Place{"a", "b", "c"})
			if err != nil || d.Text() != c.before {
				t.Errorf("Remove gave %q, %v", d.Text(), err)
			}
		})
	}
}

func TestCommentsOutliveARemovedTable(t *testing.T) {
	d := mustParse(t, TOML{}, "# top\n[a.b]\nc = 1\n\n# on z\n[z]\nc = 2\n[a.b.env]\nx = 1\n# end\n")
	err := d.Remove(Place{"a", "b"})
	if err != nil || d.Text() != "# top\n\n# on z\n[z]\nc = 2\n# end\n" {
		t.Errorf("got %q, %v", d.Text(), err)
	}
}

func TestAKeptListStaysWhenItIsEmptied(t *testing.T) {
	d := mustParse(t, JSON{}, `{"a":{"b":[1]}}`)
	err := d.Remove(Place{"a", "b", 0}, Place{"a", "b"})
	if err != nil || d.Text() != `{"a":{"b":[]}}` {
		t.Errorf("got %q, %v", d.Text(), err)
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

var tomlSeeds = []string{
	"", "# c", "a = {}", "a = 1", "[a]\r\nx.y = 1", "a = {\n  x = 1, # c\n}\n", "#:schema x\n[z]",
	"[[a.x]]\n[[z]]\nb = [{c = 1}]\n", "a.b.x = 1\n[a.b.y]\n", "[a.b]\n[a]\n[a]", "a.b = 1\n[a]", "[a.b.c]\n[a]\nb.d = 1",
	"a = {b = 1}\n[a.c]", "a = [1]\n[[a]]", "[[a]]\n[a.b]\n[[a]]\n[a.b]", "[a]\n[[a]]", "a = {b = 1, b = 2}", "a = 'x",
}

func FuzzTOMLEdits(f *testing.F) {
	for _, seed := range tomlSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, at := range []Place{{"a", "b", "c"}, {"top"}} {
			d, err := Parse(TOML{}, []byte(text))
			if err != nil || !d.Readable() || Find[any](d.Tree, at...) != nil {
				return
			}
			before := d.Tree
			possible := true
			for i := range at {
				if Find[any](before, at[:i]...) != nil && Find[Table](before, at[:i]...) == nil {
					possible = false
				}
			}
			err = d.Set(at, []string{"C:\\工具 \"x\"", strings.Repeat("long", 30)})
			if (err == nil) != possible {
				t.Fatalf("possible: %v, error: %v", possible, err)
			}
			if !possible {
				continue
			}
			keepsBytes(t, text, d.Text())
			err = d.Remove(at)
			if err != nil || !Same(d.Tree, before) {
				t.Fatalf("removal left %q, %v", d.Text(), err)
			}
		}
	})
}

// The tree keeps numbers and dates as text, so only the library finds fault with one such as 1979-13-01.
func FuzzTOMLAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range tomlSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want Table
		refusal := toml.Unmarshal([]byte(text), &want)
		got, err := TOML{}.parse(text)
		hasDigits := strings.ContainsAny(text, "0123456789")
		switch {
		case refusal == nil && err != nil:
			t.Fatalf("refused valid TOML: %v", err)
		case refusal != nil && err == nil && (!hasDigits || strings.Contains(refusal.Error(), "already")):
			t.Fatalf("accepted what the library refuses: %v", refusal)
		case refusal == nil && !Same(shapeOf(got), shapeOf(want)):
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// shapeOf returns a tree with all numbers and dates made alike.
func shapeOf(v any) any {
	switch v := v.(type) {
	case Table:
		shape := Table{}
		for key, inner := range v {
			shape[key] = shapeOf(inner)
		}
		return shape
	case List:
		var shape List
		for _, inner := range v {
			shape = append(shape, shapeOf(inner))
		}
		return shape
	case string, bool:
		return v
	}
	return 0
}

func BenchmarkTOMLEdit(b *testing.B) {
	for _, projects := range []int{1000, 10_000} {
		var config strings.Builder
		for i := range projects {
			fmt.Fprintf(&config, "[projects.\"/home/me/src/project-%d\"]\ntrust_level = \"trusted\"\n\n", i)
		}
		b.Run(fmt.Sprint(projects, "-projects"), func(b *testing.B) {
			for b.Loop() {
				if err := mustParse(b, TOML{}, config.String()).Set(Place{"mcp_servers", "kedge", "command"}, "kedge"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
