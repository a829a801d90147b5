package guard

import (
	"cmp"
	"path"
	"strings"

	"kedge/internal/grammar"
)

// cmdlets lists PowerShell's commands on files. The aliases, which include the
// commands of cmd.exe, count only in a script that is known to be PowerShell.
var cmdlets = []struct{ name, aliases string }{
	{"set-location", "sl push-location"},
	{"set-content", "add-content out-file clear-content tee-object export-csv ac clc tee"},
	{"new-item", "ni"},
	{"remove-item", "rm del erase rd rmdir ri"},
	{"copy-item", "cp copy cpi"},
	{"move-item", "mv move mi"},
	{"rename-item", "ren rni"},
	{"get-content", "cat gc type"},
	{"select-string", "sls"},
	{"get-childitem", "gci ls dir"},
	{"invoke-webrequest", "invoke-restmethod iwr irm"},
	{"start-process", "saps"},
}

// switches are the parameters of those cmdlets that take no value.
const switches = "-recurse -force -append -nonewline -noclobber -raw -passthru -wait -file -directory " +
	"-nonewwindow -simplematch -casesensitive -notypeinformation -usebasicparsing -verbose -r -f -rf -fo"

// parameters are a cmdlet's arguments.
type parameters struct {
	named      map[string]string // by name in lower case
	positional []string
}

func readParameters(args []string) parameters {
	p := parameters{named: map[string]string{}}
	for i := 0; i < len(args); i++ {
		name := strings.ToLower(args[i])
		switch {
		case isOneOf(name, switches) || isOneOf(name, "/s /q /f /y") || (isFlag(name) && strings.Contains(name, ":")):
		case !isFlag(name):
			p.positional = append(p.positional, args[i])
		case i+1 < len(args):
			i++
			p.named[name] = args[i]
		}
	}
	return p
}

// take returns the parameter that has one of the names, or else the next positional one.
func (p *parameters) take(names string) string {
	for name := range strings.FieldsSeq(names) {
		if value, ok := p.named[name]; ok {
			return value
		}
	}
	if len(p.positional) == 0 {
		return ""
	}
	value := p.positional[0]
	p.positional = p.positional[1:]
	return value
}

// cmdletName returns the row of cmdlets that a command belongs to, or "".
func (r *reader) cmdletName(c *command) string {
	if method, ok := strings.CutPrefix(strings.Replace(c.name, "[system.", "[", 1), "[io.file]::"); ok {
		switch {
		case strings.HasPrefix(method, "write") || strings.HasPrefix(method, "append"):
			return "set-content"
		case strings.HasPrefix(method, "read"):
			return "get-content"
		case method == "delete":
			return "remove-item"
		}
	}
	if !r.shell.powerShell && !strings.Contains(c.name, "-") {
		return ""
	}
	for _, cmdlet := range cmdlets {
		if c.name == cmdlet.name || isOneOf(c.name, cmdlet.aliases) {
			return cmdlet.name
		}
	}
	return ""
}

// runCmdlet notes what one of PowerShell's own commands does, and reports whether it was one.
func (r *reader) runCmdlet(c *command, piped []string) bool {
	name := r.cmdletName(c)
	if name == "" {
		return false
	}
	p := readParameters(c.args)
	if name == "select-string" {
		p.take("-pattern")
	}
	target := p.take("-path -literalpath -filepath")
	switch name {
	case "set-location":
		r.changeFolder(target)
	case "set-content":
		r.write(target)
	case "new-item":
		if !strings.EqualFold(cmp.Or(p.named["-itemtype"], p.named["-type"]), "directory") {
			r.write(path.Join(target, p.named["-name"]))
		}
	case "remove-item":
		r.removeItems(append(p.positional, target), piped)
	case "copy-item", "move-item":
		r.transfer(r.expandGlob(target), p.take("-destination"), name == "move-item")
	case "rename-item":
		r.transfer([]string{target}, path.Join(path.Dir(clean(target)), p.take("-newname")), true)
	case "get-content", "select-string":
		r.addFiles(grammar.Read, r.expandGlob(target)...)
	case "get-childitem":
		r.piped = []string{path.Join(cmp.Or(target, "."), cmp.Or(p.named["-filter"], p.named["-include"], "*"))}
	case "invoke-webrequest":
		r.write(p.named["-outfile"])
	case "start-process":
		arguments := append([]string{target, p.take("-argumentlist")}, p.positional...)
		r.runInner(c, strings.Fields(strings.Join(arguments, " ")))
	}
	return true
}

func (r *reader) removeItems(targets, piped []string) {
	if targets[0] == "" {
		targets = piped
	}
	for _, target := range targets {
		r.remove(r.expandGlob(target)...)
	}
}
