package gaterequeue

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// verdict is what the wiring does about a gate, from the best to the worst.
type verdict uint8

const (
	woken verdict = iota
	unreadable
	dropped // by a predicate
	unwatched
	unwired
)

// wake says whether the wiring in view brings the reconciler back when the wait is over, and if that cannot be read, why.
func wake(w *rule.Walk, awaited wait) (result verdict, why string) {
	controllers := w.ControllersOf(w.Root)
	if len(controllers) == 0 {
		if isWiredElsewhere(w) {
			return unreadable, "the reconciler is wired out of view"
		}
		return unwired, ""
	}
	needed := map[event]graph.Drops{existence: graph.Creation, disappearance: graph.Removal}[awaited.what]
	if needed == 0 {
		needed = graph.QuietUpdate
	}
	result = unwatched
	for _, controller := range controllers {
		for _, watch := range controller.Watches {
			switch kind := w.KindOf(&watch); {
			case watch.Periodic:
				return woken, ""
			case kind == "" || !library.Reflects(kind, awaited.kind):
			case watch.Drops&needed == 0:
				return woken, ""
			default:
				result = dropped
			}
		}
	}
	for _, controller := range controllers {
		if why := whyUnreadable(w, controller, awaited); why != "" {
			return unreadable, why
		}
	}
	return result, ""
}

func whyUnreadable(w *rule.Walk, controller *graph.Controller, awaited wait) string {
	switch {
	case controller.Unreadable:
		return "not all of the controller's watches can be read"
	case controller.Shared:
		return "other code has the controller's queue too"
	case controller.Open && hasOtherFeeders(w):
		return "other code of the controller adds to a queue too"
	case awaited.kind == "" && awaited.what != outsideSystem:
		return "its kind is not known"
	case isMappedByReference(w, controller, awaited.reference):
		return "a map function may find it from the events of another kind"
	case awaited.what == outsideSystem && slices.ContainsFunc(controller.Watches, func(watch graph.Watch) bool { return !watch.Primary }):
		return "the code that answers is out of view, and may only read a kind that is watched"
	}
	return ""
}

// hasOtherFeeders reports whether a method of the root's type adds to a queue when neither an informer nor the root's own worker has called it.
// It is then the sync function of another queue, or a callback.
func hasOtherFeeders(w *rule.Walk) bool {
	receiver := strings.TrimSuffix(w.Root.ID, w.Root.Name())
	return w.Root.Contract.Resyncs && slices.ContainsFunc(w.Lowered.Funcs, func(fn *ir.Func) bool {
		return strings.HasPrefix(fn.ID, receiver) && fn.Is(ir.Enqueues) && !fn.Is(ir.Wiring) && !w.Entered[fn] && !fn.IsLiteral() &&
			(fn.IsEntry() || w.Referenced[fn.ID] && fn.Role != library.EventHandler)
	})
}

// isWiredElsewhere reports whether the reconciler goes to other code, which may set up a controller for it.
func isWiredElsewhere(w *rule.Walk) bool {
	receiver := strings.TrimSuffix(w.Root.ID, ".Reconcile")
	unattributed := slices.ContainsFunc(w.Wiring, func(c *graph.Controller) bool { return len(c.Reconcilers) == 0 })
	return unattributed || w.Lowered.Passed[receiver] || w.Referenced[w.Root.ID] || receiver == w.Root.ID && w.Root.Method || w.Root.Is(ir.Synthetic) || isStep(w, receiver)
}

// isStep reports whether the root takes an object and its package has a constructor for it, as a step has that a reconciler elsewhere calls.
func isStep(w *rule.Walk, receiver string) bool {
	return len(w.Root.Params) > 0 && w.Root.Params[len(w.Root.Params)-1].Class == library.Object && slices.ContainsFunc(w.Lowered.Funcs, func(fn *ir.Func) bool {
		return len(fn.Results) > 0 && fn.Results[0].Type == receiver
	})
}

// isMappedByReference reports whether a function that the wiring names looks at the field. It then
// finds the waiting objects from an event of some other kind, one that comes with what they await.
func isMappedByReference(w *rule.Walk, controller *graph.Controller, field string) bool {
	if field == "" || field == "Name" || len(controller.Watches) < 2 {
		return false
	}
	for named := slices.Clone(controller.At.Func.Uses); len(named) > 0; named = named[1:] {
		fn := w.Program.Funcs[named[0]]
		if fn != w.Root && ir.Any(fn.Body, func(n ir.Node) bool { return n.Op == ir.Field && n.Text == field }) {
			return true
		}
		for _, id := range fn.Uses {
			if strings.HasPrefix(id, fn.ID+"$") {
				named = append(named, id)
			}
		}
	}
	return false
}
