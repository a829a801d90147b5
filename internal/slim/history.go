package slim

import (
	"cmp"
	"slices"
	"strings"
)

const (
	keepOutputs = 5   // the newest
	minBytes    = 200 // a stub of shorter text may be no shorter
)

// A history is a request's items and the marks that decide what may be shortened.
// Each mark is an index: the items from there on are kept.
type history struct {
	Options
	items []Item

	seen     int // not seen by the model
	sent     int // not seen, or not in the last request
	newest   int // the newest outputs
	turn     int // the turn in progress
	recent   int // the recent turns
	favoured int // what the strategy keeps longer

	calls   map[int]call // by the index of the output
	repeats map[int]bool // of outputs that occur more than once: whether this is the last copy
}

// survey sets the marks. sent is the length of the thread's last request, or 0.
func survey(items []Item, sent int, o Options) *history {
	h := &history{Options: o, items: items, calls: map[int]call{}, repeats: map[int]bool{}}
	var turns, outputs []int
	open, copies := map[string]call{}, map[string]int{}
	answered := true // prompts in a row make one turn
	for i, it := range items {
		for _, c := range it.calls {
			open[c.id] = c
		}
		switch {
		case it.Kind.FromModel():
			h.seen, answered = i+1, true
		case it.Kind == Prompt && answered:
			turns, answered = append(turns, i), false
		case it.Kind == Output:
			outputs, h.calls[i] = append(outputs, i), open[it.answers]
			if body := unwrap(it.Text); len(body) >= minBytes {
				if earlier, ok := copies[body]; ok {
					h.repeats[earlier], h.repeats[i] = false, true
				}
				copies[body] = i
			}
		}
	}
	h.sent = min(h.seen, cmp.Or(sent, h.seen))
	rounds := min(o.KeepRounds, len(turns))
	h.newest, h.turn = fromEnd(outputs, keepOutputs), fromEnd(turns, 1)
	h.recent, h.favoured = fromEnd(turns, 1+rounds), fromEnd(turns, 1+2*rounds)
	if o.Strategy == "auto" && len(turns) > 0 {
		h.Strategy = guess(items[h.recent:])
	}
	return h
}

// fromEnd returns the nth last index, or 0 if there are fewer.
func fromEnd(indexes []int, n int) int {
	if len(indexes) < n {
		return 0
	}
	return indexes[len(indexes)-n]
}

// old reports whether an item may be shortened at all. forced gives up the turn in progress.
func (h *history) old(i int, forced bool) bool {
	it := &h.items[i]
	if i >= h.seen || it.end == 0 || len(it.Text) < minBytes {
		return false
	}
	if it.Kind != Output {
		return it.Kind == Reply && i < h.recent
	}
	// The user's words come as outputs too: answers to questions, and goals, which follow no call.
	if it.answers == "" || containsAny(h.calls[i].tool, "user_input", "ask_user", "AskUser") {
		return false
	}
	return i < h.newest && (forced || i < h.turn)
}

// wanted reports whether an old item is better kept: the last copy of what the
// model asked for more than once, or what the strategy keeps longer.
func (h *history) wanted(i int) bool {
	if last, repeated := h.repeats[i]; repeated {
		return last
	}
	if i < h.favoured {
		return false
	}
	it := &h.items[i]
	switch h.Strategy {
	case "feature":
		return it.Kind == Reply
	case "refactor":
		return len(h.calls[i].filesRead()) > 0
	case "debug":
		return it.Kind == Output && conclude(it.Text, h.calls[i]).failed
	}
	return false
}

// guess names the strategy that the latest telling prompt calls for, or "".
func guess(items []Item) string {
	for _, it := range slices.Backward(items) {
		if it.Kind != Prompt {
			continue
		}
		opening := " " + strings.ToLower(it.Text[:min(len(it.Text), 400)])
		switch {
		case containsAny(opening, " refactor", " renam", " restructur", " migrat", "重构", "重命名", "迁移"):
			return "refactor"
		case containsAny(opening, " debug", " fix", " bug", " fail", " crash", " error", " broken", "调试", "修复", "报错", "排查", "失败"):
			return "debug"
		case containsAny(opening, " implement", " feature", " add ", " design", "实现", "新增", "添加", "设计"):
			return "feature"
		}
	}
	return ""
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
