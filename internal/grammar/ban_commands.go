package grammar

import (
	"path"
	"slices"
	"strings"

	"kedge/internal/text"
)

var (
	// programs can be named without "run" or "use" before them.
	programs = words{
		"git", "gh", "npm", "npx", "cnpm", "pnpm", "yarn", "bun", "bunx", "deno", "pip", "pip3", "pipx", "uv", "poetry",
		"pipenv", "conda", "cargo", "brew", "apt", "apt-get", "sudo", "docker", "docker-compose", "podman", "kubectl",
		"helm", "terraform", "pulumi", "ansible", "aws", "gcloud", "vercel", "wrangler", "prisma", "alembic", "supabase",
		"psql", "gradle", "gradlew", "mvn", "xcodebuild", "cmake", "tsc", "eslint", "prettier", "pytest", "rm", "sed",
		"awk", "pkill", "killall", "taskkill", "chmod", "chown", "curl", "wget", "ssh", "scp", "rsync", "systemctl", "pm2",
		"nohup", "dotnet", "drizzle-kit",
	}
	// These are programs after "run" or "use", and other things elsewhere.
	doubtfulPrograms = words{
		"make", "go", "node", "python", "python3", "perl", "cat", "grep", "find", "kill", "black", "ruff", "jest", "vitest",
		"playwright", "flutter", "rails", "rake", "composer", "powershell", "maven", "dd", "mv",
	}
	usingVerbs = words{
		"use", "using", "call", "calling", "invoke", "pass", "passing", "add", "with",
		"用", "使用", "调用", "加", "带", "加上",
	}
	commandNouns = words{
		"command", "commands", "flag", "option", "cli", "script",
		"命令", "指令", "参数", "脚本", "相关", "相关的", "这种", "这类", "之类的", "等",
	}
	// These stand for a script that was named before.
	scriptReferences = words{"the script", "this script", "that script", "it", "脚本", "这个脚本", "该脚本", "它"}
	scriptExtensions = words{".sh", ".bash", ".ps1", ".bat", ".cmd", ".py", ".js", ".mjs", ".ts", ".rb", ".php"}
	// These end the words of a command that is not quoted.
	afterCommand = either{
		tailWords,
		tailOpenings,
		conditionWords,
		exceptWords,
		listJoiners,
		commandNouns,
		determiners,
		insideWords,
		words{
			"on", "into", "not", "with", "for", "to", "first", "is", "now", "then", "it", "anything", "stuff", "things",
			"packages", "project", "files",
		},
	}
)

// packageManagers lists groups of tools, of which a project uses one each.
var packageManagers = []words{{"npm", "pnpm", "yarn", "bun"}, {"pip", "uv", "poetry", "pipenv"}}

// A commandVerb is the verb before a command, which says how sure it is that one follows.
type commandVerb int

const (
	noVerb commandVerb = iota
	useVerb
	runVerb
)

// cutCommandAction takes "run git stash", "use npm or yarn", or a bare command.
func (r *banReader) cutCommandAction(s string) (found []Ban, rest string) {
	if tool, ok := withTool.cut(s); ok {
		if found, rest := r.cutCommands(tool, useVerb); len(found) > 0 {
			return onlyInPlace(found, firstWord(s)), rest
		}
	}
	if object, ok := (seq{running, maybe{running}}).cut(s); ok {
		if script, rest, ok := r.cutScript(object); ok {
			return []Ban{{Act: Run, Objects: []string{script}}}, rest
		}
		return r.cutCommands(object, runVerb)
	}
	if object, ok := usingVerbs.cut(s); ok {
		return r.cutCommands(object, useVerb)
	}
	return r.cutCommands(s, noVerb)
}

// cutNamedPackage takes "install lodash". A word that is no package does no harm.
func (r *banReader) cutNamedPackage(s string) (found []Ban, rest string) {
	object, ok := (words{"install", "installing", "pull in", "pulling in", "安装", "引入"}).cut(s)
	name, rest := cutWord(object)
	if !ok || r.allowing || !isPlainWord(name) || matches(either{notPackages, tailWords, conditionWords}, object) {
		return nil, s
	}
	return []Ban{{Act: Install, Objects: []string{name}}, {Act: AddDependency, Objects: []string{name}}}, rest
}

// cutScript takes a script that is described and not named: "it", "the seed script".
func (r *banReader) cutScript(s string) (script, rest string, ok bool) {
	if rest, ok := (seq{scriptReferences, not{wordTest(isEncodedName)}}).cut(s); ok {
		if i := slices.IndexFunc(r.named, isScript); i >= 0 {
			return r.named[i], rest, true
		}
	}
	if rest, ok := (seq{words{"the"}, wordTest(isPlainWord), words{"script"}}).cut(s); ok {
		stem := strings.TrimSuffix(firstWord(skipWord(s)), "ing") // The training script is train.py.
		return "*" + stem + "*.*", rest, true
	}
	return "", s, false
}

// cutCommands takes a list of commands.
func (r *banReader) cutCommands(s string, verb commandVerb) (found []Ban, rest string) {
	rest = s
	for next := s; ; next = listJoiners.skip(rest) {
		line, after := r.cutCommand(next, verb)
		// In "not npm, yarn is fine", yarn starts a clause.
		if line == nil || (found != nil && (next == rest || copulas.opens(after))) {
			break
		}
		purpose, _, _ := strings.Cut(after, ",")
		found = append(found, onlyInPlace(commandBans(line), purpose)...)
		rest, _ = maybe{commandNouns, anyTargets}.cut(after)
		r.program = line[0]
	}
	if found == nil {
		return nil, s
	}
	return found, skipPurpose(rest, verb == useVerb, r.program)
}

// After a command, these leave it as general as it was.
var anyTargets = words{"files", "on files", "on my files", "on my changes", "on anything", "anything", "stuff", "things"}

// withTool matches the start of "edit files with sed".
var withTool = seq{
	either{editingVerbs, deletingVerbs, words{"install", "generate", "skip", "bypass", "kill", "silence", "force"}},
	inClause{words{"with", "using", "via"}},
	not{words{"git"}},
}

// onlyInPlace narrows a ban on sed or its like to editing, if that is what the words speak of.
func onlyInPlace(found []Ban, purpose string) []Ban {
	for i, ban := range found {
		isFilter := ban.Act == Run && (words{"sed", "awk", "perl"}).has(ban.Objects[0])
		if isFilter && matches(has{editingVerbs, words{"edits"}}, purpose) {
			found[i].Objects = []string{ban.Objects[0] + " -i"}
		}
	}
	return found
}

// skipPurpose passes over what a command is not to be used for. That narrows
// the ban less than it explains it.
func skipPurpose(rest string, isUsed bool, program string) string {
	purpose, _, _ := strings.Cut(rest, ",")
	isRemote := program == "ssh" && (words{"into", "to", "on", "到", "连", "登录"}).opens(purpose)
	if (isRemote || (isUsed && matches(purposes, purpose))) && !conditionWords.in(purpose) {
		return rest[len(purpose):]
	}
	return rest
}

var (
	toolsWithSubcommands = words{"terraform", "kubectl", "helm", "pulumi", "docker"}
	subcommands          = words{
		"apply", "destroy", "delete", "exec", "scale", "patch", "install", "upgrade", "up", "down", "prune", "import",
	}
)

var purposes = either{
	editingVerbs,
	deletingVerbs,
	running,
	words{"for", "还原", "回滚", "恢复", "来", "去", "装", "安装", "提交", "杀", "管理", "启动", "批量", "跳过", "绕过"},
}

func isScript(name string) bool { return scriptExtensions.has(path.Ext(Fold(name))) }

// cutCommand takes the words of one command, or returns nil.
func (r *banReader) cutCommand(s string, verb commandVerb) (line []string, rest string) {
	if rest, ok := (seq{subcommands, ahead{end{}, listJoiners}}).cut(s); ok && toolsWithSubcommands.has(r.program) {
		return []string{r.program, firstWord(s)}, rest
	}
	s, _ = maybe{words{"the", "a", "any", "plain", "bare", "raw", "任何"}}.cut(s)
	first, rest := cutWord(s)
	line = strings.Fields(first)
	if len(line) == 1 {
		line, rest = cutArguments(line, rest)
	}
	switch {
	case len(line) == 0:
		return nil, s
	case gitVerbs.has(line[0]) && slices.ContainsFunc(line, isFlagName), matches(seq{words{"pull"}, end{}}, s):
		return append([]string{"git"}, line...), rest
	case verb == runVerb && len(line) == 1 && isTaskName(line[0]):
		return []string{"*", line[0]}, rest
	case isCommand(line, verb, isEncodedName(s)):
		return line, rest
	}
	return nil, s
}

// isTaskName reports whether a word is like db:reset, which any task runner may be given.
func isTaskName(word string) bool { return text.IsLetter(word[0]) && strings.Contains(word, ":") }

// isCommand reports whether words are a command, going by their verb and by whether they were quoted.
func isCommand(line []string, verb commandVerb, isQuoted bool) bool {
	program := line[0]
	takesFlag := len(line) > 1 && isFlagName(line[1])
	switch {
	case programs.has(program):
		return true
	case isFlagName(program):
		return strings.HasPrefix(program, "--")
	case doubtfulPrograms.has(program):
		return verb != noVerb || isQuoted || takesFlag
	case takesFlag:
		return verb != noVerb
	}
	isProgram := isScript(program) || strings.HasPrefix(program, "./") || (isQuoted && !hasHan(program) && pathName(program) == "")
	return verb == runVerb && isProgram
}

// cutArguments adds the subcommands and flags that follow a program.
func cutArguments(line []string, s string) ([]string, string) {
	const mostWords = 5
	for len(line) < mostWords {
		if after, ok := (words{"with"}).cut(s); ok {
			if flag, _, _ := cutName(after); isFlagName(flag) {
				s = after
			}
		}
		word, rest := cutWord(s)
		if word == "" || word == "_" || matches(afterCommand, s) {
			break
		}
		if singular := strings.TrimSuffix(word, "s"); subcommands.has(singular) { // "no pip installs"
			word = singular
		}
		line = append(line, word)
		s = rest
	}
	return line, s
}

// gitCommands gives the act that a git command stands for, so that "git push"
// and "push" are one ban. A row fits a command that has exactly its words.
var gitCommands = []struct {
	act   Act
	lines words
}{
	{Commit, words{"git commit", "git commit -m"}},
	{Push, words{"git push", "git push origin"}},
	{ForcePush, words{"git push -f", "git push --force", "git force push"}},
	{Amend, words{"git commit --amend", "--amend", "git amend"}},
	{SkipHooks, words{"--no-verify", "git commit --no-verify", "git commit -n"}},
	{StageAll, words{"git add -a", "git add .", "git add --all"}},
	{Rebase, words{"git rebase"}},
	{Stash, words{"git stash"}},
	{Merge, words{"git merge"}},
	{Tag, words{"git tag"}},
}

func commandBans(line []string) []Ban {
	interpreters := words{"python", "python3", "node", "bash", "sh"}
	if len(line) > 1 && interpreters.has(line[0]) && isScript(line[1]) {
		line = line[1:]
	}
	text := strings.Replace(strings.Join(line, " "), "docker-compose", "docker compose", 1)
	for _, row := range gitCommands {
		if row.lines.has(Fold(text)) {
			return []Ban{{Act: row.act}}
		}
	}
	if branch, ok := strings.CutPrefix(text, "git push origin "); ok && !strings.ContainsAny(branch, " -") {
		return []Ban{{Act: Push, Objects: []string{branch}}}
	}
	switch text {
	case "--force":
		return []Ban{{Act: ForcePush}, {Act: Run, Objects: []string{text}}}
	case "maven":
		text = "mvn"
	}
	return []Ban{{Act: Run, Objects: []string{text}}}
}

// rivalBans forbids the tools that do the same job as the one chosen.
func rivalBans(chosen string) []Ban {
	for _, group := range packageManagers {
		// A project that uses pip has no quarrel with the others.
		if group.has(chosen) && chosen != "pip" {
			others := slices.DeleteFunc(slices.Clone(group), func(tool string) bool { return tool == chosen })
			return []Ban{{Act: Run, Objects: others}}
		}
	}
	return nil
}
