package mcp

import (
	"context"
	"fmt"
	"unicode/utf8"

	"kedge/internal/host"
)

type recallInput struct {
	ID     string `json:"id" doc:"the id after the word recall in the mark"`
	Offset int    `json:"offset" doc:"where to go on in a long text, as the last part said"`
}

func recallTool() tool {
	return withHandler((*call).recall, tool{
		Name:        host.RecallTool,
		Title:       "Recall shortened text",
		Description: "Return the whole text of a tool output or reply that kedge cut from this conversation's history.",
		Annotations: readOnly(),
	})
}

func (c *call) recall(_ context.Context, in recallInput) (string, error) {
	if c.caller.Session == "" {
		return "", errNoConversation
	}
	text, err := c.store.Original(c.caller.Session, in.ID)
	if err != nil {
		return "", err
	}
	if in.Offset < 0 || in.Offset >= len(text) || !utf8.RuneStart(text[in.Offset]) {
		return "", fmt.Errorf("no part starts at offset %d; leave it out to start over", in.Offset)
	}
	end := in.Offset + c.host.ResultLimit*3/4 // Code mode prints the result as JSON, which is longer.
	if end >= len(text) {
		return text[in.Offset:], nil
	}
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return fmt.Sprintf("%s\n[%d more bytes: recall again with offset %d]", text[in.Offset:end], len(text)-end, end), nil
}
