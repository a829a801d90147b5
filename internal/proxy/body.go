package proxy

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/klauspost/compress/zstd"

	"kedge/internal/slim"
)

const maxBody = 128 << 20

var errTooLarge error = refusal{
	http.StatusRequestEntityTooLarge,
	"the request is over the limit of 128 MiB; compact the conversation or start a new one",
}

// rewriteBody reads a request's body and returns the one to send. Requests share
// no lock or budget here, so a client that stalls holds up nobody else.
func (s *Server) rewriteBody(r *http.Request, api slim.API, e *exchange) (*outgoingBody, error) {
	received, err := readAll(r.Body, r.ContentLength)
	if errors.Is(err, errTooLarge) {
		return nil, err
	}
	if err != nil {
		return nil, refusal{http.StatusBadRequest, "cannot read the request: " + err.Error()}
	}
	unchanged := &outgoingBody{pieces: []string{received}}

	encoding := encodingOf(r.Header)
	body, err := decompress(received, encoding)
	if errors.Is(err, errTooLarge) {
		return nil, err
	}
	var pieces []string
	if err == nil {
		pieces, err = s.rewrite(r.Header, api, body, e)
	}
	e.err = err
	if e.settings.Proxy.LogBodies {
		e.received = body
		e.sent = strings.Join(pieces, "")
	}
	if pieces == nil {
		return unchanged, nil
	}
	return &outgoingBody{pieces: compress(pieces, encoding)}, nil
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

// encodingOf returns how a body is compressed, or "" if it is not.
func encodingOf(header http.Header) string {
	encoding := strings.ToLower(strings.Join(header.Values("Content-Encoding"), ","))
	if encoding == "identity" {
		return ""
	}
	return encoding
}

func decompressor(r io.Reader, encoding string) (io.Reader, error) {
	switch encoding {
	case "":
		return r, nil
	case "gzip":
		return gzip.NewReader(r)
	case "zstd": // With a concurrency of 1 it needs no closing.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxBody))
	}
	return nil, errors.New("unknown content encoding")
}

// decompress decodes a body twice. The first pass only measures it, so that a
// body which swells past the limit costs no memory.
func decompress(body, encoding string) (string, error) {
	if encoding == "" {
		return body, nil
	}
	r, err := decompressor(strings.NewReader(body), encoding)
	if err != nil {
		return "", err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(r, maxBody+1))
	if size > maxBody {
		return "", errTooLarge
	}
	if err != nil {
		return "", err
	}
	r, err = decompressor(strings.NewReader(body), encoding)
	if err != nil {
		return "", err
	}
	return readAll(r, size)
}

// compress encodes a body as the client did, which spares a slow uplink.
func compress(pieces []string, encoding string) []string {
	// Nothing here can fail: the options are valid, and the writes go to memory.
	var packed strings.Builder
	var w io.WriteCloser
	switch encoding {
	case "gzip":
		w, _ = gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	case "zstd":
		w, _ = zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(1<<20))
	default:
		return pieces
	}
	_, _ = io.Copy(w, &outgoingBody{pieces: pieces})
	_ = w.Close()
	return []string{packed.String()}
}

// An outgoingBody reads as its pieces joined. It lets go of each piece once that
// is sent, since the answer may then stream for minutes.
type outgoingBody struct{ pieces []string }

// attach makes this the body of a request.
func (b *outgoingBody) attach(r *http.Request) {
	r.Body = io.NopCloser(b)
	r.TransferEncoding = nil
	r.Header.Del("Expect")
	r.ContentLength = 0
	for _, piece := range b.pieces {
		r.ContentLength += int64(len(piece))
	}
}

func (b *outgoingBody) Read(p []byte) (n int, err error) {
	for len(b.pieces) > 0 && n < len(p) {
		copied := copy(p[n:], b.pieces[0])
		n += copied
		b.pieces[0] = b.pieces[0][copied:]
		if b.pieces[0] == "" {
			b.pieces = b.pieces[1:]
		}
	}
	if len(b.pieces) == 0 {
		b.pieces = nil
		return n, io.EOF
	}
	return n, nil
}
