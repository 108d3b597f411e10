package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// The walk enters a function if that can change an answer. What it knows of any other is the function's traits and effects.

// Weights, in nodes with all callees inlined.
const (
	// lightWeight is that of a getter or a wrapper, which is so cheap to enter that no reason is needed.
	lightWeight = 150
	// dataWeight is the most that a helper may weigh which only computes data from data.
	dataWeight = 700
)

// ownBusiness are the traits by which a function holds sites, or can decide what a reconcile returns.
const ownBusiness = ir.Finalizers | ir.Nodes | ir.Requeues | ir.Wiring

func isActive(v *walk.Value) bool { return v.Active }

func (d *domain) noteSkipped(c *walk.Call, why string) {
	if c.Func.Is(ir.Relevant) {
		d.Skipped = append(d.Skipped, graph.SkippedCall{At: d.Place(), Callee: c.Func, Why: why})
	}
}

// whyNotEnter says why the walk need not, or cannot, run a function in view. It gives "" if it does.
func (d *domain) whyNotEnter(c *walk.Call) string {
	fn := c.Func
	switch {
	case fn.Body == nil:
		return "it is too large"
	case d.WiringOnly && fn.Is(ir.Registers) && fn.Package != d.Root.Package && c.Ref.Op != ir.Closure && !slices.ContainsFunc(c.Args, isActive):
		return "its own package has read its wiring"
	case d.WiringOnly && (d.probe != nil || d.worker != nil) && fn.Is(ir.Enqueues|ir.FinishesKey), d.Validation && fn.Is(ir.API):
		return ""
	case d.Place().Func.Is(ir.PullsQueue) && !d.WiringOnly:
		return "a queue's worker calls it, so it is a root of its own"
	case d.WiringOnly && d.probe == nil && d.worker == nil && c.Ref.Op != ir.Closure && isOnlyWork(c):
		return "it sets up no controller"
	case c.Ref.Op == ir.Closure || d.Place().Func.Is(ir.Synthetic) || d.isSteered(c):
		return ""
	case fn.Is(ir.Relevant &^ ir.Deletion):
		return d.whyNotEnterRelevant(c)
	case fn.Weight <= lightWeight && !fn.Is(ir.Branches):
		return ""
	case fn.Is(ir.Deletion) && (len(c.Results) > 0 && !c.Stmt.Has(ir.Unused) || changesKnownStruct(c)):
		return ""
	case isCheck(fn):
		return "it only checks its arguments"
	case fn.Weight > dataWeight, !slices.ContainsFunc(c.Args, isInformative), (len(c.Results) == 0 || c.Stmt.Has(ir.Unused)) && !changesKnownStruct(c):
		return "it only works on data"
	}
	return ""
}

// isOnlyWork reports whether the callee makes requests, and neither wires anything nor makes or runs what could be wired.
func isOnlyWork(c *walk.Call) bool {
	fn := c.Func
	return fn.Is(ir.API) && !fn.Is(ir.Wiring|ir.Registers) && fn.Weight > dataWeight && !slices.ContainsFunc(c.Args, isFunction) &&
		!slices.ContainsFunc(fn.Results, func(r ir.Node) bool { return ir.HoldsSteps(r.Class) || r.Class == ir.Struct })
}

// isSteered reports whether the callee is given something of which the walk must see what becomes.
func (d *domain) isSteered(c *walk.Call) bool {
	answers := len(c.Func.Results) > 0 && !c.Stmt.Has(ir.Unused) || changesKnownStruct(c)
	return slices.ContainsFunc(c.Args, func(v *walk.Value) bool {
		if v.Class == ir.Error {
			return answers && v.Kind != walk.Nil && !c.Func.Is(ir.API)
		}
		return v.Active && (answers || c.Func.Is(ir.Relevant|ir.CallsBack))
	})
}

// changesKnownStruct reports whether the callee may set a field of a struct that the walk saw being made, other than an API object.
func changesKnownStruct(c *walk.Call) bool {
	for i, arg := range c.Args {
		if c.Func.Changes.Has(i) && (arg.Kind == walk.Struct || arg.Kind == walk.Pointer || arg.Kind == walk.Choice) && arg.Within == nil {
			return true
		}
	}
	return false
}

func (d *domain) whyNotEnterRelevant(c *walk.Call) string {
	fn := c.Func
	switch {
	case fn.Weight <= lightWeight || !fn.Is(ir.API):
		return ""
	case d.WiringOnly && !fn.Is(ir.Wiring):
		return "it sets up no controller"
	case d.Root.Role.IsPeripheral() && fn.Package != d.Root.Package && !d.WiringOnly && !slices.ContainsFunc(c.Args, isObject):
		return "its own package has judged it"
	case fn.Is(ownBusiness) || slices.ContainsFunc(d.inOrder, func(o *object) bool { return len(o.pending) > 0 && len(d.possibleEdits(o)) > 0 }):
		return ""
	case d.Root.IsEntry() && d.IsTail(c) && !d.Entered[fn]: // its returns are the entry's
		return ""
	case d.Root.Role.IsPeripheral() && fn.Returns(library.Object) < 0:
		return "it holds no site, and nothing here is retried"
	case fn.Is(ir.Writes) && d.isLive() && !slices.ContainsFunc(fn.Results, func(r ir.Node) bool { return r.Class != ir.Error }):
		return "it is normal work on a live object, and holds no site"
	}
	return ""
}

// isLive reports whether no finalizer removal can depend on what runs here.
func (d *domain) isLive() bool {
	if d.request != nil && d.subject == nil {
		return false // the request's object is yet to be read
	}
	return !d.Root.Is(ir.Finalizers|ir.Deletion) || d.subject != nil && !d.Possible(d.subject.Deleting)
}

// isInformative reports whether a helper that is given v may give back something that a rule can use.
func isInformative(v *walk.Value) bool {
	return v.Root != nil || v.From.Has(graph.FromRequest|graph.FromOutside) || v.Kind == walk.Struct || v.Kind == walk.List && len(v.Items) > 0 ||
		v.Kind == walk.Choice || v.Kind == walk.Const && v.Class != ir.String || v.Class == ir.Error
}

// isCheck reports whether the function only inspects its arguments and may find fault with them.
func isCheck(fn *ir.Func) bool {
	if fn.Is(ir.Relevant|ir.CallsOutside) || !slices.ContainsFunc(fn.Results, isVerdict) {
		return false
	}
	return !slices.ContainsFunc(fn.Results, func(r ir.Node) bool { return r.Class == ir.Struct || r.Class == library.Object }) &&
		!slices.ContainsFunc(fn.Params, func(p ir.Node) bool { return p.Class == ir.Error })
}

func isVerdict(result ir.Node) bool {
	return result.Class == ir.Error || result.Type == library.ErrorList
}
