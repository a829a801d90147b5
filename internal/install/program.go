package install

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

// signature is in every kedge binary, since this constant is.
const signature = "kedge/internal/install.signature"

// retiredPrefix starts the name of a binary that was moved aside because it was running.
const retiredPrefix = "kedge.old-"

// The build tags that make kedge start as quickly as a release does. netgo leaves out
// the C library, and noDocsTag a Markdown renderer that compiles patterns at each start.
const (
	noDocsTag = "urfave_cli_no_docs"
	fastTags  = "netgo," + noDocsTag
	// quickStart sets no variable, so it is the same in sh and PowerShell.
	quickStart = `go run -tags "` + fastTags + `" . install`
)

func isKedgeBinary(content []byte) bool { return bytes.Contains(content, []byte(signature)) }

// loadProgram adds the binary to the plan. A link there is replaced, not written through.
func (p *Plan) loadProgram() *Change {
	c, _ := p.load(p.Program)
	c.real = p.Program
	return c
}

// placeProgram copies this binary to the path that the hosts are told.
func (p *Plan) placeProgram() {
	c := p.loadProgram()
	if c.before != nil && !isKedgeBinary(c.before) {
		p.refuse(Problem{p.Program + " is another program", "move it away"})
		return
	}
	content, err := readSelf()
	if err != nil {
		p.refuse(err)
		return
	}
	c.after = content
	c.Edits = []string{"+ a copy of this program"}

	if !builtForSpeed() {
		p.note("This build starts more slowly than it need. For a faster one, run in kedge's source:\n  %s", quickStart)
	}
	dir := filepath.Dir(p.Program)
	if _, err := exec.LookPath("kedge"); err != nil && !strings.Contains(os.Getenv("PATH"), dir) {
		p.note("Add %s to PATH, so that you and the plugin can run kedge by name.", dir)
	}
}

// builtForSpeed reports whether this is a release, or was built by quickStart.
func builtForSpeed() bool {
	info, known := debug.ReadBuildInfo()
	return !known || slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-tags" && strings.Contains(s.Value, noDocsTag)
	})
}

func readSelf() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(self)
}

// removeProgram removes the binary if kedge put it there, and no other
// CODEX_HOME or CLAUDE_CONFIG_DIR was wired to it.
func (p *Plan) removeProgram() {
	if !slices.Equal(p.receipt.otherFiles(p.files), []string{p.Program}) {
		return
	}
	c := p.loadProgram()
	if p.receipt.Files[p.Program].Created && isKedgeBinary(c.before) {
		c.after = nil
		c.Edits = []string{"- the program"}
	}
}

// commitProgram replaces or removes the binary, although it may be running.
// Windows refuses both then, but lets it be renamed.
func (p *Plan) commitProgram(c *Change) error {
	removeRetired(filepath.Dir(c.real))
	if c.after == nil {
		err := os.Remove(c.real)
		if err != nil && moveAside(c.real) {
			return nil
		}
		return err
	}

	if err := p.receipt.noteWrite(c, ""); err != nil {
		return err
	}
	staged, err := stage(c.real, c.after, 0o755, nil)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	err = os.Rename(staged, c.real)
	if err != nil && moveAside(c.real) {
		return os.Rename(staged, c.real)
	}
	return err
}

// moveAside renames a binary for a later run to remove, and reports whether it could.
func moveAside(program string) bool {
	return os.Rename(program, filepath.Join(filepath.Dir(program), retiredPrefix+rand.Text())) == nil
}

// removeRetired removes the binaries that were moved aside and no longer run.
func removeRetired(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), retiredPrefix) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
