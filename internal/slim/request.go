package slim

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// An API is a request format, named by the field that holds its history.
type API string

// The formats.
const (
	Responses API = "input"
	Chat      API = "messages"
)

// A body with more than this is not one that a model would take.
const maxFields, maxItems = 1000, 200_000

// A Request is a body taken apart. Its pieces share the body's memory.
type Request struct {
	API API
	// History is empty if the input is a string, or continues one that the server keeps.
	History []Item

	fields []field
}

type field struct {
	name  string
	value gjson.Result
}

// Parse takes a body apart, or reports that it does not understand it.
func Parse(api API, body string) (*Request, bool) {
	if !valid(body) {
		return nil, false
	}
	r, root := &Request{API: api}, gjson.Parse(body)
	ok := root.IsObject()
	root.ForEach(func(key, value gjson.Result) bool {
		ok = ok && len(r.fields) < maxFields && !r.Get(key.Str).Exists()
		r.fields = append(r.fields, field{key.Str, value})
		return ok
	})
	history := r.Get(string(api))
	if !ok || !history.IsArray() {
		return r, ok && api == Responses && history.Type == gjson.String
	}
	if r.Get("previous_response_id").Type != gjson.Null || r.Get("conversation").Type != gjson.Null {
		return r, true
	}
	history.ForEach(func(_, item gjson.Result) bool {
		if ok = item.IsObject() && len(r.History) < maxItems; ok {
			r.History = append(r.History, ParseItem(item.Raw))
		}
		return ok
	})
	return r, ok
}

// valid takes gjson's check where it is safe. That is thrice as quick, but
// recurses without a limit.
func valid(body string) bool {
	if strings.Count(body, "[")+strings.Count(body, "{") < 100_000 {
		return gjson.Valid(body)
	}
	return json.Valid([]byte(body))
}

// Get returns a top-level field.
func (r *Request) Get(name string) gjson.Result {
	for _, f := range r.fields {
		if f.name == name {
			return f.value
		}
	}
	return gjson.Result{}
}

// Default adds a field whose value is the JSON raw, unless the request has it
// under that name or an alias.
func (r *Request) Default(raw, name string, aliases ...string) {
	if !slices.ContainsFunc(append(aliases, name), func(name string) bool { return r.Get(name).Exists() }) {
		r.fields = append(r.fields, field{name, gjson.Parse(raw)})
	}
}

// Sort puts the top-level fields in the given order, and the rest after them by name.
func (r *Request) Sort(order []string) {
	rank := func(f field) uint { return uint(slices.Index(order, f.name)) } // -1 sorts last
	slices.SortFunc(r.fields, func(a, b field) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.name, b.name))
	})
}

// Encode returns the body in pieces. stubs replace the text of items, and each
// note follows its item as a message from the developer. Both go by index.
func (r *Request) Encode(stubs map[int]Stub, notes map[int]string) []string {
	pieces := make([]string, 0, 2*(len(r.fields)+len(r.History))+2)
	before := "{"
	for _, f := range r.fields {
		pieces, before = append(pieces, before+quote(f.name)+":"), ","
		if f.name == string(r.API) && len(stubs)+len(notes) > 0 {
			pieces = r.appendHistory(pieces, stubs, notes)
		} else {
			pieces = append(pieces, f.value.Raw)
		}
	}
	return append(pieces, "}")
}

func (r *Request) appendHistory(pieces []string, stubs map[int]Stub, notes map[int]string) []string {
	// What lies between the items is copied too, so that no byte before an edit moves.
	rest := r.Get(string(r.API)).Raw
	for i, it := range r.History {
		gap := strings.IndexByte(rest, '{')
		raw := it.Raw
		if stub, ok := stubs[i]; ok {
			raw = it.with(stub.Text)
		}
		pieces, rest = append(pieces, rest[:gap], raw), rest[gap+len(it.Raw):]
		if note, ok := notes[i]; ok {
			pieces = append(pieces, ",", r.message(note))
		}
	}
	return append(pieces, rest)
}

func (r *Request) message(text string) string {
	if r.API == Chat {
		return `{"role":"system","content":` + quote(text) + `}` // many servers know no "developer"
	}
	return `{"type":"message","role":"developer","content":[{"type":"input_text","text":` + quote(text) + `}]}`
}
