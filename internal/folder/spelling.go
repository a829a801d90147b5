package folder

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"kedge/internal/config"
)

// sharePrefix starts the path by which Windows reaches a distro's files.
const sharePrefix = `\\wsl.localhost\`

// Spell turns a folder as a user or a model writes it into the one
// spelling that launches take. A relative dir counts from base. The result is
// absolute and has no . or .. in it, so it can be compared with another: `D:\x`,
// `\\wsl.localhost\Distro\x`, `\\server\share\x`, or `/x`, which on Windows is a
// path inside WSL. It looks at no files, so it follows no links.
func Spell(s config.Codex, base, dir string) (string, error) {
	return spelling{windows: runtime.GOOS == "windows", wsl: s.Backend == "wsl"}.resolve(base, dir)
}

// A spelling says which ways of writing a folder are understood.
type spelling struct {
	windows bool // Windows' own, and /c/x or /mnt/c/x for a drive
	wsl     bool // Windows' own, beside those of Linux
}

func (sp spelling) resolve(base, dir string) (string, error) {
	root, rest := sp.split(dir)
	baseRoot, baseRest := sp.split(base)
	if root == "" {
		// On Windows, \x and D:x each depend on a current drive or folder that is not known here.
		halfRooted := sp.windows && (strings.HasPrefix(dir, `\`) || HasDrive(dir))
		if baseRoot == "" || halfRooted {
			return "", fmt.Errorf("cannot tell which folder %q is; give its full path", dir)
		}
		root = baseRoot
		rest = baseRest + "/" + rest
	}
	if root != "/" || sp.windows {
		rest = strings.ReplaceAll(rest, `\`, "/")
	}
	rest = path.Clean("/" + rest)
	if root == "/" && sp.windows {
		root, rest = splitMount(rest)
	}
	if root == "/" && strings.HasPrefix(baseRoot, sharePrefix) {
		root = baseRoot
		rest = path.Clean(strings.ReplaceAll(rest, `\`, "/"))
	}
	if root == "/" {
		return rest, nil
	}
	full := root + strings.ReplaceAll(rest, "/", `\`)
	if strings.HasSuffix(root, `\`) || !isPlain(full) {
		return "", fmt.Errorf("%q is not a folder that Windows and WSL agree on; give its plain full path", dir)
	}
	return full, nil
}

// split cuts dir after its root: "/", a drive, a share, or "" if it is relative.
func (sp spelling) split(dir string) (root, rest string) {
	if sp.windows || (sp.wsl && !strings.HasPrefix(dir, "/")) {
		p := strings.ReplaceAll(dir, `\`, "/")
		if long, ok := strings.CutPrefix(p, "//?/"); ok && HasDrive(long) {
			p = long
		} else if ok && strings.HasPrefix(strings.ToUpper(long), "UNC/") {
			p = "//" + long[len("UNC/"):]
		}
		if HasDrive(p) && strings.HasPrefix(p[2:], "/") {
			return strings.ToUpper(p[:2]), p[2:]
		}
		if unc, ok := strings.CutPrefix(p, "//"); ok {
			server, unc, _ := strings.Cut(unc, "/")
			share, rest, _ := strings.Cut(unc, "/")
			if strings.EqualFold(server, "wsl$") || strings.EqualFold(server, "wsl.localhost") {
				return sharePrefix + share, rest
			}
			return `\\` + server + `\` + share, rest
		}
	}
	if strings.HasPrefix(dir, "/") {
		return "/", dir
	}
	return "", dir
}

// splitMount takes the drive from a clean path as Git Bash, Cygwin or WSL writes it.
func splitMount(p string) (root, rest string) {
	for _, mount := range []string{"/mnt/", "/cygdrive/", "/"} {
		below, ok := strings.CutPrefix(p, mount)
		if letter, rest, _ := strings.Cut(below, "/"); ok && len(letter) == 1 && HasDrive(letter+":") {
			return strings.ToUpper(letter) + ":", "/" + rest
		}
	}
	return "/", p
}

// HasDrive reports whether a path starts with a drive letter and a colon.
func HasDrive(p string) bool {
	if len(p) < 2 || p[1] != ':' {
		return false
	}
	return ('a' <= p[0] && p[0] <= 'z') || ('A' <= p[0] && p[0] <= 'Z')
}

// isPlain reports whether a Windows path means what it says. Windows drops a dot
// or space at the end of a name and WSL keeps it, which would make two folders of one.
func isPlain(p string) bool {
	if strings.HasPrefix(p, `\\\`) {
		return false
	}
	names := p[2:] + `\`
	return !strings.ContainsAny(names, "?*:") && !strings.Contains(names, `.\`) && !strings.Contains(names, ` \`)
}

// InWSL returns the distro that a resolved folder lies in, "" if it names none,
// and the folder as the wrapper takes it: a Linux path, or else a Windows one.
func InWSL(dir string) (distro, folder string) {
	below, ok := strings.CutPrefix(dir, sharePrefix)
	if !ok {
		return "", dir
	}
	distro, rest, _ := strings.Cut(below, `\`)
	return distro, "/" + strings.ReplaceAll(rest, `\`, "/")
}
