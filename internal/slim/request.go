package slim

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// An API is a request format, named by the field that holds its history.
type API string

// The formats.
const (
	Responses API = "input"
	Chat      API = "messages"
)

// A body with more than this is not one that a model would take.
const (
	maxFields = 1000
	maxItems  = 200_000
)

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
	if !isValidJSON(body) {
		return nil, false
	}
	root := gjson.Parse(body)
	if !root.IsObject() {
		return nil, false
	}
	r := &Request{API: api}
	for key, value := range root.ForEach {
		if len(r.fields) == maxFields || r.Get(key.Str).Exists() {
			return nil, false
		}
		r.fields = append(r.fields, field{key.Str, value})
	}

	history := r.Get(string(api))
	if !history.IsArray() {
		return r, api == Responses && history.Type == gjson.String
	}
	if r.Get("previous_response_id").Type != gjson.Null || r.Get("conversation").Type != gjson.Null {
		return r, true
	}
	for _, item := range history.ForEach {
		if len(r.History) == maxItems || !item.IsObject() {
			return nil, false
		}
		r.History = append(r.History, ParseItem(item.Raw))
	}
	return r, true
}

// isValidJSON uses gjson's check where that is safe. It is three times as quick as
// the standard one, but recurses without a limit.
func isValidJSON(body string) bool {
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

// SetDefault adds a field whose value is the JSON raw, unless the request has it
// under that name or an alias.
func (r *Request) SetDefault(raw, name string, aliases ...string) {
	has := func(name string) bool { return r.Get(name).Exists() }
	if !has(name) && !slices.ContainsFunc(aliases, has) {
		r.fields = append(r.fields, field{name, gjson.Parse(raw)})
	}
}

// Sort puts the top-level fields in the given order, and the rest after them by name.
func (r *Request) Sort(order []string) {
	rank := func(f field) int {
		if i := slices.Index(order, f.name); i >= 0 {
			return i
		}
		return len(order)
	}
	slices.SortFunc(r.fields, func(a, b field) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.name, b.name))
	})
}

// Encode returns the body in pieces. A stub replaces the text of its item, and a
// note follows its item. Both are keyed by the item's index.
func (r *Request) Encode(stubs map[int]Stub, notes map[int]string) []string {
	pieces := make([]string, 0, 2*(len(r.fields)+len(r.History))+2)
	separator := "{"
	for _, f := range r.fields {
		pieces = append(pieces, separator+quote(f.name)+":")
		separator = ","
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
		raw := it.Raw
		if stub, ok := stubs[i]; ok {
			raw = it.withText(stub.Text)
		}
		if note, ok := notes[i]; ok {
			raw = r.withNote(raw, note)
		}
		gap := strings.IndexByte(rest, '{')
		pieces = append(pieces, rest[:gap], raw)
		rest = rest[gap+len(it.Raw):]
	}
	return append(pieces, rest)
}

// withNote returns the JSON of an item and the note that follows it.
func (r *Request) withNote(item, note string) string {
	if r.API == Responses {
		return item + `,{"type":"message","role":"developer","content":[{"type":"input_text","text":` + quote(note) + `}]}`
	}
	// Many chat servers refuse a system message after the first, and two user messages
	// in a row. So the note joins its message. The paths are valid, so sjson cannot fail.
	content := gjson.Get(item, "content")
	if content.IsArray() {
		item, _ = sjson.SetRaw(item, "content.-1", `{"type":"text","text":`+quote(note)+`}`)
	} else {
		item, _ = sjson.SetRaw(item, "content", quote(content.Str+"\n\n"+note))
	}
	return item
}
