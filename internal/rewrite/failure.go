package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

// A write that is skipped must look to the code after it like one that succeeded.

// isError reports whether an expression is nil whenever the write succeeds: the write, the variable that holds its error, or a filter of one.
func (e *Editor) isError(expr ast.Expr, write ast.Node, variable types.Object) bool {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return variable != nil && e.TypesInfo.Uses[expr] == variable
	case *ast.CallExpr:
		meaning := e.meaning(expr)
		return expr == write || (meaning == library.IgnoreNotFound || meaning == library.IgnoreOtherReason || meaning == library.Wrap) &&
			e.isError(expr.Args[0], write, variable)
	}
	return false
}

// holdsOnlyOnFailure reports whether a condition is false whenever the write succeeds.
func (e *Editor) holdsOnlyOnFailure(condition ast.Expr, write ast.Node, variable types.Object) bool {
	switch condition := ast.Unparen(condition).(type) {
	case *ast.BinaryExpr:
		if condition.Op == token.LAND {
			return e.holdsOnlyOnFailure(condition.X, write, variable)
		}
		return condition.Op == token.NEQ && e.TypesInfo.Types[condition.Y].IsNil() && e.isError(condition.X, write, variable)
	case *ast.CallExpr:
		meaning := e.meaning(condition)
		return (meaning == library.IsNotFound || meaning == library.IsOtherReason) && e.isError(condition.Args[0], write, variable)
	}
	return false
}

// onlyHandlesError reports whether no branch of the if runs when the write succeeds.
func (e *Editor) onlyHandlesError(stmt *ast.IfStmt, write ast.Node, variable types.Object) bool {
	otherwise, chained := stmt.Else.(*ast.IfStmt)
	return e.holdsOnlyOnFailure(stmt.Cond, write, variable) &&
		(stmt.Else == nil || chained && otherwise.Init == nil && e.onlyHandlesError(otherwise, write, variable))
}

// errorVariable gives the variable in which a statement stores the write's error, and nothing else. It is nil for "_".
func (e *Editor) errorVariable(stmt ast.Stmt, write ast.Node) (variable types.Object, ok bool) {
	assign, ok := stmt.(*ast.AssignStmt)
	if !ok || len(assign.Rhs) != 1 || !e.isError(assign.Rhs[0], write, nil) || len(assign.Lhs) > 1 && e.text(assign.Lhs[0]) != "_" {
		return nil, false
	}
	name, ok := assign.Lhs[len(assign.Lhs)-1].(*ast.Ident)
	if !ok || name.Name == "_" {
		return nil, ok
	}
	return e.TypesInfo.ObjectOf(name), true
}

// isNilBefore reports whether a local error variable is certain to be nil at a statement.
func (e *Editor) isNilBefore(variable types.Object, stmt ast.Stmt) bool {
	if variable.Parent() == e.Pkg.Scope() || e.isSetElsewhere(variable) {
		return false
	}
	for cursor := e.cursor(stmt); ; {
		previous, found := cursor.PrevSibling()
		switch node := cursor.Parent().Node().(type) {
		case *ast.BlockStmt:
			if found && e.mentions(previous.Node(), variable) {
				return e.leavesNil(previous.Node(), variable)
			}
		case *ast.IfStmt:
			if found = false; node.Init != nil && e.mentions(node.Init, variable) {
				return false
			}
		default:
			return false
		}
		if cursor = cursor.Parent(); found {
			cursor = previous
		}
	}
}

// leavesNil reports whether the statement is "var err error", or returns unless the variable is nil.
func (e *Editor) leavesNil(stmt ast.Node, variable types.Object) bool {
	switch stmt := stmt.(type) {
	case *ast.DeclStmt:
		return e.text(stmt) == "var "+variable.Name()+" error"
	case *ast.IfStmt:
		test, ok := stmt.Cond.(*ast.BinaryExpr)
		if !ok || test.Op != token.NEQ || !e.TypesInfo.Types[test.Y].IsNil() || stmt.Else != nil || len(stmt.Body.List) == 0 {
			return false
		}
		tested, _ := test.X.(*ast.Ident)
		_, returns := stmt.Body.List[len(stmt.Body.List)-1].(*ast.ReturnStmt)
		return returns && e.TypesInfo.Uses[tested] == variable
	}
	return false
}

// isSetElsewhere reports whether the variable's address is taken, or a function literal that is not deferred refers to it.
func (e *Editor) isSetElsewhere(variable types.Object) (found bool) {
	ast.PreorderStack(e.declarationAt(variable.Pos()), nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.UnaryExpr:
			found = found || node.Op == token.AND && e.mentions(node.X, variable)
		case *ast.FuncLit:
			_, deferred := stack[len(stack)-2].(*ast.DeferStmt)
			found = found || !deferred && variable.Pos() < node.Pos() && e.mentions(node, variable)
		}
		return !found
	})
	return found
}

func (e *Editor) mentions(node ast.Node, variable types.Object) bool {
	return contains(node, func(id *ast.Ident) bool { return e.TypesInfo.ObjectOf(id) == variable })
}

// contains reports whether the syntax has a node of type T that matches.
func contains[T ast.Node](root ast.Node, matches func(T) bool) bool {
	for node := range ast.Preorder(root) {
		if node, ok := node.(T); ok && matches(node) {
			return true
		}
	}
	return false
}

// hasSideEffects reports whether the syntax, apart from the write, receives from a channel or makes a call that may matter.
func (e *Editor) hasSideEffects(node, write ast.Node) bool {
	harmless := []library.Meaning{
		library.Pure, library.Log, library.Sprintf, library.ObjectKey, library.MergeFrom, library.StrategicMergeFrom,
		library.IgnoreNotFound, library.IgnoreOtherReason, library.Wrap, library.GetMeta, library.DeepCopy,
	}
	return contains(node, func(op *ast.UnaryExpr) bool { return op.Op == token.ARROW }) || contains(node, func(call *ast.CallExpr) bool {
		meaning := e.meaning(call)
		if method, ok := typeutil.Callee(e.TypesInfo, call).(*types.Func); ok && meaning == library.Unknown && method.Signature().Recv() != nil {
			meaning = library.Accessor(method, true)
		}
		return call != write && !e.picksClient(call, write) && !e.TypesInfo.Types[call.Fun].IsType() && e.text(call.Fun) != "len" && !slices.Contains(harmless, meaning)
	})
}

// picksClient reports whether the call is one of those, such as CoreV1 and Pods, by which a write gets to its typed client.
func (e *Editor) picksClient(call *ast.CallExpr, write ast.Node) bool {
	sending, _ := write.(*ast.CallExpr)
	callee := typeutil.Callee(e.TypesInfo, call)
	return sending != nil && sending.Pos() == call.Pos() && call.End() < sending.Fun.End() && callee != nil && callee.Pkg() != e.Pkg &&
		types.IsInterface(e.TypesInfo.TypeOf(call))
}

// hasGoto reports whether the declaration round the node has a goto, which may not jump over a new variable or into a new block.
func (e *Editor) hasGoto(node ast.Node) bool {
	return contains(e.declarationAt(node.Pos()), func(branch *ast.BranchStmt) bool { return branch.Tok == token.GOTO })
}
