package state

import (
	"path/filepath"

	"kedge/internal/project"
)

// projectsFolder has a folder for each project. Nothing in it is ever pruned.
const projectsFolder = "projects"

// projectFolder is where the project at root keeps its files, within the store.
func projectFolder(root string) string {
	return filepath.Join(projectsFolder, Hash(project.Key(root)))
}

// ProjectRoot returns the root of the conversation's project, or "" if that is not known.
func (c *Session) ProjectRoot() string {
	if c.Root != "" {
		return c.Root
	}
	return project.Root(c.Project) // Format 1 has no root.
}
