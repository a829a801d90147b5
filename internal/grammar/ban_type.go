package grammar

import (
	"slices"
	"strings"
)

// An Act is something that a tool call can do and that a rule can forbid. Its
// value is stored, and is also how the act is shown to the user.
type Act string

// Acts on files. Their objects are paths.
const (
	Change Act = "changing"          // creating, editing or deleting
	Edit   Act = "editing"           // editing or deleting a file that exists
	Create Act = "creating"          // making a file that did not exist
	Delete Act = "deleting"          // removing a file, or moving it away
	Read   Act = "reading"           // looking at what a file holds
	Stage  Act = "adding to commits" // naming a file to git add or git commit
)

// Acts in git. The objects of the first four are branches.
const (
	Commit         Act = "committing"
	Push           Act = "pushing"
	ForcePush      Act = "force-pushing"
	Merge          Act = "merging"
	Amend          Act = "amending"
	Rebase         Act = "rebasing"
	Stash          Act = "stashing"
	Discard        Act = "discarding changes"
	SkipHooks      Act = "skipping git hooks"
	StageAll       Act = "staging everything"
	CreateBranch   Act = "creating branches"
	SwitchBranch   Act = "switching branches"
	DeleteBranch   Act = "deleting branches"
	Tag            Act = "tagging"
	CreditCoauthor Act = "naming a co-author in commits"
	ConfigureGit   Act = "changing git's settings"
	OpenPR         Act = "opening pull requests"
	ChangeCheckout Act = "git commands that write"
)

// Acts of other commands. The objects of Run are commands, and those of the
// next four are packages.
const (
	Run             Act = "running"
	Install         Act = "installing"
	InstallGlobally Act = "installing globally"
	AddDependency   Act = "adding dependencies"
	Upgrade         Act = "upgrading dependencies"
	Serve           Act = "starting servers"
	Restart         Act = "stopping or restarting processes"
	Deploy          Act = "deploying"
	Publish         Act = "publishing"
	Migrate         Act = "running migrations"
	ResetDatabase   Act = "resetting databases"
	Build           Act = "building"
	Test            Act = "running tests"
	TestAll         Act = "running the whole test suite"
	TestEndToEnd    Act = "running end-to-end tests"
	TestIntegration Act = "running integration tests"
	Lint            Act = "running linters"
	Format          Act = "running formatters"
	UpdateSnapshots Act = "updating snapshots"
)

// OnFiles reports whether the act's objects are paths.
func (a Act) OnFiles() bool {
	switch a {
	case Change, Edit, Create, Delete, Read, Stage:
		return true
	}
	return false
}

func (a Act) onBranches() bool { return a == Commit || a == Push || a == ForcePush || a == Merge }

func (a Act) inGit() bool { return a.onBranches() || a == Amend || a == Rebase || a == OpenPR }

// isRoutine reports whether the act only tries the work out.
func (a Act) isRoutine() bool {
	switch a {
	case Build, Serve, Test, TestAll, TestEndToEnd, TestIntegration, Lint:
		return true
	}
	return false
}

// Kinds of file, which stand among a ban's paths. Package guard knows which
// files are of each kind.
const (
	Tests      = "<tests>"
	Docs       = "<docs>"
	Styles     = "<styles>"
	Configs    = "<config files>"
	LockFiles  = "<lock files>"
	Migrations = "<migrations>"
	Snapshots  = "<snapshots>"
	Generated  = "<generated files>"
	Workflows  = "<CI files>"
	Scripts    = "<scripts>"
	Code       = "<code>"
	Source     = "<code other than tests>"
	EnvFiles   = "<.env files>"
	TopLevel   = "<top-level files>"
	Outside    = "<files outside the project>"
)

// A Ban is an act that the user forbade. The same type describes an act that
// the user allowed, which is called a permit.
//
// A path is a kind of file, or a name, path or glob as the user gave it. It
// covers all that lies under it, and names only a folder if it ends in a
// slash. A command is a program with any of its words and flags, or a flag alone.
type Ban struct {
	Act Act `json:"act"`
	// Objects narrows the ban. With none, the act is forbidden on anything.
	Objects []string `json:"objects,omitempty"`
	// Except lists the objects that the ban leaves free.
	Except []string `json:"except,omitempty"`
}

// Equal reports whether two bans are the same.
func (b Ban) Equal(other Ban) bool {
	return b.Act == other.Act && slices.Equal(b.Objects, other.Objects) && slices.Equal(b.Except, other.Except)
}

// IsOnAllEdits reports whether the ban is on changing any file, or any code.
func (b Ban) IsOnAllEdits() bool {
	return b.Act == Change && len(b.Except) == 0 && (len(b.Objects) == 0 || slices.Equal(b.Objects, []string{Code}))
}

// String says what the ban stops, such as "changing infra/ except infra/staging".
func (b Ban) String() string {
	text := string(b.Act)
	switch {
	case len(b.Objects) > 0 && b.Act.onBranches():
		text += " to " + listObjects(b.Objects)
	case len(b.Objects) > 0:
		text += " " + listObjects(b.Objects)
	case b.Act.OnFiles():
		text += " any file"
	}
	if len(b.Except) > 0 {
		text += " except " + listObjects(b.Except)
	}
	return text
}

func listObjects(objects []string) string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = strings.Trim(object, "<>")
	}
	return strings.Join(names, ", ")
}
