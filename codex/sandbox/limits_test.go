//go:build unix

package sandbox

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"kedge/internal/access"
	"kedge/internal/grammar"
	"kedge/internal/guard"
)

func (s *scene) link(name, target string) {
	s.Helper()
	if err := os.Symlink(target, s.Job.Dir+"/"+name); err != nil {
		s.Fatal(err)
	}
}

func (s *scene) inWorktree() {
	s.Job.Checkout = s.Job.Dir
	s.Job.Worktree = s.site.Home + "/copy"
	s.site.Dir = s.Job.Worktree
	s.touch("../copy/README")
}

func (s *scene) inFolder(name string) {
	s.Job.Dir += "/" + name
	s.site.Dir = s.Job.Dir
}

func TestLinksToSettingsAreClosedAndWatched(t *testing.T) {
	s := newScene(t, "project")
	s.touch("dotfiles/claude/settings.json", "dotfiles/user.json", "../.claude/history")
	s.link("ai", "dotfiles")
	s.link(".claude", "ai/claude")
	s.link(".mcp.json", "not-yet.json")
	s.link("../.claude/settings.json", s.Job.Dir+"/dotfiles/user.json")
	s.wantEntries(map[string]string{
		"DIR/dotfiles/claude": "read", "DIR/not-yet.json": "read", "DIR/dotfiles/user.json": "read", "DIR/.claude": "",
		"DIR/.mcp.json": "",
	})

	plan, _ := s.settings()
	if err := plan.RestoreLinks(".aside"); err != nil || len(plan.Links) != 3 {
		t.Fatalf("got %v for the links %v", err, plan.Links)
	}
	if err := os.Remove(s.Job.Dir + "/ai"); err != nil {
		t.Fatal(err)
	}
	s.touch("ai/claude/new")
	if err := plan.RestoreLinks(".aside"); err == nil || !strings.Contains(err.Error(), "the link is back") {
		t.Errorf("got %v", err)
	}
	if !access.Exists(s.Job.Dir+"/.claude/settings.json") || !access.Exists(s.Job.Dir+"/ai.aside/claude/new") {
		t.Error("the link is not back, or what took its place is lost")
	}
}

func TestJobCannotBeginBelowAReadOnlyFolder(t *testing.T) {
	t.Run("pattern", func(t *testing.T) {
		s := newScene(t, "project")
		s.touch("a/generated/b/file")
		s.Rights.Patterns = []access.Pattern{access.NewPattern(s.Job.Dir, "**/generated", access.Read)}
		s.inFolder("a/generated/b")
		s.wantRefusal("may be written")
	})
	t.Run("rule", func(t *testing.T) {
		s := newScene(t, "project")
		s.touch("vendor/lib/file")
		s.Bans.Rules = []guard.Rule{{Firm: true, Bans: grammar.Bans("never edit files under vendor/").Bans}}
		s.inFolder("vendor/lib")
		s.wantRefusal("may be written")
	})
}

func TestInstalledPackagesAreClosedAsAWhole(t *testing.T) {
	s := newScene(t, "project")
	s.touch("package.json")
	for i := range maxMatches + 1 {
		s.touch(fmt.Sprintf("web/node_modules/p%d/package.json", i))
	}
	s.Rights.Patterns = []access.Pattern{access.NewPattern(s.Job.Dir, "**/package.json", access.Read)}
	s.wantEntries(map[string]string{"DIR/package.json": "read", "DIR/web/node_modules": "read", "DIR/web": "write"})
}

func TestUsersProfileHoldsInAWorktreeAndItsCheckout(t *testing.T) {
	for _, asUser := range []bool{true, false} {
		s := newScene(t, "project")
		if asUser {
			s.asUser()
		}
		s.configure(`default_permissions = "mine"
			[permissions.mine.filesystem]
			":root" = "read"
			"~/project" = "write"
			"~/project/locked" = "read"
			"~/project/secret" = "deny"
			"~/project/**/*.key" = "deny"
			":workspace_roots" = {".env" = "deny"}`)
		s.inWorktree()
		s.wantEntries(map[string]string{
			"DIR": "write", "DIR/locked": "read", "DIR/secret": "deny", "DIR/**/*.key": "deny", "DIR/.env": "deny",
			s.Job.Dir: "", s.Job.Dir + "/secret": "deny", s.Job.Dir + "/.env": "deny",
		})
	}
}

func TestRuleHidesAFileInTheCheckoutOfAWorktreeToo(t *testing.T) {
	s := newScene(t, "project")
	s.touch("secrets/key")
	s.Bans.Rules = []guard.Rule{{Firm: true, Bans: grammar.Bans("never read secrets/").Bans}}
	s.inWorktree()
	s.wantEntries(map[string]string{s.Job.Dir + "/secrets": "deny"})
}

func TestReviewerIsToldWhatToLeaveOut(t *testing.T) {
	s := newScene(t, "[project]")
	s.touch(".env", "app/it's.key")
	s.Job.Sandbox = ReadOnly
	s.Job.Review = true
	s.configure(`default_permissions = "mine"
		permissions.mine = {extends = ":workspace", filesystem = {"~/**/*.pem" = "deny", "~/.ssh" = "deny"}}`)
	s.Rights.Patterns = []access.Pattern{access.NewPattern(s.Job.Dir, "**/{.env,*.key}", access.None)}
	plan, _ := s.settings()
	_, afterDashes, _ := strings.Cut(plan.Preface, "-- ")
	got := strings.Fields("-- " + afterDashes)
	want := []string{"--", "':/'", "':(top,exclude,glob)**/*.pem'", "':(top,exclude,glob).env'", "':(top,exclude,glob)app/it?s.key'"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for name, hidden := range map[string]bool{".env": true, "a/b.pem": true, "README": false} {
		if plan.Hides(s.Job.Dir+"/"+name) != hidden {
			t.Errorf("%s: hidden = %v", name, !hidden)
		}
	}
}
