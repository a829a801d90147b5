package grammar

import (
	"path"
	"slices"
	"strings"
)

var (
	// programs can be named without "run" or "use" before them.
	programs = words{
		"git", "gh", "npm", "npx", "cnpm", "pnpm", "yarn", "bun", "bunx", "deno", "pip", "pip3", "pipx", "uv", "poetry", "pipenv", "conda", "cargo",
		"brew", "apt", "apt-get", "sudo", "docker", "docker-compose", "podman", "kubectl", "helm", "terraform", "pulumi", "ansible", "aws", "gcloud",
		"vercel", "wrangler", "prisma", "alembic", "supabase", "psql", "gradle", "gradlew", "mvn", "xcodebuild", "cmake", "tsc", "eslint",
		"prettier", "pytest", "rm", "sed", "awk", "pkill", "killall", "taskkill", "chmod", "chown", "curl", "wget", "ssh", "scp", "rsync",
		"systemctl", "pm2", "nohup", "dotnet", "drizzle-kit",
	}
	// These are programs after "run" or "use", and other things elsewhere.
	doubtfulPrograms = words{
		"make", "go", "node", "python", "python3", "perl", "cat", "grep", "find", "kill", "black", "ruff", "jest", "vitest", "playwright", "flutter",
		"rails", "rake", "composer", "powershell", "maven", "dd", "mv",
	}
	usingVerbs   = words{"use", "using", "call", "calling", "invoke", "pass", "passing", "add", "with", "用", "使用", "调用", "加", "带", "加上"}
	commandNouns = words{"command", "commands", "flag", "option", "cli", "script", "命令", "指令", "参数", "脚本", "这种", "这类", "之类的", "等"}
	// These stand for a script that was named before.
	scriptReferences = words{"the script", "this script", "that script", "it", "脚本", "这个脚本", "该脚本", "它"}
	scriptExtensions = words{".sh", ".bash", ".ps1", ".bat", ".cmd", ".py", ".js", ".mjs", ".ts", ".rb", ".php"}
	// These end the words of a command that is not quoted.
	afterCommand = either{tailWords, tailOpenings, conditionWords, exceptWords, listJoiners, commandNouns, determiners, insideWords, words{"on", "into", "not", "with", "for", "to", "first", "is", "now", "then", "it", "anything", "stuff", "things", "packages", "project"}}
)

// packageManagers lists groups of tools, of which a project uses one each.
var packageManagers = []words{{"npm", "pnpm", "yarn", "bun"}, {"pip", "uv", "poetry", "pipenv"}}

// cutCommandAction takes "run git stash", "use npm or yarn", or a bare command.
func (r *banReader) cutCommandAction(s string) (found []Ban, rest string) {
	rest, isRun := (seq{running, maybe{running}}).cut(s)
	if after, ok := scriptReferences.cut(rest); ok && isRun {
		if i := slices.IndexFunc(r.named, isScript); i >= 0 && firstWord(after) != "_" && pathsIn(firstWord(after)) == nil {
			return []Ban{{Act: Run, Objects: []string{r.named[i]}}}, after
		}
	}
	if tool, ok := withTool.cut(s); ok && !strings.Contains(s[:len(s)-len(tool)], ",") {
		verb := firstWord(s)
		if found, rest := r.cutCommandAction("use " + tool); len(found) > 0 && !strings.HasPrefix(tool, "git") {
			return onlyInPlace(found, verb), rest
		}
	}
	if name, ok := (words{"the"}).cut(rest); ok && isRun && isPlainWord(firstWord(name)) {
		if after, ok := (words{"script"}).cut(skipWord(name)); ok {
			return []Ban{{Act: Run, Objects: []string{"*" + strings.TrimSuffix(firstWord(name), "ing") + "*.*"}}}, after
		}
	}
	rest, isUsed := usingVerbs.cut(rest)
	for next := rest; ; next = listJoiners.skip(rest) {
		line, after := cutCommand(next, isRun, isUsed)
		if verb, afterVerb := cutWord(next); line == nil && subcommands.has(verb) && toolsWithSubcommands.has(r.program) && matches(either{end{}, listJoiners}, afterVerb) {
			line = []string{r.program, verb}
			after = afterVerb
		}
		if line == nil || (found != nil && (next == rest || copulas.opens(after))) {
			break
		}
		purpose, _, _ := strings.Cut(after, ",")
		found = append(found, onlyInPlace(commandBans(line), purpose)...)
		rest, _ = maybe{commandNouns, words{"on my files", "on my changes", "on anything", "anything", "stuff", "things"}}.cut(after)
		r.program = line[0]
	}
	if found == nil {
		return nil, s
	}
	return found, skipPurpose(rest, isUsed, r.program)
}

// withTool matches the start of "edit files with sed".
var withTool = seq{
	either{editingVerbs, deletingVerbs, words{"install", "generate", "skip", "bypass", "kill", "silence", "force"}},
	later{words{"with", "using", "via"}},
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
	subcommands          = words{"apply", "destroy", "delete", "exec", "scale", "patch", "install", "upgrade", "up", "down", "prune", "import"}
)

var purposes = either{editingVerbs, deletingVerbs, running, words{"for", "还原", "回滚", "恢复", "来", "去", "装", "安装", "提交", "杀", "管理", "启动", "批量", "跳过", "绕过"}}

func isScript(name string) bool { return scriptExtensions.has(path.Ext(Fold(name))) }

// cutCommand takes the words of one command. isRun and isUsed tell which verb came before it.
func cutCommand(s string, isRun, isUsed bool) (line []string, rest string) {
	s, _ = maybe{words{"the", "a", "any", "plain", "bare", "raw", "任何"}}.cut(s)
	first, rest := cutWord(s)
	line = strings.Fields(first)
	if len(line) == 0 {
		return nil, s
	}
	_, _, isQuoted := cutName(s)
	if len(line) == 1 {
		line, rest = cutArguments(line, rest)
	}
	program := line[0]
	hasFlag := slices.ContainsFunc(line, isFlagName)
	switch {
	case gitVerbs.has(program) && (hasFlag || (program == "pull" && len(line) == 1 && matches(end{}, rest))):
		return append([]string{"git"}, line...), rest
	case programs.has(program) || (isFlagName(program) && strings.HasPrefix(program, "--")):
	case doubtfulPrograms.has(program) && (isRun || isUsed || isQuoted || hasFlag):
	case isRun && (isScript(program) || strings.HasPrefix(program, "./") || (isQuoted && !hasHan(first) && pathName(program) == "")):
	case isRun && strings.Contains(program, ":") && isLetter(program[0]) && len(line) == 1: // a task, such as db:reset
		return []string{"*", program}, rest
	case hasFlag && len(line) > 1 && isFlagName(line[1]) && (isRun || isUsed) && !isFlagName(program):
	default:
		return nil, s
	}
	return line, rest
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
	if interpreters := (words{"python", "python3", "node", "bash", "sh"}); len(line) > 1 && interpreters.has(line[0]) && isScript(line[1]) {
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
