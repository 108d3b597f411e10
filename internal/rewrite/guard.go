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

func (e *editor) meaning(node ast.Node) library.Meaning {
	if call, ok := node.(*ast.CallExpr); ok {
		if callee := typeutil.Callee(e.TypesInfo, call); callee != nil {
			return library.Lookup(callee)
		}
	}
	return library.Unknown
}

// statementOf gives the statement of a block that holds the node, and the statements after it.
func (e *editor) statementOf(node ast.Node) (ast.Stmt, []ast.Stmt) {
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
func (e *editor) reportingEdit(edit ast.Node) (ast.Stmt, bool) {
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

func (e *editor) guard(g guarded) bool {
	if !e.holds(g.write) {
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
		return writing.Else == nil && e.onlyHandlesError(writing) && e.wrap(g, writing.Init, writing)
	case *ast.ExprStmt:
		return e.wrap(g, nil, writing)
	case *ast.AssignStmt:
		return e.guardAssignment(g, writing, rest)
	}
	return false
}

// isIncidental reports whether a statement only logs, or makes a patch that is not needed after end.
func (e *editor) isIncidental(stmt ast.Stmt, end token.Pos) bool {
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		return e.meaning(stmt.X) == library.Log
	case *ast.AssignStmt:
		return stmt.Tok == token.DEFINE && len(stmt.Lhs) == 1 && e.meaning(stmt.Rhs[0]) == library.MergeFrom && e.nextMention(stmt.Lhs[0], end) == nil
	}
	return false
}

// onlyHandlesError reports whether the body of the if runs only when something is not nil.
func (e *editor) onlyHandlesError(stmt *ast.IfStmt) bool {
	condition, ok := ast.Unparen(stmt.Cond).(*ast.BinaryExpr)
	for ok && condition.Op == token.LAND {
		condition, ok = ast.Unparen(condition.X).(*ast.BinaryExpr)
	}
	return ok && condition.Op == token.NEQ && e.TypesInfo.Types[condition.Y].IsNil()
}

func (e *editor) guardAssignment(g guarded, writing *ast.AssignStmt, rest []ast.Stmt) bool {
	if len(writing.Lhs) != 1 {
		return false
	}
	if e.text(writing.Lhs[0]) == "_" {
		return e.wrap(g, nil, writing)
	}
	if len(rest) == 0 {
		return false
	}
	switch next := rest[0].(type) {
	case *ast.ReturnStmt:
		return e.returnEarly(g, next, e.nextMention(writing.Lhs[0], writing.End()))
	case *ast.IfStmt:
		return next.Init == nil && next.Else == nil && e.onlyHandlesError(next) && e.standsAlone(next) && e.wrap(g, writing, next)
	}
	return false
}

// nextMention gives the first use after pos of the variable that target names, or nil.
func (e *editor) nextMention(target ast.Expr, pos token.Pos) ast.Node {
	id, ok := target.(*ast.Ident)
	if !ok {
		return target
	}
	var found ast.Node
	ast.Inspect(e.file, func(node ast.Node) bool {
		if use, ok := node.(*ast.Ident); ok && found == nil && use.Pos() > pos && e.TypesInfo.Uses[use] == e.TypesInfo.ObjectOf(id) {
			found = use
		}
		return found == nil && node != nil && node.End() > pos
	})
	return found
}

// returnEarly returns what stmt does, with nil in place of its error, if the edit changes nothing.
func (e *editor) returnEarly(g guarded, stmt *ast.ReturnStmt, err ast.Node) bool {
	if len(stmt.Results) == 0 {
		return false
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
		return false
	}
	indent := e.newline + e.indentOf(g.stmt)
	e.replace(g.stmt.Pos(), g.stmt.End(), g.before+"if !"+g.condition+" {")
	e.insert(e.lineEnd(g.stmt.End()), indent+"\treturn "+strings.Join(append(results, "nil"), ", ")+indent+"}")
	return true
}

// wrap puts everything from the edit to last under the condition. The statement setting, if not nil, stores the write's error.
func (e *editor) wrap(g guarded, setting, last ast.Stmt) bool {
	indent := e.newline + e.indentOf(g.stmt)
	if assign, ok := setting.(*ast.AssignStmt); ok {
		if mention := e.nextMention(assign.Lhs[len(assign.Lhs)-1], last.End()); mention != nil {
			reused, ok := e.cursor(mention).Parent().Node().(*ast.AssignStmt)
			if !ok || len(assign.Lhs) != 1 || !slices.Contains(reused.Lhs, mention.(ast.Expr)) {
				return false // later code reads the write's error
			}
			if assign.Tok == token.DEFINE {
				g.before += "var " + e.text(assign.Lhs[0]) + " error" + indent
				e.replace(assign.TokPos, assign.TokPos+token.Pos(len(":=")), "=")
			}
		}
	}
	if strings.Contains(e.between(g.stmt.End(), last.End()), "`") {
		return false // indenting could change a raw string
	}
	e.replace(g.stmt.Pos(), g.stmt.End(), g.before+"if "+g.condition+" {")
	for end := e.lineEnd(g.stmt.End()); end < last.End(); {
		start := end + token.Pos(len(e.newline))
		end = e.lineEnd(start)
		if start < end && (g.moved == nil || start != e.lineStart(g.moved.Pos())) && !strings.HasPrefix(e.between(start, end), "//line ") {
			e.insert(start, "\t")
		}
	}
	e.insert(e.lineEnd(last.End()), indent+"}")
	return true
}
