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

// ask makes one call of a program that speaks JSON-RPC in lines. MCP servers and
// Codex's app-server start alike, but for the name of the notice that follows initialize.
func ask(ctx context.Context, cmd *exec.Cmd, ready, method string, params confedit.Table) (gjson.Result, error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return gjson.Result{}, err
	}
	defer requests.Close()
	replies, stdout, err := os.Pipe()
	if err != nil {
		return gjson.Result{}, errors.Join(err, stdin.Close())
	}
	defer replies.Close()

	var stderr bytes.Buffer
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	tree, err := proc.Start(cmd, "")
	// The program has its own copies of these ends. With ours open, its exit would not show.
	stdin.Close()
	stdout.Close()
	if err != nil {
		return gjson.Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	context.AfterFunc(ctx, tree.Stop)

	c := client{out: json.NewEncoder(requests), in: json.NewDecoder(replies)}
	result, err := c.greetAndCall(ready, method, params)
	requests.Close()
	stopAfter(ctx, tree, time.Second)

	complaint := strings.TrimSpace(stderr.String())
	if err != nil && complaint != "" {
		lastLine := complaint[strings.LastIndex(complaint, "\n")+1:]
		err = fmt.Errorf("%w (%.300s)", err, lastLine)
	}
	return result, err
}

type client struct {
	out *json.Encoder
	in  *json.Decoder
}

func (c client) greetAndCall(ready, method string, params confedit.Table) (gjson.Result, error) {
	greeting := confedit.Table{
		"protocolVersion": "2025-06-18",
		"capabilities":    confedit.Table{},
		"clientInfo":      confedit.Table{"name": "kedge", "version": "1"},
	}
	if _, err := c.call("initialize", greeting); err != nil {
		return gjson.Result{}, err
	}
	_ = c.out.Encode(confedit.Table{"jsonrpc": "2.0", "method": ready}) // A failure shows in the call.
	return c.call(method, params)
}

// call sends a request, with its method for an id, and waits for the response.
func (c client) call(method string, params confedit.Table) (gjson.Result, error) {
	request := confedit.Table{"jsonrpc": "2.0", "id": method, "method": method, "params": params}
	if err := c.out.Encode(request); err != nil {
		return gjson.Result{}, fmt.Errorf("no answer to %s: %w", method, err)
	}
	for {
		var line json.RawMessage
		if err := c.in.Decode(&line); err != nil {
			return gjson.Result{}, fmt.Errorf("no answer to %s: %w", method, err)
		}
		response := gjson.ParseBytes(line)
		if response.Get("id").Str != method {
			continue
		}
		if failure := response.Get("error.message"); failure.Exists() {
			return gjson.Result{}, fmt.Errorf("%s: %s", method, failure.Str)
		}
		return response.Get("result"), nil
	}
}
