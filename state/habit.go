package state

import (
	"path/filepath"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// A project counts the conversations in which the user states each rule, so that
// kedge can offer to keep a rule that the user keeps repeating. The count
// outlives the conversations, so it holds hashes and none of the user's words.
const (
	habitsFile   = "habits.db"
	habitsBucket = "project"
	habitsKey    = "habits"

	maxHabits = 200 // The rule that was stated longest ago is forgotten first.
	// habitAfter is in how many conversations a rule must be stated to be a habit.
	habitAfter = 3
)

// A habit is one rule, and the conversations in which it was stated, up to habitAfter.
type habit struct {
	Rule          string   `json:"rule"`
	Conversations []string `json:"conversations"`
}

type habits []habit

// count notes that a conversation has stated a rule. It reports whether that
// is news, and whether it is what made the rule a habit.
func (list *habits) count(rule, conversation string) (isNews, becameHabit bool) {
	stated := habit{Rule: Hash(rule)}
	conversation = Hash(conversation)
	i := slices.IndexFunc(*list, func(h habit) bool { return h.Rule == stated.Rule })
	if i >= 0 {
		stated = (*list)[i]
		if len(stated.Conversations) >= habitAfter || slices.Contains(stated.Conversations, conversation) {
			return false, false
		}
		*list = slices.Delete(*list, i, i+1)
	}
	stated.Conversations = append(stated.Conversations, conversation)
	*list = append(*list, stated)
	*list = (*list)[max(0, len(*list)-maxHabits):]
	return true, len(stated.Conversations) == habitAfter
}

// CountRules notes that the user has stated some rules in conversation c. Equal
// rules must be given as equal texts. It returns the rules for which c is the
// third conversation of the project to state them, which happens once to each.
func (s *Store) CountRules(c *Session, rules []string) (third []string, err error) {
	if c.Root == "" || len(rules) == 0 {
		return nil, nil
	}
	err = s.update(filepath.Join(s.Dir, projectFolder(c.Root), habitsFile), func(tx *bolt.Tx) error {
		var list habits
		if _, err := get(tx, habitsBucket, habitsKey, &list); err != nil {
			return err
		}
		third = nil
		changed := false
		for _, rule := range rules {
			isNews, becameHabit := list.count(rule, c.ID)
			changed = changed || isNews
			if becameHabit {
				third = append(third, rule)
			}
		}
		if !changed {
			return ErrUnchanged
		}
		return put(tx, habitsBucket, habitsKey, list)
	})
	return third, err
}
