package proxy

import (
	"encoding/json"
	"slices"
	"strings"

	"kedge/internal/slim"
	"kedge/state"
)

// maxOtherChats is how many chats a thread remembers beside the latest.
const maxOtherChats = 15

// memory is what the proxy keeps in a [state.Thread].
//
// A thread that its client names is one chat. Any other is known only by its opening
// words, so several chats can share it. Each of those has its own stubs and anchor.
type memory struct {
	chat // the one that sent the latest request
	// Others are the rest, the latest first.
	Others []chat `json:"others,omitempty"`
	// Forgotten is what was saved on chats that no longer fit in Others.
	Forgotten slim.Savings `json:"forgotten,omitzero"`
}

// A chat is one history that only grows.
type chat struct {
	Slim   slim.Memory `json:"slim"`
	Anchor anchoring   `json:"anchor,omitzero"`
	// Length and Digest stand for the messages that its next request will start with.
	Length int    `json:"length,omitempty"`
	Digest string `json:"digest,omitempty"`
}

func memoryOf(t *state.Thread) (m memory, err error) {
	if t.Memory != nil {
		err = json.Unmarshal(t.Memory, &m)
	}
	return m, err
}

// switchTo makes the chat that a history continues the latest one, or begins a new one.
func (m *memory) switchTo(history []slim.Item) {
	ids := settledMessages(history)
	chats := append([]chat{m.chat}, m.Others...)
	best := -1
	for i, c := range chats {
		if c.isContinuedBy(ids) && (best < 0 || c.Length > chats[best].Length) {
			best = i
		}
	}
	m.chat = chat{}
	if best >= 0 {
		m.chat = chats[best]
		chats = slices.Delete(chats, best, best+1)
	}
	m.Length = len(ids)
	m.Digest = digest(ids)

	if len(chats) > maxOtherChats {
		m.Forgotten.Add(chats[maxOtherChats].Slim.Total)
		chats = chats[:maxOtherChats]
	}
	m.Others = chats
}

func (c chat) isContinuedBy(ids []string) bool {
	return c.Length == 0 || (c.Length <= len(ids) && digest(ids[:c.Length]) == c.Digest)
}

// settledMessages returns the ids of the prompts, outputs and replies up to the model's
// last item. Clients often rewrite the rest: their own messages, and the latest prompt.
func settledMessages(history []slim.Item) []string {
	var ids []string
	settled := 0
	for i := range history {
		item := &history[i]
		if item.Kind == slim.Prompt || item.Kind == slim.Output || item.Kind == slim.Reply {
			ids = append(ids, item.ID())
		}
		if item.Kind.FromModel() {
			settled = len(ids)
		}
	}
	return ids[:settled]
}

func digest(ids []string) string { return state.Hash(strings.Join(ids, "")) }

// savings adds up all the thread's chats.
func (m *memory) savings() slim.Savings {
	sum := m.Slim.Total
	for _, c := range m.Others {
		sum.Add(c.Slim.Total)
	}
	sum.Add(m.Forgotten)
	return sum
}
