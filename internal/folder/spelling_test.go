package folder

import (
	"path"
	"strings"
	"testing"
)

func TestResolveFolder(t *testing.T) {
	windows := spelling{windows: true}
	linux := spelling{}
	standIn := spelling{wsl: true}
	for _, c := range []struct {
		sp              spelling
		base, dir, want string // want "": refused
	}{
		{windows, `C:\p`, ``, `C:\p`},
		{windows, `C:\p`, `a/b\`, `C:\p\a\b`},
		{windows, `C:\p`, `..\..\..\q`, `C:\q`},
		{windows, `C:\p`, `d:/x y/工具/`, `D:\x y\工具`},
		{windows, `C:\p`, `/c/x`, `C:\x`},
		{windows, `C:\p`, `/mnt/d`, `D:\`},
		{windows, `C:\p`, `/cygdrive/c/x`, `C:\x`},
		{windows, `C:\p`, `/mnt/c/p/../../d/x`, `D:\x`},
		{windows, `C:\p`, `/mnt/c/p\..\q`, `C:\q`},
		{windows, `C:\p`, `/home/me/x`, `/home/me/x`},
		{windows, `C:\p`, `\\?\D:\x`, `D:\x`},
		{windows, `C:\p`, `\\wsl$\U\home\a b`, `\\wsl.localhost\U\home\a b`},
		{windows, `C:\p`, `//WSL.localhost/U/x/../..`, `\\wsl.localhost\U\`},
		{windows, `C:\p`, `\\?\UNC\wsl.localhost\U\x`, `\\wsl.localhost\U\x`},
		{windows, `C:\p`, `\\nas\share\x`, `\\nas\share\x`},
		{windows, `\\wsl$\U\home\me`, `/home/me/x`, `\\wsl.localhost\U\home\me\x`},
		{windows, `\\wsl$\U\home\me`, `/mnt/c/x`, `C:\x`},
		{windows, `C:\p`, `D:x`, ``},
		{windows, `C:\p`, `\x`, ``},
		{windows, `C:\p`, `.. \q`, ``},
		{windows, `C:\p`, `a.`, ``},
		{windows, `C:\p`, `\\wsl$`, ``},
		{windows, `C:\p`, `\\.\C:\x`, ``},
		{windows, ``, `x`, ``},
		{linux, `/p`, `../q/`, `/q`},
		{linux, `/p`, `/mnt/c/x`, `/mnt/c/x`},
		{linux, `/p`, `a\..\b.`, `/p/a\..\b.`},
		{standIn, `/p`, `D:\x`, `D:\x`},
		{standIn, `/p`, `\\wsl$\U\x`, `\\wsl.localhost\U\x`},
	} {
		if got, err := c.sp.resolve(c.base, c.dir); got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

// FuzzResolveFolder checks that the folder that was judged is the one that is
// used: resolving it again changes nothing, and no way up is left in it.
func FuzzResolveFolder(f *testing.F) {
	for _, dir := range []string{`a\..\b`, `/mnt/c/x`, `\\wsl$\U\..\x`, `\\?\UNC\a\b`, `\\?\c:\x`, `//a/../b`} {
		f.Add(true, `C:\p`, dir)
		f.Add(false, `/p`, dir)
	}
	f.Fuzz(func(t *testing.T, windows bool, base, dir string) {
		sp := spelling{windows: windows, wsl: true}
		got, err := sp.resolve(base, dir)
		if err != nil {
			return
		}
		if again, err := sp.resolve("", got); again != got {
			t.Errorf("%q became %q, %v", got, again, err)
		}
		_, folder := InWSL(got)
		if (strings.HasPrefix(folder, "/") && folder != path.Clean(folder)) ||
			(!strings.HasPrefix(got, "/") && strings.Contains(got+`\`, `\..\`)) {
			t.Errorf("%q is not clean", got)
		}
	})
}
