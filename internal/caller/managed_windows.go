package caller

import "golang.org/x/sys/windows/registry"

const managedFolder = `C:\Program Files\ClaudeCode`

// systemPolicies returns the managed settings in the registry, as JSON.
func systemPolicies() []string {
	var documents []string
	for _, hive := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		key, err := registry.OpenKey(hive, `SOFTWARE\Policies\ClaudeCode`, registry.QUERY_VALUE)
		if err != nil {
			continue
		}
		if document, _, err := key.GetStringValue("Settings"); err == nil {
			documents = append(documents, document)
		}
		key.Close()
	}
	return documents
}
