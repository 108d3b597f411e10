package gaterequeue

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// isNoWait reports whether an exit that looks like a wait is something else.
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

// mayBeVerdict reports whether the code suggests, without showing it, that the exit is final.
func mayBeVerdict(w *rule.Walk, d graph.Decision, exit graph.Paths, awaited wait) bool {
	return w.Exempt(d.Event, "strict only: a helper gives it an error of its own, by which the reconcile knows not to retry", isClassified(d, exit)) ||
		w.Exempt(d.Event, "strict only: the spec may decide alone", awaited.own && !d.Test.Left.Stored && isComputedFromSpec(w, d.At))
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

// isClassified reports whether the decision makes a helper return one of the code's own errors, which is then a final verdict.
func isClassified(d graph.Decision, exit graph.Paths) bool {
	return d.Read != nil && d.At.Frame != exit.At.Frame && slices.ContainsFunc(d.Returns(d.At.Frame), func(r graph.Paths) bool {
		return r.Always(r.Return.Custom) && r.Always(r.Return.Fails) && r.Always(r.Return.NotFound.Not())
	})
}

// isComputedFromSpec reports whether a value that is tested at the place is, on some path, worked out from the spec.
func isComputedFromSpec(w *rule.Walk, at graph.Place) bool {
	return w.Has(func(e *graph.Event) bool {
		return e.At == at && e.Test != nil && !e.Test.Left.Stored && e.Test.Left.From.Has(graph.FromSpec)
	})
}

func isFaultToHelper(d graph.Decision, exit graph.Paths) bool {
	return d.At.Func.Returns(library.Result) < 0 && slices.ContainsFunc(d.Returns(d.At.Frame), func(r graph.Paths) bool {
		return r.At != exit.At && r.SmoothSince(d.Event).And(r.Return.Fails, r.Return.Custom.Not()).Then(exit.Event).Exist()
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
