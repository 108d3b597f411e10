// Package cleanupnotfound reports a missing object that keeps a finalizer from being removed.
package cleanupnotfound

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
var Rule = &rule.Rule{Name: "cleanupnotfound", Doc: doc, GivesWayTo: []string{"nodenotfound"}, Check: check}

// dependence is a kind whose controller looks for objects of another before it lets its own go.
type dependence struct{ kind, dependant string }

func check(pass *rule.Pass) {
	awaited := map[dependence]bool{}
	pass.EachWalk(func(w *rule.Walk) {
		for _, e := range w.Events {
			if len(w.DeletionTests) > 0 && e.Read != nil && e.Read.Verb == graph.List && e.Read.Kind != "" && e.When(w.Deleting()).Can(graph.OwnRemoval) {
				awaited[dependence{w.Subject.Kind(), e.Read.Kind}] = true
			}
		}
	})
	pass.EachWalk(func(w *rule.Walk) { ask(w, awaited) })
}

func ask(w *rule.Walk, awaited map[dependence]bool) {
	if w.IsPeripheral() || w.Subject == nil {
		return
	}
	blocking := map[request]graph.Place{} // where each was first seen to block
	byName := map[*graph.Operand][]*graph.Event{}
	for _, e := range w.Events {
		if e.Read != nil && e.Read.Verb == graph.Get {
			byName[e.Read.Name] = append(byName[e.Read.Name], e)
		}
		if !isOfAnotherObject(w, e) {
			continue
		}
		gone := e.NotFound().WhileDeleting()
		blocks := gone.BlocksRemoval()
		if !blocks && gone.Other.Can(graph.OwnRemoval) {
			if some := gone.InStatesThatBlock(); some.BlocksRemoval() && !some.Can(graph.IdleExit) &&
				!w.Exempt(e, "whether it may be missing depends on an object", dependsOnObject(w, some.Paths, gone.Paths)) {
				gone, blocks = some, true
			}
		}
		staged := !blocks && failsStage(w, gone)
		blocks = blocks || staged
		if !blocks && !isInDoubt(w, gone) || w.Exempt(e, "the missing object is created", gone.Can(graph.Creates)) {
			continue
		}
		// Code that forgives NotFound shows that the object can be missing, whoever waits for whom.
		outlives := awaited[dependence{e.Read.Kind, w.Subject.Kind()}] && !gone.Can(graph.IdleExit)
		site, severity := w.EntryOr(e.At), max(severityOf(w, e, blocking, byName[e.Read.Name]), rule.Strict.If(w.Exempt(e, "strict only: its own controller waits for the subject to go", outlives)))
		if severity = max(severity, rule.Warning.If(staged)); !blocks {
			if severity == rule.Error {
				w.Sure(site, doubtOf(w, gone))
			}
			continue
		}
		blocking[requestOf(e)] = cmp.Or(blocking[requestOf(e)], e.At)
		if w.Sure(site, gone.HiddenCode(w.Subject)) && w.Proven(site, gone.Paths) {
			report(w, e, severity)
		}
	}
}

// failsStage reports whether the read is part of a deletion that takes several reconciles, and always fails its own when the object is missing.
func failsStage(w *rule.Walk, gone graph.Decision) bool {
	return w.IsReconcile() && len(w.DeletionTests) > 0 && gone.Event.Paths().Always(w.Deleting()) && !gone.Can(graph.CleanExit|graph.AnyOwnRemoval) && gone.Can(graph.FailedExit) &&
		gone.Other.Can(graph.CleanExit) && !gone.Other.Can(graph.AnyOwnRemoval) && w.All().Can(graph.OwnRemoval)
}

// request is what a read asks for.
type request struct {
	name *graph.Operand
	kind string
}

func requestOf(e *graph.Event) request { return request{e.Read.Name, e.Read.Kind} }

// isOfAnotherObject reports whether e is a Get or a Delete of something that can go before the subject does.
// Without a request to tell by, any read of the subject's kind may be of the subject.
func isOfAnotherObject(w *rule.Walk, e *graph.Event) bool {
	return e.Read != nil && e.Read.Missing != graph.False && !e.Deferred && e.Read.Object != w.Subject &&
		e.Read.Kind != library.NamespaceKind && (w.IsReconcile() || e.Read.Kind != w.Subject.Kind())
}

// dependsOnObject reports whether an earlier test of an object, and not just a setting, picks some of the paths out of all.
func dependsOnObject(w *rule.Walk, some, all graph.Paths) bool {
	return w.Has(func(e *graph.Event) bool {
		picks := func(answer graph.Cond) bool { return some.Always(answer) && !all.Always(answer) }
		return e.Test != nil && e.Before(some.Event) && (picks(e.Test.Holds) || picks(e.Test.Holds.Not()))
	})
}

func isInDoubt(w *rule.Walk, gone graph.Decision) bool { return doubtOf(w, gone) != nil }

// doubtOf says why a read that is not seen to block the removal may do so after all, or gives nil.
func doubtOf(w *rule.Walk, gone graph.Decision) *graph.Doubt {
	switch {
	case gone.Other.Can(graph.OwnRemoval):
		return gone.DoubtOfReaching(graph.AnyOwnRemoval | graph.Restarts)
	case len(w.DeletionTests) > 0 && !gone.Can(graph.Hidden) && len(w.Doers(graph.OwnAdd)) > 0:
		return gone.Other.HiddenCode(w.Subject) // the removal may be there
	}
	return nil
}

// severityOf lowers the shapes that are often meant.
func severityOf(w *rule.Walk, e *graph.Event, blocking map[request]graph.Place, namesakes []*graph.Event) rule.Severity {
	read := e.Read
	readBefore := read.Again || read.Name != nil && cmp.Or(blocking[requestOf(e)], e.At) != e.At
	strict := w.Exempt(e, "strict only: it has just been read, so only a race loses it", readBefore) ||
		read.Verb == graph.Get && (w.Exempt(e, "strict only: it has the name of an object that was just found, which may make it again", followsNamesake(w, e, namesakes)) ||
			w.Exempt(e, "strict only: it is expected to outlive the subject", isSurrounding(w, e)) ||
			w.Exempt(e, "strict only: its name is computed, and may be the subject's own", read.Kind == w.Subject.Kind() && !read.Name.Stored && !read.Name.Const))
	if !strict && read.Verb == graph.Get && isCredential(w, e) {
		// The reference may be optional, or kept by a finalizer, unless the subject itself names a Secret and no Secret gets one.
		isPlain := read.Kind == library.SecretKind && read.Name.Object() == w.Subject && !w.Finalized[library.SecretKind]
		return max(rule.Warning, rule.Strict.If(w.Exempt(e, "strict only: the cleanup needs it to call another system", !isPlain)))
	}
	return rule.Strict.If(strict)
}

// followsNamesake reports whether a Get is only reached once a third object of the same name has been found, as a parent is before its child.
func followsNamesake(w *rule.Walk, e *graph.Event, namesakes []*graph.Event) bool {
	return slices.ContainsFunc(namesakes, func(earlier *graph.Event) bool {
		read := earlier.Read
		return read.Kind != e.Read.Kind && read.Object != w.Subject &&
			earlier.Before(e) && e.Paths().Always(w.And(earlier.Passed(), read.Missing.Not()))
	})
}

// isSurrounding reports whether a Get is of something that operators count on to outlive the subject:
// its owner, what a third object names, or, above the deletion branch, a fixture of the installation.
func isSurrounding(w *rule.Walk, e *graph.Event) bool {
	switch name := e.Read.Name; {
	case name.From.Has(graph.FromOwner), e.Read.Kind == "" && !name.Stored:
		return true
	case name.Object() != nil:
		return name.Object() != w.Subject
	default:
		above := len(w.DeletionTests) > 0 && e.When(w.Deleting().Not()).Exist()
		return !name.From.Has(graph.FromRequest|graph.FromParam) && (above || e.Read.Kind == "")
	}
}

// isCredential reports whether a Get is of a Secret, of the object that names one that is needed, or of whatever a helper reads to make a client.
func isCredential(w *rule.Walk, e *graph.Event) bool {
	makesClient := slices.ContainsFunc(e.At.Chain()[1:], func(p graph.Place) bool {
		return p.Func.Returns(library.Interface) >= 0 && p.Func.Returns(library.Error) >= 0
	})
	return makesClient || e.Read.Kind == library.SecretKind || e.Found().Can(graph.DeletionTest) && w.Has(func(next *graph.Event) bool {
		return next.Read != nil && next.Read.Kind == library.SecretKind && next.Read.Verb == graph.Get && next.Read.Name.Object() == e.Read.Object &&
			next.NotFound().WhileDeleting().BlocksRemoval()
	})
}

func report(w *rule.Walk, e *graph.Event, severity rule.Severity) {
	defect, at := w.ReportMissing(e, severity)
	if defect == nil {
		return
	}
	if caller := w.Local(at); caller.Valid() { // one function may ask a helper for the same thing again and again
		defect.Cause = caller.Func.ID + " " + e.At.Site().Key()
	}
	verb := "reads"
	if e.Read.Verb == graph.Delete {
		verb = "deletes"
	}
	w.ExplainRemoval(defect, e.Found())
	remedy := "on NotFound, go on to the removal"
	if severity == rule.Warning && w.IsReconcile() {
		remedy += ", or keep what the cleanup needs with a finalizer of its own"
	}
	defect.Message = fmt.Sprintf("if %s that %s %s here has gone, the finalizer of %s is never removed and it stays terminating; %s",
		rule.TheKind(e.Read.Kind), defect.Function, verb, rule.TheKind(w.Subject.Kind()), remedy)
}
