package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// maxMessage leaves room for the largest task, escaped.
const maxMessage = 32 << 20

// JSON-RPC's error codes.
const (
	parseError     = -32700
	invalidRequest = -32600
	noSuchMethod   = -32601
	invalidParams  = -32602
)

type object = map[string]any

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// The two causes for which a request's context ends.
var (
	errCancelled = errors.New("the call was cancelled")
	errHostGone  = errors.New("the host has closed the connection")
)

// A conn is the server's end of MCP over stdio: JSON-RPC, one message to a line.
type conn struct {
	mu       sync.Mutex // guards out
	out      io.Writer
	requests sync.Map // the id of each that is running, to its context.CancelCauseFunc
}

type handler func(ctx context.Context, method string, params gjson.Result) (any, *rpcError)

// serve runs each request on its own goroutine, until in ends and they have all answered.
func (c *conn) serve(in io.Reader, handle handler) error {
	var running sync.WaitGroup
	defer running.Wait()
	connected, disconnect := context.WithCancelCause(context.Background())
	defer disconnect(errHostGone)

	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		message := gjson.Parse(lines.Text())
		id, method, params := message.Get("id"), message.Get("method").Str, message.Get("params")
		switch {
		case strings.TrimSpace(lines.Text()) == "":
		case !json.Valid(lines.Bytes()):
			c.send(object{"id": nil, "error": rpcError{parseError, "a message must be one line of JSON"}})
		case method == "":
			c.send(object{"id": id.Value(), "error": rpcError{invalidRequest, "a message must be an object with a method"}})
		case method == "notifications/cancelled":
			if cancel, ok := c.requests.Load(params.Get("requestId").Raw); ok {
				cancel.(context.CancelCauseFunc)(errCancelled)
			}
		case id.Exists():
			ctx, cancel := context.WithCancelCause(connected)
			c.requests.Store(id.Raw, cancel)
			running.Go(func() {
				result, failure := handle(ctx, method, params)
				c.requests.Delete(id.Raw)
				cancel(nil)
				if failure != nil {
					c.send(object{"id": json.RawMessage(id.Raw), "error": failure})
				} else {
					c.send(object{"id": json.RawMessage(id.Raw), "result": result})
				}
			})
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a message is over the limit of %d MiB", maxMessage>>20)
	}
	return lines.Err()
}

// send ignores a failure: a host that has gone closes stdin too.
func (c *conn) send(message object) {
	message["jsonrpc"] = "2.0"
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = json.NewEncoder(c.out).Encode(message)
}
