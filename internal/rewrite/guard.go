package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

func (e *Editor) meaning(node ast.Node) library.Meaning {
	if call, ok := node.(*ast.CallExpr); ok {
		if callee := typeutil.Callee(e.TypesInfo, call); callee != nil {
			return library.Lookup(callee)
		}
	}
	return library.Unknown
}

// statementOf gives the statement of a block that holds the node, and the statements after it.
func (e *Editor) statementOf(node ast.Node) (ast.Stmt, []ast.Stmt) {
	for cursor := range e.cursor(node).Enclosing() {
		var list []ast.Stmt
		switch parent := cursor.Parent().Node().(type) {
		case *ast.BlockStmt:
			list = parent.List
		case *ast.CaseClause:
			list = parent.Body
		}
		if stmt, ok := cursor.Node().(ast.Stmt); ok && slices.Contains(list, stmt) {
			return stmt, list[slices.Index(list, stmt)+1:]
		}
	}
	return nil, nil
}

// reportingEdit gives the statement of an edit whose result says whether it changed
// anything, and is dropped. Before v0.12, controller-runtime's have no result.
func (e *Editor) reportingEdit(edit ast.Node) (ast.Stmt, bool) {
	if meaning := e.meaning(edit); meaning != library.AddFinalizer && meaning != library.RemoveFinalizer {
		return nil, false
	}
	stmt, _ := e.statementOf(edit)
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		return stmt, stmt.X == edit && types.Identical(e.TypesInfo.TypeOf(stmt.X), types.Typ[types.Bool])
	case *ast.AssignStmt:
		return stmt, len(stmt.Lhs) == 1 && stmt.Rhs[0] == edit && e.text(stmt.Lhs[0]) == "_"
	}
	return nil, false
}

// guarded is an edit whose write is to be sent only if the edit changes something.
type guarded struct {
	// stmt is replaced by before and by a test of condition.
	stmt              ast.Stmt
	before, condition string
	write             ast.Node
	// moved is a statement between the two that the fix deletes, or nil.
	moved ast.Stmt
}

func (e *Editor) guard(g guarded) bool {
	if !e.holds(g.write) || e.hasGoto(g.stmt) {
		return false
	}
	_, following := e.statementOf(g.stmt)
	writing, rest := e.statementOf(g.write)
	i := slices.Index(following, writing)
	if i < 0 || !e.standsAlone(g.stmt) || !e.standsAlone(writing) {
		return false
	}
	for _, stmt := range following[:i] {
		if stmt != g.moved && !e.isIncidental(stmt, writing.End()) {
			return false
		}
	}
	switch writing := writing.(type) {
	case *ast.ReturnStmt:
		return e.returnEarly(g, writing, nil)
	case *ast.IfStmt:
		return e.guardTest(g, writing)
	case *ast.ExprStmt:
		return writing.X == g.write && !e.hasSideEffects(writing, g.write) && e.wrap(g, writing)
	case *ast.AssignStmt:
		return !e.hasSideEffects(writing, g.write) && e.guardAssignment(g, writing, rest)
	}
	return false
}

// isIncidental reports whether a statement only logs, or makes a patch that is not needed after end.
func (e *Editor) isIncidental(stmt ast.Stmt, end token.Pos) bool {
	if e.hasSideEffects(stmt, nil) {
		return false
	}
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		return e.meaning(stmt.X) == library.Log
	case *ast.AssignStmt:
		return stmt.Tok == token.DEFINE && len(stmt.Lhs) == 1 && e.meaning(stmt.Rhs[0]) == library.MergeFrom && e.nextMention(stmt.Lhs[0], end) == nil
	}
	return false
}

// guardTest guards a write in the header of an if.
func (e *Editor) guardTest(g guarded, test *ast.IfStmt) bool {
	var variable types.Object
	if test.Init != nil {
		var ok bool
		if variable, ok = e.errorVariable(test.Init, g.write); !ok || e.hasSideEffects(test.Init, g.write) {
			return false
		}
	} else if e.hasSideEffects(test.Cond, g.write) {
		return false
	}
	keepsValue := variable == nil || isDeclaredIn(variable, test) || e.isNilBefore(variable, g.stmt)
	return keepsValue && e.onlyHandlesError(test, g.write, variable) && e.wrap(g, test)
}

// guardAssignment guards a write whose error is stored, and then returned or tested.
func (e *Editor) guardAssignment(g guarded, writing *ast.AssignStmt, rest []ast.Stmt) bool {
	variable, ok := e.errorVariable(writing, g.write)
	if !ok || variable == nil {
		return ok && e.wrap(g, writing)
	}
	isNew := isDeclaredIn(variable, writing)
	if !isNew && !e.isNilBefore(variable, g.stmt) {
		return false
	}
	var last ast.Stmt = writing
	for _, stmt := range rest {
		if returned, ok := stmt.(*ast.ReturnStmt); ok && last == writing {
			return e.returnEarly(g, returned, variable)
		}
		test, ok := stmt.(*ast.IfStmt)
		if !ok || test.Init != nil || !e.onlyHandlesError(test, g.write, variable) || !e.standsAlone(test) {
			break
		}
		last = test
	}
	if name := writing.Lhs[len(writing.Lhs)-1]; isNew && e.nextMention(name, last.End()) != nil {
		if e.mentionsName(g.stmt, variable.Name()) {
			return false
		}
		g.before += "var " + variable.Name() + " error" + e.newline + e.indentOf(g.stmt)
		e.replace(writing.TokPos, writing.TokPos+token.Pos(len(":=")), "=")
	}
	return last != writing && e.wrap(g, last)
}

func (e *Editor) mentionsName(node ast.Node, name string) bool {
	return contains(node, func(id *ast.Ident) bool { return id.Name == name })
}

// nextMention gives the first use after pos of the variable that target names, or nil.
func (e *Editor) nextMention(target ast.Expr, pos token.Pos) ast.Node {
	id, ok := target.(*ast.Ident)
	if !ok {
		return target
	}
	var found ast.Node
	ast.Inspect(e.declarationAt(target.Pos()), func(node ast.Node) bool {
		if use, ok := node.(*ast.Ident); ok && found == nil && use.Pos() > pos && e.TypesInfo.Uses[use] == e.TypesInfo.ObjectOf(id) {
			found = use
		}
		return found == nil && node != nil && node.End() > pos
	})
	return found
}

// returnEarly returns what stmt does, with nil in place of its error, if the edit changes nothing.
func (e *Editor) returnEarly(g guarded, stmt *ast.ReturnStmt, variable types.Object) bool {
	success, ok := e.successOf(stmt, g.write, variable, g.stmt.Pos())
	indent := e.newline + e.indentOf(g.stmt)
	e.replace(g.stmt.Pos(), g.stmt.End(), g.before+"if !"+g.condition+" {")
	e.insert(e.lineEnd(g.stmt.End()), indent+"\t"+success+indent+"}")
	return ok
}

// successOf gives the text of stmt as it is when the write succeeds, for use at pos.
func (e *Editor) successOf(stmt *ast.ReturnStmt, write ast.Node, variable types.Object, pos token.Pos) (string, bool) {
	last := len(stmt.Results) - 1
	if last < 0 || !e.isError(stmt.Results[last], write, variable) || e.hasSideEffects(stmt, write) ||
		!types.Identical(e.TypesInfo.TypeOf(stmt.Results[last]), types.Universe.Lookup("error").Type()) {
		return "", false
	}
	var results []string
	for _, result := range stmt.Results[:last] {
		declaredLater := contains(result, func(id *ast.Ident) bool {
			used := e.TypesInfo.Uses[id]
			return used != nil && pos <= used.Pos() && used.Pos() < stmt.Pos()
		})
		if results = append(results, e.text(result)); declaredLater || strings.ContainsAny(e.text(result), "(\n") {
			return "", false
		}
	}
	return "return " + strings.Join(append(results, "nil"), ", "), true
}

// wrap puts everything from the edit to last under the condition.
func (e *Editor) wrap(g guarded, last ast.Stmt) bool {
	e.replace(g.stmt.Pos(), g.stmt.End(), g.before+"if "+g.condition+" {")
	return e.enclose(g, last, "")
}

// enclose indents the lines after g's statement as far as last, closes the block, and adds the line then, if any.
func (e *Editor) enclose(g guarded, last ast.Stmt, then string) bool {
	if strings.Contains(e.between(g.stmt.End(), last.End()), "`") {
		return false // indenting could change a raw string
	}
	opening := e.lineEnd(g.stmt.End())
	for end := opening; end < last.End(); {
		start := end + token.Pos(len(e.newline))
		if end == opening && e.lineEnd(start) == start {
			e.replace(end, start, "") // no block starts with a blank line
		}
		end = e.lineEnd(start)
		if start < end && (g.moved == nil || start != e.lineStart(g.moved.Pos())) && !strings.HasPrefix(e.between(start, end), "//line ") {
			e.insert(start, "\t")
		}
	}
	indent := e.newline + e.indentOf(g.stmt)
	if then != "" {
		then = indent + then
	}
	e.insert(e.lineEnd(last.End()), indent+"}"+then)
	return true
}

// extendTest moves a write into the if just above it, which holds its only edit.
func (e *Editor) extendTest(edit, write ast.Node) bool {
	stmt, _ := e.statementOf(edit)
	if stmt == nil || !e.holds(write) {
		return false
	}
	test, ok := e.cursor(stmt).Parent().Parent().Node().(*ast.IfStmt)
	// A name that the if declares could hide one that the write uses.
	if !ok || test.Else != nil || test.Init != nil || slices.ContainsFunc(test.Body.List, declares) {
		return false
	}
	outer, following := e.statementOf(test)
	writing, _ := e.statementOf(write)
	g, brace := guarded{stmt: test, write: write}, test.Body.Rbrace
	if outer != test || len(following) == 0 || following[0] != writing || !e.standsAlone(writing) || e.hasGoto(test) ||
		strings.TrimSpace(e.between(e.lineStart(brace), e.lineEnd(brace))) != "}" {
		return false
	}
	then := ""
	switch writing := writing.(type) {
	case *ast.ReturnStmt:
		then, ok = e.successOf(writing, write, nil, test.Pos())
	case *ast.IfStmt:
		variable, stores := e.errorVariable(writing.Init, write)
		ok = stores && variable != nil && isDeclaredIn(variable, writing) && !e.hasSideEffects(writing.Init, write) && e.onlyHandlesError(writing, write, variable)
	default:
		ok = false
	}
	e.replace(e.lineStart(brace)-token.Pos(len(e.newline)), e.lineEnd(brace), "")
	return ok && e.enclose(g, writing, then)
}

func isDeclaredIn(variable types.Object, stmt ast.Stmt) bool {
	return stmt.Pos() <= variable.Pos() && variable.Pos() < stmt.End()
}

func declares(stmt ast.Stmt) bool {
	_, isDeclaration := stmt.(*ast.DeclStmt)
	assign, ok := stmt.(*ast.AssignStmt)
	return isDeclaration || ok && assign.Tok == token.DEFINE
}
