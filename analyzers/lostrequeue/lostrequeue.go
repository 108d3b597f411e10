// Package lostrequeue reports a RequeueAfter that does not have the effect that it seems to.
package lostrequeue

import (
	_ "embed" // for the rule's page
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"time"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule, for a suite with options of its own.
var Rule = &rule.Rule{Name: "lostrequeue", Doc: doc, Check: check}

// Analyzer is the rule with the default options.
var Analyzer = rule.Default.Analyzer(Rule)

func check(pass *rule.Pass) {
	classifier := library.NewClassifier()
	delay := func(cursor inspector.Cursor, result, field, value ast.Expr) {
		if name, ok := field.(*ast.Ident); !ok || name.Name != library.RequeueAfter || classifier.Of(pass.TypesInfo.TypeOf(result)).Class != library.Result {
			return
		}
		if message := checkDelay(pass, cursor, value); message != "" {
			pass.Emit(model.Site{Node: value}, message)
		}
	}
	pass.Each(func(cursor inspector.Cursor) {
		switch node := cursor.Node().(type) {
		case *ast.KeyValueExpr:
			delay(cursor, cursor.Parent().Node().(ast.Expr), node.Key, node.Value)
		case *ast.AssignStmt:
			if target, ok := node.Lhs[0].(*ast.SelectorExpr); ok && len(node.Lhs) == len(node.Rhs) && node.Tok == token.ASSIGN {
				delay(cursor, target.X, target.Sel, node.Rhs[0])
			}
		}
	}, (*ast.KeyValueExpr)(nil), (*ast.AssignStmt)(nil))

	for _, defect := range pass.Model.IgnoredDelays {
		field := library.RequeueAfter
		if defect.Strict {
			field = library.Requeue
		}
		pass.Emit(defect.Site, fmt.Sprintf(
			"%s returns %s with an error, so it is ignored and the error alone decides the retry; return one or the other", defect.Function, field))
	}
}

// checkDelay gives what is wrong with a constant delay, or "".
func checkDelay(pass *rule.Pass, cursor inspector.Cursor, value ast.Expr) string {
	known := pass.TypesInfo.Types[value].Value
	if known == nil {
		return ""
	}
	nanoseconds, _ := constant.Int64Val(constant.ToInt(known))
	switch delay := time.Duration(nanoseconds); {
	case delay == 0 && isLoneFieldOfEarlyReturn(pass, cursor):
		return "RequeueAfter: " + types.ExprString(value) + " asks for no requeue at all, so this early exit is never retried; give a delay, or return an empty Result if it is done"
	case 0 < delay && delay < time.Second && !namesUnit(pass, value) && !isScaledLater(cursor):
		return fmt.Sprintf("RequeueAfter: %s is %v, so the reconcile spins; multiply it by a unit such as time.Second", types.ExprString(value), delay)
	}
	return ""
}

// namesUnit reports whether the expression names one of package time's units, and so means what it says.
func namesUnit(pass *rule.Pass, value ast.Expr) (found bool) {
	ast.Inspect(value, func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok {
			unit, isConst := pass.TypesInfo.Uses[id].(*types.Const)
			found = found || isConst && library.IsDuration(unit.Type()) && (unit.Pkg() != pass.Pkg || definedWithUnit(pass, unit))
		}
		return !found
	})
	return found
}

// isScaledLater reports whether the function goes on to multiply some RequeueAfter.
func isScaledLater(field inspector.Cursor) bool {
	for fn := range field.Enclosing((*ast.FuncDecl)(nil)) {
		for cursor := range fn.Preorder((*ast.AssignStmt)(nil)) {
			assign := cursor.Node().(*ast.AssignStmt)
			if target, ok := assign.Lhs[0].(*ast.SelectorExpr); ok && assign.Tok == token.MUL_ASSIGN && target.Sel.Name == library.RequeueAfter {
				return true
			}
		}
	}
	return false
}

func definedWithUnit(pass *rule.Pass, named *types.Const) bool {
	cursor, ok := pass.Root().FindByPos(named.Pos(), named.Pos()+1)
	if !ok {
		return true
	}
	spec, ok := cursor.Parent().Node().(*ast.ValueSpec)
	return !ok || len(spec.Values) != 1 || namesUnit(pass, spec.Values[0])
}

func isLoneFieldOfEarlyReturn(pass *rule.Pass, field inspector.Cursor) bool {
	stmt, _ := field.Parent().Parent().Node().(*ast.ReturnStmt)
	result, ok := field.Parent().Node().(*ast.CompositeLit)
	if stmt == nil || !ok || len(result.Elts) != 1 || !pass.TypesInfo.Types[stmt.Results[len(stmt.Results)-1]].IsNil() {
		return false
	}
	return slices.Contains(pass.Model.Waits, ast.Node(stmt))
}
