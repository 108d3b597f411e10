package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// A function is entered this often in one walk, or until that has cost this many nodes,
// whichever allows more. That keeps a walk linear in the size of the program.
const (
	minEntries  = 6
	entryBudget = 30_000
	// importedBudget is for a function that its own package has judged already.
	importedBudget = 5_000
	// asideBudget is for a function that touches neither the cluster nor finalizers.
	asideBudget = 1_000
)

// detourSize is the size up to which a function that writes may be a mere wrapper round one request.
const detourSize = 100

// isDetour reports whether all that any question could learn inside the function is that it does work.
func (w *walker) isDetour(c *call) bool {
	fn, subject := c.fn, w.graph.Subject
	if fn == nil || c.closure != nil || !fn.Is(ir.API) || fn.Is(ir.Wiring) || slices.ContainsFunc(c.args, w.steers) || len(w.allEdits(c.state)) > 0 {
		return false
	}
	if w.WritesOnly {
		// Another package has judged what its functions do to objects of their own.
		elsewhere := fn.Package != w.graph.Root.Package && !slices.ContainsFunc(c.args, (*Value).isObject)
		return fn.Returns(library.Object) < 0 && (elsewhere || !fn.Is(ir.Finalizers) && fn.Is(ir.Writes))
	}
	live := !w.graph.Root.Is(ir.Finalizers|ir.Deletion) || subject != nil && c.state.knows(w.test(deleting, subject, nil)) == No
	return live && fn.Is(ir.Writes) && !fn.Is(ir.Finalizers|ir.Nodes|ir.Requeues) && fn.Returns(library.Object) < 0 && fn.Size > detourSize
}

// follows decides whether to enter the function.
func (w *walker) follows(c *call) bool {
	fn := c.fn
	if fn == nil || fn.Body == nil || w.frame.fn.Is(ir.PullsQueue) {
		return false
	}
	aside := !fn.Is(ir.Relevant|ir.SetsCaptured) && !slices.ContainsFunc(c.args, w.steers)
	if aside && c.closure == nil && len(fn.Results) == 0 && fn.Is(ir.Branches|ir.CallsBack) && w.graph.Subject != nil && !w.touchesSubject(c) {
		return false
	}
	budget := entryBudget
	if aside && fn.Is(ir.Branches|ir.CallsBack) {
		budget = asideBudget
	} else if fn.Package != w.graph.Root.Package {
		budget = importedBudget
	}
	if entered := w.graph.Entered[fn]; entered >= minEntries && entered*int(fn.Size) >= budget {
		return false
	}
	if w.graph.Entered[fn] > 0 {
		for f := w.frame; f != nil; f = f.caller {
			if f.fn == fn {
				return false
			}
		}
	}
	switch {
	case fn.Is(ir.Relevant | ir.SetsCaptured), c.closure != nil:
		return true
	case c.node.Has(ir.Unused) && !fn.Is(ir.Mutates|ir.CallsBack):
		return false
	case !fn.Is(ir.Branches), slices.ContainsFunc(c.args, w.steers):
		return true
	case isCheck(fn):
		return false
	}
	return slices.ContainsFunc(c.args, func(v *Value) bool { return v.weight != 0 || v.root != nil || v.from&FromRequest != 0 })
}

// touchesSubject reports whether the call is given the subject, a part of it, or something that may hold it.
func (w *walker) touchesSubject(c *call) bool {
	return slices.ContainsFunc(c.args, func(v *Value) bool {
		return v.Object() == w.graph.Subject || v.root == nil && (v.class == library.Struct || v.kind == address)
	})
}

// steers reports whether a helper must be entered to see what becomes of the value.
func (w *walker) steers(v *Value) bool {
	if v.kind == function {
		fn := w.program[v.text]
		return fn == nil || fn.Is(ir.Relevant|ir.SetsCaptured) || len(fn.Results) > 0
	}
	return v.class == library.Error || v.class == library.Result || v.weight&1 == 1 && (v.kind != literal || v.class == library.Slice)
}

// isCheck reports whether the function only inspects its arguments and may find fault with them.
func isCheck(fn *ir.Func) bool {
	if fn.Is(ir.Relevant|ir.CallsOutside) || !slices.ContainsFunc(fn.Results, isVerdict) {
		return false
	}
	return !slices.ContainsFunc(fn.Results, func(r ir.Node) bool { return r.Class == library.Struct || r.Class == library.Object })
}

func isVerdict(result ir.Node) bool {
	return result.Class == library.Error || result.Named == library.ErrorList
}
