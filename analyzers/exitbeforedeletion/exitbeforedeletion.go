// Package exitbeforedeletion reports an exit above the deletion branch that leaves a finalizer on.
package exitbeforedeletion

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "exitbeforedeletion", Doc: doc, Check: func(pass *rule.Pass) { pass.EachWalk(ask) }}

// cause completes "when the object ...".
type cause string

const (
	skipFlag         cause = "is marked to be skipped"
	failedValidation cause = "fails validation"
	terminalError    cause = "gives a terminal error"
	noOwner          cause = "has no owner"
)

// notCauses are the sources of tests that are meant to hold up deletion, or whose answer cannot change.
const notCauses = graph.FromPause | graph.FromFinalizers | graph.FromDeletion | graph.FromImmutable

func ask(w *rule.Walk) {
	if w.IsPeripheral() || len(w.DeletionTests) == 0 {
		return
	}
	for _, e := range w.Events {
		if e.Test == nil || e.Test.Left.From.Has(notCauses) {
			continue
		}
		for _, decision := range e.Decisions() {
			askDecision(w, decision.WhileDeleting())
		}
	}
	for _, e := range w.Events {
		if e.Return != nil && e.Kind != graph.Exit && e.Return.Terminal != graph.False {
			askRefusal(w, e)
		}
	}
}

// askRefusal reports a return that makes another call's error terminal, where no test of an object decides that.
func askRefusal(w *rule.Walk, e *graph.Event) {
	refused := e.When(w.Deleting(), e.Return.Terminal, e.Return.Custom, w.AfterDeletionTest(e).Not())
	if !e.Paths().Always(e.Return.Terminal) || !refused.Can(graph.TerminalExit) || refused.Can(graph.AnyOwnRemoval|graph.RetryExit|graph.Restarts) {
		return
	}
	decided := refused.Last(func(earlier *graph.Event) bool {
		if earlier.Return != nil {
			return earlier.When(earlier.Return.Terminal).Then(e).Exist()
		}
		return earlier.Test != nil && earlier.At.Within(e.At.Frame) && (!earlier.Side(true).Then(e).Exist() || !earlier.Side(false).Then(e).Exist())
	})
	all, site := w.All().And(w.Deleting()), w.EntryOr(e.At)
	if decided == nil && all.Can(graph.OwnRemoval) && !mindsFinalizer(w, refused) && w.Sure(site, refused.HiddenCode(w.Subject)) && w.Proven(site, refused) {
		at, _ := graph.Meet(e.At, w.DeletionTests[0].At)
		reportAt(w, at, e, all, terminalError, rule.Error, e.At)
	}
}

func askDecision(w *rule.Walk, d graph.Decision) {
	// BlocksRemoval asks the first question too. It comes first because it rules out most decisions at the least cost.
	if !d.Other.Can(graph.OwnRemoval) || causeOf(w, d) == "" && !d.Can(graph.TerminalExit) || !d.BlocksRemoval() || !d.When(w.Deleting().Not()).Exist() {
		return
	}
	exit, found := d.QuietReturn(func(r *graph.Event) bool {
		return r.ReturnsResult() || w.Root.Returns(library.Result) < 0 && r.LeavesHelperOf(d.Event)
	})
	if !found {
		return
	}
	why := causeOf(w, d)
	if exit.Always(exit.Return.Terminal) {
		why = terminalError
	} else if why == "" || !exit.Always(exit.Idle()) {
		return
	}
	site := w.EntryOr(d.At)
	if !w.Exempt(d.Event, "the exit looks at the finalizer first", mindsFinalizer(w, d.Paths)) && w.Sure(site, d.HiddenCode(w.Subject)) && w.Proven(site, d.Paths) {
		report(w, d, exit, why)
	}
}

// causeOf tells the exits that an object with our finalizer can come to take from those that mean "not ours". It gives "" for these.
func causeOf(w *rule.Walk, d graph.Decision) cause {
	test := d.Test
	from, own := test.Left.From, test.Left.Object() == w.Subject
	isSet := test.Form == graph.IsTrue && d.Holds || test.Form == graph.IsZero && !d.Holds
	if test.Form == graph.IsEqual && test.Right.IsConst() {
		isSet = d.Holds && from == graph.FromLabels
	}
	switch {
	case from.Has(graph.FromOwner) && !from.Has(graph.FromCheck):
		if test.Form == graph.IsZero && d.Holds {
			return noOwner
		}
	case !own:
	case from.Has(graph.FromCheck):
		if isSet {
			return failedValidation
		}
	case from == graph.FromSpec && test.Form != graph.IsTrue:
		// Nobody reports on the status of an object that is not theirs, or picks their own by its size.
		if test.Form == graph.IsLess || d.Can(graph.StatusWrite) {
			return failedValidation
		}
	case isSet && (from == graph.FromLabels || from == graph.FromSpec):
		return skipFlag
	}
	return ""
}

// mindsFinalizer reports whether the paths go on to look at the reconciler's own finalizer, and so leave it on purpose.
func mindsFinalizer(w *rule.Walk, paths graph.Paths) bool {
	edits := func(e *graph.Event) bool { return e.Edit != nil && e.Edit.Object() == w.Subject }
	testsOurs := func(e *graph.Event) bool {
		return e.Test != nil && e.Test.Form == graph.IsPresent && e.Test.Left.Object() == w.Subject &&
			w.Has(func(edit *graph.Event) bool {
				return edits(edit) && (edit.Edit.Name == e.Test.Right || !edit.Edit.Name.IsConst())
			})
	}
	for range paths.Following(func(e *graph.Event) bool { return !e.Deferred && (edits(e) || testsOurs(e)) }) {
		return true
	}
	return false
}

func report(w *rule.Walk, d graph.Decision, exit graph.Paths, why cause) {
	// An object that has no owner yet has no finalizer either, if that is added only further down.
	strict, about := why == noOwner && d.Event.Paths().Can(graph.OwnAdd), []graph.Place{exit.At}
	if strict {
		about = nil
	}
	_, at := graph.Meet(d.At, exit.At)
	reportAt(w, at, d.Event, d.Other, why, max(rule.Strict.If(strict), rule.Warning.If(why == skipFlag)), about...)
}

func reportAt(w *rule.Walk, at graph.Place, origin *graph.Event, otherwise graph.Paths, why cause, severity rule.Severity, about ...graph.Place) {
	if defect := w.Report(at, severity, about...); defect != nil {
		w.Explain(defect, origin.At, "this test leads there")
		w.ExplainRemoval(defect, otherwise)
		defect.Message = fmt.Sprintf("%s stops here with no retry when %s %s, even if it is being deleted, so its finalizer stays; handle deletion first",
			defect.Function, rule.TheKind(w.Subject.Kind()), why)
	}
}
