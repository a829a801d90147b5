package text

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder follows a byte order mark, of UTF-8 or UTF-16, and drops it. Bytes
// without one pass unchanged.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Decode returns a file's bytes as UTF-8. Notepad and PowerShell often save
// text with a byte order mark, or as UTF-16.
func Decode(data []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(decoder(), data)
	return decoded, err
}

// NewReader is [Decode] for a stream.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }
