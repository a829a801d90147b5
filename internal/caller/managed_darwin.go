package caller

import (
	"os/exec"
	"path/filepath"
)

const managedFolder = "/Library/Application Support/ClaudeCode"

// systemPolicies returns the managed settings in configuration profiles, as JSON.
func systemPolicies() []string {
	const (
		profiles = "/Library/Managed Preferences/"
		name     = "com.anthropic.claudecode.plist"
	)
	forMachine, _ := filepath.Glob(profiles + name)
	forUsers, _ := filepath.Glob(profiles + "*/" + name)
	var documents []string
	for _, file := range append(forMachine, forUsers...) {
		if document, err := exec.Command("/usr/bin/plutil", "-convert", "json", "-o", "-", file).Output(); err == nil {
			documents = append(documents, string(document))
		}
	}
	return documents
}
