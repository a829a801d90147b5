package install

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheQuickStartLinksNoC(t *testing.T) {
	list := exec.Command("go", "list", "-tags", fastTags, "-deps", "-f", "{{if .CgoFiles}}{{.ImportPath}}{{end}}", "kedge")
	list.Env = append(os.Environ(), "CGO_ENABLED=1", "GOOS=linux")
	packages, err := list.Output()
	check(t, err)
	if len(packages) > 0 {
		t.Errorf("these packages use cgo: %s", packages)
	}
	manual, err := os.ReadFile("../../docs/install.md")
	check(t, err)
	if !strings.Contains(string(manual), quickStart) {
		t.Errorf("the manual does not give %s", quickStart)
	}
}
