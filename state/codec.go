package state

import (
	"encoding/json"

	"github.com/mailru/easyjson"
)

// Records are JSON. encoding/json studies a type the first time that it meets it,
// which would take a tenth of each hook's time. So the types that hooks read and
// write are marked easyjson:json, and their codecs are generated.
//
// Run `go generate ./state` after you change one of them, or any type within it.
// If the old codecs no longer compile, delete state_easyjson.go first. A type that
// embeds a marked one inherits its codec, so mark that too before you store it.

//go:generate go tool easyjson -no_std_marshalers -pkg .

// encode returns v as JSON.
func encode(v any) ([]byte, error) {
	if generated, ok := v.(easyjson.Marshaler); ok {
		return easyjson.Marshal(generated)
	}
	return json.Marshal(v)
}

// decode fills v from JSON. It neither changes data nor keeps any part of it.
func decode(data []byte, v any) error {
	if generated, ok := v.(easyjson.Unmarshaler); ok {
		return easyjson.Unmarshal(data, generated)
	}
	return json.Unmarshal(data, v)
}
