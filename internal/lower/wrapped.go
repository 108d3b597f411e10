package lower

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// A base reconciler in another package reads the object, keeps the finalizer, and calls the methods of a type that it is
// given. Neither package sees the whole, so the one that puts them together gets an entry that does so and runs the result.

// noteWrapped makes such an entry if the statement, which sets base, gives a base reconciler one of this package's types.
func (f *funcLowerer) noteWrapped(stmt, base ir.Node, given []ir.Node) {
	reconcile := f.Program.Funcs[base.Type+".Reconcile"]
	if base.Class != library.Struct || reconcile == nil || !reconcile.IsEntry() || !reconcile.Is(ir.CallsBack) || f.inSupport {
		return
	}
	ir.Inspect(given, func(n *ir.Node) {
		wrapped, id := f.Program.Types[n.Type], ir.WrappedEntry(n.Type)
		if wrapped == nil || !strings.HasPrefix(n.Type, f.Package.Path()+".") || f.wrapped[id] || !isCalledBy(reconcile, wrapped, f.Program) {
			return
		}
		f.wrapped[id] = true
		slots := func(like []ir.Node) []ir.Node {
			nodes := make([]ir.Node, len(like))
			for i := range like {
				nodes[i] = ir.Node{Op: ir.Local, N: f.newSlot(), Class: like[i].Class, Type: like[i].Type}
			}
			return nodes
		}
		fn := &ir.Func{ID: id, Package: f.fn.Package, Syntax: stmt.Syntax, Traits: ir.Synthetic, Params: slots(reconcile.Arguments()), Results: slots(reconcile.Results)}
		run := callNode(fn.Results, append([]ir.Node{base}, fn.Params...), ir.Node{Op: ir.FuncRef, Class: library.Func, Text: reconcile.ID})
		run.Syntax = stmt.Syntax
		fn.Body, fn.Slots, fn.Targets = []ir.Node{stmt, run, {Op: ir.Return, Flags: ir.Final, Syntax: stmt.Syntax}}, f.fn.Slots, f.fn.Targets
		fn.MakeEntry(reconcile.Contract)
		f.out.Funcs = append(f.out.Funcs, fn)
	})
}

// isCalledBy reports whether the base, or a helper of its package, calls a method of the type through an interface.
// A type with a Reconcile method of its own is an entry already.
func isCalledBy(base *ir.Func, t *ir.Type, program ir.Program) bool {
	if slices.Contains(t.Methods, t.ID+".Reconcile") {
		return false
	}
	for funcs := []*ir.Func{base}; len(funcs) < maxBaseHelpers; {
		next := len(funcs)
		for _, fn := range funcs[:next] {
			if ir.Any(fn.Body, func(n ir.Node) bool { return n.Has(ir.Dynamic) && slices.Contains(t.Methods, t.ID+"."+n.Text) }) {
				return true
			}
			for _, id := range fn.Uses {
				if helper := program.Funcs[id]; helper != nil && helper.Package == base.Package && !slices.Contains(funcs, helper) {
					funcs = append(funcs, helper)
				}
			}
		}
		if len(funcs) == next {
			break
		}
	}
	return false
}

// maxBaseHelpers bounds that search.
const maxBaseHelpers = 200
