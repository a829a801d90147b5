package install

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kedge/internal/confedit"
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

// Version runs the hook's program as its host would, in each shell that the host
// may use, and returns the version that it reports.
func (c Command) Version(ctx context.Context) (version string, err error) {
	runs := []*exec.Cmd{exec.Command(c.Program, "--version")}
	if c.Word != "" {
		runs = shells(c.Word + " --version")
	}
	for _, cmd := range runs {
		var out bytes.Buffer
		cmd.Stdout, cmd.Stderr = &out, &out
		tree, err := proc.Start(cmd, "")
		if err != nil {
			return "", err
		}
		stopAfter(ctx, tree, patience)
		// A shell can succeed without having run anything, so only the answer counts.
		var ok bool
		if version, ok = strings.CutPrefix(strings.TrimSpace(out.String()), "kedge version "); !ok {
			return "", fmt.Errorf("%s printed %.200q", cmd.Args[0], out.String())
		}
	}
	return version, nil
}

// ServerTools starts an MCP server, shakes hands and returns the names of its tools.
func ServerTools(ctx context.Context, command []string) (names []string, err error) {
	result, err := ask(ctx, exec.Command(command[0], command[1:]...), "notifications/initialized", "tools/list", confedit.Table{})
	for _, name := range result.Get("tools.#.name").Array() {
		names = append(names, name.Str)
	}
	return names, err
}

// ask makes one call of a program that speaks JSON-RPC in lines. MCP servers and
// Codex's app-server start alike, but for the name of the notice that follows initialize.
func ask(ctx context.Context, cmd *exec.Cmd, notice, method string, params confedit.Table) (gjson.Result, error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return gjson.Result{}, err
	}
	replies, stdout, err := os.Pipe()
	if err != nil {
		return gjson.Result{}, errors.Join(err, stdin.Close(), requests.Close())
	}
	defer replies.Close()
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &stderr
	tree, err := proc.Start(cmd, "")
	_, _ = stdin.Close(), stdout.Close()
	if err != nil {
		return gjson.Result{}, errors.Join(err, requests.Close())
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	context.AfterFunc(ctx, tree.Stop)

	c := client{json.NewEncoder(requests), json.NewDecoder(replies)}
	result, err := c.call("initialize", confedit.Table{
		"protocolVersion": "2025-06-18", "capabilities": confedit.Table{}, "clientInfo": confedit.Table{"name": "kedge", "version": "1"},
	})
	if err == nil {
		_ = c.out.Encode(confedit.Table{"jsonrpc": "2.0", "method": notice}) // a failure shows in the call
		result, err = c.call(method, params)
	}
	_ = requests.Close()
	stopAfter(ctx, tree, time.Second)
	if said := strings.TrimSpace(stderr.String()); err != nil && said != "" {
		err = fmt.Errorf("%w (%.300s)", err, said[strings.LastIndex(said, "\n")+1:])
	}
	return result, err
}

type client struct {
	out *json.Encoder
	in  *json.Decoder
}

func (c client) call(method string, params confedit.Table) (gjson.Result, error) {
	err := c.out.Encode(confedit.Table{"jsonrpc": "2.0", "id": method, "method": method, "params": params})
	for err == nil {
		var line json.RawMessage
		err = c.in.Decode(&line)
		reply := gjson.ParseBytes(line)
		if reply.Get("id").Str != method {
			continue
		}
		if failure := reply.Get("error.message"); failure.Exists() {
			return gjson.Result{}, fmt.Errorf("%s: %s", method, failure.Str)
		}
		return reply.Get("result"), nil
	}
	return gjson.Result{}, fmt.Errorf("no answer to %s: %w", method, err)
}
