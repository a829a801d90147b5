package proxy

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// restoreUsage makes an answer report the input that the client sent, although
// only sent tokens of it went on and saved did not. Codex compacts by this
// figure. Told the lower one, it would let its own history outgrow the model,
// and the thread could not go on without the proxy.
func restoreUsage(answer *http.Response, saved, sent int) error {
	if saved <= 0 || answer.StatusCode != http.StatusOK {
		return nil
	}
	body, err := decoder(answer.Body, encodingOf(answer.Header))
	if err != nil {
		return err
	}
	answer.Body = &usageReader{
		Closer: answer.Body, source: bufio.NewReader(body), saved: saved, sent: sent,
		whole: strings.Contains(answer.Header.Get("Content-Type"), "json"),
	}
	answer.ContentLength = -1
	answer.Header.Del("Content-Length")
	answer.Header.Del("Content-Encoding")
	return nil
}

// A usageReader passes an event stream on line by line, or a JSON answer whole.
type usageReader struct {
	io.Closer
	source      *bufio.Reader
	whole       bool
	saved, sent int

	ready []byte
	err   error
}

func (u *usageReader) Read(p []byte) (int, error) {
	if len(u.ready) == 0 && u.err == nil {
		end := byte('\n')
		if u.whole {
			end = 0 // which JSON never holds
		}
		u.ready, u.err = u.source.ReadBytes(end)
		u.ready = u.raise(u.ready)
	}
	n := copy(p, u.ready)
	if u.ready = u.ready[n:]; len(u.ready) > 0 {
		return n, nil
	}
	return n, u.err
}

// raise adds the saved tokens to the usage in a line, as cached ones.
func (u *usageReader) raise(line []byte) []byte {
	if !bytes.Contains(line, []byte(`"usage"`)) {
		return line
	}
	before, data := line[:0], line
	if rest, ok := bytes.CutPrefix(line, []byte("data:")); ok {
		before, data = line[:len("data:")], rest
	}
	for _, at := range [][2]string{{"response.usage.", "input_tokens"}, {"usage.", "input_tokens"}, {"usage.", "prompt_tokens"}} {
		usage, input := at[0], at[1]
		reported := gjson.GetBytes(data, usage+input)
		if reported.Type != gjson.Number {
			continue
		}
		// Where the server counts more tokens than the estimate, it would have for the rest too.
		extra := int64(float64(u.saved) * min(max(reported.Num/float64(u.sent), 1), 2))
		for _, name := range []string{input, input + "_details.cached_tokens", "total_tokens"} {
			if n := gjson.GetBytes(data, usage+name); n.Type == gjson.Number {
				data, _ = sjson.SetBytes(data, usage+name, n.Int()+extra) // the path exists
			}
		}
		return append(bytes.Clone(before), data...)
	}
	return line
}
