package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// callIndex says how the package uses its own functions.
type callIndex struct {
	called, referenced map[string]bool
	// dispatched holds the names of interface methods whose implementation is not known.
	dispatched map[string]bool
}

func indexCalls(funcs []*ir.Func) callIndex {
	index := callIndex{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, fn := range funcs {
		var visit func(nodes []ir.Node)
		visit = func(nodes []ir.Node) {
			for i := range nodes {
				switch n := &nodes[i]; {
				case n.Op == ir.FuncRef || n.Op == ir.Closure:
					index.referenced[n.Text] = true
				case n.Op == ir.Global && n.Class != library.Func:
					index.called[n.Text] = true
				case n.Op != ir.Call || n.Text == fn.ID || fn.Is(ir.PullsQueue):
					// What a queue's worker calls is an entry, as Reconcile is.
				case n.Has(ir.Dynamic) && n.Text == "":
					index.dispatched[n.Named] = true
				default:
					index.called[n.Text] = true
				}
				visit(nodes[i].Kids)
			}
		}
		visit(fn.Body)
		visit(fn.Defers)
	}
	return index
}

func shortName(fn *ir.Func) string {
	name, _, _ := strings.Cut(fn.ID[strings.LastIndexByte(fn.ID, '.')+1:], "$")
	name, _, _ = strings.Cut(name, "#")
	return name
}

func describeFunc(fn *ir.Func) string {
	if isClosure(fn) && fn.Role == library.Reconciler {
		return "the reconciler in " + shortName(fn)
	}
	return shortName(fn)
}

func isClosure(fn *ir.Func) bool { return strings.Contains(fn.ID, "$") }

// hasCallers reports whether code in the package calls fn, or may do so through an interface.
func (c callIndex) hasCallers(fn *ir.Func) bool {
	return c.called[fn.ID] || fn.Method && c.dispatched[shortName(fn)] || isClosure(fn) && fn.Role != library.Reconciler
}

// worthWalking reports whether any question could have an answer in fn.
func worthWalking(fn *ir.Func) bool {
	return fn.Is(ir.Finalizers|ir.Requeues) || fn.Is(ir.API) && fn.Is(ir.Nodes)
}

// walkRoots walks the wiring, then the reconcilers, then whatever those did not enter.
func (a *analyser) walkRoots() {
	funcs := a.lowered.Funcs
	a.calls = indexCalls(funcs)
	for _, fn := range funcs {
		if fn.Is(ir.TooLarge) && worthWalking(fn) {
			a.skip(fn, fmt.Sprintf("it has more than %d operations", ir.MaxSize))
		}
	}
	funcs = slices.DeleteFunc(slices.Clone(funcs), func(fn *ir.Func) bool { return fn.Body == nil })
	isReconciler := func(fn *ir.Func) bool { return fn.Role == library.Reconciler }

	if slices.ContainsFunc(funcs, isReconciler) {
		for _, fn := range funcs {
			if fn.Is(ir.Wiring) && !a.calls.called[fn.ID] && !isClosure(fn) {
				a.controllers = append(a.controllers, walk.Run(a.program, fn, walk.Options{WritesOnly: true}).Controllers...)
			}
		}
	}
	for _, fn := range funcs {
		if isReconciler(fn) && len(a.controllersOf(fn)) > 0 {
			a.walkFrom(fn, false)
		}
	}
	for _, chosen := range []func(*ir.Func) bool{
		func(fn *ir.Func) bool { return !a.calls.hasCallers(fn) && !a.calls.referenced[fn.ID] },
		func(fn *ir.Func) bool { return !a.calls.hasCallers(fn) },
		func(fn *ir.Func) bool { return !a.calls.called[fn.ID] },
		func(*ir.Func) bool { return true },
	} {
		for _, fn := range funcs {
			if partial := a.calls.hasCallers(fn); !a.entered[fn] && chosen(fn) && (fn.Is(ir.Finalizers) || !partial && worthWalking(fn)) {
				a.walkFrom(fn, partial)
			}
		}
	}
}

func (a *analyser) walkFrom(root *ir.Func, partial bool) {
	options := walk.Options{WritesOnly: partial || root.Role == library.Peripheral}
	for _, controller := range a.controllersOf(root) {
		if i := slices.IndexFunc(controller.Watches, func(w walk.Watch) bool { return w.Primary }); i >= 0 {
			options.Primary = controller.Watches[i].Kind
		}
	}
	graph := walk.Run(a.program, root, options)
	for fn := range graph.Entered {
		a.entered[fn] = true
	}
	if graph.Exhausted {
		a.skip(root, fmt.Sprintf("following it takes more than %d steps", walk.MaxSteps))
		return
	}
	a.ask(&inquiry{analyser: a, Graph: graph, partial: partial, claimed: map[*walk.Place]bool{}})
}

func (a *analyser) skip(fn *ir.Func, why string) {
	a.result.Skipped = append(a.result.Skipped, Skipped{a.lowered.Sites[fn.Site], shortName(fn) + " was not analysed: " + why})
}
