package guard

import (
	"github.com/tidwall/gjson"

	"kedge/internal/grammar"
	"kedge/internal/host"
)

// A Call is a tool call, in the form that is the same for every host.
type Call struct {
	// Dir is where relative paths start. If it is empty, that is the project.
	Dir string
	// Script is the text that a shell tool would run.
	Script     string
	PowerShell bool
	// Files are those that a file tool would read or change.
	Files []host.File
}

// ReadCall reads the call of a host's tool. dir is the event's cwd.
func ReadCall(h host.Host, toolName string, input gjson.Result, dir string) Call {
	tool := host.ToolNamed(toolName)
	call := Call{Dir: dir, Script: tool.Command(input), Files: tool.Files(input)}
	if tool.DirField != "" {
		call.Dir = newPlace(dir).resolve(clean(dir), input.Get(tool.DirField).Str)
	}
	onWindows := isWindowsPath(clean(dir))
	call.PowerShell = tool.Role == host.PowerShell || (h.PowerShellOnWindows && onWindows)
	return call
}

// A Deed is one thing that a call would do.
type Deed struct {
	Act grammar.Act
	// Object is the path, branch, package or program, where it is known.
	Object string

	command *command // the one that does it, if any
}

const (
	// maxDepth is how deep scripts and wrappers are followed into each other.
	maxDepth = 12
	// maxDeeds is how many deeds are taken from one call.
	maxDeeds = 20_000
)

// A reader collects the deeds of one call.
type reader struct {
	place *place
	deeds []Deed
	// wantFiles is false where no rule concerns files, which saves looking at any.
	wantFiles bool

	shell  shellState
	branch string   // the one that the script has switched to, if any
	piped  []string // the paths that the last command printed
	depth  int
}

func newReader(at *place, wantFiles bool) *reader {
	return &reader{place: at, wantFiles: wantFiles}
}

func (r *reader) readCall(call Call) {
	r.shell.dir = r.place.resolve(r.place.project, call.Dir)
	r.readFiles(call.Files)
	switch {
	case call.Script == "":
	case call.PowerShell:
		r.readPowerShell(call.Script)
	default:
		r.readShell(call.Script)
	}
}

func (r *reader) readFiles(files []host.File) {
	for _, file := range files {
		switch file.Access {
		case host.Reads:
			r.addFiles(grammar.Read, file.Path)
		case host.Edits:
			r.addFiles(grammar.Edit, file.Path)
		case host.Writes:
			r.write(file.Path)
		case host.Deletes:
			r.addFiles(grammar.Delete, file.Path)
		}
	}
}

// add notes what a command does.
func (r *reader) add(c *command, act grammar.Act, object string) {
	if len(r.deeds) < maxDeeds {
		r.deeds = append(r.deeds, Deed{Act: act, Object: object, command: c})
	}
}

// addFiles notes an act on each of the paths that can be resolved.
func (r *reader) addFiles(act grammar.Act, paths ...string) {
	for _, path := range paths {
		if file := r.locate(path); file != "" {
			r.add(nil, act, file)
		}
	}
}

// locate makes a path absolute. It returns "" for one that cannot be resolved
// or is of no interest.
func (r *reader) locate(path string) string {
	if !r.wantFiles || path == "" || path == "-" || !isKnown(path) {
		return ""
	}
	return r.place.resolve(r.shell.dir, path)
}

// write notes that files are written, each as an edit or as a new file.
func (r *reader) write(paths ...string) {
	for _, path := range paths {
		switch file := r.locate(path); {
		case file == "":
		case exists(file):
			r.add(nil, grammar.Edit, file)
		default:
			r.add(nil, grammar.Create, file)
		}
	}
}

// remove notes that paths are deleted, with all that lies under them.
func (r *reader) remove(paths ...string) {
	for _, path := range paths {
		if file := r.locate(path); file != "" {
			r.add(nil, grammar.Delete, file)
			r.addFiles(grammar.Delete, r.place.under(file)...)
		}
	}
}
