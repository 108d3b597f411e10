package lower

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// A reconciler's fields are set long before it runs. So that the walk can follow a function or a list
// of steps that one holds, each statement that stores such a thing is also kept as an initialiser.

// holdsSteps reports whether the field, of a struct of this package, holds code: a function, a reconciler, one of the project's interfaces, or a list or map of steps.
func (p *packageLowerer) holdsSteps(owner string, field *types.Var) bool {
	if p.inSupport || field.Pkg() != p.Package || owner == "" {
		return false
	}
	switch t := field.Type().Underlying().(type) {
	case *types.Signature:
		return true
	case *types.Interface:
		named, ok := types.Unalias(field.Type()).(*types.Named)
		return ok && t.NumMethods() > 0 && (p.isFirstParty(named.Obj().Pkg()) || library.MayHoldReconciler(t) || library.IsConfigured(named))
	case *types.Slice:
		return p.isStep(t.Elem(), true)
	case *types.Map:
		return p.isStep(t.Elem(), true)
	}
	return false
}

func (p *packageLowerer) isStep(t types.Type, orHoldsOne bool) bool {
	switch kind := p.types.Of(t); kind.Class {
	case library.Func:
		return true
	case library.Interface:
		return t.Underlying().(*types.Interface).NumMethods() > 0
	case library.Struct:
		return orHoldsOne && strings.HasPrefix(kind.Named, p.Package.Path()+".") &&
			slices.ContainsFunc(slices.Collect(structOf(t).Fields()), func(field *types.Var) bool { return p.isStep(field.Type(), false) })
	default:
		return false
	}
}

// noteAssignedSteps makes an initialiser of the statements from start on, if they end by storing steps to the target.
func (f *funcLowerer) noteAssignedSteps(target ast.Expr, start int) {
	if element, ok := target.(*ast.IndexExpr); ok {
		target = element.X
	}
	selector, ok := target.(*ast.SelectorExpr)
	if !ok {
		return
	}
	field, ok := f.Info.Uses[selector.Sel].(*types.Var)
	if !ok || !field.IsField() || !f.holdsSteps("any", field) {
		return
	}
	place := f.block[len(f.block)-1].Target()
	if place.Op == ir.Index {
		place = place.X()
	}
	if place.Op == ir.Field && place.X().Type != "" {
		f.noteStore(*place, slices.Clone(f.block[start:]))
	}
}

// noteStore makes an initialiser for the field. Its parameters are the variables that may be the field's owner.
func (f *funcLowerer) noteStore(field ir.Node, body []ir.Node) {
	owner := field.X().Type
	fn := &ir.Func{
		ID: f.innerID("store"), Package: f.fn.Package, Syntax: f.fn.Syntax, Traits: ir.Initialiser,
		Slots: f.fn.Slots, Labels: f.fn.Labels, Targets: f.fn.Targets, Body: append(body, ir.Node{Op: ir.Return}),
	}
	ir.Inspect(body, func(n *ir.Node) {
		if n.Op == ir.Local && n.Type == owner && !slices.ContainsFunc(fn.Params, func(param ir.Node) bool { return param.N == n.N }) {
			fn.Params = append(fn.Params, *n)
		}
	})
	f.out.Funcs = append(f.out.Funcs, fn)
	key := owner + "." + field.Text
	f.Program.Stores[key] = append(f.Program.Stores[key], fn.ID)
}
