package slim

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestParseLeavesAloneWhatItDoesNotUnderstand(t *testing.T) {
	for _, body := range []string{
		``, `[]`, `{}`, `{"input":[}`, `{"input":7}`, `{"input":["text"]}`, `{"input":[],"input":[]}`, `{"messages":[]}`,
		`{"input":[]} {}`, `{"input":` + strings.Repeat("[", 20<<20), `{"input":[` + strings.Repeat("{},", maxItems) + `{}]}`,
	} {
		if _, ok := Parse(Responses, body); ok {
			t.Errorf("%.40s was understood", body)
		}
	}
	for _, body := range []string{`{"input":"hello"}`, `{"previous_response_id":"r","input":[{"role":"user","content":"more"}]}`} {
		if r, ok := Parse(Responses, body); !ok || r.History != nil {
			t.Errorf("%s: %v, %v", body, r, ok)
		}
	}
}

func TestEncodeOrdersFieldsAndKeepsValues(t *testing.T) {
	r, _ := Parse(Chat,
		` {"z":1e400, "messages":[ {"role":"user", "content":"\u00e9"} ],"max_tokens":null,"a":{"y":1, "x":2},"model":"m"}`)
	r.SetDefault("0.2", "temperature")
	r.SetDefault("100", "max_completion_tokens", "max_tokens")
	r.Sort([]string{"model", "absent", "messages"})
	const want = `{"model":"m","messages":[ {"role":"user", "content":"é\n\nnote"} ],` +
		`"a":{"y":1, "x":2},"max_tokens":null,"temperature":0.2,"z":1e400}`
	if got := strings.Join(r.Encode(nil, map[int]string{0: "note"}), ""); got != want {
		t.Error(got)
	}
}

func TestNoteJoinsAMessageOfParts(t *testing.T) {
	r, _ := Parse(Chat, `{"messages":[{"role":"user","content":[{"type":"image_url"}]}]}`)
	const want = `{"messages":[{"role":"user","content":[{"type":"image_url"},{"type":"text","text":"note"}]}]}`
	if got := strings.Join(r.Encode(nil, map[int]string{0: "note"}), ""); got != want {
		t.Error(got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"input":[{"role":"assistant","content":[{"type":"output_text","text":"a"}]} , {"type":"function_call_output","output":"b"}]}`)
	f.Add(` { "input" : [ { "role" : "tool" , "content" : "{" , "tool_calls" : [ 1 ] } ] , "\ud800" : 1 } `)
	f.Fuzz(func(t *testing.T, body string) {
		r, ok := Parse(Responses, body)
		if !ok {
			return
		}
		stubs := map[int]Stub{}
		for i, it := range r.History {
			if it.Text != "" && it.end > 0 {
				stubs[i] = Stub{Text: "stub"}
			}
		}
		sent := strings.Join(r.Encode(stubs, nil), "")
		if json.Valid([]byte(body)) && !json.Valid([]byte(sent)) {
			t.Fatalf("not JSON: %s", sent)
		}
		for i, it := range r.History {
			raw := gjson.Get(sent, "input").Array()[i].Raw
			if _, cut := stubs[i]; (cut && ParseItem(raw).Text != "stub") || (!cut && raw != it.Raw) {
				t.Errorf("%s became %s", it.Raw, raw)
			}
		}
	})
}
