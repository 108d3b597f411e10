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
	"sort"
	"strconv"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

// Source is the files of a package, as fixes need them.
type Source struct {
	*analysis.Pass
	files map[*token.File]*sourceFile
}

type sourceFile struct {
	file  *ast.File
	lines *token.File
	// src is nil if the file cannot be edited.
	src     []byte
	newline string
	// cursors holds the root of each declaration that has been looked into.
	cursors map[ast.Decl]inspector.Cursor
}

// NewSource returns the source of the pass's package.
func NewSource(pass *analysis.Pass) *Source { return &Source{pass, map[*token.File]*sourceFile{}} }

func (s *Source) fileOf(node ast.Node) *sourceFile {
	lines := s.Fset.File(node.Pos())
	f := s.files[lines]
	if f != nil {
		return f
	}
	f = &sourceFile{lines: lines, newline: "\n", cursors: map[ast.Decl]inspector.Cursor{}}
	f.file = s.Files[slices.IndexFunc(s.Files, func(file *ast.File) bool { return s.Fset.File(file.FileStart) == lines })]
	// What cgo has rewritten is not the file that the user edits.
	if src, err := s.ReadFile(lines.Name()); err == nil && len(src) == lines.Size() && !ast.IsGenerated(f.file) {
		if f.src = src; bytes.Contains(src, []byte("\r\n")) {
			f.newline = "\r\n"
		}
	}
	s.files[lines] = f
	return f
}

// Editor collects the edits of one fix, all in one file.
type Editor struct {
	*Source
	*sourceFile
	edits []analysis.TextEdit
}

// Fix gives the fix that change makes in the file of node, or none if change gives up.
func (s *Source) Fix(node ast.Node, title string, change func(*Editor) bool) []analysis.SuggestedFix {
	e := &Editor{Source: s, sourceFile: s.fileOf(node)}
	if e.src == nil || !change(e) {
		return nil
	}
	return []analysis.SuggestedFix{{Message: title, TextEdits: e.edits}}
}

// declarationAt gives the top-level declaration round a position.
func (e *Editor) declarationAt(pos token.Pos) ast.Decl {
	return e.file.Decls[sort.Search(len(e.file.Decls), func(i int) bool { return e.file.Decls[i].End() >= pos })]
}

func (e *Editor) holds(node ast.Node) bool {
	return node != nil && e.file.FileStart <= node.Pos() && node.Pos() < e.file.FileEnd
}

func (e *Editor) cursor(node ast.Node) inspector.Cursor {
	decl := e.declarationAt(node.Pos())
	root, ok := e.cursors[decl]
	if !ok {
		root = inspector.New([]*ast.File{{Package: decl.Pos(), Name: e.file.Name, Decls: []ast.Decl{decl}}}).Root()
		e.cursors[decl] = root
	}
	cursor, _ := root.FindNode(node)
	return cursor
}

func (e *Editor) between(from, to token.Pos) string {
	return string(e.src[e.lines.Offset(from):e.lines.Offset(to)])
}

func (e *Editor) text(node ast.Node) string { return e.between(node.Pos(), node.End()) }

func (e *Editor) replace(from, to token.Pos, text string) {
	e.edits = append(e.edits, analysis.TextEdit{Pos: from, End: to, NewText: []byte(text)})
}

func (e *Editor) insert(at token.Pos, text string) { e.replace(at, at, text) }

func (e *Editor) lineStart(pos token.Pos) token.Pos {
	return e.lines.LineStart(e.lines.PositionFor(pos, false).Line)
}

// lineEnd gives the position of the line break after pos.
func (e *Editor) lineEnd(pos token.Pos) token.Pos {
	rest := e.src[e.lines.Offset(pos):]
	if i := bytes.IndexAny(rest, "\r\n"); i >= 0 {
		return pos + token.Pos(i)
	}
	return e.file.FileEnd
}

func (e *Editor) indentOf(node ast.Node) string {
	return e.between(e.lineStart(node.Pos()), node.Pos())
}

// standsAlone reports whether nothing but a line comment shares the node's first and last lines.
func (e *Editor) standsAlone(node ast.Node) bool {
	after := bytes.TrimSpace([]byte(e.between(node.End(), e.lineEnd(node.End()))))
	return len(bytes.TrimSpace([]byte(e.indentOf(node)))) == 0 && (len(after) == 0 || bytes.HasPrefix(after, []byte("//")))
}

// meaningOf gives what the name means at pos, or nil.
func (e *Editor) meaningOf(name string, pos token.Pos) types.Object {
	_, obj := e.Pkg.Scope().Innermost(pos).LookupParent(name, pos)
	return obj
}

// qualifier gives the prefix by which code at pos names the package, and imports the package if need be.
func (e *Editor) qualifier(importPath string, pos token.Pos) (string, bool) {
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
func (e *Editor) addImport(importPath string) bool {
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
