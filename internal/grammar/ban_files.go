package grammar

import (
	"path"
	"slices"
	"strings"
)

// A fileSet is the files that a phrase names, such as "any of the css files".
type fileSet struct {
	paths    []string // none: any file
	existing bool     // only those that are there already
	isNew    bool     // the phrase says "new"
	vague    bool     // the phrase is "anything", which need not mean files
	others   bool     // all but those that the user named before
}

// cutFiles takes a list of files from the start of a key.
func (r *banReader) cutFiles(s string) (set fileSet, rest string, ok bool) {
	set, rest, ok = r.cutFile(s)
	for ok && len(set.paths) > 0 && len(set.paths) < maxListed {
		after := listJoiners.skip(rest)
		next, afterNext, found := r.cutFile(after)
		// In "leave a.go, b.go is the one to fix", b.go starts a clause.
		if after == rest || !found || len(next.paths) == 0 || !endsFileList(rest, afterNext) {
			break
		}
		set.paths = append(set.paths, next.paths...)
		rest = afterNext
	}
	return set, rest, ok
}

// These verbs show that the files before them are the subject of a new clause.
var clauseVerbs = either{copulas, words{"should", "can", "will", "must", "need", "needs", "has", "have", "可以", "是"}}

// endsFileList reports whether files that follow a joiner still belong to the list.
func endsFileList(joiner, after string) bool {
	if !strings.HasPrefix(joiner, ",") && !strings.HasPrefix(joiner, "and ") {
		return true
	}
	return !matches(clauseVerbs, after) || matches(either{offLimits, mustNotBe}, after)
}

var (
	// fileNamedBefore is "that file", with no name after it.
	fileNamedBefore = seq{fileReferences, not{wordTest(isEncodedName)}}
	// "The auth code" is a folder, if the project has one of that name.
	namedPart = seq{words{"the"}, wordTest(isPlainWord), words{"code", "service"}}
)

// cutFile takes one noun phrase.
func (r *banReader) cutFile(s string) (set fileSet, rest string, ok bool) {
	if rest, ok := fileNamedBefore.cut(s); ok && len(r.named) > 0 {
		return fileSet{paths: []string{r.named[len(r.named)-1]}}, rest, true
	}
	modifiers, noun := cutModifiers(s)
	for _, cut := range []func(fileSet, string) (fileSet, string, bool){r.cutNamedFiles, r.cutDescribedFiles, r.cutAnyFiles} {
		if set, rest, ok := cut(modifiers, noun); ok {
			return set, rest, true
		}
	}
	if rest, ok := namedPart.cut(s); ok {
		return fileSet{paths: []string{firstWord(noun) + "/"}}, rest, true
	}
	if rest, ok := (words{"ones"}).cut(noun); ok && len(r.topic) > 0 { // "the old ones"
		modifiers.paths = slices.Clone(r.topic)
		return modifiers, rest, true
	}
	if rest, ok := pronouns.cut(s); ok && len(r.topic) > 0 {
		return fileSet{paths: slices.Clone(r.topic)}, rest, true
	}
	return fileSet{}, s, false
}

// apposition says what the path after it is: "the schema file db/schema.sql",
// "the generated client in src/gen".
var apposition = seq{
	either{
		seq{wordTest(isPlainWord), fileWords},
		seq{words{"generated"}, wordTest(isPlainWord), insideWords},
		words{"file", "folder", "directory"},
	},
	ahead{wordTest(isEncodedName)},
}

// cutNamedFiles takes a path or a kind of file, and the words that belong to it.
func (r *banReader) cutNamedFiles(set fileSet, s string) (fileSet, string, bool) {
	s, _ = apposition.cut(s)
	name, rest, ok := r.cutPath(s)
	if !ok || set.others {
		return set, s, false
	}
	set.paths = []string{name}
	rest = skipFileNouns(rest)
	if after, ok := applied.cut(rest); ok {
		set.existing = true
		rest = skipFileNouns(after)
	}
	return r.cutLocation(set, rest)
}

var describedFiles = either{fileLikeNouns, seq{wordTest(isPlainWord), fileLikeNouns}}

// cutDescribedFiles takes files that only their folder identifies: "the scratch scripts in bin/".
func (r *banReader) cutDescribedFiles(set fileSet, s string) (fileSet, string, bool) {
	place, ok := describedFiles.cut(s)
	if !ok || anyFiles.opens(s) || !insideWords.opens(place) {
		return set, s, false
	}
	located, rest, _ := r.cutLocation(set, place)
	inFolder := len(located.paths) > 0 && (strings.HasSuffix(located.paths[0], "/") || located.paths[0] == TopLevel)
	return located, rest, inFolder
}

// cutAnyFiles takes "anything", "files" or "code", which a place may narrow.
func (r *banReader) cutAnyFiles(set fileSet, s string) (fileSet, string, bool) {
	if rest, ok := otherPlaces.cut(s); ok && set.others {
		return set, skipFileNouns(rest), true
	}
	if rest, ok := anyFiles.cut(s); ok {
		set.vague = !fileWords.opens(s)
		if after, ok := (words{"else"}).cut(rest); ok {
			set.others = true
			rest = after
		}
		return r.cutLocation(set, rest)
	}
	if rest, ok := (words{"contents of"}).cut(s); ok {
		return r.cutFiles(rest)
	}
	rest, ok := anyCode.cut(s)
	if !ok {
		return set, s, false
	}
	set.paths = []string{Code}
	set, rest, _ = r.cutLocation(set, rest)
	// "Existing code" and "other code" are parts of files.
	return set, rest, !set.others && (!set.existing || set.paths[0] != Code)
}

// idleModifiers say nothing of which files are meant.
var idleModifiers = maybe{determiners, words{"bunch", "我"}}

func cutModifiers(s string) (set fileSet, rest string) {
	for {
		s, _ = idleModifiers.cut(s)
		if rest, ok := existingWords.cut(s); ok {
			set.existing = true
			s = rest
		} else if rest, ok := newWords.cut(s); ok {
			set.isNew = true
			s = rest
		} else if rest, ok := otherWords.cut(s); ok {
			set.others = true
			s = rest
		} else {
			return set, s
		}
	}
}

func skipFileNouns(s string) string {
	rest, _ := maybe{folderNouns, fileNouns}.cut(s)
	if strings.HasSuffix(s[:len(s)-len(rest)], "的") { // cert 目录下的证书和私钥
		rest, _ = maybe{fileLikeNouns, fileNouns, seq{listJoiners, fileLikeNouns}}.cut(rest)
	}
	return rest
}

// cutPath takes a path, a folder's name or a kind of file.
func (r *banReader) cutPath(s string) (name, rest string, ok bool) {
	if name, rest, ok := cutExtension(s); ok {
		return name, rest, true
	}
	word, rest := cutWord(s)
	if name := pathName(word); name != "" {
		return name, rest, true
	}
	if rest, ok := toolSettings.cut(s); ok {
		return "{." + word + "*," + word + ".*}", rest, true
	}
	// "The docs folder" is that folder, and not all documentation.
	if kind, afterKind := cutKind(s); kind != "" && (!folderNouns.opens(rest) || kind == TopLevel || strings.HasSuffix(kind, "/")) {
		return kind, afterKind, true
	}
	if rest, ok := (words{"implementation", "实现"}).cut(s); ok && testWords.has(r.thing) {
		return Source, rest, true
	}
	isWord := word != "" && word != "_" && !strings.Contains(word, " ") && !matches(either{insideWords, outsideWords}, s)
	if folderNames.has(word) || (isWord && matches(either{folderNouns, chineseBelow}, rest)) {
		return word + "/", rest, true
	}
	return "", s, false
}

var (
	settingsNouns = words{"config", "configuration", "settings", "rules", "配置", "的配置", "规则"}
	toolSettings  = seq{configuredTools, settingsNouns, maybe{settingsNouns}} // "the eslint config"
	testWords     = words{"tests", "test", "测试"}
	// These are extensions, but "config files" does not mean *.config.
	looseExtensions = words{"env", "config", "lock", "key", "db", "css", "scss", "yaml", "yml"}
)

// cutExtension takes files that are named by their ending: ".js", "json files".
func cutExtension(s string) (glob, rest string, ok bool) {
	if rest, ok := describedMarkdown.cut(s); ok {
		return "*.md", rest, true
	}
	word, rest := cutWord(s)
	extension, hasDot := strings.CutPrefix(word, ".")
	switch {
	case word == ".env":
		return EnvFiles, rest, (words{"files"}).opens(rest)
	case hasDot:
		return "*" + word, rest, extensions.has(extension)
	}
	return "*." + word, rest, extensions.has(word) && !looseExtensions.has(word) && fileWords.opens(rest)
}

// cutKind takes the longest phrase for a kind of file.
func cutKind(s string) (name, rest string) {
	rest = s
	for _, kind := range fileKinds {
		if after, ok := kind.words.cut(s); ok && len(after) < len(rest) {
			name = kind.path
			rest = after
		}
	}
	return name, rest
}

// cutLocation narrows a set by the place that follows it, as in "files under vendor/".
func (r *banReader) cutLocation(set fileSet, s string) (fileSet, string, bool) {
	after, ok := either{insideWords, words{"to", "into"}}.cut(s)
	if !ok {
		// Chinese puts the place first: "tests/ 下的 json 文件".
		if name, rest, ok := r.cutPath(s); ok && len(set.paths) == 1 && strings.HasSuffix(set.paths[0], "/") {
			// In 前端 web 目录, the first word only says what the folder is.
			if !strings.HasSuffix(name, "/") || !(words{"frontend/", "backend/"}).has(set.paths[0]) {
				name = locate(name, set.paths[0])
			}
			set.paths = []string{name}
			return set, skipFileNouns(rest), true
		}
		return set, s, true
	}
	projectItself := seq{not{fileReferences}, thisProject}
	if rest, ok := projectItself.cut(after); ok && !strings.Contains(strings.TrimSuffix(after, rest), "root") {
		return set, rest, true
	}
	places, rest, ok := r.cutFiles(after)
	if last, isLast := (seq{wordTest(isFolderWord), end{}}).cut(after); !ok && isLast && set.vague && insideWords.opens(s) {
		set.paths = []string{firstWord(after) + "/"} // "anything in components"
		return set, last, true
	}
	if !ok || len(places.paths) == 0 {
		return set, s, true
	}
	if len(set.paths) == 1 {
		for i, place := range places.paths {
			places.paths[i] = locate(set.paths[0], place)
		}
	}
	set.paths = places.paths
	return set, rest, true
}

// isFolderWord reports whether a word by itself could be a folder's name.
func isFolderWord(word string) bool {
	return isPlainWord(word) && !matches(either{pronouns, tailWords, words{"all", "general", "particular", "first"}}, word)
}

// locate returns the path for some files within a place.
func locate(files, place string) string {
	switch {
	case place == TopLevel && !strings.HasPrefix(files, "<"):
		return "/" + files
	case strings.HasPrefix(files, "<") || !strings.HasSuffix(place, "/"):
		return place
	}
	return path.Join(place, "**", files)
}
