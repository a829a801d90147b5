package slim

import (
	"slices"
	"strings"

	"kedge/internal/text"
)

// keepOutputs is how many of the newest outputs always stay whole.
const keepOutputs = 5

// A view is a history at one request. Each of its marks is the index where a part
// of the history begins.
type view struct {
	*history
	strategy string

	unsent   int // The items from here on are new: unseen by the model, or not in the last request.
	newest   int // The newest outputs start here.
	turn     int // The turn in progress starts here.
	recent   int // The recent turns start here.
	favoured int // From here on, the strategy keeps its kind of item.
}

// view sets the marks. lastLength is how many items the thread's last request had, or 0.
func (h *history) view(lastLength int) view {
	rounds := min(h.KeepRounds, len(h.turns))
	v := view{
		history:  h,
		strategy: h.Strategy,
		unsent:   h.seen,
		newest:   fromEnd(h.outputs, keepOutputs),
		turn:     fromEnd(h.turns, 1),
		recent:   fromEnd(h.turns, 1+rounds),
		favoured: fromEnd(h.turns, 1+2*rounds),
	}
	if lastLength > 0 {
		v.unsent = min(h.seen, lastLength)
	}
	if v.strategy == "auto" {
		v.strategy = v.guessStrategy()
	}
	return v
}

// fromEnd returns the nth last index, or 0 if there are fewer.
func fromEnd(indexes []int, n int) int {
	if len(indexes) < n {
		return 0
	}
	return indexes[len(indexes)-n]
}

// isOld reports whether an item may be shortened now. With forced, an output of
// the turn in progress may be.
func (v *view) isOld(i int, forced bool) bool {
	e := &v.entries[i]
	if !e.canShorten || i >= v.seen {
		return false
	}
	if e.Kind == Reply {
		return i < v.recent
	}
	return i < v.newest && (forced || i < v.turn)
}

// isWanted reports whether an old item is better kept. That is the last copy of
// what the model asked for more than once, and what the strategy keeps longer.
func (v *view) isWanted(i int) bool {
	e := &v.entries[i]
	switch {
	case e.repeatedLater:
		return false
	case e.repeatsEarlier:
		return true
	case i < v.favoured:
		return false
	}
	switch v.strategy {
	case "feature":
		return e.Kind == Reply
	case "refactor":
		return e.Kind == Output && len(e.summarize().files) > 0
	case "debug":
		return e.Kind == Output && e.summarize().failed
	}
	return false
}

// pick returns the items that a batch would shorten, and about how many tokens that
// would save. With forced it takes all that it may.
func (v *view) pick(forced bool) (batch []int, saving int) {
	end := v.unsent
	if !forced {
		end = min(end, v.turn)
	}
	for _, i := range v.candidates {
		if i >= end {
			break
		}
		if v.isOld(i, forced) && (forced || !v.isWanted(i)) {
			batch = append(batch, i)
			saving += tokens(v.entries[i].Text) - stubTokens
		}
	}
	return batch, saving
}

// guessStrategy names the strategy that the latest telling prompt calls for, or "".
func (v *view) guessStrategy() string {
	for _, i := range slices.Backward(v.prompts) {
		if i < v.recent {
			break
		}
		opening := " " + strings.ToLower(text.Head(v.entries[i].Text, 400))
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

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
