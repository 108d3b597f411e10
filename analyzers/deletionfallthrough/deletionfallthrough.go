// Package deletionfallthrough reports normal work that an object being deleted can reach.
package deletionfallthrough

import (
	_ "embed" // for the rule's page
	"fmt"
	"slices"
	"sync"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "deletionfallthrough", Doc: doc, Check: func(pass *rule.Pass) { pass.EachWalk(ask) }}

// The messages take the function and the kind.
const (
	lateAdd = "%s can add a finalizer while %s is being deleted, which the API server refuses; " +
		"add it only when DeletionTimestamp is not set"
	lateWork = "%s can go on from this test to normal work while %s is being deleted, and so redo what was cleaned up; " +
		"return whenever DeletionTimestamp is set"
	untestedCreate = "%s creates objects without testing whether %s is being deleted, and so fights foreground deletion; " +
		"return when DeletionTimestamp is set"
)

func ask(w *rule.Walk) {
	askAddsToOthers(w)
	switch {
	case w.Subject == nil || w.IsPeripheral():
	case len(w.DeletionTests) == 0:
		askUntestedCreate(w)
	case !askLateAdds(w):
		askLateWork(w)
	}
}

func report(w *rule.Walk, at graph.Place, severity rule.Severity, message string, explain func(*rule.Defect)) {
	if defect := w.Report(at, severity); defect != nil {
		defect.Message = fmt.Sprintf(message, defect.Function, rule.TheKind(w.Subject.Kind()))
		explain(defect)
	}
}

func askUntestedCreate(w *rule.Walk) {
	create := w.Find(func(e *graph.Event) bool { return e.Does(graph.Creates) != graph.False })
	if create != nil && w.IsReconcile() && create.Paths().Doubt() == nil && !w.Has(func(e *graph.Event) bool { return e.MayEdit(w.Subject) }) {
		report(w, create.At.Chain()[0], rule.Strict, untestedCreate, func(d *rule.Defect) { w.Explain(d, create.At, "the create is here") })
	}
}

// askLateAdds reports the adds that are sent for a deleting object, and whether there are any.
func askLateAdds(w *rule.Walk) (found bool) {
	for _, e := range w.Events {
		for i := 0; e.Write != nil && i < len(e.Write.Saves); i++ {
			add := e.Write.Saves[i]
			if add.Edit.Op != graph.Add || add.Edit.Object() != w.Subject {
				continue
			}
			undone := w.AnyOf(e.Write.Saves[i+1:].Where(func(later *graph.Event) bool { return later.Edit.Op != graph.Add }))
			sent := e.When(w.Deleting(), add.When, undone.Not())
			if !sent.Exist() || w.Exempt(add.Event, "the deletion branch itself adds it, and then removes it", isPartOfCleanup(w, add.Event)) ||
				!w.Proven(w.EntryOr(add.At), sent) {
				continue
			}
			found = true
			test := deletionTestFor(w, add.Event.When(w.Deleting()))
			at, _ := graph.Meet(add.At, test.At)
			report(w, at, rule.Warning.If(!holdsUpCleanup(w, e, sent)), lateAdd, func(d *rule.Defect) {
				if add.At.Frame != at.Frame && !test.At.Within(add.At.Frame) {
					d.Cause = add.At.Site().Key()
					d.Message += ", here or for all callers in " + add.At.Func.Name()
				}
				w.Explain(d, add.At, "the add is here")
				w.Explain(d, test.At, "deletion is tested here")
			})
		}
	}
	return found
}

// holdsUpCleanup reports whether the refusal of a write keeps the finalizer of another name on. Otherwise it only gives errors until the object goes.
func holdsUpCleanup(w *rule.Walk, write *graph.Event, sent graph.Paths) bool {
	removesOther := func(e *graph.Event) graph.Cond {
		if e.Edit == nil || slices.ContainsFunc(write.Write.Saves, func(add graph.Carried) bool { return add.Edit.Name == e.Edit.Name }) {
			return graph.False
		}
		return e.Does(graph.OwnRemoval)
	}
	return !sent.And(write.Write.Fails).Reaches(removesOther) && write.When(w.Deleting()).Reaches(removesOther)
}

func isPartOfCleanup(w *rule.Walk, add *graph.Event) bool {
	removesIt := func(e *graph.Event) graph.Cond {
		if e.Edit != nil && e.Edit.Implicit { // that is another finalizer
			return graph.False
		}
		return e.Does(graph.OwnRemoval)
	}
	return add.Paths().Reaches(removesIt) && !w.Has(func(e *graph.Event) bool { return e.At == add.At && e.When(w.Deleting().Not()).Exist() })
}

// deletionTestFor gives the last deletion test on the paths, or else the first of all.
func deletionTestFor(w *rule.Walk, paths graph.Paths) *graph.Event {
	if test := paths.Last(func(e *graph.Event) bool { return slices.Contains(w.DeletionTests, e) }); test != nil {
		return test
	}
	return w.DeletionTests[0]
}

// askLateWork reports work that the live path does and that a deleting object reaches too, once its last chance to turn off has passed.
func askLateWork(w *rule.Walk) {
	released := sync.OnceValue(func() graph.Cond { return letsGo(w) })
	for _, events := range w.ByPlace(func(e *graph.Event) bool { return e.Does(graph.Builds) != graph.False }) {
		var late []graph.Paths
		for _, e := range events {
			if paths := e.When(w.Deleting()); paths.Exist() && paths.And(w.AfterDeletionTest(e)).Exist() {
				late = append(late, paths.And(w.AfterDeletionTest(e)))
			}
		}
		if len(late) == 0 || !slices.ContainsFunc(events, func(e *graph.Event) bool { return e.When(w.Deleting().Not()).Exist() }) {
			continue
		}
		if work := late[len(late)-1]; !isMeant(w, late, released()) && w.Proven(w.EntryOr(work.At), work) {
			test := deletionTestFor(w, work)
			at, towardsWork := graph.Meet(test.At, work.At)
			report(w, at, rule.Error, lateWork, func(d *rule.Defect) {
				w.Explain(d, test.At, "deletion is tested here")
				w.Explain(d, towardsWork, "normal work goes on here")
				w.Explain(d, work.At, "and gets here")
			})
			return
		}
	}
}

func isMeant(w *rule.Walk, late []graph.Paths, released graph.Cond) bool {
	first := late[0].Event
	some := func(holds func(graph.Paths) bool) bool { return slices.ContainsFunc(late, holds) }
	return w.Exempt(first, "it goes on while the finalizer still holds the object", some(func(p graph.Paths) bool { return !p.Always(released) })) ||
		w.Exempt(first, "deletion is dealt with after it", some(func(p graph.Paths) bool { return p.Can(graph.OwnRemoval | graph.DeletionTest) })) ||
		w.Exempt(first, "it removes a finalizer", some(func(p graph.Paths) bool {
			return p.Write != nil && slices.ContainsFunc(p.Write.Saves, func(edit graph.Carried) bool { return edit.Edit.Op != graph.Add })
		})) ||
		w.Exempt(first, "one call to another system may only refresh the status", !some(func(p graph.Paths) bool {
			return p.Kind != graph.Outside || p.Reaches(func(e *graph.Event) graph.Cond { return e.Does(graph.Builds) })
		}))
}

// letsGo gives the condition that the path has removed the subject's finalizer, or found it gone. A reconciler that works on
// until then, to drain or to tear down in steps, means to. One with no finalizer lets go once it has done some cleanup that a live object never gets.
func letsGo(w *rule.Walk) graph.Cond {
	removed, absent, cleaned := graph.False, graph.False, graph.False
	for _, e := range w.Events {
		switch {
		case e.Does(graph.AnyOwnRemoval) != graph.False:
			removed = w.Or(removed, e.Passed())
		case e.Test != nil && e.Test.Form == graph.IsPresent && e.Test.Left.Object() == w.Subject:
			absent = w.Or(absent, w.And(e.Passed(), e.Side(false).Given))
		case removed == graph.False && e.Does(graph.Work) != graph.False && e.Paths().Always(w.Deleting()):
			cleaned = w.Or(cleaned, e.Passed())
		}
	}
	if removed == graph.False {
		removed = cleaned
	}
	return w.Or(removed, absent)
}
