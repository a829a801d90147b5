package launch

import (
	"cmp"
	"context"
	_ "embed" // the script that runs inside WSL
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/config"
	"kedge/internal/folder"
)

// A Site is the system that a Codex runs on, as that Codex sees it. Its paths
// are spelled as package access takes them.
type Site struct {
	Distro  string // "" for this system
	Windows bool

	Dir       string // the folder of the run
	Home      string
	CodexHome string
	System    string // the folder of the administrator's settings
	Temp      string // $TMPDIR, or ""
	Program   string // Codex itself, with links followed

	// Found holds the settings, rules and instructions that Codex would read for
	// Dir, and the .codex and .git of each folder from there up, by their paths.
	Found map[string]File
	// Kedge returns the path by which Codex can run this program, or why there is none.
	Kedge func() (string, error)

	drives string // where WSL mounts C:, without the c
	// ownTop and top are the two names of the highest folder that Dir is reached through.
	ownTop, top string
}

// A File is a file or folder at a site.
type File struct {
	Real string // its path with links followed
	Text string // "" for a folder
}

// maxFile is the most that is read of one file. wsl_survey.sh has the same limit.
const maxFile = 8 << 20

// Path returns the site's name for a path of this system, and whether it has one.
func (s Site) Path(own string) (string, bool) {
	if s.Distro == "" || own == access.Root {
		return own, true
	}
	if path, ok := access.Move(own, s.ownTop, s.top); ok && s.ownTop != access.Root {
		return path, true
	}
	if folder.HasDrive(own) {
		return s.drives + strings.ToLower(own[:1]) + own[2:], true
	}
	if path, ok := access.Move(own, "//wsl.localhost/"+s.Distro, access.Root); ok {
		return path, true
	}
	return own, !strings.HasPrefix(own, "//")
}

// surveyLocal looks at this system, for the Codex at program to run in dir.
func surveyLocal(program, dir string) (Site, error) {
	home, _ := os.UserHomeDir()
	resolved := func(path string) string { return access.Real(access.Path(path)) }
	s := Site{
		Windows:   runtime.GOOS == "windows",
		Dir:       resolved(dir),
		Home:      resolved(home),
		CodexHome: resolved(config.CodexHome()),
		System:    "/etc/codex",
		Program:   resolved(program),
		Found:     map[string]File{},
		Kedge:     os.Executable,
	}
	if s.Windows {
		s.System = access.Join(access.Path(cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`)), "OpenAI/Codex")
		s.Temp = resolved(os.TempDir())
	} else if temp := os.Getenv("TMPDIR"); filepath.IsAbs(temp) {
		s.Temp = resolved(temp)
	}

	errs := []error{s.readSettings(s.System), s.readSettings(s.CodexHome)}
	for at := s.Dir; at != access.Root; at = access.Parent(at) {
		errs = append(errs, s.readSettings(at+"/.codex"), s.read(at+"/.git"), s.read(at+"/AGENTS.md"), s.read(at+"/AGENTS.override.md"))
	}
	return s, errors.Join(errs...)
}

// readSettings notes a folder of Codex's settings, with the files that can limit a job.
func (s Site) readSettings(dir string) error {
	errs := []error{s.read(dir)}
	for sub, ending := range map[string]string{dir: ".toml", dir + "/rules": ".rules"} {
		entries, _ := os.ReadDir(filepath.FromSlash(sub))
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ending) {
				errs = append(errs, s.read(sub+"/"+entry.Name()))
			}
		}
	}
	return errors.Join(errs...)
}

// read notes the file or folder at path, if there is one.
func (s Site) read(path string) error {
	if !access.Exists(path) {
		return nil
	}
	file := File{Real: access.Real(path)}
	info, err := os.Stat(filepath.FromSlash(path))
	if err == nil && info.Mode().IsRegular() {
		if info.Size() > maxFile {
			return tooLong(path)
		}
		data, _ := os.ReadFile(filepath.FromSlash(path)) // Codex reports one that cannot be read.
		file.Text = string(data)
	}
	s.Found[path] = file
	return nil
}

func tooLong(path string) error {
	return fmt.Errorf("%s is over %d MiB, which is more than kedge reads to learn a job's limits", path, maxFile>>20)
}

//go:embed wsl_survey.sh
var surveyScript string

// surveyWSL looks at a distro, for its Codex to run in dir.
func surveyWSL(ctx context.Context, distro string, codex installation, dir string) (Site, error) {
	_, target := folder.InWSL(dir)
	report, err := wslOutput(ctx, wslScript(distro, surveyScript, nil, slices.Concat([]string{target, codex.Path}, codex.Env)...))
	if err != nil {
		return Site{}, err
	}
	_, body, _ := strings.Cut(string(report), "kedge:site\x00")
	body, complete := strings.CutSuffix(body, "\x00kedge:end\x00")
	items := strings.Split(body, "\x00")
	const (
		headItems = 6
		fileItems = 3
	)
	switch {
	case items[0] == "":
		return Site{}, noFolderInWSL(distro, dir)
	case !complete || len(items) < headItems || (len(items)-headItems)%fileItems != 0:
		//nolint:staticcheck // Codex is a name.
		return Site{}, fmt.Errorf("Codex's settings could not be read in WSL (%s); check that `wsl -d %[1]s` opens a shell", distro)
	}

	s := Site{
		Distro: distro, System: "/etc/codex", Found: map[string]File{},
		Dir: items[0], Home: items[1], CodexHome: items[2], Temp: items[3], Program: items[4], drives: items[5],
		Kedge: func() (string, error) { return kedgeInWSL(ctx, distro) },
	}
	for file := range slices.Chunk(items[headItems:], fileItems) {
		if len(file[2]) > maxFile {
			return Site{}, tooLong(file[0])
		}
		s.Found[file[0]] = File{Real: file[1], Text: file[2]}
	}
	s.ownTop, s.top = sharedTop(access.Path(dir), s.Dir)
	return s, nil
}

// sharedTop takes from two names of one folder the parts that they both end in.
func sharedTop(a, b string) (topA, topB string) {
	for a != access.Root && b != access.Root {
		nameA, _ := access.Below(access.Parent(a), a)
		nameB, _ := access.Below(access.Parent(b), b)
		if nameA != nameB {
			break
		}
		a = access.Parent(a)
		b = access.Parent(b)
	}
	return a, b
}

// kedgeInWSL returns the path by which a distro runs this program.
func kedgeInWSL(ctx context.Context, distro string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	const script = `case $1 in /*) ;; *) set -- "$(wslpath -u "$1")" ;; esac; ` +
		`"$1" --version </dev/null >/dev/null 2>&1 && printf 'kedge:at%s' "$1"; true`
	report, err := wslOutput(ctx, wslScript(distro, script, nil, self))
	if err != nil {
		return "", err
	}
	_, path, found := strings.Cut(string(report), "kedge:at")
	if !found {
		return "", fmt.Errorf("WSL (%s) cannot run %s; turn on interop in its /etc/wsl.conf", distro, self)
	}
	return path, nil
}
