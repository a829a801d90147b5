package proxy

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// restoreUsage makes an answer report the whole input that the client sent. Of its
// tokens, sent went on to the model and saved did not.
//
// Codex compacts by this figure. If it were told the lower one, it would let its own
// history outgrow the model, and the thread could not go on without the proxy.
func restoreUsage(answer *http.Response, saved, sent int) error {
	if saved <= 0 || answer.StatusCode != http.StatusOK {
		return nil
	}
	body, err := decompressor(answer.Body, encodingOf(answer.Header))
	if err != nil {
		return err
	}
	reader := &usageReader{Closer: answer.Body, source: bufio.NewReader(body), delimiter: '\n', saved: saved, sent: sent}
	if strings.Contains(answer.Header.Get("Content-Type"), "json") {
		reader.delimiter = 0 // JSON never holds this byte, so it is read whole.
	}
	answer.Body = reader
	answer.ContentLength = -1
	answer.Header.Del("Content-Length")
	answer.Header.Del("Content-Encoding")
	return nil
}

// A usageReader passes an event stream on line by line, or a JSON answer whole.
type usageReader struct {
	io.Closer
	source      *bufio.Reader
	delimiter   byte
	saved, sent int

	ready []byte // what is left of the current line
	err   error  // what followed that line
}

func (u *usageReader) Read(p []byte) (int, error) {
	if len(u.ready) == 0 && u.err == nil {
		u.ready, u.err = u.source.ReadBytes(u.delimiter)
		u.ready = u.addSaved(u.ready)
	}
	n := copy(p, u.ready)
	u.ready = u.ready[n:]
	if len(u.ready) > 0 {
		return n, nil
	}
	return n, u.err
}

// addSaved adds the saved tokens to the usage in a line, as cached ones.
func (u *usageReader) addSaved(line []byte) []byte {
	if !bytes.Contains(line, []byte(`"usage"`)) {
		return line
	}
	data := bytes.TrimPrefix(line, []byte("data:"))
	prefix := line[:len(line)-len(data)]

	// The usage is in an event of the Responses API, in its whole answer, or in a chat completion.
	for _, place := range []struct{ usage, input string }{
		{"response.usage.", "input_tokens"},
		{"usage.", "input_tokens"},
		{"usage.", "prompt_tokens"},
	} {
		reported := gjson.GetBytes(data, place.usage+place.input)
		if reported.Type != gjson.Number {
			continue
		}
		// If the server counts more tokens than the estimate, it would have done so for the saved ones too.
		scale := min(max(reported.Num/float64(u.sent), 1), 2)
		extra := int64(float64(u.saved) * scale)
		for _, name := range []string{place.input, place.input + "_details.cached_tokens", "total_tokens"} {
			if count := gjson.GetBytes(data, place.usage+name); count.Type == gjson.Number {
				data, _ = sjson.SetBytes(data, place.usage+name, count.Int()+extra) // The path exists.
			}
		}
		return slices.Concat(prefix, data)
	}
	return line
}
