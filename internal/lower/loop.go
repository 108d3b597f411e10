package lower

import (
	"go/ast"
	"go/types"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// loop emits node with the body that lower gives.
func (f *funcLowerer) loop(node ir.Node, name string, lower func()) {
	target := breakable{name, f.newLabel(), f.newLabel()}
	f.breakable(target, func() { f.emitLoop(node, target.next, lower) })
}

func (f *funcLowerer) emitLoop(node ir.Node, next int32, lower func()) {
	*node.Y() = f.collect(func() {
		lower()
		f.land(next)
	})
	if carries(node.Body()) {
		node.Flags |= ir.Carried
	}
	f.emit(node)
}

// carries reports whether a loop's body tests a variable from outside the loop, and sets it only later.
func carries(body []ir.Node) (found bool) {
	var set, tested map[int32]bool
	ir.Inspect(body, func(n *ir.Node) {
		switch n.Op {
		case ir.Test:
			ir.Inspect(n.Operands[1:], func(operand *ir.Node) {
				if operand.Op == ir.Local && !set[operand.N] {
					tested = with(tested, operand.N)
				}
			})
		case ir.Assign:
			target := n.Target()
			if target.Op == ir.Deref {
				target = target.X()
			}
			if target.Op == ir.Local {
				found = found || tested[target.N] && !n.Has(ir.Declares)
				set = with(set, target.N)
			}
		default:
		}
	})
	return found
}

func with(set map[int32]bool, slot int32) map[int32]bool {
	if set == nil {
		set = map[int32]bool{}
	}
	set[slot] = true
	return set
}

// gotoLoop lowers a labelled statement that a later goto names, and the rest of its block.
func (f *funcLowerer) gotoLoop(stmt *ast.LabeledStmt, rest []ast.Stmt) {
	name := stmt.Label.Name
	f.land(f.namedLabel(name))
	next, end := f.newLabel(), f.newLabel()
	f.jumps.named[name] = next
	f.emitLoop(ir.Node{Op: ir.Loop, Flags: ir.Endless, Operands: make([]ir.Node, 2)}, next, func() {
		f.statement(stmt.Stmt, name)
		f.statements(rest)
		f.jump(end)
	})
	f.land(end)
}

func (f *funcLowerer) forLoop(stmt *ast.ForStmt, name string) {
	if index, list := f.indexedList(stmt); list != nil {
		f.rangeLoop(f.expr(list), index, nil, stmt.Body, name)
		return
	}
	f.statement(stmt.Init, "")
	node := ir.Node{Op: ir.Loop, Flags: ir.Endless, Operands: make([]ir.Node, 2)}
	if stmt.Cond != nil {
		node.Flags, *node.Cond() = 0, f.condition(stmt.Cond)
	}
	f.loop(node, name, func() {
		f.statement(stmt.Post, "") // first, so that the body runs as any iteration and not only the first
		f.statements(stmt.Body.List)
	})
}

// indexedList recognises a loop that counts through a list, up or down.
func (f *funcLowerer) indexedList(stmt *ast.ForStmt) (index, list ast.Expr) {
	init, ok := stmt.Init.(*ast.AssignStmt)
	if !ok || len(init.Lhs) != 1 || stmt.Cond == nil {
		return nil, nil
	}
	for _, bound := range []ast.Expr{stmt.Cond, init.Rhs[0]} {
		if bound, ok := bound.(*ast.BinaryExpr); ok {
			for _, side := range []ast.Expr{bound.X, bound.Y} {
				if list := f.measured(side); list != nil {
					return init.Lhs[0], list
				}
			}
		}
	}
	return nil, nil
}

// measured gives the x of len(x), or nil.
func (f *funcLowerer) measured(e ast.Expr) ast.Expr {
	if call, ok := e.(*ast.CallExpr); ok && f.builtin(call) == "len" {
		return call.Args[0]
	}
	return nil
}

func (f *funcLowerer) rangeStatement(stmt *ast.RangeStmt, name string) {
	if list := f.measured(stmt.X); list != nil {
		f.rangeLoop(f.expr(list), stmt.Key, nil, stmt.Body, name)
		return
	}
	operand, key, value := f.expr(stmt.X), stmt.Key, stmt.Value
	if operand.Class == library.Channel || yieldsOne(f.Info.TypeOf(stmt.X)) {
		key, value = nil, key
	}
	f.rangeLoop(operand, key, value, stmt.Body, name)
}

// yieldsOne reports whether t is an iterator of single values.
func yieldsOne(t types.Type) bool {
	sig, ok := t.Underlying().(*types.Signature)
	if !ok || sig.Params().Len() != 1 {
		return false
	}
	yield, ok := sig.Params().At(0).Type().Underlying().(*types.Signature)
	return ok && yield.Params().Len() == 1
}

func (f *funcLowerer) rangeLoop(operand ir.Node, key, value ast.Expr, body *ast.BlockStmt, name string) {
	node := ir.Node{Op: ir.Range, Syntax: f.syntax(body), Operands: []ir.Node{operand, {}, f.temporary(nil), f.temporary(nil)}}
	f.loop(node, name, func() {
		for _, each := range []struct {
			target ast.Expr
			source *ir.Node
		}{{key, node.Key()}, {value, node.Element()}} {
			if each.target != nil {
				*each.source = f.typed(*each.source, f.Info.TypeOf(each.target))
				f.store(each.target, *each.source)
			}
		}
		f.statements(body.List)
	})
}
