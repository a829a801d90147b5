// Package plugin is kedge's plugin for Claude Code and Codex, and its bundle for
// dsh. The hosts install it from this folder; the installer takes its parts from Files.
//
// hooks/hooks.json and .mcp.json are generated: `go test ./internal/install -update`.
package plugin

import "embed"

// Files holds what the installer needs of the plugin.
//
//go:embed skills agents hooks/hooks.json dsh/*.js dsh/*.json dsh/*.yml
var Files embed.FS
