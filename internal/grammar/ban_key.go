package grammar

import (
	"encoding/hex"
	"path"
	"strings"
	"unicode/utf8"

	"kedge/internal/text"
)

// banKey returns a text as the patterns for bans read it. It is like a clause's
// key, but a ban needs the names that a key blanks or folds. So each path, flag
// and short quotation becomes one opaque word, which [cutName] turns back.
// Every pause becomes a comma that stands alone.
func banKey(s string) string {
	var parts []string
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		quoted := 0
		if isOpeningQuote(r) {
			quoted = quotationLength(s, i)
		}
		switch {
		case quoted > 0:
			parts = append(parts, quotedName(s[i:i+quoted]))
			size = quoted
		case isHan(r):
			size = runLength(s[i:], isHan)
			parts = append(parts, Fold(s[i:i+size]))
		case r == '、':
			parts = append(parts, "or")
		case strings.ContainsRune(",;()，；：（）。！？—–\n", r):
			parts = append(parts, ",")
		case isInWord(r):
			size = runLength(s[i:], isInWord)
			parts = append(parts, latinWords(s[i:i+size])...)
		}
		i += size
	}
	return strings.Trim(strings.Join(parts, " "), ", ")
}

func isInWord(r rune) bool {
	return r == '’' || (r > ' ' && r < utf8.RuneSelf && !strings.ContainsRune(",;()`\"", r))
}

func runLength(s string, belongs func(rune) bool) int {
	if n := strings.IndexFunc(s, func(r rune) bool { return !belongs(r) }); n >= 0 {
		return n
	}
	return len(s)
}

// latinWords returns the parts of the key for a run of characters between spaces.
func latinWords(run string) []string {
	switch run {
	case ".", "--", "*":
		return []string{encodeName(run)} // as in "git add ."
	case "-":
		return []string{","}
	case "&", "&&", "+":
		return []string{"and"}
	case "/":
		return []string{"or"}
	}
	word := strings.TrimRight(run, ".!?:")
	var pause []string
	if word != run {
		pause = []string{","}
	}
	isBold := strings.HasPrefix(word, "**") && strings.HasSuffix(word, "**")
	if bare := strings.Trim(word, "*"); isBold || !strings.ContainsAny(bare, "./") {
		word = bare // Markdown's stars, and no glob
	}
	lower := Fold(word)
	switch {
	case word == "":
		return pause
	case lower == "w/o": // It is no path.
		return []string{"without"}
	case branchNames.has(strings.TrimPrefix(lower, "origin/")):
		return append([]string{strings.ReplaceAll(lower, "/", " ")}, pause...)
	case isAlternatives(lower):
		return append([]string{strings.ReplaceAll(lower, "/", " or ")}, pause...)
	case isFlagName(word) || pathName(word) != "":
		return append([]string{encodeName(word)}, pause...)
	}
	return append([]string{banSpelling(lower)}, pause...)
}

// banSpelling is spellOut, with the slips that people make when they are cross or in a hurry.
func banSpelling(word string) string {
	switch word {
	case "do'nt", "dont'", "don`t", "dnt", "donot", "dotn", "don", "dun":
		return "do not"
	case "til", "till":
		return "until"
	case "comit", "commmit", "committ":
		return "commit"
	case "ill":
		return "i will"
	case "theyre":
		return "they are"
	case "youre":
		return "you are"
	}
	return spellOut(word)
}

// isAlternatives tells "commit/push" and "npm/yarn" from a path.
func isAlternatives(word string) bool {
	if !strings.Contains(word, "/") {
		return false
	}
	for part := range strings.SplitSeq(word, "/") {
		if rest, ok := (either{gitVerbs, programs, editingVerbs, deletingVerbs, listJoiners}).cut(part); !ok || rest != "" {
			return false
		}
	}
	return true
}

// quotedName returns the word for a quotation. One that is too long to be a
// path or a command is somebody's prose, and becomes a word that matches nothing.
func quotedName(quotation string) string {
	const mostWords = 7
	inside := strings.TrimSpace(strings.TrimFunc(quotation, func(r rune) bool { return strings.ContainsRune("\"`'“”‘’「」『』", r) }))
	if inside == "" || strings.Count(inside, " ") >= mostWords {
		return "_"
	}
	// A word that the patterns know means the same in quotes.
	lower := strings.TrimSuffix(Fold(inside), ":")
	if rest, ok := (either{programs, folderNames, gitVerbs, branchNames, words{"co-authored-by"}}).cut(lower); ok && rest == "" {
		return lower
	}
	return encodeName(inside)
}

func encodeName(name string) string { return "_" + hex.EncodeToString([]byte(name)) }

// cutName takes a path, flag or quotation from the start of a key.
func cutName(s string) (name, rest string, ok bool) {
	word := firstWord(s)
	decoded, err := hex.DecodeString(strings.TrimPrefix(word, "_"))
	if !strings.HasPrefix(word, "_") || err != nil || len(decoded) == 0 {
		return "", s, false
	}
	return string(decoded), trimSpace(s[len(word):]), true
}

// cutWord takes a word in Latin letters, or a name, from the start of a key.
func cutWord(s string) (word, rest string) {
	if name, rest, ok := cutName(s); ok {
		return name, rest
	}
	word = firstWord(s)
	return word, trimSpace(s[len(word):])
}

func isFlagName(word string) bool {
	name := strings.TrimLeft(word, "-")
	return name != word && name != "" && text.IsLetter(name[0])
}

var (
	extensions = words{
		"go", "mod", "sum", "rs", "py", "pyi", "ipynb", "rb", "php", "java", "kt", "kts", "gradle", "scala", "swift", "m",
		"mm", "c", "h", "cc", "cpp", "hpp", "cs", "csproj", "sln", "xaml", "dart", "ex", "exs", "lua", "r", "zig", "sol",
		"js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "vue", "svelte", "astro", "html", "htm", "css", "scss", "sass",
		"less", "json", "jsonc", "jsonl", "yaml", "yml", "toml", "ini", "cfg", "conf", "config", "properties", "xml",
		"plist", "pbxproj", "env", "lock", "lockb", "md", "mdx", "rst", "txt", "tex", "bib", "csv", "tsv", "xlsx", "docx",
		"pdf", "parquet", "sql", "db", "sqlite", "sqlite3", "prisma", "proto", "graphql", "tf", "tfvars", "tfstate", "nix",
		"sh", "bash", "ps1", "bat", "cmd", "pem", "key", "crt", "snap", "log", "svg", "png", "jpg", "wxml", "wxss", "po",
		"bak", "cmake", "mk", "unity", "meta",
	}
	// These are files, though they have no extension.
	bareFileNames = words{"makefile", "dockerfile", "gemfile", "jenkinsfile", "procfile", "justfile", "caddyfile", "node_modules"}
	// These only look like files.
	notFiles = words{
		"console.log", "process.env", "node.js", "next.js", "vue.js", "react.js", "three.js", "nuxt.js", "chart.js",
		"d3.js", ".net",
	}
)

// pathName returns a word as a ban's path, or "" if it does not look like one.
func pathName(word string) string {
	word = strings.ReplaceAll(strings.TrimPrefix(word, "@"), `\`, "/")
	if file, line, ok := strings.Cut(word, ":"); ok && line != "" && text.IsDigit(line[0]) {
		word = file
	}
	lower := Fold(word)
	base := path.Base(lower)
	extension := strings.TrimPrefix(path.Ext(base), ".")
	hasSlash := strings.Contains(word, "/")
	isDotFile := len(base) > 2 && base[0] == '.' && text.IsLetter(base[1])
	isGlob := strings.Contains(word, "*") && strings.ContainsAny(word, "./")
	switch {
	case !mayBePath(lower):
		return ""
	case extensions.has(extension), bareFileNames.has(base), isDotFile, isGlob:
		return word
	case hasSlash && (extension != "" || strings.HasSuffix(word, "/")):
		return word
	case hasSlash, strings.HasPrefix(word, "__") && strings.HasSuffix(word, "s__"): // as in __tests__
		return word + "/"
	}
	return ""
}

// mayBePath rules out flags, addresses, code and quoted commands.
func mayBePath(word string) bool {
	if strings.Trim(word, "./*") == "" || word[0] == '-' || notFiles.has(word) {
		return false
	}
	isCommand := strings.Contains(word, " ") && !strings.Contains(firstWord(word), "/")
	return !isCommand && !strings.Contains(word, "://") && !strings.ContainsAny(word, "<>=$|'")
}

// pathsIn lists the paths that a key names.
func pathsIn(key string) []string {
	var paths []string
	for word := range strings.FieldsSeq(key) {
		if name, _, ok := cutName(word); ok && pathName(name) != "" {
			paths = append(paths, pathName(name))
		}
	}
	return paths
}

func isEncodedName(word string) bool { return word[0] == '_' }

// isPlainWord reports whether a word could be an adjective or a noun.
func isPlainWord(word string) bool {
	return word != "" && text.IsLetter(word[0]) && !determiners.has(word) && !listJoiners.has(word) && !insideWords.has(word)
}

func isGerund(word string) bool { return strings.HasSuffix(word, "ing") }

func isPlural(word string) bool { return strings.HasSuffix(word, "s") }
