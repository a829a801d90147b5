package install

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"kedge/internal/confedit"
	"kedge/internal/host"
	"kedge/internal/proc"
)

// patience bounds each program that is asked something.
const patience = 30 * time.Second

// stopAfter gives a program some time to end by itself.
func stopAfter(ctx context.Context, tree *proc.Tree, limit time.Duration) {
	select {
	case <-tree.Done():
	case <-ctx.Done():
	case <-time.After(limit):
	}
	tree.Stop()
}

// runForOutput returns what a program prints, whatever its exit code.
func runForOutput(ctx context.Context, cmd *exec.Cmd) (string, error) {
	if cmd.Err != nil {
		return "", cmd.Err
	}
	var out bytes.Buffer
	cmd.Stdout = &out
	cmd.Stderr = &out
	tree, err := proc.Start(cmd, "")
	if err != nil {
		return "", err
	}
	stopAfter(ctx, tree, patience)
	return out.String(), nil
}

// runInScratch runs a host in a folder of its own that holds only files. Hosts
// write to their folder whenever they run, and the user's is to stay as it is.
func runInScratch(ctx context.Context, files []ownFile, program string, args ...string) (string, error) {
	dir, err := os.MkdirTemp("", "kedge-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, f.path), f.content, 0o600); err != nil {
			return "", err
		}
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(),
		codexFolderVariable+"="+dir,
		claudeFolderVariable+"="+dir,
		"npm_config_cache="+dir,                      // `claude doctor` runs npm, which keeps logs.
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", // It would also call its servers.
	)
	return runForOutput(ctx, cmd)
}

// Version runs the hook's program as its host would, in each shell that the host
// may use, and returns the version that it reports.
func (c Command) Version(ctx context.Context) (string, error) {
	runs := []*exec.Cmd{exec.Command(c.Program, "--version")}
	if c.Word != "" {
		runs = shells(c.Word + " --version")
	}
	var version string
	for _, cmd := range runs {
		output, err := runForOutput(ctx, cmd)
		if err != nil {
			return "", err
		}
		// A shell can succeed without having run anything, so only the answer counts.
		reported, isKedge := strings.CutPrefix(strings.TrimSpace(output), "kedge version ")
		if !isKedge {
			return "", fmt.Errorf("%s printed %.200q", cmd.Args[0], output)
		}
		version = reported
	}
	return version, nil
}

const mcpReady = "notifications/initialized"

// ServerTools starts an MCP server, shakes hands and returns the names of its tools.
func ServerTools(ctx context.Context, command []string) ([]string, error) {
	result, err := ask(ctx, exec.Command(command[0], command[1:]...), mcpReady, "tools/list", confedit.Table{})
	var names []string
	for _, name := range result.Get("tools.#.name").Array() {
		names = append(names, name.Str)
	}
	return names, err
}

// TryHookTool starts an MCP server and sends it a hook event as a host would.
// The event is one that kedge has no use for, so nothing is stored.
func TryHookTool(ctx context.Context, command []string, from host.Host) error {
	event := confedit.Table{"host": from.Name, "hook_event_name": "Doctor", "session_id": "doctor"}
	call := confedit.Table{"name": host.HookTool, "arguments": event}
	result, err := ask(ctx, exec.Command(command[0], command[1:]...), mcpReady, "tools/call", call)
	if err == nil && result.Get("isError").Bool() {
		return fmt.Errorf("the server says: %s", result.Get("content.0.text").Str)
	}
	return err
}
