package model

import (
	"fmt"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
	"github.com/finalizerlint/finalizerlint/internal/walk/kube"
)

// roots chooses the functions that are walked.
type roots struct {
	*rule.Package
	funcs []*ir.Func
	// callers lists, by ID, the functions that call each one.
	callers map[string][]*ir.Func
	// entered holds the functions that some walk ran, and reconciled those that the walk of an entry ran.
	entered, reconciled, walked map[*ir.Func]bool
	reached                     map[graph.Site]bool
	planned                     map[*ir.Func]*plannedWalk
}

// walkRoots walks the wiring, then the entries, then the functions that nothing calls, and last whatever is left.
// It gives the sites that some path reached.
func walkRoots(pkg *rule.Package) map[graph.Site]bool {
	r := &roots{
		Package: pkg, callers: map[string][]*ir.Func{}, reached: map[graph.Site]bool{}, planned: map[*ir.Func]*plannedWalk{},
		entered: map[*ir.Func]bool{}, reconciled: map[*ir.Func]bool{}, walked: map[*ir.Func]bool{},
	}
	r.Referenced = map[string]bool{}
	for _, fn := range pkg.Lowered.Funcs {
		switch {
		case fn.Is(ir.TooLarge) && isWorthWalking(fn) && !fn.Is(ir.Support):
			pkg.GiveUp("", fn, fmt.Errorf("it has more than %d operations", ir.MaxSize))
		case fn.Body != nil && !fn.Is(ir.Support) && (!fn.Is(ir.Initialiser) || len(fn.Results) > 0):
			r.funcs = append(r.funcs, fn)
			r.indexCalls(fn)
		}
	}
	r.walkWiring()
	r.walkEntries()
	r.walkValidators()
	r.each(func(fn *ir.Func) bool { return fn.Role == library.EventHandler && fn.Is(ir.Finalizers) })
	isUncalled := func(fn *ir.Func) bool { return !r.hasCallers(fn) && !r.Referenced[fn.ID] && isWorthWalking(fn) }
	defer r.walkAhead(r.unwalked(isUncalled))()
	r.each(isUncalled)
	r.each(func(fn *ir.Func) bool { return !r.hasCallers(fn) && !r.entered[fn] && isWorthWalking(fn) })
	r.each(func(fn *ir.Func) bool { return !r.entered[fn] && !r.isCalled(fn) && fn.Is(ir.Finalizers) })
	r.each(func(fn *ir.Func) bool {
		return !r.entered[fn] && (fn.Is(ir.Finalizers) || fn.Is(ir.Versions) && fn.Is(ir.API))
	})
	r.each(func(fn *ir.Func) bool {
		// An edit can be faulty by itself, but a read that the callers never get to does no harm.
		return slices.ContainsFunc(fn.Sites, func(site ir.Site) bool {
			return !r.reached[graph.Site{Func: fn, Syntax: site.Syntax}] && (site.Kind != ir.NodeSite || !r.entered[fn])
		})
	})
	return r.reached
}

// isWorthWalking reports whether any rule could have a question about the function.
func isWorthWalking(fn *ir.Func) bool {
	return fn.Is(ir.Finalizers|ir.Requeues) || fn.Is(ir.API) && fn.Is(ir.Nodes|ir.Versions)
}

func (r *roots) indexCalls(fn *ir.Func) {
	var callee *ir.Node
	ir.Inspect(fn.Body, func(n *ir.Node) {
		switch {
		case n.Op == ir.Call:
			callee = n.Callee()
		case n.Op == ir.Global && n.Class != ir.Function:
			r.callers[n.Text] = append(r.callers[n.Text], fn)
		case n.Op != ir.FuncRef && n.Op != ir.Closure:
		case n != callee || n.Op == ir.Closure:
			r.Referenced[n.Text] = true
		case fn.Is(ir.PullsQueue) || n.Text == fn.ID: // what a queue's worker calls is an entry, as Reconcile is
		case n.Has(ir.Dynamic):
			for _, target := range fn.Targets[n.N] {
				r.callers[target.Func] = append(r.callers[target.Func], fn)
			}
		default:
			r.callers[n.Text] = append(r.callers[n.Text], fn)
		}
	})
}

// hasCallers reports whether other code in the package leads to the function. An entry's queue is caller enough, unless another entry runs it.
func (r *roots) hasCallers(fn *ir.Func) bool {
	if fn.IsEntry() {
		return r.reconciled[fn]
	}
	return fn.Role != library.EventHandler && (r.isCalled(fn) || fn.IsLiteral())
}

func (r *roots) isCalled(fn *ir.Func) bool { return len(r.callers[fn.ID]) > 0 }

// onlyRecurses reports whether all calls that lead to the function come from a cycle that nothing else in the package enters.
func (r *roots) onlyRecurses(fn *ir.Func) bool {
	seen := map[*ir.Func]bool{fn: true}
	for pending := []*ir.Func{fn}; len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !r.isCalled(next) || next.IsEntry() || r.Referenced[next.ID] {
			return false
		}
		for _, caller := range r.callers[pending[0].ID] {
			if !seen[caller] {
				seen[caller], pending = true, append(pending, caller)
			}
		}
	}
	return true
}

func (r *roots) unwalked(chosen func(*ir.Func) bool) []*ir.Func {
	return slices.DeleteFunc(slices.Clone(r.funcs), func(fn *ir.Func) bool { return r.walked[fn] || !chosen(fn) })
}

func (r *roots) each(chosen func(*ir.Func) bool) {
	for _, fn := range r.funcs {
		if !r.walked[fn] && chosen(fn) {
			r.walk(fn)
		}
	}
}

// walkEntries walks every entry, whoever else calls it, unless the walk of another has run it in its place.
func (r *roots) walkEntries() {
	defer r.walkAhead(r.unwalked(func(fn *ir.Func) bool { return fn.IsEntry() && (!r.isCalled(fn) || len(r.ControllersOf(fn)) > 0) }))()
	r.each(func(fn *ir.Func) bool { return fn.Is(ir.Synthetic) })
	for _, controller := range r.Wiring {
		for _, id := range controller.Reconcilers {
			if fn := r.Program.Funcs[id]; slices.Contains(r.funcs, fn) && !r.walked[fn] && (!r.reconciled[fn] || isOwnEntry(controller, fn)) {
				r.walk(fn)
			}
		}
	}
	r.each(func(fn *ir.Func) bool {
		return fn.IsEntry() && !r.reconciled[fn] && !r.isCalled(fn) && !r.Referenced[fn.ID]
	})
	r.each(func(fn *ir.Func) bool { return fn.IsEntry() && !r.reconciled[fn] })
}

// isOwnEntry reports whether a queue of its own calls the function, whichever other entries call it too.
func isOwnEntry(controller *graph.Controller, fn *ir.Func) bool {
	return fn.Contract != &library.ControllerRuntime && (controller.Contract == nil || controller.Reconcilers[0] == fn.ID)
}

func (r *roots) optionsFor(root *ir.Func) (options kube.Options) {
	if r.hasCallers(root) && !r.onlyRecurses(root) && (!root.IsEntry() || root.Contract == &library.ControllerRuntime) {
		options.Callers = &graph.Doubt{Reason: "the calls that lead to " + root.Name() + " could not be followed"}
	}
	for _, controller := range r.ControllersOf(root) {
		for _, watch := range controller.Watches {
			if watch.Primary && watch.Kind != "" {
				options.Primary = append(options.Primary, watch.Kind)
			}
		}
	}
	return options
}

func (r *roots) walk(root *ir.Func) {
	g, err := r.plan(root).outcome()
	if r.walked[root], r.reconciled[root] = true, true; err != nil {
		r.GiveUp("", root, err)
		return
	}
	r.Graphs = append(r.Graphs, g)
	for fn := range g.Entered {
		r.entered[fn], r.reconciled[fn] = true, r.reconciled[fn] || root.IsEntry()
		r.reached[graph.Site{Func: fn, Syntax: fn.Syntax}] = true
	}
	for site := range g.Reached {
		r.reached[site] = true
	}
	for _, e := range g.Events {
		if e.Call != nil && e.Call.Site && e.At.Func.Package == r.Pkg.Path() {
			r.listDoubt(e.Call.Doubt)
		}
		if e.IsAddOrRemove() && e.Edit.Target.Kind() != "" {
			r.Finalized[e.Edit.Target.Kind()] = true
		}
	}
}
