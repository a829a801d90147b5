package guard

import (
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"kedge/internal/grammar"
)

const (
	// maxScript is the longest script that is read, in bytes.
	maxScript = 1 << 20
	// maxNesting is the most brackets that may be open at once. The parser
	// recurses at each one.
	maxNesting = 2000
)

// shellState is what a subshell cannot change for its parent.
type shellState struct {
	dir        string // "" once it is not known
	previous   string // where `cd -` and popd lead
	variables  map[string][]string
	powerShell bool
}

func (s *shellState) set(name string, values []string) {
	if s.variables == nil {
		s.variables = map[string][]string{}
	}
	s.variables[name] = values
}

// inSubshell runs read, and then undoes its changes of folder and variables.
func (r *reader) inSubshell(read func()) {
	if r.depth >= maxDepth {
		return
	}
	outer := r.shell
	if len(outer.variables) <= maxWords {
		r.shell.variables = maps.Clone(outer.variables)
	}
	r.depth++
	read()
	r.depth--
	r.shell = outer
}

// readShell reads a script for bash or a shell like it. The statements before a
// syntax error count, since a shell would run them.
func (r *reader) readShell(script string) {
	if len(script) > maxScript || nesting(script) > maxNesting {
		return
	}
	r.inSubshell(func() {
		r.shell.powerShell = false
		for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
			if err != nil {
				return
			}
			r.readNode(statement)
		}
	})
}

func nesting(script string) int {
	var open, deepest int
	for i := range len(script) {
		switch script[i] {
		case '(', '{', '[':
			open++
			deepest = max(deepest, open)
		case ')', '}', ']':
			open = max(0, open-1)
		}
	}
	return deepest
}

// readNode finds the commands in a part of a script, in the order in which they
// would run. It takes every branch, since any might be the one.
func (r *reader) readNode(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			r.readStatement(node)
		case *syntax.Subshell:
			r.readSubshell(node.Stmts)
		case *syntax.CmdSubst:
			r.readSubshell(node.Stmts)
		case *syntax.ProcSubst:
			r.readSubshell(node.Stmts)
		case *syntax.Assign:
			r.assign(node)
		case *syntax.WordIter:
			r.shell.set(node.Name.Value, r.expandAll(node.Items))
			return true
		default:
			return true
		}
		return false
	})
}

func (r *reader) readSubshell(statements []*syntax.Stmt) {
	r.inSubshell(func() {
		for _, statement := range statements {
			r.readNode(statement)
		}
	})
}

func (r *reader) assign(a *syntax.Assign) {
	if a.Name == nil || a.Naked {
		return
	}
	values := []string{unknown}
	if a.Value != nil {
		r.readNode(a.Value)
		if !a.Append {
			values = r.expand(a.Value)
		}
	}
	r.shell.set(a.Name.Value, values)
}

func (r *reader) readStatement(statement *syntax.Stmt) {
	var input strings.Builder
	for _, redirect := range statement.Redirs {
		r.readNode(redirect)
		input.WriteString(r.readRedirect(redirect))
	}
	if statement.Cmd == nil {
		return
	}
	r.readNode(statement.Cmd) // for a simple command, its assignments and substitutions
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return
	}
	if c := newCommand(r.expandAll(call.Args)); c != nil {
		c.input = input.String()
		for _, a := range call.Assigns {
			if a.Name != nil {
				c.environment = append(c.environment, a.Name.Value+"="+strings.Join(r.shell.variables[a.Name.Value], " "))
			}
		}
		r.run(c)
	}
}

// readRedirect notes the file that a redirect opens, or returns the text that
// it feeds to the command.
func (r *reader) readRedirect(redirect *syntax.Redirect) string {
	switch redirect.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		r.write(r.expand(redirect.Word)...)
	case syntax.RdrIn:
		r.addFiles(grammar.Read, r.expand(redirect.Word)...)
	case syntax.WordHdoc:
		return strings.Join(r.expand(redirect.Word), " ")
	case syntax.Hdoc, syntax.DashHdoc:
		return heredocText(redirect.Hdoc)
	}
	return ""
}

func heredocText(body *syntax.Word) string {
	if body == nil {
		return ""
	}
	var text strings.Builder
	for _, part := range body.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			text.WriteString(literal.Value)
		} else {
			text.WriteString("$unknown")
		}
	}
	return text.String()
}

// changeFolder follows cd and its like.
func (r *reader) changeFolder(target string) {
	from := r.shell.dir
	switch {
	case target == "-":
		r.shell.dir = r.shell.previous
	case isKnown(target):
		r.shell.dir = r.place.resolve(from, target)
	default:
		r.shell.dir = ""
	}
	r.shell.previous = from
}
