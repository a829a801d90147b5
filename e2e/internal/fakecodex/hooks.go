package main

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"kedge/internal/confedit"
	"kedge/internal/config"
)

// listsHooks reports whether the test wants an app-server that answers hooks/list.
func listsHooks() bool { return os.Getenv("FAKE_CODEX_LISTS_HOOKS") != "" }

// serveHooks answers every request with the user's hooks, as hooks/list gives them.
func serveHooks() {
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		if id := gjson.Get(requests.Text(), "id"); id.Exists() {
			result := map[string]any{"data": []any{map[string]any{"hooks": listHooks()}}}
			check(json.NewEncoder(os.Stdout).Encode(map[string]any{"id": id.Value(), "result": result}))
		}
	}
}

// listHooks takes a hook for trusted if config.toml has the hash of its text under its position.
func listHooks() []map[string]any {
	path := filepath.Join(config.CodexHome(), "hooks.json")
	settings := must(confedit.Parse(confedit.TOML{}, must(os.ReadFile(filepath.Join(config.CodexHome(), "config.toml")))))
	wordStart := regexp.MustCompile(`\B[A-Z]`)
	var listed []map[string]any
	for event, groups := range gjson.GetBytes(must(os.ReadFile(path)), "hooks").ForEach {
		for g, group := range groups.Array() {
			for h, hook := range group.Get("hooks").Array() {
				key := fmt.Sprintf("%s:%s:%d:%d", path, strings.ToLower(wordStart.ReplaceAllString(event.Str, "_$0")), g, h)
				hash := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(hook.Get("@ugly").Raw)))
				status := "untrusted"
				if confedit.Find[string](settings.Tree, "hooks", "state", key, "trusted_hash") == hash {
					status = "trusted"
				}
				listed = append(listed, map[string]any{
					"key": key, "currentHash": hash, "trustStatus": status, "enabled": true,
					"eventName": event.Str, "source": "user", "sourcePath": path,
					"command": hook.Get("command").Str, "server": hook.Get("server").Str, "tool": hook.Get("tool").Str,
				})
			}
		}
	}
	return listed
}
