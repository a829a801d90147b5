// Package build compiles the programs that the end-to-end tests run.
package build

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Kedge builds kedge into dir as a release is built, and returns its path.
// env holds extra variables for the compiler, such as GOOS=windows.
func Kedge(dir string, env ...string) (string, error) {
	return Program(dir, "kedge", "kedge", env...)
}

// Program builds the package pkg as dir/name, and returns its path.
func Program(dir, pkg, name string, env ...string) (string, error) {
	path := filepath.Join(dir, name)
	cmd := exec.Command("go", "build", "-trimpath", "-tags=urfave_cli_no_docs", "-ldflags=-s -w", "-o", path, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	cmd.Env = append(cmd.Env, env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, out)
	}
	return path, nil
}
