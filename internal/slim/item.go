package slim

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// A Kind is the part that an item plays in a history.
type Kind uint8

// The kinds. Only a Reply or an Output is ever shortened.
const (
	Unknown   Kind = iota
	Context        // from the system, the developer or the client itself
	Prompt         // the user's message, which starts a turn
	Output         // of a tool
	Reply          // the model's message
	Call           // of a tool
	Reasoning      // the model's
)

func (k Kind) String() string {
	return [...]string{"unknown", "context", "prompt", "output", "reply", "call", "reasoning"}[k]
}

// FromModel reports whether the model wrote the item, and so had seen all before it.
func (k Kind) FromModel() bool { return k >= Reply }

// An Item is one entry of a Responses input, or one Chat Completions message.
type Item struct {
	Kind   Kind
	Raw    string // as JSON
	Text   string // of a message or an output
	Tokens int    // an estimate

	answers string // the id of the call that an output belongs to
	calls   []call
	id      string

	// Where Text stands in Raw. end is 0 if it cannot be replaced.
	start, end int
	partType   string // if it stands there as an array of parts
}

type call struct{ id, tool, input string }

// mediaTokens stands for an image or file, whose size in bytes says nothing.
const mediaTokens = 1000

// tokens estimates as Codex does, which is also near the mark for Chinese.
func tokens(text string) int { return (len(text) + 3) / 4 }

// ParseItem reads one item from a valid JSON object.
func ParseItem(raw string) Item {
	it := Item{Raw: raw}
	var typ, role string
	var own call
	var content, output gjson.Result
	gjson.Parse(raw).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			typ = value.Str
		case "role":
			role = value.Str
		case "call_id", "tool_call_id":
			own.id = value.Str
		case "name":
			own.tool = value.Str
		case "content":
			content = value
		case "output":
			output = value
		case "arguments", "input":
			own.input = value.Str
			it.Tokens += tokens(value.Str)
		case "tool_calls":
			value.ForEach(func(_, c gjson.Result) bool {
				it.calls = append(it.calls, call{c.Get("id").Str, c.Get("function.name").Str, c.Get("function.arguments").Str})
				return true
			})
			fallthrough
		case "tools", "summary", "encrypted_content", "reasoning_content":
			it.Tokens += tokens(value.Raw)
		}
		return true
	})
	it.Kind = kindOf(typ, role)
	if output.Exists() && role == "" {
		content = output
	}
	it.read(content)
	switch {
	case it.Kind == Call:
		it.calls = []call{own}
	case it.Kind == Output:
		it.answers = own.id
	case it.Kind == Prompt && fromClient(it.Text):
		it.Kind = Context
	}
	return it
}

func kindOf(typ, role string) Kind {
	if typ == "" || typ == "message" {
		typ = "role " + role
	}
	switch typ {
	case "role system", "role developer":
		return Context
	case "role user":
		return Prompt
	case "role assistant":
		return Reply
	case "role tool", "function_call_output", "custom_tool_call_output":
		return Output
	case "function_call", "custom_tool_call":
		return Call
	case "reasoning":
		return Reasoning
	}
	return Unknown
}

// fromClient tells the user messages that Codex writes itself, also in the
// middle of a turn: tagged notices, AGENTS.md and a compaction's summary.
func fromClient(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") ||
		strings.HasPrefix(text, "# AGENTS.md instructions") ||
		strings.HasPrefix(text, "Another language model started to solve this problem")
}

// read takes the item's text from a string or an array of parts. Only what is
// all text can be replaced, since only text can be recalled.
func (it *Item) read(content gjson.Result) {
	replaceable := content.Type == gjson.String || content.IsArray()
	it.Text = content.Str
	if content.IsArray() {
		var texts []string
		content.ForEach(func(_, part gjson.Result) bool {
			switch typ := part.Get("type").Str; typ {
			case "text", "input_text", "output_text":
				texts, it.partType = append(texts, part.Get("text").Str), typ
			default:
				it.Tokens += min(tokens(part.Raw), mediaTokens)
				replaceable = false
			}
			return true
		})
		it.Text = strings.Join(texts, "\n")
	}
	it.Tokens += tokens(it.Text)
	if replaceable {
		it.start, it.end = content.Index, content.Index+len(content.Raw)
	}
}

// ID names the item by what it says.
func (it *Item) ID() string {
	if it.id == "" {
		sum := sha256.Sum256([]byte(it.Text))
		it.id = hex.EncodeToString(sum[:5])
	}
	return it.id
}

// with returns the item as JSON, with text in place of its own.
func (it *Item) with(text string) string {
	content := quote(text)
	if it.partType != "" {
		content = `[{"type":"` + it.partType + `","text":` + content + `}]`
	}
	return it.Raw[:it.start] + content + it.Raw[it.end:]
}

func quote(text string) string {
	// Bad UTF-8 is mended first, or the text would encode differently once it has been stored.
	quoted, _ := json.Marshal(string([]rune(text)))
	return string(quoted)
}
