// Package rewrite builds the suggested fixes. Each keeps the file's import
// names, comments, indentation and line ends, and is offered only for code of a
// shape that it is certain to leave correct.
package rewrite

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// editor collects the edits of one fix, all in one file.
type editor struct {
	*rule.Pass
	file    *ast.File
	lines   *token.File
	src     []byte
	newline string
	edits   []analysis.TextEdit
}

// build gives the fix that change makes in the file of node, or none if change gives up.
func build(pass *rule.Pass, node ast.Node, message string, change func(*editor) bool) []analysis.SuggestedFix {
	e := &editor{Pass: pass, lines: pass.Fset.File(node.Pos()), newline: "\n"}
	e.file = pass.Files[slices.IndexFunc(pass.Files, func(f *ast.File) bool { return pass.Fset.File(f.FileStart) == e.lines })]
	src, err := pass.ReadFile(e.lines.Name())
	// What cgo has rewritten is not the file that the user edits.
	if err != nil || len(src) != e.lines.Size() || ast.IsGenerated(e.file) {
		return nil
	}
	if e.src = src; bytes.Contains(src, []byte("\r\n")) {
		e.newline = "\r\n"
	}
	if !change(e) {
		return nil
	}
	return []analysis.SuggestedFix{{Message: message, TextEdits: e.edits}}
}

func (e *editor) holds(node ast.Node) bool {
	return node != nil && e.file.FileStart <= node.Pos() && node.Pos() < e.file.FileEnd
}

func (e *editor) cursor(node ast.Node) inspector.Cursor {
	cursor, _ := e.Root().FindNode(node)
	return cursor
}

func (e *editor) between(from, to token.Pos) string {
	return string(e.src[e.lines.Offset(from):e.lines.Offset(to)])
}

func (e *editor) text(node ast.Node) string { return e.between(node.Pos(), node.End()) }

func (e *editor) replace(from, to token.Pos, text string) {
	e.edits = append(e.edits, analysis.TextEdit{Pos: from, End: to, NewText: []byte(text)})
}

func (e *editor) insert(at token.Pos, text string) { e.replace(at, at, text) }

func (e *editor) lineStart(pos token.Pos) token.Pos {
	return e.lines.LineStart(e.lines.PositionFor(pos, false).Line)
}

// lineEnd gives the position of the line break after pos.
func (e *editor) lineEnd(pos token.Pos) token.Pos {
	rest := e.src[e.lines.Offset(pos):]
	if i := bytes.IndexAny(rest, "\r\n"); i >= 0 {
		return pos + token.Pos(i)
	}
	return e.file.FileEnd
}

func (e *editor) indentOf(node ast.Node) string {
	return e.between(e.lineStart(node.Pos()), node.Pos())
}

// standsAlone reports whether nothing but a line comment shares the node's first and last lines.
func (e *editor) standsAlone(node ast.Node) bool {
	after := bytes.TrimSpace([]byte(e.between(node.End(), e.lineEnd(node.End()))))
	return len(bytes.TrimSpace([]byte(e.indentOf(node)))) == 0 && (len(after) == 0 || bytes.HasPrefix(after, []byte("//")))
}

// meaningOf gives what the name means at pos, or nil.
func (e *editor) meaningOf(name string, pos token.Pos) types.Object {
	_, obj := e.Pkg.Scope().Innermost(pos).LookupParent(name, pos)
	return obj
}

// qualifier gives the prefix by which code at pos names the package, and imports the package if need be.
func (e *editor) qualifier(importPath string, pos token.Pos) (string, bool) {
	for _, spec := range e.file.Imports {
		imported := e.TypesInfo.PkgNameOf(spec)
		switch {
		case imported == nil || imported.Imported().Path() != importPath || imported.Name() == "_":
		case imported.Name() == ".":
			return "", true
		default:
			return imported.Name() + ".", e.meaningOf(imported.Name(), pos) == imported
		}
	}
	name := path.Base(importPath)
	return name + ".", e.meaningOf(name, pos) == nil && e.addImport(importPath)
}

// addImport puts the import where gofmt would sort it: into the run of imports that is most like it.
func (e *editor) addImport(importPath string) bool {
	if len(e.file.Imports) == 0 {
		return false
	}
	quoted := strconv.Quote(importPath)
	likeness := func(spec *ast.ImportSpec) (n int) {
		for n < len(quoted) && n < len(spec.Path.Value) && quoted[n] == spec.Path.Value[n] {
			n++
		}
		return n
	}
	nearest := slices.MaxFunc(e.file.Imports, func(a, b *ast.ImportSpec) int { return likeness(a) - likeness(b) })
	decl := e.cursor(nearest).Parent().Node().(*ast.GenDecl)
	if !decl.Lparen.IsValid() {
		e.insert(e.lineEnd(decl.End()), e.newline+"import "+quoted)
		return e.standsAlone(decl)
	}
	line := func(spec *ast.ImportSpec) int { return e.lines.PositionFor(spec.Pos(), false).Line }
	specs := e.file.Imports
	i := slices.Index(specs, nearest)
	for i > 0 && line(specs[i-1]) == line(specs[i])-1 && specs[i].Path.Value > quoted {
		i--
	}
	for i+1 < len(specs) && line(specs[i+1]) == line(specs[i])+1 && specs[i+1].Path.Value < quoted {
		i++
	}
	if indent := e.indentOf(specs[i]); specs[i].Path.Value > quoted {
		e.insert(specs[i].Pos(), quoted+e.newline+indent)
	} else {
		e.insert(e.lineEnd(specs[i].End()), e.newline+indent+quoted)
	}
	return e.standsAlone(specs[i])
}
