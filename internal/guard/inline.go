package guard

import "strings"

// readInlineCode finds the files that a short Python or JavaScript program
// plainly writes: those whose path is a literal, or a variable set to one.
// Models use such programs as they would use sed.
func (r *reader) readInlineCode(code string) {
	if !r.wantFiles || len(code) > maxScript {
		return
	}
	paths := map[string]string{}
	for statement := range strings.FieldsFuncSeq(withoutLongStrings(code), func(c rune) bool { return c == '\n' || c == ';' }) {
		statement = strings.TrimSpace(statement)
		if strings.HasPrefix(statement, "#") || strings.HasPrefix(statement, "//") {
			continue
		}
		if name, value, ok := strings.Cut(statement, "="); ok && !strings.ContainsAny(name, "(\"'") {
			names := strings.Fields(name)
			if len(names) > 0 {
				path, rest := cutPathValue(value, paths)
				if rest != "" {
					path = "" // It is only the start of an expression.
				}
				paths[names[len(names)-1]] = path
			}
		}
		r.write(writtenPath(statement, paths))
	}
}

// withoutLongStrings removes Python's triple-quoted strings and JavaScript's
// templates, whose lines are text and not statements.
func withoutLongStrings(code string) string {
	for _, quote := range []string{`"""`, "'''", "`"} {
		parts := strings.Split(code, quote)
		for i := 1; i < len(parts); i += 2 {
			parts[i] = "text"
		}
		code = strings.Join(parts, " ")
	}
	return code
}

// writtenPath returns the file that one statement writes, or "".
func writtenPath(statement string, paths map[string]string) string {
	subject, method := cutPathValue(statement, paths)
	if strings.HasPrefix(method, ".write_text(") || strings.HasPrefix(method, ".write_bytes(") {
		return subject
	}
	for _, function := range []string{"writeFileSync(", "appendFileSync(", ".to_csv(", ".to_json(", ".to_parquet(", "open("} {
		before, arguments, found := strings.Cut(statement, function)
		if !found || strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1 {
			continue
		}
		path, rest := cutPathValue(arguments, paths)
		mode, _ := cutPathValue(strings.TrimPrefix(strings.TrimLeft(rest, ", "), "mode="), nil)
		isWhole := strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ")")
		if isWhole && (function != "open(" || isOneOf(mode, "w wb wt a ab x r+ w+")) {
			return path
		}
	}
	return ""
}

// cutPathValue takes a string literal or a known variable, which may stand in Path(…).
func cutPathValue(code string, paths map[string]string) (path, rest string) {
	code, wrapped := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(code), "pathlib."), "Path(")
	if strings.HasPrefix(code, `"`) || strings.HasPrefix(code, "'") {
		path, rest, _ = strings.Cut(code[1:], code[:1])
	} else {
		name := variableName(code)
		path = paths[name]
		rest = code[len(name):]
	}
	if wrapped {
		rest = strings.TrimPrefix(rest, ")")
	}
	return path, strings.TrimSpace(rest)
}
