// Package plugin is kedge's plugin for Claude Code and Codex, and its bundle for
// dsh. The hosts install it from this folder; the installer takes its parts from Files.
//
// The files that list hooks, .mcp.json and the manifest for Codex are generated:
// `go test ./internal/install -update`.
package plugin

import (
	"embed"

	"github.com/tidwall/gjson"
)

// Files holds what the installer needs of the plugin.
//
//go:embed skills agents hooks/codex.json dsh/*.js dsh/*.json dsh/*.yml
var Files embed.FS

//go:embed .claude-plugin/plugin.json
var manifest string

// Version is kedge's version. The plugin's manifest is the one place that states it.
func Version() string { return gjson.Get(manifest, "version").Str }
