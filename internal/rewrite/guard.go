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
	if !e.holds(g.write) || e.repeatsOnSameObject(g) {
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
		return e.returnEarly(g, writing, g.write)
	case *ast.IfStmt:
		return e.onlyHandlesError(writing) && e.wrap(g, writing.Init, writing)
	case *ast.ExprStmt:
		return e.wrap(g, nil, writing)
	case *ast.AssignStmt:
		return e.guardAssignment(g, writing, rest)
	}
	return false
}

// repeatsOnSameObject reports whether a loop may run the edit again on an object that it has edited already.
// After a failed write the edit would then change nothing, and a guard would skip the write.
func (e *Editor) repeatsOnSameObject(g guarded) bool {
	for cursor := range e.cursor(g.stmt).Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		loop, fresh := cursor.Node(), false
		ast.Inspect(g.write, func(node ast.Node) bool {
			if id, ok := node.(*ast.Ident); ok {
				obj, isVar := e.TypesInfo.Uses[id].(*types.Var)
				fresh = fresh || isVar && loop.Pos() <= obj.Pos() && obj.Pos() < g.stmt.Pos() && e.isInObjectArgument(g.write, id)
			}
			return !fresh
		})
		return !fresh
	}
	return false
}

// isInObjectArgument reports whether the name is part of the object that a client's write is given.
func (e *Editor) isInObjectArgument(write ast.Node, id *ast.Ident) bool {
	args := write.(*ast.CallExpr).Args
	return len(args) > 1 && args[1].Pos() <= id.Pos() && id.Pos() < args[1].End()
}

// isIncidental reports whether a statement only logs, or makes a patch that is not needed after end.
func (e *Editor) isIncidental(stmt ast.Stmt, end token.Pos) bool {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		return e.meaning(stmt.X) == library.Log
	case *ast.AssignStmt:
		return stmt.Tok == token.DEFINE && len(stmt.Lhs) == 1 && e.meaning(stmt.Rhs[0]) == library.MergeFrom && e.nextMention(stmt.Lhs[0], end) == nil
	}
	return false
}

// onlyHandlesError reports whether the branches of the if run only for an error.
func (e *Editor) onlyHandlesError(stmt *ast.IfStmt) bool {
	first := ast.Unparen(stmt.Cond)
	condition, ok := first.(*ast.BinaryExpr)
	for ok && condition.Op == token.LAND {
		first = ast.Unparen(condition.X)
		condition, ok = first.(*ast.BinaryExpr)
	}
	otherwise, chained := stmt.Else.(*ast.IfStmt)
	if stmt.Else != nil && (!chained || otherwise.Init != nil || !e.onlyHandlesError(otherwise)) {
		return false
	}
	return ok && condition.Op == token.NEQ && e.TypesInfo.Types[condition.Y].IsNil() ||
		e.meaning(first) == library.IsNotFound || e.meaning(first) == library.IsOtherReason
}

func (e *Editor) guardAssignment(g guarded, writing *ast.AssignStmt, rest []ast.Stmt) bool {
	err := writing.Lhs[len(writing.Lhs)-1]
	if len(writing.Lhs) > 1 && e.text(writing.Lhs[0]) != "_" {
		return false
	}
	if e.text(err) == "_" {
		return e.wrap(g, nil, writing)
	}
	var last ast.Stmt = writing
	for _, stmt := range rest {
		mention := e.nextMention(err, last.End())
		if returned, ok := stmt.(*ast.ReturnStmt); ok && last == writing {
			return e.returnEarly(g, returned, mention)
		}
		test, ok := stmt.(*ast.IfStmt)
		if !ok || test.Init != nil || mention == nil || mention.Pos() > test.Cond.End() || !e.onlyHandlesError(test) || !e.standsAlone(test) {
			break
		}
		last = test
	}
	return last != writing && e.wrap(g, writing, last)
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
func (e *Editor) returnEarly(g guarded, stmt *ast.ReturnStmt, err ast.Node) bool {
	success, ok := e.successOf(stmt, err)
	indent := e.newline + e.indentOf(g.stmt)
	e.replace(g.stmt.Pos(), g.stmt.End(), g.before+"if !"+g.condition+" {")
	e.insert(e.lineEnd(g.stmt.End()), indent+"\t"+success+indent+"}")
	return ok
}

// successOf gives the text of stmt with nil in place of err.
func (e *Editor) successOf(stmt *ast.ReturnStmt, err ast.Node) (string, bool) {
	if len(stmt.Results) == 0 {
		return "", false
	}
	last := stmt.Results[len(stmt.Results)-1]
	if call, ok := last.(*ast.CallExpr); ok && (e.meaning(call) == library.IgnoreNotFound || e.meaning(call) == library.Wrap) {
		last = call.Args[0]
	}
	var results []string
	for _, result := range stmt.Results[:len(stmt.Results)-1] {
		if text := e.text(result); !strings.ContainsAny(text, "(\n") {
			results = append(results, text)
		}
	}
	if last != err || len(results) != len(stmt.Results)-1 || !types.Identical(e.TypesInfo.TypeOf(last), types.Universe.Lookup("error").Type()) {
		return "", false
	}
	return "return " + strings.Join(append(results, "nil"), ", "), true
}

// wrap puts everything from the edit to last under the condition. The statement setting, if not nil, stores the write's error.
func (e *Editor) wrap(g guarded, setting, last ast.Stmt) bool {
	indent := e.newline + e.indentOf(g.stmt)
	if assign, ok := setting.(*ast.AssignStmt); ok {
		err := assign.Lhs[len(assign.Lhs)-1]
		if len(assign.Lhs) > 1 && assign.Tok == token.ASSIGN && e.text(assign.Lhs[0]) != "_" {
			return false
		}
		if mention := e.nextMention(err, last.End()); mention != nil {
			reused, ok := e.cursor(mention).Parent().Node().(*ast.AssignStmt)
			if !ok || !slices.Contains(reused.Lhs, mention.(ast.Expr)) {
				return false // later code reads the write's error
			}
			if assign.Tok == token.DEFINE {
				g.before += "var " + e.text(err) + " error" + indent
				e.replace(assign.TokPos, assign.TokPos+token.Pos(len(":=")), "=")
			}
		}
	}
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
	if outer != test || len(following) == 0 || following[0] != writing || !e.standsAlone(writing) || e.repeatsOnSameObject(g) ||
		strings.TrimSpace(e.between(e.lineStart(brace), e.lineEnd(brace))) != "}" {
		return false
	}
	then := ""
	switch writing := writing.(type) {
	case *ast.ReturnStmt:
		then, ok = e.successOf(writing, write)
	case *ast.IfStmt:
		init, defines := writing.Init.(*ast.AssignStmt)
		ok = defines && init.Tok == token.DEFINE && e.onlyHandlesError(writing)
	default:
		ok = false
	}
	e.replace(e.lineStart(brace)-token.Pos(len(e.newline)), e.lineEnd(brace), "")
	return ok && e.enclose(g, writing, then)
}

func declares(stmt ast.Stmt) bool {
	_, isDeclaration := stmt.(*ast.DeclStmt)
	assign, ok := stmt.(*ast.AssignStmt)
	return isDeclaration || ok && assign.Tok == token.DEFINE
}
