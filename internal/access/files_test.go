package access

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func anyPath() *rapid.Generator[string] {
	names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ab", "b"}), 0, 4)
	return rapid.Map(names, func(names []string) string { return "/" + strings.Join(names, "/") })
}

func anyEntries() *rapid.Generator[[]Entry] {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Entry {
		return Entry{anyPath().Draw(t, "path"), Level(rapid.IntRange(0, 2).Draw(t, "level"))}
	}), 0, 6)
}

func TestIntersectAllowsWhatBothAllow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := Files(anyEntries().Draw(t, "a"))
		b := Files(anyEntries().Draw(t, "b"))
		path := anyPath().Draw(t, "path")
		if got, want := a.Intersect(b).At(path), min(a.At(path), b.At(path)); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCapHoldsForAllBelowIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files := Files(anyEntries().Draw(t, "files"))
		caps := anyEntries().Draw(t, "caps")
		path := anyPath().Draw(t, "path")
		want := files.At(path)
		for _, c := range caps {
			if c.Path == "/" || strings.HasPrefix(path+"/", c.Path+"/") {
				want = min(want, c.Level)
			}
		}
		if got := files.Cap(caps...).At(path); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestPathsOfWindowsAndWSL(t *testing.T) {
	for _, c := range []struct{ path, from, to, want string }{
		{`C:\Repo\.env`, `c:\repo`, "/mnt/c/repo", "/mnt/c/repo/.env"},
		{"/mnt/c/REPO/a", "/mnt/c/repo", `C:\`, "C:/a"},
		{`\\wsl.localhost\U\home\x`, `\\wsl.localhost\U`, "/", "/home/x"},
		{"/home/x/a", "/home/x", `\\wsl.localhost\U\home\x`, "//wsl.localhost/U/home/x/a"},
		{"/home/xy", "/home/x", "/b", "/home/xy"},
	} {
		if got, _ := Move(Path(c.path), Path(c.from), Path(c.to)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestFindLooksThroughTheProjectAndNotFarOutsideIt(t *testing.T) {
	home := Real(Path(t.TempDir()))
	for _, name := range []string{"p/a/b/c/d/KEY.pem", "p/public.pem", "p/certs.pem/inner.pem", "near/key.pem", "far/a/b/key.pem"} {
		path := filepath.FromSlash(Join(home, name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	pattern := NewPattern(home, "**/*.pem", None)
	pattern.Spare(NewPattern(home, "p/public.*", None))
	want := []string{home + "/near/key.pem", home + "/p/a/b/c/d/KEY.pem", home + "/p/certs.pem"}
	if got := Find([]Pattern{pattern}, home+"/p")[0]; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
