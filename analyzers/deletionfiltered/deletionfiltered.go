// Package deletionfiltered reports a watch that drops the update by which an object begins to be deleted.
package deletionfiltered

import (
	"cmp"
	_ "embed" // for the rule's page
	"fmt"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "deletionfiltered", Doc: doc, Check: check}

// finalizer is a name, which is "" if it is not constant, on a kind.
type finalizer struct{ kind, name string }

func check(pass *rule.Pass) {
	// heard holds the finalizers that some reconciler removes whose wiring is not known to drop the update.
	heard := map[finalizer]bool{}
	pass.EachWalk(func(w *rule.Walk) {
		if removal := removalOf(w); removal != nil && filteredWatch(w) == nil {
			heard[finalizerOf(w, removal)] = true
		}
	})
	pass.EachWalk(func(w *rule.Walk) {
		removal := removalOf(w)
		if removal == nil {
			return
		}
		watch := filteredWatch(w)
		if watch == nil || w.Exempt(removal, "another reconciler removes it too", heard[finalizerOf(w, removal)]) ||
			w.Exempt(removal, "a live object is always requeued", isPolled(w)) {
			return
		}
		if slices.ContainsFunc(w.ControllersOf(w.Root), func(c *graph.Controller) bool { return c.Unreadable }) {
			w.Sure(w.EntryOr(removal.At), &graph.Doubt{Reason: "one watch drops the start of a deletion, and not all of the others can be read", At: watch.At})
			return
		}
		report(w, watch, removal)
	})
}

// removalOf gives the event by which a reconciler takes its finalizer off a deleting object, or nil.
func removalOf(w *rule.Walk) *graph.Event {
	if !w.IsReconcile() || len(w.DeletionTests) == 0 {
		return nil
	}
	return w.All().And(w.Deleting()).First(graph.OwnRemoval)
}

func finalizerOf(w *rule.Walk, removal *graph.Event) finalizer {
	if removal.Edit != nil && removal.Edit.Name.IsConst() {
		return finalizer{w.Subject.Kind(), removal.Edit.Name.Text}
	}
	return finalizer{kind: w.Subject.Kind()}
}

// filteredWatch gives a watch of the reconciled kind if all of them drop the update, and else nil.
func filteredWatch(w *rule.Walk) (filtered *graph.Watch) {
	for _, controller := range w.ControllersOf(w.Root) {
		for i := range controller.Watches {
			switch watch := &controller.Watches[i]; {
			case watch.Periodic:
				return nil
			case w.KindOf(watch) != w.Subject.Kind() && (!watch.Primary || w.Subject.Kind() != ""):
			case watch.Drops&graph.DeletionUpdate == 0:
				return nil
			case filtered == nil || watch.Primary:
				filtered = watch
			}
		}
	}
	return filtered
}

// isPolled reports whether no reconcile of a live object ends without asking for another.
func isPolled(w *rule.Walk) bool {
	endsWith := func(outcome graph.Action) bool {
		return w.All().Reaches(func(e *graph.Event) graph.Cond { return w.And(e.Does(outcome), w.Deleting().Not(), w.Gone.Not()) })
	}
	return endsWith(graph.RetryExit) && !endsWith(graph.IdleExit)
}

func report(w *rule.Walk, watch *graph.Watch, removal *graph.Event) {
	at := cmp.Or(watch.By, watch.At)
	if w.Syntax(at) == nil {
		at = watch.At
	}
	defect := w.Report(at, rule.Error)
	if defect == nil {
		return
	}
	w.Explain(defect, watch.At, "the watch is set up here")
	w.Explain(defect, removal.At, "this finalizer removal waits for that update")
	kind := rule.TheKind(w.Subject.Kind())
	if library.HasNoGeneration(w.Subject.Kind()) {
		kind += ", which has no generation,"
	}
	defect.Message = fmt.Sprintf("the watch of %s drops the update that sets DeletionTimestamp, so the object stays terminating until some other event; "+
		"let that update pass", kind)
}
