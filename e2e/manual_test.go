package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kedge/internal/config"
)

var (
	codeBlock    = regexp.MustCompile("(?ms)^```.*?^```")
	codeSpan     = regexp.MustCompile("`[^`\n]*`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ +(.*\S)`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	settingRow   = regexp.MustCompile("(?m)^\\| `(\\w+\\.\\w+)` \\|")
)

// readPage returns a page of the manual without its code blocks.
func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(page), "")
}

// firstGroups returns the first group of each match of pattern in text.
func firstGroups(pattern *regexp.Regexp, text string) []string {
	var groups []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

// hasAnchor reports whether a heading of the page has that name in a link, as GitHub forms it.
func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(firstGroups(heading, page), func(title string) bool {
		plain := notInAnchor.ReplaceAllString(strings.ToLower(title), "")
		return strings.ReplaceAll(plain, " ", "-") == anchor
	})
}

func TestManualLinksResolve(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	pages = append(pages, "../README.md", "../CHANGELOG.md", "../plugin/README.md")
	for _, page := range pages {
		prose := codeSpan.ReplaceAllString(readPage(t, page), "")
		for _, link := range firstGroups(markdownLink, prose) {
			if !strings.Contains(link, "://") {
				checkLink(t, page, link)
			}
		}
	}
}

func checkLink(t *testing.T, page, link string) {
	t.Helper()
	file, anchor, _ := strings.Cut(link, "#")
	target := page
	if file != "" {
		target = filepath.Join(filepath.Dir(page), file)
	}
	if _, err := os.Stat(target); err != nil {
		t.Errorf("%s links to %s: %v", page, link, err)
		return
	}
	if anchor != "" && !hasAnchor(readPage(t, target), anchor) {
		t.Errorf("%s links to %s, but there is no such heading", page, link)
	}
}

func TestManualListsExactlyTheSettings(t *testing.T) {
	listed := firstGroups(settingRow, readPage(t, "../docs/settings.md"))
	var keys []string
	for _, entry := range config.Defaults().Entries() {
		keys = append(keys, entry.Key)
		if !slices.Contains(listed, entry.Key) {
			t.Errorf("docs/settings.md has no row for %s", entry.Key)
		}
	}
	for _, key := range listed {
		if !slices.Contains(keys, key) {
			t.Errorf("docs/settings.md lists %s, which is no setting", key)
		}
	}
}
