package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// All of break, continue, goto, fallthrough, switch and select become jumps to a later label.
// A goto that leads backwards makes a loop of the statements from its label on.

// jumps is what a function's branch statements can name.
type jumps struct {
	// enclosing are the loops, switches and selects round the current statement.
	enclosing []breakable
	// named maps each label of the source to where a goto from here must jump.
	named map[string]int32
}

type breakable struct {
	name string
	// next is where continue leads, and -1 if this is no loop.
	end, next int32
}

func (f *funcLowerer) newLabel() int32 {
	f.fn.Labels++
	return f.fn.Labels - 1
}

func (f *funcLowerer) namedLabel(name string) int32 {
	if _, ok := f.jumps.named[name]; !ok {
		if f.jumps.named == nil {
			f.jumps.named = map[string]int32{}
		}
		f.jumps.named[name] = f.newLabel()
	}
	return f.jumps.named[name]
}

func (f *funcLowerer) jump(label int32) { f.emit(ir.Node{Op: ir.Jump, N: label}) }
func (f *funcLowerer) land(label int32) { f.emit(ir.Node{Op: ir.Label, N: label}) }

func (f *funcLowerer) branchStatement(stmt *ast.BranchStmt) {
	switch stmt.Tok {
	case token.FALLTHROUGH: // the next arm's body follows
	case token.GOTO:
		f.jump(f.namedLabel(stmt.Label.Name))
	default:
		for _, target := range slices.Backward(f.jumps.enclosing) {
			switch {
			case stmt.Label != nil && stmt.Label.Name != target.name:
			case stmt.Tok == token.BREAK:
				f.jump(target.end)
				return
			case target.next >= 0:
				f.jump(target.next)
				return
			}
		}
	}
}

// breakable lowers a statement that break can leave.
func (f *funcLowerer) breakable(target breakable, lower func()) {
	f.jumps.enclosing = append(f.jumps.enclosing, target)
	lower()
	f.jumps.enclosing = f.jumps.enclosing[:len(f.jumps.enclosing)-1]
	f.land(target.end)
}

// arm is one case of a switch or select. The default has no tests.
type arm struct {
	tests []func() ir.Node
	enter func()
	body  []ast.Stmt
}

// arms lowers all the tests first, and then the bodies.
func (f *funcLowerer) arms(name string, arms []arm) {
	end := f.newLabel()
	f.breakable(breakable{name, end, -1}, func() {
		labels, otherwise := make([]int32, len(arms)), end
		for i, arm := range arms {
			if labels[i] = f.newLabel(); arm.tests == nil {
				otherwise = labels[i]
			}
			for _, test := range arm.tests {
				f.branch(test(), func() { f.jump(labels[i]) }, func() {})
			}
		}
		f.jump(otherwise)
		for i, arm := range arms {
			if f.land(labels[i]); arm.enter != nil {
				arm.enter()
			}
			if f.statements(arm.body); !fallsThrough(arm.body) {
				f.jump(end)
			}
		}
	})
}

func fallsThrough(body []ast.Stmt) bool {
	if len(body) == 0 {
		return false
	}
	last, ok := body[len(body)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}

func caseArm(clause *ast.CaseClause, test func(ast.Expr) ir.Node) arm {
	a := arm{body: clause.Body}
	for _, e := range clause.List {
		a.tests = append(a.tests, func() ir.Node { return test(e) })
	}
	return a
}

func (f *funcLowerer) valueSwitch(stmt *ast.SwitchStmt, name string) {
	f.statement(stmt.Init, "")
	test := f.condition
	if stmt.Tag != nil {
		tag := f.hold(f.expr(stmt.Tag))
		test = func(e ast.Expr) ir.Node {
			return f.test(e, func() ir.Node { return f.equal(tag, f.expr(e), f.Info.TypeOf(stmt.Tag)) })
		}
	}
	var arms []arm
	for _, clause := range stmt.Body.List {
		arms = append(arms, caseArm(clause.(*ast.CaseClause), test))
	}
	f.arms(name, arms)
}

func (f *funcLowerer) typeSwitch(stmt *ast.TypeSwitchStmt, name string) {
	f.statement(stmt.Init, "")
	var assertion ast.Expr
	switch guard := stmt.Assign.(type) {
	case *ast.AssignStmt:
		assertion = guard.Rhs[0]
	case *ast.ExprStmt:
		assertion = guard.X
	}
	operand := f.hold(f.expr(ast.Unparen(assertion).(*ast.TypeAssertExpr).X))
	test := func(typ ast.Expr) ir.Node { return f.test(typ, func() ir.Node { return f.isType(operand, typ) }) }
	var arms []arm
	for _, clause := range stmt.Body.List {
		a := caseArm(clause.(*ast.CaseClause), test)
		if v, ok := f.Info.Implicits[clause].(*types.Var); ok {
			a.enter = func() { f.declare(v, operand) }
		}
		arms = append(arms, a)
	}
	f.arms(name, arms)
}

// selection lowers a select as a free choice of any arm.
func (f *funcLowerer) selection(stmt *ast.SelectStmt, name string) {
	if len(stmt.Body.List) == 0 {
		f.emit(ir.Node{Op: ir.Stop})
	}
	var arms []arm
	for i, clause := range stmt.Body.List {
		clause := clause.(*ast.CommClause)
		a := arm{body: clause.Body, enter: func() { f.statement(clause.Comm, "") }}
		if i > 0 {
			a.tests = append(a.tests, func() ir.Node {
				return f.test(clause, func() ir.Node { return ir.Node{Op: ir.Opaque, Class: library.Bool} })
			})
		}
		arms = append(arms, a)
	}
	f.arms(name, arms)
}
