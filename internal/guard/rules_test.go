package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kedge/internal/anchor"
	"kedge/internal/host"
	"kedge/internal/prompt"
)

// TestSpokenRules plays the short conversations in testdata, from the user's
// words to the verdict on a call. Blank lines divide them. In each:
//
//	files: A B    adds files to the project, for the rest of the test file
//	> TEXT        is a prompt, in which \n stands for a new line
//	stop CALL     must be stopped
//	pass CALL     must not
//	none          says that nothing may be enforced
//
// A call is "edit PATH", "write PATH", "read PATH" or a shell command.
func TestSpokenRules(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txt")
	if len(names) == 0 {
		t.Fatal("there are no conversations")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			c := conversation{t: t}
			for line := range strings.Lines(string(data)) {
				c.play(strings.TrimSpace(line))
			}
		})
	}
}

type conversation struct {
	t       *testing.T
	project string
	anchor  anchor.Anchor
	said    []string
}

func (c *conversation) play(line string) {
	verb, rest, _ := strings.Cut(line, " ")
	rest = strings.ReplaceAll(rest, `\n`, "\n")
	switch verb {
	case "#":
	case "":
		c.anchor = anchor.Anchor{}
		c.said = nil
	case "files:":
		c.project = newProject(c.t, strings.Fields(rest)...)
	case ">":
		p := prompt.Read(rest)
		c.anchor.Learn(p, anchor.Options{Rules: true})
		c.anchor.Leave.InPrompt = For(c.anchor).Relevant(p.Reading.Permits())
		c.said = append(c.said, rest)
	case "none":
		if policy := For(c.anchor); len(policy.Rules) > 0 {
			c.t.Errorf("%q enforces %v", c.said, policy.Rules)
		}
	case "stop", "pass":
		policy := For(c.anchor)
		if stopped := len(policy.Check(callOf(rest), c.project)) > 0; stopped != (verb == "stop") {
			c.t.Errorf("%q: want %q, with %v", c.said, line, policy.Rules)
		}
	default:
		c.t.Fatalf("cannot read %q", line)
	}
}

func callOf(s string) Call {
	verb, path, _ := strings.Cut(s, " ")
	if access, ok := map[string]host.Access{"edit": host.Edits, "write": host.Writes, "read": host.Reads}[verb]; ok {
		return Call{Files: []host.File{{Path: path, Access: access}}}
	}
	return Call{Script: s}
}
