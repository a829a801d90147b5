package guard

import (
	"path"
	"slices"
	"strings"
)

// find reads a run of find, which may delete what it finds or run a command on it.
func (r *reader) find(c *command) {
	action := slices.IndexFunc(c.args, func(arg string) bool { return isOneOf(arg, "-delete -exec -execdir") })
	if action < 0 {
		r.piped = r.findPaths(c.args, false)
		return
	}
	paths := r.findPaths(c.args[:action], true)
	if c.args[action] == "-delete" {
		r.remove(paths...)
		return
	}
	words := c.args[action+1:]
	if end := slices.IndexFunc(words, func(word string) bool { return word == ";" || word == "+" }); end >= 0 {
		words = words[:end]
	}
	r.runInner(c, substitute(words, "{}", paths))
}

// findPaths returns a wildcard for what find would list under each of its
// folders. If asked to search, it adds the files themselves where a name is all
// that selects them.
func (r *reader) findPaths(args []string, search bool) []string {
	firstTest := slices.IndexFunc(args, func(arg string) bool { return isFlag(arg) || arg == "(" || arg == "!" })
	if firstTest < 0 {
		firstTest = len(args)
	}
	folders := args[:firstTest]
	tests := args[firstTest:]
	if len(folders) == 0 {
		folders = []string{"."}
	}
	if slices.ContainsFunc(tests, func(test string) bool { return isOneOf(test, "! -not -prune") }) {
		return []string{unknown} // the protected files may be the very ones left out
	}
	name := (&command{args: tests}).value("-name -iname")
	if name == "" {
		name = "*"
	}
	byNameAlone := !slices.ContainsFunc(tests, func(test string) bool {
		return isFlag(test) && !isOneOf(test, "-name -iname -type")
	})

	var paths []string
	for _, folder := range folders {
		paths = append(paths, strings.TrimSuffix(folder, "/")+"/"+name)
		if root := r.locate(folder); search && byNameAlone && root != "" {
			for _, found := range r.place.under(root) {
				if matched, _ := path.Match(name, path.Base(found)); matched {
					paths = append(paths, found)
				}
			}
		}
	}
	return paths
}
