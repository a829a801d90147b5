package proxy

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"kedge/internal/slim"
)

const (
	maxBody = 128 << 20
	// bodyBudget is how many bytes of bodies are worked on at once. Others wait
	// their turn, and a larger one goes alone.
	bodyBudget = 16 << 20
)

var errTooLarge = errors.New("the request is over the limit of 128 MiB; compact the conversation or start a new one")

// prepare reads a request's body and returns the one to send.
func (s *Server) prepare(w http.ResponseWriter, r *http.Request, api slim.API, e *exchange) (_ *outgoing, err error) {
	out := &outgoing{release: func() {}}
	defer func() {
		if err != nil {
			out.Close()
		}
	}()
	// A request gives its share back before it waits for another, so none waits on itself.
	reserve := func(size int64) error {
		out.release()
		size, out.release = min(max(size, 0), bodyBudget), func() {}
		err := s.memory.Acquire(r.Context(), size)
		if err == nil {
			out.release = func() { s.memory.Release(size) }
		}
		return err
	}
	if err := reserve(r.ContentLength); err != nil {
		return nil, err
	}
	// A client that stalls must not keep the others waiting for good.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(time.Minute))
	raw, err := readAll(r.Body, r.ContentLength)
	if err != nil {
		return nil, err
	}
	_ = control.SetReadDeadline(time.Time{})

	encoding := encodingOf(r.Header)
	body, err := inflate(raw, encoding, reserve)
	if errors.Is(err, errTooLarge) || r.Context().Err() != nil {
		return nil, errors.Join(err, r.Context().Err())
	}
	out.fill([]string{raw})
	if e.err = err; err == nil {
		if pieces := s.rewrite(r.Header, api, body, e); pieces != nil {
			out.fill(deflate(pieces, encoding))
		}
	}
	return out, nil
}

// readAll reads up to the limit. size is how much to expect, or -1.
func readAll(r io.Reader, size int64) (string, error) {
	var text strings.Builder
	text.Grow(int(max(size, 0)))
	n, err := io.Copy(&text, io.LimitReader(r, maxBody+1))
	if n > maxBody {
		return "", errTooLarge
	}
	return text.String(), err
}

func encodingOf(header http.Header) string {
	return strings.TrimSuffix(strings.ToLower(strings.Join(header.Values("Content-Encoding"), ",")), "identity")
}

func decoder(r io.Reader, encoding string) (io.Reader, error) {
	switch encoding {
	case "":
		return r, nil
	case "gzip":
		return gzip.NewReader(r)
	case "zstd": // with a concurrency of 1 it has nothing to close
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxBody))
	}
	return nil, errors.New("unknown content encoding")
}

// inflate decodes a body twice, first only to measure it, so that one which
// swells past the limit costs no memory.
func inflate(raw, encoding string, reserve func(size int64) error) (string, error) {
	if encoding == "" {
		return raw, nil
	}
	r, err := decoder(strings.NewReader(raw), encoding)
	if err != nil {
		return "", err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(r, maxBody+1))
	if size > maxBody {
		return "", errTooLarge
	} else if err != nil {
		return "", err
	}
	if err := reserve(size); err != nil {
		return "", err
	}
	if r, err = decoder(strings.NewReader(raw), encoding); err != nil {
		return "", err
	}
	return readAll(r, size)
}

// deflate encodes a body as the client did, which spares a slow uplink.
func deflate(pieces []string, encoding string) []string {
	// Neither valid options nor writes to memory fail.
	var packed strings.Builder
	var w io.WriteCloser
	switch encoding {
	case "gzip":
		w, _ = gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	case "zstd":
		w, _ = zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	default:
		return pieces
	}
	_, _ = io.Copy(w, &outgoing{pieces: pieces, release: func() {}})
	_ = w.Close()
	return []string{packed.String()}
}

// An outgoing body lets go of its memory once it is sent, since the answer may
// stream for minutes.
type outgoing struct {
	size int64

	mu      sync.Mutex // the transport may still read while the handler closes
	pieces  []string
	release func()
}

func (o *outgoing) fill(pieces []string) {
	o.pieces, o.size = pieces, 0
	for _, piece := range pieces {
		o.size += int64(len(piece))
	}
}

func (o *outgoing) Read(p []byte) (n int, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.pieces) > 0 && n < len(p) {
		copied := copy(p[n:], o.pieces[0])
		if n, o.pieces[0] = n+copied, o.pieces[0][copied:]; o.pieces[0] == "" {
			o.pieces = o.pieces[1:]
		}
	}
	if len(o.pieces) == 0 {
		o.drop()
		return n, io.EOF
	}
	return n, nil
}

func (o *outgoing) Close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.drop()
	return nil
}

func (o *outgoing) drop() {
	o.release()
	o.pieces, o.release = nil, func() {}
}
