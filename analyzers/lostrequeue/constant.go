package lostrequeue

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"time"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// checkConstants judges the delays that are constants as they are written, since the unit is in the spelling.
func checkConstants(pass *rule.Pass) {
	if !slices.ContainsFunc(pass.Graphs, func(g *graph.Graph) bool { return g.Root.Is(ir.Requeues) }) {
		return
	}
	for _, file := range pass.Files {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			switch node := node.(type) {
			case *ast.KeyValueExpr:
				checkField(pass, stack, stack[len(stack)-1].(ast.Expr), node.Key, node.Value)
			case *ast.AssignStmt:
				if target, ok := node.Lhs[0].(*ast.SelectorExpr); ok && len(node.Lhs) == len(node.Rhs) && node.Tok == token.ASSIGN {
					checkField(pass, stack, target.X, target.Sel, node.Rhs[0])
				}
			}
			return true
		})
	}
}

func checkField(pass *rule.Pass, stack []ast.Node, result, field, value ast.Expr) {
	if name, ok := field.(*ast.Ident); !ok || name.Name != library.RequeueAfter || pass.Types.Of(pass.TypesInfo.TypeOf(result)).Class != library.Result {
		return
	}
	known := pass.TypesInfo.Types[value].Value
	if known == nil {
		return
	}
	nanoseconds, _ := constant.Int64Val(constant.ToInt(known))
	switch delay := time.Duration(nanoseconds); {
	case delay == 0 && isLoneFieldOfWait(pass, stack):
		pass.ReportNode(value, "RequeueAfter: "+types.ExprString(value)+
			" asks for no requeue at all, so this early exit is never retried; give a delay, or return an empty Result if it is done")
	case 0 < delay && delay < time.Second && !namesUnit(pass, value) && !isScaledLater(stack[1]):
		pass.ReportNode(value, fmt.Sprintf("RequeueAfter: %s is %v, so the reconcile spins; multiply it by a unit such as time.Second", types.ExprString(value), delay))
	}
}

// namesUnit reports whether the expression names one of package time's units, and so means what it says.
func namesUnit(pass *rule.Pass, value ast.Expr) bool {
	for node := range ast.Preorder(value) {
		if id, ok := node.(*ast.Ident); ok {
			if unit, ok := pass.TypesInfo.Uses[id].(*types.Const); ok && library.IsDuration(unit.Type()) && (unit.Pkg() != pass.Pkg || isDefinedWithUnit(pass, unit)) {
				return true
			}
		}
	}
	return false
}

func isDefinedWithUnit(pass *rule.Pass, named *types.Const) bool {
	if file := pass.FileAt(named.Pos()); file != nil {
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 && spec.Pos() == named.Pos() {
				return namesUnit(pass, spec.Values[0])
			}
		}
	}
	return true
}

// isScaledLater reports whether the declaration multiplies some RequeueAfter.
func isScaledLater(decl ast.Node) bool {
	for node := range ast.Preorder(decl) {
		if assign, ok := node.(*ast.AssignStmt); ok && assign.Tok == token.MUL_ASSIGN {
			if target, ok := assign.Lhs[0].(*ast.SelectorExpr); ok && target.Sel.Name == library.RequeueAfter {
				return true
			}
		}
	}
	return false
}

// isLoneFieldOfWait reports whether the field is all that an early return has, other than
// one that is taken when the request's object has gone or is being deleted.
func isLoneFieldOfWait(pass *rule.Pass, stack []ast.Node) (waits bool) {
	stmt, _ := stack[len(stack)-2].(*ast.ReturnStmt)
	result, ok := stack[len(stack)-1].(*ast.CompositeLit)
	if stmt == nil || !ok || len(result.Elts) != 1 || !pass.TypesInfo.Types[stmt.Results[len(stmt.Results)-1]].IsNil() {
		return false
	}
	pass.EachWalk(func(w *rule.Walk) {
		waits = waits || w.Has(func(e *graph.Event) bool {
			return returnsResult(e) && e.Return.Early && w.Syntax(e.At) == stmt && e.When(w.Gone.Not(), w.Deleting().Not()).Exist()
		})
	})
	return waits
}
