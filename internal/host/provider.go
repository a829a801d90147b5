package host

import "strings"

// Provider returns the id of the provider that a Codex conversation uses, or "".
func (t Transcript) Provider() string {
	for row := range t.rows("") { // Only the first row is read.
		return row.Get("payload.model_provider").Str
	}
	return ""
}

// TakesSplitCalls reports whether a model's server accepts a message between a
// call and its output. OpenAI's does. Others, such as DeepSeek's, then refuse the
// thread for good. A provider or model that is "" counts as Codex's default.
func TakesSplitCalls(provider, model string) bool {
	if provider != "" && provider != "openai" {
		return false
	}
	// The built-in provider can be pointed at another server, whose models have other names.
	return model == "" || strings.HasPrefix(model, "gpt-") || strings.HasPrefix(model, "codex-")
}
