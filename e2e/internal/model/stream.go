package model

import (
	"cmp"
	"fmt"
	"io"
)

type object = map[string]any

func (r Reply) tokens() int { return cmp.Or(r.Tokens, 100) }

// event writes one server-sent event.
func event(w io.Writer, kind string, data object) {
	data["type"] = kind
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(data))
}

// streamResponse writes a reply in the Responses API.
func streamResponse(w io.Writer, id string, r Reply) {
	item := object{"call_id": "call_" + id, "name": r.Tool}
	if r.Namespace != "" {
		item["namespace"] = r.Namespace
	}
	switch input := r.Input.(type) {
	case nil:
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.Text}}}
	case string:
		item["type"] = "custom_tool_call"
		item["input"] = input
	default:
		item["type"] = "function_call"
		item["arguments"] = encode(input)
	}
	usage := object{"input_tokens": r.tokens(), "output_tokens": 1, "total_tokens": r.tokens() + 1}
	event(w, "response.created", object{"response": object{"id": "resp_" + id}})
	event(w, "response.output_item.done", object{"item": item})
	event(w, "response.completed", object{"response": object{"id": "resp_" + id, "usage": usage}})
}

// streamMessage writes a reply in the Messages API.
func streamMessage(w io.Writer, id string, r Reply) {
	usage := object{"input_tokens": r.tokens(), "output_tokens": 1}
	event(w, "message_start", object{"message": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage,
	}})
	stop := "end_turn"
	if r.Tool == "" {
		streamBlock(w, 0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.Text})
	} else {
		stop = "tool_use"
		for i := range max(r.Times, 1) {
			block := object{"type": "tool_use", "id": fmt.Sprintf("toolu_%s_%d", id, i), "name": r.Tool, "input": object{}}
			streamBlock(w, i, block, object{"type": "input_json_delta", "partial_json": encode(r.Input)})
		}
	}
	event(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	event(w, "message_stop", object{})
}

// streamBlock writes one block of a message.
func streamBlock(w io.Writer, index int, block, delta object) {
	event(w, "content_block_start", object{"index": index, "content_block": block})
	event(w, "content_block_delta", object{"index": index, "delta": delta})
	event(w, "content_block_stop", object{"index": index})
}

// streamCompletion writes a reply in the Chat Completions API.
func streamCompletion(w io.Writer, id string, r Reply) {
	delta := object{"role": "assistant", "content": r.Text}
	stop := "stop"
	if r.Tool != "" {
		function := object{"name": r.Tool, "arguments": encode(r.Input)}
		delta["tool_calls"] = []object{{"index": 0, "id": "call_" + id, "type": "function", "function": function}}
		stop = "tool_calls"
	}
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", encode(object{
		"id":      "chat_" + id,
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": stop}},
		"usage":   object{"prompt_tokens": r.tokens(), "completion_tokens": 1, "total_tokens": r.tokens() + 1},
	}))
}
