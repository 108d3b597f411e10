package lower

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// effects finds which parameters a function may change something through. It is what the walk
// knows of a call that it does not enter. It ignores the order of statements, and errs towards "may".
type effects struct {
	fn      *ir.Func
	program ir.Program
	// points says, for each variable, which parameters it may point into.
	points []ir.Params
	grew   bool
}

func findEffects(fn *ir.Func, program ir.Program) {
	e := &effects{fn: fn, program: program, points: make([]ir.Params, fn.Slots)}
	for i, param := range slices.Concat(fn.Params, fn.Captures) {
		e.points[param.N] = ir.Param(i)
	}
	for e.grew = true; e.grew; {
		e.grew = false
		ir.Inspect(fn.Body, e.visit)
	}
	for i := range fn.Results {
		fn.Aliases |= e.pointsInto(&fn.Results[i])
	}
}

// pointsInto gives the parameters that the expression's value may point into.
func (e *effects) pointsInto(n *ir.Node) (params ir.Params) {
	switch {
	case ir.IsScalar(n.Class), n.Op == ir.Copy && !n.Has(ir.ByValue):
		return 0
	case n.Op == ir.Local:
		return e.points[n.N]
	case n.Op == ir.Address:
		return e.pointsInto(n.X().X())
	case n.Op == ir.Field && n.Text == library.StatusField:
		return e.pointsInto(n.X()).Status()
	}
	for i := range n.Operands {
		params |= e.pointsInto(&n.Operands[i])
	}
	return params
}

// store records that the variable that holds the target may now point into the parameters.
func (e *effects) store(target *ir.Node, params ir.Params) {
	for target.Op != ir.Local && len(target.Operands) > 0 {
		target = target.X()
	}
	if target.Op == ir.Local && e.points[target.N]|params != e.points[target.N] {
		e.points[target.N] |= params
		e.grew = true
	}
}

func (e *effects) visit(n *ir.Node) {
	switch n.Op {
	case ir.Assign:
		switch target := n.Target(); {
		case n.Has(ir.Whole):
			e.fn.Changes |= e.pointsInto(target)
		case target.Op == ir.Field && target.Text == library.StatusField:
			e.fn.Changes |= e.pointsInto(target.X()).Status()
		case target.Op != ir.Local && len(target.Operands) > 0:
			e.fn.Changes |= e.pointsInto(target.X())
		}
		e.store(n.Target(), e.pointsInto(n.Value()))
	case ir.Delete:
		e.fn.Changes |= e.pointsInto(n.X())
	case ir.Send:
		e.fn.Changes |= e.pointsInto(n.Y())
	case ir.Range:
		e.store(n.Element(), e.pointsInto(n.X()))
	case ir.Return:
		for i := range n.Operands {
			e.store(&e.fn.Results[i], e.pointsInto(&n.Operands[i]))
		}
	case ir.Closure: // it is taken to run
		literal := e.program.Funcs[n.Text]
		e.pass(literal, n.Operands, len(literal.Params))
	case ir.Call:
		e.call(n)
	default:
	}
}

// pass applies a callee's effects to its arguments, the first of which is its parameter number first.
// It gives what the callee's results may point into.
func (e *effects) pass(callee *ir.Func, args []ir.Node, first int) (results ir.Params) {
	for i := range args {
		params := e.pointsInto(&args[i])
		if callee.Changes.Has(first + i) {
			e.fn.Changes |= params
		} else if callee.Changes.HasStatus(first + i) {
			e.fn.Changes |= params.Status()
		}
		if callee.Aliases.Has(first + i) {
			results |= params
		} else if callee.Aliases.HasStatus(first + i) {
			results |= params.Status()
		}
	}
	return results
}

func (e *effects) call(n *ir.Node) {
	var results ir.Params
	switch callee := n.Callee(); {
	case callee.Op == ir.FuncRef && callee.Meaning == library.Unknown && e.program.Funcs[callee.Text] != nil:
		results = e.pass(e.program.Funcs[callee.Text], n.Args(), 0)
	default:
		results = e.pointsInto(callee)
		for i := range n.Args() {
			params := e.pointsInto(&n.Args()[i])
			if results |= params; callee.Meaning.MayChange(i) {
				e.fn.Changes |= params
			}
		}
		if callee.Op != ir.FuncRef {
			e.fn.Changes |= results
		}
	}
	for i := range n.Results() {
		e.store(&n.Results()[i], results)
	}
}
