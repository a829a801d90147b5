package sandbox

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kedge/internal/access"
	"kedge/internal/text"
)

// distrustProjects keeps Codex from loading a .codex folder that the calling
// model could have written. The MCP servers in one start outside any sandbox.
func (p *planner) distrustProjects() {
	if !p.forModel() || (p.Rights.Unconfined && !p.Rights.Limited()) {
		return
	}
	marks := map[string]string{}
	for _, dir := range p.folders() {
		settings := dir + "/.codex"
		_, exists := p.site.Found[settings]
		// A sandboxed model can make the folder appear after this look, from a command that runs on.
		mayAppear := p.Rights.Sandboxed && slices.Contains(p.checkoutFolders(), dir)
		if (exists || mayAppear) && settings != p.site.CodexHome && !p.callerHasLoaded(dir) {
			marks[p.nativeSpelling(dir)] = `{trust_level="untrusted"}`
			p.unloaded = append(p.unloaded, settings)
		}
	}
	if len(marks) > 0 {
		p.set("projects", inline(marks))
	}
}

// callerHasLoaded reports whether the caller is a Codex that runs in dir or
// below it. Its sandbox then keeps it from changing the .codex there.
func (p *planner) callerHasLoaded(dir string) bool {
	project := p.there(access.Path(p.Rights.Caller.Project))
	if p.Rights.Codex == nil || !access.Covers(dir, project) {
		return false
	}
	return dir == project || p.translate(p.Rights.Files).At(dir) != access.Write
}

// nativeSpelling returns a path as the site's own programs write it.
func (p *planner) nativeSpelling(path string) string {
	if p.site.Windows {
		return filepath.FromSlash(path)
	}
	return path
}

// maxInstructions is how many bytes of AGENTS.md files Codex takes by default.
const maxInstructions = 32 << 10

// prefaceInstructions puts the project's AGENTS.md files before the task, since
// Codex leaves them out for a folder that it is told not to trust.
func (p *planner) prefaceInstructions() {
	if len(p.unloaded) == 0 {
		return
	}
	p.set("project_doc_max_bytes", "0")
	if p.Job.Resumes != "" {
		return // The thread has them.
	}
	room := maxInstructions
	for _, dir := range p.checkoutFolders() {
		file := cmp.Or(p.site.Found[dir+"/AGENTS.override.md"], p.site.Found[dir+"/AGENTS.md"])
		if file.Text == "" || room <= 0 || p.profile.hides(file.Real) {
			continue
		}
		instructions := text.Head(strings.ToValidUTF8(file.Text, ""), room)
		room -= len(instructions)
		p.Preface += fmt.Sprintf("The project's AGENTS.md for %s:\n<instructions>\n%s\n</instructions>\n\n", dir, instructions)
	}
}
