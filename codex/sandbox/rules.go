package sandbox

import (
	"regexp"
	"slices"
	"strings"
)

// ruleFiles lists the .rules files that Codex has for the job's folder.
func (p *planner) ruleFiles() []string {
	files := slices.Concat(p.filesIn(p.site.System+"/rules", ".rules"), p.filesIn(p.site.CodexHome+"/rules", ".rules"))
	for _, dir := range p.checkoutFolders() {
		files = append(files, p.filesIn(dir+"/.codex/rules", ".rules")...)
	}
	return files
}

// unloadedRules returns the commands that are forbidden, or need approval, by
// the rules that Codex will not load for this job. The hook holds those instead.
func (p *planner) unloadedRules() ([]string, error) {
	ignoresAll := slices.Contains(p.Flags, "--ignore-rules")
	var commands []string
	for _, file := range p.ruleFiles() {
		unloaded := slices.ContainsFunc(p.unloaded, func(dir string) bool { return strings.HasPrefix(file, dir+"/") })
		if !unloaded && !ignoresAll {
			continue
		}
		found, ok := forbiddenBy(p.site.Found[file].Text)
		if !ok {
			return nil, refuse("Codex cannot load %s for this job, and kedge can read only rules that are written out as "+
				"prefix_rule(pattern=[...], decision=...)", file)
		}
		commands = append(commands, found...)
	}
	return commands, nil
}

// forbiddenBy returns the commands that a .rules file does not let run unasked,
// with * for their further arguments. Such a file is a Starlark program; ok is
// false if it forbids something in any way but a plain call of prefix_rule.
func forbiddenBy(rules string) (commands []string, ok bool) {
	tokenizer := regexp.MustCompile(`(?s)#[^\n]*|""".*?"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+|\S`)
	tokens := slices.DeleteFunc(tokenizer.FindAllString(rules, -1), func(token string) bool { return token[0] == '#' })

	var pattern []string // what the call so far has in its pattern
	unread := 0          // decisions that no pattern has been found for
	settle := func() {
		if unread > 0 && pattern != nil {
			commands = append(commands, pattern...)
			unread--
		}
		pattern = nil
	}
	for i, token := range tokens {
		switch {
		case token == "prefix_rule":
			settle()
			if unread > 0 {
				return nil, false
			}
			pattern = readPattern(tokens[min(i+2, len(tokens)):])
		case token == "pattern":
			pattern = readPattern(tokens[min(i+2, len(tokens)):])
		case token == "network_rule":
			settle()
			pattern = []string{} // A job that needs this check has no network.
		case isString(token) && (unquote(token) == "forbidden" || unquote(token) == "prompt"):
			unread = 1
		}
	}
	settle()
	return commands, unread == 0
}

// readPattern reads the list that tokens start with. Each of its items is a word
// or a list of choices. It returns nil for anything else.
func readPattern(tokens []string) []string {
	if len(tokens) == 0 || tokens[0] != "[" {
		return nil
	}
	prefixes := []string{""}
	var choices []string
	nested := false
	for _, token := range tokens[1:] {
		switch {
		case token == ",":
			continue
		case token == "[":
			nested = true
		case token == "]" && !nested:
			for i := range prefixes {
				prefixes[i] += "*"
			}
			return prefixes
		case token == "]":
			nested = false
		case isString(token):
			choices = append(choices, unquote(token))
		default:
			return nil
		}
		if nested {
			continue
		}
		var longer []string
		for _, prefix := range prefixes {
			for _, choice := range choices {
				longer = append(longer, prefix+choice+" ")
			}
		}
		const maxPrefixes = 1000
		if len(longer) > maxPrefixes {
			return nil
		}
		prefixes = longer
		choices = nil
	}
	return nil
}

func isString(token string) bool { return len(token) >= 2 && (token[0] == '"' || token[0] == '\'') }

func unquote(token string) string {
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`).Replace(token[1 : len(token)-1])
}
