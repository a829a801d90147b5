package state

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"kedge/internal/anchor"
	"kedge/internal/prompt"
)

func say(t *testing.T, s *Store, words string) {
	t.Helper()
	must(t, s.UpdateSession("one", func(c *Session) error {
		c.Anchor.Learn(prompt.Read(words), anchor.Options{Rules: true, Words: true})
		return nil
	}))
}

func withRecord(t *testing.T, s *Store) *Session {
	t.Helper()
	c, err := s.Session("one")
	must(t, err)
	if len(c.Anchor.Record) > 0 {
		t.Error("the record was read unasked")
	}
	must(t, c.LoadRecord())
	if c.Changed() {
		t.Error("reading the record changed the conversation")
	}
	return c
}

func TestRecordIsAddedToAndStaysBounded(t *testing.T) {
	s := newStore(t)
	const prompts = 30
	for i := range prompts {
		say(t, s, fmt.Sprintf("Write page %d. %s", i, strings.Repeat("It is a long story. ", 200)))
	}
	c := withRecord(t, s)
	record := c.Anchor.Record
	if len(record) != prompts || c.RecordSize != record.Size() || record.Size() > anchor.MaxRecordBytes {
		t.Fatalf("%d entries of %d bytes, counted as %d", len(record), record.Size(), c.RecordSize)
	}
	for i, entry := range record {
		if !strings.HasPrefix(entry.Words, fmt.Sprintf("Write page %d.", i)) {
			t.Errorf("entry %d is %.40q", i, entry.Words)
		}
	}
}

func TestClearingTheAnchorRemovesTheRecord(t *testing.T) {
	s := newStore(t)
	say(t, s, "Port the importer")
	must(t, s.UpdateSession("one", func(c *Session) error {
		c.ClearAnchor()
		return nil
	}))
	say(t, s, "Write the changelog")
	if record := withRecord(t, s).Anchor.Record; len(record) != 1 || record[0].Words != "Write the changelog" {
		t.Errorf("the record is %+v", record)
	}
}

func TestADamagedRecordDoesNotCostTheRules(t *testing.T) {
	s := newStore(t)
	say(t, s, "Port the importer\nrule: use tabs")
	say(t, s, "Write the changelog")
	path := s.file(sessionsFolder, "one")
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, bytes.ReplaceAll(data, []byte(`"words":"Port`), []byte(`"words":"Sort`)), 0o600))

	c, err := s.Session("one")
	must(t, err)
	must(t, c.LoadRecord())
	if len(c.Anchor.Record) != 0 || len(c.Anchor.Rules) != 1 {
		t.Errorf("the anchor is %+v", c.Anchor)
	}
}

func TestFormat1KeepsItsGuessedTaskAndRules(t *testing.T) {
	s := newStore(t)
	must(t, os.CopyFS(s.Dir, os.DirFS("testdata/format1")))
	for range 2 { // as it was stored, and as this format writes it back
		c, err := s.Session("sample")
		must(t, err)
		must(t, c.LoadRecord())
		told := c.Anchor.Render(anchor.Conversation, anchor.Budget{RecordTokens: 1500})
		if c.Anchor.Task != "" || !strings.Contains(told, "Port the importer to Go") || !strings.Contains(told, "注释一律用中文") {
			t.Errorf("the task is %q, and the model is told:\n%s", c.Anchor.Task, told)
		}
		must(t, pin(s, "sample", "a new rule"))
	}
}
