// Package config holds kedge's settings and knows where its files live.
//
// Settings come in layers, each overriding the one before: defaults, the user's
// config.toml, the project's .kedge.toml, and KEDGE_<SECTION>_<KEY> variables.
// A layer with a mistake in it is left out whole and reported as a Problem.
// A project file arrives with a clone, so it can set very little.
package config

import "time"

// Settings are the values in force. docs/settings.md describes each.
type Settings struct {
	Reminder Reminder
	Anchor   Anchor
	Guard    Guard
	Codex    Codex
	Review   Review
	Proxy    Proxy

	// Problems has one entry for each layer that was left out.
	Problems []Problem

	origins []origin // in the order in which they were set
}

// Reminder is the [reminder] section.
type Reminder struct {
	Enabled bool
	Keyword string
}

// Anchor is the [anchor] section.
type Anchor struct {
	Enabled      bool
	Rules        []string
	ProjectRules []string // anchor.rules of the project's file, which add to the user's
	AutoExtract  bool
	MaxTokens    int
	RecordTokens int
	EveryPrompts int           // 0: never
	Refresh      time.Duration // 0: never
}

// Guard is the [guard] section.
type Guard struct {
	Enabled bool
}

// Codex is the [codex] section.
type Codex struct {
	Backend          string
	Distro           string
	Bin              string
	Timeout          time.Duration
	SkipGitRepoCheck bool
	WriteSandbox     string
	MaxJobs          int
}

// Review is the [review] section.
type Review struct {
	OnStop   bool
	OnPlan   bool
	MaxSteps int
}

// Proxy is the [proxy] section.
type Proxy struct {
	Listen           string
	Upstream         string // "": Codex's own
	Strategy         string
	KeepRecentRounds int
	MaxHistoryTokens int // 0: no cap
	ContextWindow    int
	CacheTTL         time.Duration
	Slim             bool
	Normalize        bool
	FieldOrder       []string
	Temperature      string // a JSON number; "": none is added
	MaxOutputTokens  int    // 0: none is added
	LogBodies        bool
}

// GuardIsOn reports whether rules are enforced. The guard takes its rules from the anchor, so it needs both.
func (s Settings) GuardIsOn() bool { return s.Guard.Enabled && s.Anchor.Enabled }

// Defaults returns the settings of a user who has set nothing.
func Defaults() Settings {
	return Settings{
		Reminder: Reminder{Enabled: true, Keyword: "codex"},
		Anchor: Anchor{
			Enabled:      true,
			AutoExtract:  true,
			MaxTokens:    400,
			RecordTokens: 1500,
			EveryPrompts: 10,
			Refresh:      10 * time.Minute,
		},
		Guard: Guard{Enabled: true},
		Codex: Codex{
			Backend:          "auto",
			Bin:              "codex",
			Timeout:          30 * time.Minute,
			SkipGitRepoCheck: true,
			WriteSandbox:     "workspace-write",
			MaxJobs:          6,
		},
		Review: Review{MaxSteps: 20},
		Proxy: Proxy{
			Listen:           "127.0.0.1:8787",
			Strategy:         "auto",
			KeepRecentRounds: 3,
			ContextWindow:    272_000,
			CacheTTL:         time.Hour,
			Slim:             true,
			Normalize:        true,
			FieldOrder:       []string{"model", "stream", "service_tier", "instructions", "tools", "input", "messages"},
		},
	}
}

// keys lists every setting, bound to its field in s.
func (s *Settings) keys() []key {
	return []key{
		boolean("reminder.enabled", &s.Reminder.Enabled),
		checkedText("reminder.keyword", &s.Reminder.Keyword, checkKeyword),
		boolean("anchor.enabled", &s.Anchor.Enabled),
		list("anchor.rules", &s.Anchor.Rules),
		boolean("anchor.auto_extract", &s.Anchor.AutoExtract),
		number("anchor.max_tokens", &s.Anchor.MaxTokens, 1),
		number("anchor.record_tokens", &s.Anchor.RecordTokens, 0),
		number("anchor.every_prompts", &s.Anchor.EveryPrompts, 0),
		duration("anchor.refresh", &s.Anchor.Refresh, 0),
		boolean("guard.enabled", &s.Guard.Enabled),
		choice("codex.backend", &s.Codex.Backend, "auto", "wsl", "local"),
		checkedText("codex.distro", &s.Codex.Distro, checkDistro),
		checkedText("codex.bin", &s.Codex.Bin, checkNotEmpty),
		duration("codex.timeout", &s.Codex.Timeout, time.Millisecond),
		boolean("codex.skip_git_repo_check", &s.Codex.SkipGitRepoCheck),
		choice("codex.write_sandbox", &s.Codex.WriteSandbox, "workspace-write", "danger-full-access"),
		number("codex.max_jobs", &s.Codex.MaxJobs, 1),
		boolean("review.on_stop", &s.Review.OnStop),
		boolean("review.on_plan", &s.Review.OnPlan),
		number("review.max_steps", &s.Review.MaxSteps, 1),
		checkedText("proxy.listen", &s.Proxy.Listen, checkNotEmpty),
		checkedText("proxy.upstream", &s.Proxy.Upstream, checkURL),
		choice("proxy.strategy", &s.Proxy.Strategy, "auto", "refactor", "debug", "feature"),
		number("proxy.keep_recent_rounds", &s.Proxy.KeepRecentRounds, 1),
		number("proxy.max_history_tokens", &s.Proxy.MaxHistoryTokens, 0),
		number("proxy.context_window", &s.Proxy.ContextWindow, 1),
		duration("proxy.cache_ttl", &s.Proxy.CacheTTL, time.Millisecond),
		boolean("proxy.slim", &s.Proxy.Slim),
		boolean("proxy.normalize", &s.Proxy.Normalize),
		list("proxy.field_order", &s.Proxy.FieldOrder),
		scalar("proxy.temperature", &s.Proxy.Temperature, parseTemperature),
		number("proxy.max_output_tokens", &s.Proxy.MaxOutputTokens, 0),
		boolean("proxy.log_bodies", &s.Proxy.LogBodies),
	}
}
