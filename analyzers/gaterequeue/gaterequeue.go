// Package gaterequeue reports a reconcile that stops to wait for something that will not wake it.
package gaterequeue

import (
	_ "embed" // for the rule's page

	"github.com/finalizerlint/finalizerlint/internal/graph"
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
			if awaited, ok := liveWait(w, decision); ok && matters(w, awaited, !e.ReturnsResult()) {
				askLive(w, decision.Assuming(w.Deleting().Not(), w.Gone.Not()), awaited)
			}
			if awaited, ok := deletionWait(w, decision); ok && len(w.DeletionTests) > 0 && matters(w, awaited, false) {
				askDeleting(w, decision.Assuming(w.Deleting(), w.AfterDeletionTest(e)), awaited)
			}
		}
	}
}

// matters reports whether a gate that waits so would be of any interest. The wiring is far cheaper to ask than the paths.
// A live object's gate that a helper decides is strict only where the framework resyncs: see [report].
func matters(w *rule.Walk, awaited wait, liveInHelper bool) bool {
	verdict, _ := wake(w, awaited)
	if awaited.what == ownFinalizer && verdict != dropped {
		return false
	}
	strictOnly := verdict == woken || liveInHelper && w.Root.Contract.Resyncs && verdict != unreadable
	return !strictOnly || w.WantsStrict
}

const writes = graph.OwnWrite | graph.StatusWrite

// askLive reports a decision by which a live object's reconcile does no more work, and ends with an empty Result.
func askLive(w *rule.Walk, d graph.Decision, awaited wait) {
	if d.Can(graph.Work|graph.Restarts) || !d.Can(graph.IdleExit) || !d.Other.Exist() {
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

// askDeleting reports a decision that keeps the finalizer on, and ends with an empty Result.
func askDeleting(w *rule.Walk, d graph.Decision, awaited wait) {
	if !d.BlocksRemoval() || !d.Can(graph.IdleExit) {
		return
	}
	exit, found := d.QuietReturn(func(r *graph.Event) bool { return r.ReturnsResult() || r.LeavesCallOf(d.Event) })
	if found && exit.Always(exit.Idle()) {
		report(w, d, exit, awaited, true)
	}
}

func report(w *rule.Walk, d graph.Decision, exit graph.Paths, awaited wait, deleting bool) {
	verdict, why := wake(w, awaited)
	site := w.EntryOr(d.At)
	if verdict == unreadable {
		w.Sure(site, &graph.Doubt{Reason: "it waits for " + awaited.String() + " with no requeue, and " + why, At: w.Local(d.At)})
	}
	// Where a resync can end any wait, only one that the returning function spells out is worth a finding.
	strict := verdict <= unreadable || !deleting && (mayBeVerdict(w, d, exit, awaited) ||
		w.Exempt(d.Event, "strict only: a helper decides, and a resync may be counted on", w.Root.Contract.Resyncs && d.At.Frame != exit.At.Frame))
	// A reconciler that acts on the passing of time and never asks for a requeue must count on a short resync period.
	resyncs := w.Root.Contract.Resyncs || w.ActsOnTime && !w.All().Can(graph.RetryExit)
	if !strict && (!w.Sure(site, d.HiddenCode(w.Subject)) || !w.Proven(site, d.Event.Paths())) {
		return
	}
	// Code that says nothing of a missing object may take it to have gone for good.
	awaited.unsaid = awaited.what == existence && d.Read != nil && !d.Can(graph.StatusWrite)
	_, at := graph.Meet(d.At, exit.At)
	var about []graph.Place
	if deleting { // what lets a deletion through does not end a live object's wait
		about = []graph.Place{d.At, exit.At}
	}
	defect := w.Report(at, max(rule.Strict.If(strict), rule.Warning.If(resyncs || awaited.unsaid || verdict == unwired || awaited.what == outsideSystem)), about...)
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
