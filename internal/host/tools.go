package host

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Role is what one of a host's tools does.
type Role int

// The roles of tools. Those that kedge has no use for are Other.
const (
	Other       Role = iota
	Shell            // runs a command in the host's usual shell
	PowerShell       // runs a command in PowerShell
	Read             // reads a file, or searches in one
	Edit             // changes a file that exists
	Write            // writes a file, new or not
	Patch            // applies a patch in Codex's format
	Editor           // reads, writes or edits a file, as its input says
	ProposePlan      // puts a plan to the user, and succeeds if they approve
	SetSteps         // replaces the to-do list
	AddStep          // adds one entry to the to-do list
	UpdateStep       // changes one entry of the to-do list
	SetGoal          // records what the work is for
	Question         // asks the user, and returns the answers
)

// A Tool is one of a host's own tools.
type Tool struct {
	Name string
	Role Role
	// Field is the gjson path of the input that matters: the command, the
	// file, the patch, the plan, the list of steps or questions, or the goal.
	Field string
	// StepField names the text within each step of a SetSteps tool.
	StepField string
	// DirField names the input that says where a command runs, if the
	// event's cwd does not.
	DirField string
}

// These tables are the only place where a host's tools are named.
var (
	codexTools = []Tool{
		{Name: "Bash", Role: Shell, Field: "command"},
		{Name: "view_image", Role: Read, Field: "path"},
		{Name: "apply_patch", Role: Patch, Field: "command"},
		{Name: "update_plan", Role: SetSteps, Field: "plan", StepField: "step"},
		{Name: "create_goal", Role: SetGoal, Field: "objective"},
		{Name: "request_user_input", Role: Question, Field: "questions"},
	}
	claudeTools = []Tool{
		{Name: "Bash", Role: Shell, Field: "command"},
		{Name: "Monitor", Role: Shell, Field: "command"},
		{Name: "PowerShell", Role: PowerShell, Field: "command"},
		{Name: "Read", Role: Read, Field: "file_path"},
		{Name: "Grep", Role: Read, Field: "path"},
		{Name: "Edit", Role: Edit, Field: "file_path"},
		{Name: "Write", Role: Write, Field: "file_path"},
		{Name: "NotebookEdit", Role: Edit, Field: "notebook_path"},
		{Name: "TodoWrite", Role: SetSteps, Field: "todos", StepField: "content"},
		{Name: "TaskCreate", Role: AddStep, Field: "subject"},
		{Name: "TaskUpdate", Role: UpdateStep, Field: "subject"},
		{Name: "ExitPlanMode", Role: ProposePlan, Field: "plan"},
		{Name: "AskUserQuestion", Role: Question, Field: "questions"},
	}
	dshTools = []Tool{
		{Name: "bash", Role: Shell, Field: "command", DirField: "workdir"},
		{Name: "pwsh", Role: PowerShell, Field: "command", DirField: "workdir"},
		{Name: "read", Role: Read, Field: "file_path"},
		{Name: "read_image", Role: Read, Field: "file_path"},
		{Name: "grep", Role: Read, Field: "path"},
		{Name: "edit", Role: Edit, Field: "file_path"},
		{Name: "write", Role: Write, Field: "file_path"},
		{Name: "str_replace_editor", Role: Editor, Field: "path"},
		{Name: "todo_write", Role: SetSteps, Field: "todos", StepField: "content"},
		{Name: "exit_plan_mode", Role: ProposePlan, Field: "plan"},
		{Name: "ask_user_question", Role: Question, Field: "questions"},
	}
)

// ToolNamed returns the tool of that name, or one whose role is Other. A name
// means the same in every host that has it, so the host need not be known.
func ToolNamed(name string) Tool {
	for _, h := range All() {
		for _, tool := range h.Tools {
			if tool.Name == name {
				return tool
			}
		}
	}
	return Tool{Name: name}
}

// ToolNames lists the host's tools that have one of the roles.
func (h Host) ToolNames(roles ...Role) []string {
	var names []string
	for _, tool := range h.Tools {
		if slices.Contains(roles, tool.Role) {
			names = append(names, tool.Name)
		}
	}
	return names
}

// Command returns the command that a call of the tool runs, or "".
func (t Tool) Command(input gjson.Result) string {
	if t.Role != Shell && t.Role != PowerShell {
		return ""
	}
	return input.Get(t.Field).Str
}

// An Access is what a call does to a file.
type Access int

// The kinds of access.
const (
	Reads   Access = iota
	Edits          // changes a file that exists
	Writes         // creates the file or replaces it
	Deletes        // removes the file, or moves it away
)

// A File is one that a call names. Its path may be relative to the event's cwd.
type File struct {
	Path   string
	Access Access
}

// Files lists the files that a call of a file tool reads or changes.
func (t Tool) Files(input gjson.Result) []File {
	var access Access
	switch t.Role {
	case Patch:
		return PatchFiles(input.Get(t.Field).Str)
	case Read:
		access = Reads
	case Edit:
		access = Edits
	case Write:
		access = Writes
	case Editor:
		access = editorAccess(input.Get("command").Str)
	default:
		return nil
	}
	path := input.Get(t.Field).Str
	if path == "" {
		return nil
	}
	return []File{{Path: path, Access: access}}
}

func editorAccess(command string) Access {
	switch command {
	case "view":
		return Reads
	case "create":
		return Writes
	}
	return Edits
}

// PatchFiles lists the files that a patch in Codex's format changes.
func PatchFiles(patch string) []File {
	var files []File
	for line := range strings.Lines(patch) {
		header, path, _ := strings.Cut(line, ": ")
		path = strings.TrimSpace(path)
		switch header {
		case "*** Add File":
			files = append(files, File{Path: path, Access: Writes})
		case "*** Update File":
			files = append(files, File{Path: path, Access: Edits})
		case "*** Delete File":
			files = append(files, File{Path: path, Access: Deletes})
		case "*** Move to":
			if len(files) > 0 {
				files[len(files)-1].Access = Deletes
			}
			files = append(files, File{Path: path, Access: Writes})
		}
	}
	return files
}
