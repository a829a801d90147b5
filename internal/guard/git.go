package guard

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"kedge/internal/grammar"
)

// A gitCommand is a run of git. Its own arguments are those after the subcommand.
type gitCommand struct {
	command
	whole *command
}

// gitActs holds the acts that a subcommand and its flags are enough to tell.
// Every row that fits counts.
var gitActs = []task{
	{act: grammar.Amend, pattern: "commit --amend"},
	{act: grammar.Rebase, pattern: "rebase", unless: "--abort --quit --show-current-patch"},
	{act: grammar.Rebase, pattern: "pull --rebase|-r"},
	{act: grammar.Discard, pattern: "reset --hard"},
	{act: grammar.Discard, pattern: "clean -f"},
	{act: grammar.Discard, pattern: "checkout|switch -f|--discard-changes"},
	{act: grammar.Discard, pattern: "stash drop|clear"},
	{act: grammar.SkipHooks, pattern: "commit|push|merge|rebase --no-verify"},
	{act: grammar.SkipHooks, pattern: "commit -n"},
	{act: grammar.StageAll, pattern: "add -A|--all"},
	{act: grammar.StageAll, pattern: "add .|:/|./"},
	{act: grammar.CreateBranch, pattern: "checkout|worktree -b|-B|--orphan"},
	{act: grammar.CreateBranch, pattern: "switch -c|-C|--create"},
	{act: grammar.ConfigureGit, pattern: "config *.* ?*", unless: "--get --get-all --get-regexp"},
	{act: grammar.ConfigureGit, pattern: "config --unset|--unset-all|--add"},
	{act: grammar.ConfigureGit, pattern: "config set|unset"},
	{act: grammar.DeleteBranch, pattern: "branch|push -d|-D|--delete"},
}

// runGit notes what a run of git does.
func (r *reader) runGit(c *command) {
	words := c.afterFlags("-C -c --git-dir --work-tree")
	if len(words) == 0 {
		return
	}
	own := &command{args: c.args[:len(c.args)-len(words)]}
	git := gitCommand{command: command{name: words[0], family: words[0], args: withoutMessage(words)}, whole: c}
	before := len(r.deeds)
	r.inSubshell(func() {
		if dir := own.value("-C"); dir != "" {
			r.changeFolder(dir)
		}
		r.runSubcommand(git)
	})
	for _, row := range gitActs {
		if row.fits(&git.command) && !slices.Contains(git.args, "--rebase=false") {
			r.add(c, row.act, "")
		}
	}
	if isOneOf(git.name, "commit push") && turnsHooksOff(slices.Concat(own.args, c.environment)) {
		r.add(c, grammar.SkipHooks, "")
	}
	acted := slices.ContainsFunc(r.deeds[before:], func(d Deed) bool { return d.Act != grammar.Read })
	if acted || isOneOf(git.name, "add reset restore pull init") {
		r.add(c, grammar.ChangeCheckout, "")
	}
}

// withoutMessage returns a subcommand's arguments less the text of a message,
// which may look like anything.
func withoutMessage(words []string) []string {
	if !isOneOf(words[0], "commit merge tag stash") {
		return words[1:]
	}
	var args []string
	for i := 1; i < len(words); i++ {
		flags, _, attached := strings.Cut(words[i], "m")
		switch {
		case words[i] == "--message" || words[i] == "-F":
			i++
		case attached && isOneOf(flags, "- -a -n -q -s -an -na -qa -sa"):
			args = append(args, flags+"m")
			if words[i] == flags+"m" {
				i++
			}
		default:
			args = append(args, words[i])
		}
	}
	return args
}

func turnsHooksOff(settings []string) bool {
	return slices.ContainsFunc(settings, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return isOneOf(setting, "HUSKY=0 LEFTHOOK=0") || isOneOf(strings.ToLower(name), "core.hookspath skip husky_skip_hooks")
	})
}

func (r *reader) runSubcommand(git gitCommand) {
	operands := git.operands("")
	switch git.name {
	case "commit":
		r.add(git.whole, grammar.Commit, r.currentBranch())
		message := strings.Join(git.whole.args, "\n") + git.whole.input
		if strings.Contains(strings.ToLower(message), "co-authored-by:") {
			r.add(git.whole, grammar.CreditCoauthor, "")
		}
		r.addFiles(grammar.Stage, git.operands("-C -c --author --date --fixup")...)
	case "cherry-pick", "revert":
		if !git.has("-n --no-commit --abort") {
			r.add(git.whole, grammar.Commit, r.currentBranch())
		}
	case "merge":
		if !git.has("--abort") {
			r.add(git.whole, grammar.Merge, r.currentBranch())
		}
	case "push":
		r.push(git)
	case "add":
		r.addFiles(grammar.Stage, operands...)
	case "checkout", "switch":
		r.checkout(git)
	case "restore":
		if !git.has("--staged -S") || git.has("--worktree -W") {
			r.restore(git, git.operands("-s --source"))
		}
	case "stash", "branch", "tag":
		r.changeRefs(git, operands)
	default:
		r.touchTrackedFiles(git, operands)
	}
}

// changeRefs tells the forms of stash, branch and tag that write from those that list.
func (r *reader) changeRefs(git gitCommand, operands []string) {
	const listing = "-l --list -r -a -v --contains --merged --no-merged --points-at --sort --format"
	switch {
	case git.name == "stash":
		if len(operands) == 0 || !isOneOf(operands[0], "list show") {
			r.add(git.whole, grammar.Stash, "")
		}
	case len(operands) == 0:
	case git.name == "tag" && !git.has("-l --list --contains --points-at --sort"):
		r.add(git.whole, grammar.Tag, "")
	case git.name == "branch" && !git.has(listing+" -d -D --delete -m -M -u --set-upstream-to"):
		r.add(git.whole, grammar.CreateBranch, "")
	}
}

func (r *reader) touchTrackedFiles(git gitCommand, operands []string) {
	switch git.name {
	case "rm":
		if !git.has("--cached") {
			r.remove(operands...)
		}
	case "mv":
		r.transferOperands(&git.command)
	case "apply":
		if !git.has("--check --stat") {
			r.applyDiff(git.whole.input)
		}
	case "show":
		for _, operand := range operands {
			if _, name, ok := strings.Cut(operand, ":"); ok {
				r.addFiles(grammar.Read, name)
			}
		}
	}
}

func (r *reader) push(git gitCommand) {
	refspecs := git.operands("-o --push-option --repo")
	if len(refspecs) < 2 {
		refspecs = []string{"HEAD"}
	} else {
		refspecs = refspecs[1:] // after the remote
	}
	for _, refspec := range refspecs {
		branch := strings.TrimPrefix(refspec[strings.LastIndex(refspec, ":")+1:], "+")
		branch = strings.TrimPrefix(branch, "refs/heads/")
		switch {
		case git.has("--tags") || !isKnown(branch):
			branch = ""
		case branch == "HEAD":
			branch = r.currentBranch()
		}
		r.add(git.whole, grammar.Push, branch)
		if git.has("-f --force --force-with-lease --mirror") || strings.HasPrefix(refspec, "+") {
			r.add(git.whole, grammar.ForcePush, branch)
		}
	}
	if git.has("--tags") {
		r.add(git.whole, grammar.Tag, "")
	}
}

// checkout tells a change of branch from the restoring of files.
func (r *reader) checkout(git gitCommand) {
	operands := git.operands("")
	dashes := slices.Index(git.args, "--")
	switch {
	case len(operands) == 0 || git.has("--ours --theirs"):
	case git.name == "checkout" && dashes >= 0:
		r.restore(git, git.args[dashes+1:])
	case git.name == "switch" || git.has("-b -B") || (len(operands) == 1 && !r.isTrackedPath(operands[0])):
		r.add(git.whole, grammar.SwitchBranch, operands[0])
		r.branch = operands[0]
	case r.isTrackedPath(operands[0]):
		r.restore(git, operands)
	default:
		r.restore(git, operands[1:]) // after the commit to take them from
	}
}

// isTrackedPath reports whether an operand of checkout is a path and not a branch.
func (r *reader) isTrackedPath(operand string) bool {
	return operand == "." || hasWildcard(operand) || exists(r.place.resolve(r.shell.dir, operand))
}

func (r *reader) restore(git gitCommand, paths []string) {
	r.add(git.whole, grammar.Discard, "")
	r.addFiles(grammar.Edit, paths...)
}

// currentBranch returns the branch that is checked out, or "". It reads git's
// files, since starting git would cost more than the rest of the hook.
func (r *reader) currentBranch() string {
	if r.branch != "" {
		return strings.TrimSuffix(r.branch, unknown)
	}
	for dir := r.shell.dir; len(dir) > 1; dir = path.Dir(dir) {
		gitDir := dir + "/.git"
		if !exists(gitDir) {
			continue
		}
		if link, ok := strings.CutPrefix(readSmallFile(gitDir), "gitdir: "); ok { // a worktree
			gitDir = cmp.Or(r.place.resolve(dir, link), gitDir)
		}
		if branch, ok := strings.CutPrefix(readSmallFile(gitDir+"/HEAD"), "ref: refs/heads/"); ok {
			return branch
		}
		break
	}
	return ""
}

// readSmallFile returns the trimmed text of a short regular file, or "".
func readSmallFile(name string) string {
	const limit = 4096
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return ""
	}
	data, _ := os.ReadFile(name) // a file that cannot be read tells nothing
	return strings.TrimSpace(string(data))
}
