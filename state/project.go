package state

import (
	"errors"
	"path/filepath"

	bolt "go.etcd.io/bbolt"

	"kedge/internal/anchor"
	"kedge/internal/project"
)

// projectsFolder has a folder for each project. Nothing in it is ever pruned.
const projectsFolder = "projects"

// A project's rules have a file to themselves, which exists only once the user
// has pinned one. Until then an event pays one failed stat for them.
const (
	pinsFile   = "rules.db"
	pinsBucket = "project"
	pinsKey    = "rules"
)

// errNoProject is the error for a conversation whose host never named a folder.
var errNoProject = errors.New("kedge does not know which folder this conversation is in")

// storedPins is the one record in a project's pinsFile.
//
//easyjson:json
type storedPins struct {
	Root string `json:"root"` // tells someone who reads the store whose rules these are
	anchor.ProjectPins
}

func (p *storedPins) load(tx *bolt.Tx) error {
	data, err := mainRecord(tx, pinsBucket, pinsKey)
	if data == nil || err != nil {
		return err
	}
	return decode(data, p)
}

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

// ProjectPins returns the rules that the user has pinned for the project at root.
func (s *Store) ProjectPins(root string) ([]anchor.Item, error) {
	if root == "" {
		return nil, nil
	}
	var stored storedPins
	err := s.view(filepath.Join(s.Dir, projectFolder(root), pinsFile), stored.load)
	return stored.Rules, err
}

// updateProjectPins applies change to a project's rules as one atomic step.
func (s *Store) updateProjectPins(root string, change func(*anchor.ProjectPins) error) error {
	if root == "" {
		return errNoProject
	}
	return s.update(filepath.Join(s.Dir, projectFolder(root), pinsFile), func(tx *bolt.Tx) error {
		stored := storedPins{Root: root}
		if err := stored.load(tx); err != nil {
			return err
		}
		if err := change(&stored.ProjectPins); err != nil {
			return err
		}
		return put(tx, pinsBucket, pinsKey, stored)
	})
}

// PinForProject adds a rule to the project at root, and returns it.
func (s *Store) PinForProject(root, words string) (rule anchor.Item, err error) {
	err = s.updateProjectPins(root, func(pins *anchor.ProjectPins) error {
		rule, err = pins.Add(words)
		return err
	})
	return rule, err
}

// DropFromProject removes the rule with this ID from the project at root.
func (s *Store) DropFromProject(root, id string) error {
	return s.updateProjectPins(root, func(pins *anchor.ProjectPins) error {
		pins.Remove(id)
		return nil
	})
}

// MoveTo puts a conversation in the project that the folder dir belongs to.
func (s *Store) MoveTo(c *Session, dir string) {
	c.Project = dir
	c.Root = project.Root(dir)
	s.addProjectPins(c)
}

// addProjectPins gives a conversation its project's rules as they are now. If
// they cannot be read, the conversation's own rules must still go out, so the
// cause is left for doctor.
func (s *Store) addProjectPins(c *Session) {
	rules, err := s.ProjectPins(c.ProjectRoot())
	if err != nil {
		s.RecordFault("project rules", err)
	}
	c.Anchor.ProjectPins = rules
}

// addProjectPinsToAll is addProjectPins for a list. It reads each project's rules once.
func (s *Store) addProjectPinsToAll(sessions []*Session) {
	byRoot := make(map[string][]anchor.Item)
	for _, c := range sessions {
		root := c.ProjectRoot()
		if rules, ok := byRoot[root]; ok {
			c.Anchor.ProjectPins = rules
			continue
		}
		s.addProjectPins(c)
		byRoot[root] = c.Anchor.ProjectPins
	}
}
