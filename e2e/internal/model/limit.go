package model

import (
	"io"
	"net/http"
)

// UsageLimit is a reply that says that the account has used up its allowance.
func UsageLimit() Reply { return Reply{OverLimit: true} }

// refuseOverLimit writes a refusal that both hosts take as final. Codex goes by
// the error's type, and Claude Code by the headers.
func refuseOverLimit(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Anthropic-Ratelimit-Unified-Status", "rejected")
	w.Header().Set("X-Should-Retry", "false")
	w.WriteHeader(http.StatusTooManyRequests)
	_, _ = io.WriteString(w, `{"type":"error","error":{"type":"usage_limit_reached","message":"The usage limit has been reached"}}`)
}
