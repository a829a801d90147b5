package launch

import "testing"

func TestPathsInWSL(t *testing.T) {
	onDrive := Site{Distro: "U", drives: "/win/"}
	onDrive.ownTop, onDrive.top = sharedTop("Z:/work/repo", "/net/share/work/repo")
	inDistro := Site{Distro: "U", drives: "/mnt/"}
	inDistro.ownTop, inDistro.top = sharedTop("//wsl.localhost/U/home/me/repo", "/home/me/repo")
	for _, c := range []struct {
		site      Site
		own, want string // want is "" for a path that the site cannot reach
	}{
		{onDrive, "Z:/work/repo/.env", "/net/share/work/repo/.env"},
		{onDrive, "z:/other", "/net/share/other"},
		{onDrive, "C:/Users/me/.ssh", "/win/c/Users/me/.ssh"},
		{onDrive, "//wsl.localhost/U/etc", "/etc"},
		{onDrive, "//wsl.localhost/Other/etc", ""},
		{inDistro, "//wsl.localhost/U/home/me/repo/.env", "/home/me/repo/.env"},
		{inDistro, "C:/store", "/mnt/c/store"},
		{inDistro, "/", "/"},
	} {
		if got, ok := c.site.Path(c.own); ok != (c.want != "") || (ok && got != c.want) {
			t.Errorf("%s: got %s, %v", c.own, got, ok)
		}
	}
}
