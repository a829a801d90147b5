package caller

const managedFolder = "/etc/claude-code"

// systemPolicies returns the managed settings that are not in files. Linux has none.
func systemPolicies() []string { return nil }
