package install

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// signature is in every kedge binary, since this constant is.
const signature = "kedge/internal/install.signature"

// loadProgram adds the binary to the plan. A link there is replaced, not written through.
func (p *Plan) loadProgram() *Change {
	c, _ := p.load(p.Program)
	c.real = p.Program
	return c
}

// placeProgram copies this binary to the path that the hosts are told.
func (p *Plan) placeProgram() {
	c := p.loadProgram()
	self, err := os.Executable()
	if err == nil {
		c.after, err = os.ReadFile(self)
	}
	if err != nil {
		p.refuse(err)
	} else if c.before != nil && !bytes.Contains(c.before, []byte(signature)) {
		p.refuse(Problem{p.Program + " is another program", "move it away"})
	}
	c.Edits = []string{"+ a copy of this program"}
	if _, err := exec.LookPath("kedge"); err != nil && !strings.Contains(os.Getenv("PATH"), filepath.Dir(p.Program)) {
		p.note("Add %s to PATH, so that you and the plugin can run kedge by name.", filepath.Dir(p.Program))
	}
}

// removeProgram removes the binary if kedge put it there, and no other
// CODEX_HOME or CLAUDE_CONFIG_DIR was wired to it.
func (p *Plan) removeProgram() {
	if others := p.receipt.besides(p.files); len(others) != 1 || others[0] != p.Program {
		return
	}
	if rec, c := p.receipt.Files[p.Program], p.loadProgram(); rec.Created && bytes.Contains(c.before, []byte(signature)) {
		c.after, c.Edits = nil, []string{"- the program"}
	}
}

// commitProgram replaces or removes the binary, although it may be running.
// Windows refuses both then, but lets it be renamed.
func (p *Plan) commitProgram(c *Change) error {
	const oldMark = "kedge.old-"
	dir := filepath.Dir(c.real)
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), oldMark) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}

	step := func() error { return os.Remove(c.real) }
	if c.after != nil {
		if err := p.receipt.record(c, ""); err != nil {
			return err
		}
		staged, err := stage(c.real, c.after, 0o755, nil)
		if err != nil {
			return err
		}
		defer os.Remove(staged)
		step = func() error { return os.Rename(staged, c.real) }
	}
	err := step()
	if err == nil || os.Rename(c.real, filepath.Join(dir, oldMark+rand.Text())) != nil {
		return err
	}
	if c.after == nil {
		return nil
	}
	return step()
}
