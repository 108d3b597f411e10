// Package gaterequeue reports a reconcile that stops to wait for something that will not wake it.
package gaterequeue

import (
	_ "embed" // for the rule's page
	"go/ast"
	"go/types"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "gaterequeue", Doc: doc, GivesWayTo: []string{"cleanupnotfound", "exitbeforedeletion", "nodenotfound", "requestnotfound"}, Check: func(pass *rule.Pass) { pass.EachWalk(ask) }}

func ask(w *rule.Walk) {
	if !w.IsReconcile() {
		return
	}
	for _, e := range w.Events {
		if e.Deferred {
			continue
		}
		for _, decision := range e.Decisions() {
			if awaited, ok := liveWait(w, decision); ok {
				askLive(w, decision.Assuming(w.Deleting().Not(), w.Gone.Not()), awaited)
			}
			if awaited, ok := deletionWait(w, decision); ok && len(w.DeletionTests) > 0 {
				askDeleting(w, decision.Assuming(w.Deleting(), w.AfterDeletionTest(e)), awaited)
			}
		}
	}
}

const writes = graph.OwnWrite | graph.StatusWrite

// askLive reports a decision by which a live object's reconcile does no more work, and ends with an empty Result.
func askLive(w *rule.Walk, d graph.Decision, awaited wait) {
	if !d.Can(graph.IdleExit) || d.Can(graph.Work|graph.Restarts) || !d.Other.Exist() {
		return
	}
	if awaited.what != ownFinalizer && d.Can(writes) && !d.Other.Can(graph.Work) && (!d.Other.Can(graph.RetryExit) || d.Can(graph.RetryExit)) {
		return // it only chooses what to write
	}
	exit, found := d.QuietReturn((*graph.Event).ReturnsResult)
	if found && exit.Always(exit.Idle()) && !exit.Can(graph.OwnWrite) && skipsSomething(d, exit, awaited) && !isNoWait(w, d, exit, awaited) {
		report(w, d, exit, awaited, false)
	}
}

// skipsSomething reports whether the exit leaves out something that the other outcome goes on to.
func skipsSomething(d graph.Decision, exit graph.Paths, awaited wait) bool {
	return d.Other.Can(graph.Work) || exit.Return.Early && d.Other.Can(graph.RetryExit) || awaited.what == ownFinalizer && d.Other.Can(writes) || exit.Return.Early && !d.Can(writes)
}

func isNoWait(w *rule.Walk, d graph.Decision, exit graph.Paths, awaited wait) bool {
	exempt := func(name string, applies bool) bool { return w.Exempt(d.Event, name, applies) }
	if d.Read != nil && (exempt("any error ends the same way", idlesAt(d.When(d.Read.Failed), exit.At) && !returnsLostError(w, exit)) ||
		exempt("the object was wanted only to clean up", d.Other.Can(graph.Work) && !d.Other.Can(graph.Builds))) {
		return true
	}
	return exempt("a helper calls it a fault, and the reconcile gives up on any fault", d.Test != nil && isFaultToHelper(d, exit)) ||
		exempt("it is the normal end", !exit.Return.Early && idlesAt(d.Other, exit.At)) ||
		exempt("the reconciler writes that status itself", awaited.own && writesStatus(w, d.Test)) ||
		exempt("it sets the status that it found wanting", awaited.what == statusChange && setsOtherStatus(w, d)) ||
		exempt("it moves the object to a phase that has no more work", endsWork(w, d, exit)) ||
		exempt("it lets the object go", d.Can(graph.AnyOwnRemoval)) ||
		exempt("its own write of the spec or the labels wakes it", wakesItself(d))
}

// idlesAt reports whether one of the paths makes the return at a place, and asks for nothing by it.
func idlesAt(paths graph.Paths, at graph.Place) bool {
	return paths.Reaches(func(e *graph.Event) graph.Cond {
		if e.At != at || e.Return == nil {
			return graph.False
		}
		return e.Idle()
	})
}

// returnsLostError reports whether the exit returns an error variable, which is nil there. So it was meant to be retried.
func returnsLostError(w *rule.Walk, exit graph.Paths) bool {
	stmt, ok := w.Syntax(exit.At).(*ast.ReturnStmt)
	if !ok || len(stmt.Results) == 0 {
		return false
	}
	name, _ := stmt.Results[len(stmt.Results)-1].(*ast.Ident)
	_, isVariable := w.TypesInfo.Uses[name].(*types.Var)
	return isVariable
}

// writesStatus reports whether the reconciler saves its subject's status, and sets the field that the test reads.
func writesStatus(w *rule.Walk, test *graph.Test) bool {
	if !w.Has(func(e *graph.Event) bool {
		return e.Write != nil && e.Write.Status && e.Write.Object != nil && e.Write.Object.Identity() == w.Subject
	}) {
		return false
	}
	for fn := range w.Entered {
		if ir.Any(fn.Body, func(n ir.Node) bool {
			return n.Op == ir.Assign && n.Target().Op == ir.Field && n.Target().Text == test.Left.Field
		}) {
			return true
		}
	}
	return false
}

func isFaultToHelper(d graph.Decision, exit graph.Paths) bool {
	return d.At.Func.Returns(library.Result) < 0 && slices.ContainsFunc(d.Returns(d.At.Frame), func(r graph.Paths) bool {
		smooth := r.And(d.Smoothly(r.Event).Given)
		return r.At != exit.At && smooth.And(r.Return.Fails, r.Return.Custom.Not()).Then(exit.Event).Exist()
	})
}

func setsOtherStatus(w *rule.Walk, d graph.Decision) bool {
	if !d.Can(graph.StatusWrite) {
		return false
	}
	write := d.First(graph.StatusWrite).Write
	return write != nil && (write.Object == nil || write.Object.Identity() != w.Subject)
}

// endsWork reports whether the paths always set a phase in which the next reconcile would not get as far as the decision.
func endsWork(w *rule.Walk, d graph.Decision, exit graph.Paths) bool {
	return exit.Last(func(e *graph.Event) bool {
		return e.Phase != nil && d.Before(e) && exit.Always(e.Passed()) && !inPhase(w, d, e.Phase).Exist()
	}) != nil
}

// inPhase gives the paths to the decision that the subject takes if its status has the phase.
func inPhase(w *rule.Walk, d graph.Decision, phase *graph.Phase) graph.Paths {
	paths := d.Event.Paths()
	for _, e := range w.Events {
		t := e.Test
		if t == nil || !e.Before(d.Event) || t.Form > graph.IsEqual || t.Left.Field != phase.Field || t.Left.Object() != w.Subject {
			continue
		}
		if t.Right.IsConst() && t.Right.Text == phase.Text {
			paths = paths.And(t.Holds)
		} else if t.Right.IsConst() || t.Form == graph.IsZero {
			paths = paths.And(t.Holds.Not())
		}
	}
	return paths
}

func wakesItself(d graph.Decision) bool {
	if !d.Can(graph.OwnWrite) {
		return false
	}
	e := d.First(graph.OwnWrite)
	return e.Write == nil || len(e.Write.Saves)+len(e.Write.Loses) == 0 || d.Then(e).And(e.Write.Mixed).Exist()
}

// askDeleting reports a decision that keeps the finalizer on, and ends with an empty Result.
func askDeleting(w *rule.Walk, d graph.Decision, awaited wait) {
	if !d.Can(graph.IdleExit) || !d.BlocksRemoval() {
		return
	}
	exit, found := d.QuietReturn(func(r *graph.Event) bool { return r.ReturnsResult() || r.LeavesHelperOf(d.Event) })
	if found && exit.Always(exit.Idle()) {
		report(w, d, exit, awaited, true)
	}
}

func report(w *rule.Walk, d graph.Decision, exit graph.Paths, awaited wait, deleting bool) {
	verdict, why := wake(w, awaited)
	if awaited.what == ownFinalizer && verdict != dropped {
		return
	}
	site := w.EntryOr(d.At)
	if verdict == unreadable {
		w.Sure(site, &graph.Doubt{Reason: "it waits for " + awaited.String() + " with no requeue, and " + why, At: w.Local(d.At)})
	}
	// Where a resync can end any wait, only one that the returning function spells out is worth a finding.
	strict := verdict <= unreadable || w.Exempt(d.Event, "strict only: a helper decides, and a resync may be counted on", w.Root.Contract.Resyncs && d.At.Frame != exit.At.Frame)
	// A reconciler that acts on the passing of time and never asks for a requeue must count on a short resync period.
	resyncs := w.Root.Contract.Resyncs || w.ActsOnTime && !w.All().Can(graph.RetryExit)
	if !strict && (!w.Sure(site, d.HiddenCode(w.Subject)) || !w.Proven(site, d.Event.Paths())) {
		return
	}
	_, at := graph.Meet(d.At, exit.At)
	defect := w.Report(at, max(rule.Strict.If(strict), rule.Warning.If(resyncs || verdict == unwired || awaited.what == outsideSystem)), d.At, exit.At)
	if defect == nil {
		return
	}
	w.Explain(defect, d.At, "what it waits for is decided here")
	w.Explain(defect, exit.At, "it returns here, and asks for no requeue")
	for _, controller := range w.ControllersOf(w.Root) {
		w.Explain(defect, controller.At, "the controller is wired here")
	}
	defect.Message = message(defect.Function, awaited, verdict, deleting, resyncs, w.Root.Contract)
}
