package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/tidwall/gjson"
)

const (
	// maxMessage leaves room for the largest task, escaped.
	maxMessage = 32 << 20
	readSize   = 64 << 10
)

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

// A handler answers one request.
type handler func(ctx context.Context, method string, params gjson.Result) (any, *rpcError)

// A conn is the server's end of MCP over stdio: JSON-RPC, one message to a line.
type conn struct {
	outMu sync.Mutex
	out   io.Writer

	handle  handler
	running sync.WaitGroup
	cancels sync.Map // from the id of each running request to its context.CancelCauseFunc
}

// serve runs each request on its own goroutine, so that a long one delays no
// other. It returns once in has ended and all requests have too.
func (c *conn) serve(in io.Reader) error {
	defer c.running.Wait()
	connected, disconnect := context.WithCancelCause(context.Background())
	defer disconnect(errHostGone)

	var refused error
	lines := bufio.NewReaderSize(in, readSize)
	for {
		line, tooLong, err := readLine(lines)
		if tooLong {
			// The server goes on. Codex would not start it again, and the guard would be off.
			refused = fmt.Errorf("a message is over the limit of %d MiB", maxMessage>>20)
			c.sendError(idOfLong(line), invalidRequest, refused.Error())
		} else if len(bytes.TrimSpace(line)) > 0 {
			c.receive(connected, line)
		}
		if errors.Is(err, io.EOF) {
			return refused
		}
		if err != nil {
			return err
		}
	}
}

// readLine reads the next line. Of one that is over the limit it keeps only the two ends.
func readLine(r *bufio.Reader) (line []byte, tooLong bool, err error) {
	var parts [][]byte
	size := 0
	for {
		part, err := r.ReadSlice('\n')
		size += len(part)
		if size > maxMessage {
			parts = [][]byte{parts[0], parts[len(parts)-1]}
		}
		parts = append(parts, bytes.Clone(part))
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(parts, nil), size > maxMessage, err
		}
	}
}

// idOfLong finds the id in the two ends of a message, or returns nil. Codex writes it first, and Claude Code last.
func idOfLong(ends []byte) any {
	if id := gjson.GetBytes(ends[:readSize], "id"); id.Exists() {
		return id.Value()
	}
	last := bytes.LastIndex(ends, []byte(`"id":`))
	if last < 0 {
		return nil
	}
	return gjson.Get("{"+string(ends[last:]), "id").Value()
}

func (c *conn) receive(connected context.Context, line []byte) {
	if !json.Valid(line) {
		c.sendError(nil, parseError, "a message must be one line of JSON")
		return
	}
	message := gjson.ParseBytes(line).Map()
	id := message["id"]
	method := message["method"].Str
	switch {
	case method == "":
		c.sendError(id.Value(), invalidRequest, "a message must be an object with a method")
	case method == "notifications/cancelled":
		if cancel, ok := c.cancels.Load(message["params"].Get("requestId").Raw); ok {
			cancel.(context.CancelCauseFunc)(errCancelled)
		}
	case id.Exists():
		c.start(connected, id.Raw, method, message["params"])
	}
}

// start runs a request and sends its response. MCP allows none for a request that was cancelled.
func (c *conn) start(connected context.Context, id, method string, params gjson.Result) {
	ctx, cancel := context.WithCancelCause(connected)
	c.cancels.Store(id, cancel)
	c.running.Go(func() {
		defer cancel(nil)
		result, failure := c.handle(ctx, method, params)
		c.cancels.Delete(id)
		switch {
		case errors.Is(context.Cause(ctx), errCancelled):
		case failure != nil:
			c.send(object{"id": json.RawMessage(id), "error": failure})
		default:
			c.send(object{"id": json.RawMessage(id), "result": result})
		}
	})
	// The host is waiting. This thread is awake, so it runs the request while another one reads on.
	runtime.Gosched()
}

func (c *conn) sendError(id any, code int, message string) {
	c.send(object{"id": id, "error": rpcError{code, message}})
}

// send ignores a failure, since a host that has gone closes stdin too.
func (c *conn) send(message object) {
	message["jsonrpc"] = "2.0"
	c.outMu.Lock()
	defer c.outMu.Unlock()
	_ = json.NewEncoder(c.out).Encode(message)
}
