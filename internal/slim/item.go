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
	Raw    string // the item as JSON
	Text   string // the text of a message or an output
	Tokens int    // an estimate

	answers string // the id of the call that an output belongs to
	calls   []call
	id      string

	// Raw[start:end] holds Text. If Text cannot be replaced, end is 0.
	start, end int
	// partType is the type of the parts, if Raw holds Text as an array of them.
	partType string
}

// mediaTokens stands for an image or file, whose size in bytes says nothing.
const mediaTokens = 1000

// tokens estimates as Codex does, which is also near the mark for Chinese.
func tokens(text string) int { return (len(text) + 3) / 4 }

// ParseItem reads one item from a valid JSON object. It passes over the JSON once.
func ParseItem(raw string) Item {
	it := Item{Raw: raw}
	var typ, role string
	var own call
	var content, output gjson.Result
	for key, value := range gjson.Parse(raw).ForEach {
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
			it.calls = chatCalls(value)
			it.Tokens += tokens(value.Raw)
		case "tools", "summary", "encrypted_content", "reasoning_content":
			it.Tokens += tokens(value.Raw)
		}
	}
	it.Kind = kindOf(typ, role)
	if output.Exists() && role == "" {
		content = output
	}
	it.readContent(content)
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

// chatCalls reads the calls of a message in Chat Completions.
func chatCalls(list gjson.Result) (calls []call) {
	for _, c := range list.ForEach {
		calls = append(calls, call{id: c.Get("id").Str, tool: c.Get("function.name").Str, input: c.Get("function.arguments").Str})
	}
	return calls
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
	case "function_call", "custom_tool_call", "local_shell_call":
		return Call
	case "reasoning":
		return Reasoning
	}
	return Unknown
}

// fromClient reports whether a user message is one that Codex writes itself, even in
// the middle of a turn: a tagged notice, AGENTS.md, or the summary of a compaction.
func fromClient(message string) bool {
	message = strings.TrimSpace(message)
	isTagged := strings.HasPrefix(message, "<") && strings.HasSuffix(message, ">")
	return isTagged ||
		strings.HasPrefix(message, "# AGENTS.md instructions") ||
		strings.HasPrefix(message, "Another language model started to solve this problem")
}

// readContent takes the item's text from a string or an array of parts. Content that
// is not all text cannot be replaced, since only text can be recalled.
func (it *Item) readContent(content gjson.Result) {
	allText := content.Type == gjson.String || content.IsArray()
	it.Text = content.Str
	if content.IsArray() {
		var texts []string
		for _, part := range content.ForEach {
			switch typ := part.Get("type").Str; typ {
			case "text", "input_text", "output_text":
				texts = append(texts, part.Get("text").Str)
				it.partType = typ
			default:
				it.Tokens += min(tokens(part.Raw), mediaTokens)
				allText = false
			}
		}
		it.Text = strings.Join(texts, "\n")
	}
	it.Tokens += tokens(it.Text)
	if allText {
		it.start = content.Index
		it.end = content.Index + len(content.Raw)
	}
}

func (it *Item) replaceable() bool { return it.end > 0 }

// ID names the item by its text.
func (it *Item) ID() string {
	if it.id == "" {
		sum := sha256.Sum256([]byte(it.Text))
		it.id = hex.EncodeToString(sum[:5])
	}
	return it.id
}

// withText returns the item as JSON, with text in place of its own.
func (it *Item) withText(text string) string {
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
