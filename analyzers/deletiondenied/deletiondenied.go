// Package deletiondenied reports a webhook that can refuse the update which removes a finalizer.
package deletiondenied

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
var Rule = &rule.Rule{Name: "deletiondenied", Doc: doc, Check: func(pass *rule.Pass) { pass.EachValidation(ask) }}

const remedy = "allow the update when DeletionTimestamp is set"

func ask(w *rule.Walk) {
	if w.Subject == nil || !w.HandlesUpdates {
		return
	}
	// Any object can get a finalizer, if only by foreground deletion. That is worth a finding only with -strict.
	finalized := w.Finalized[w.Subject.Kind()]
	var lesser *graph.Event
	for _, e := range w.Events {
		for _, d := range e.Decisions() {
			if !refuses(d) || w.Exempt(e, "the webhook looks at the finalizers or at a deletion first", mindsRemoval(w, d)) {
				continue
			}
			if kind, missing := missingKind(w, d); missing && (d.Doubt() == nil || finalized && w.Proven(w.Entry(), d.Paths)) {
				reportMissing(w, e, kind, severityOf(w, finalized))
			} else if !missing && lesser == nil && isOfUnchanged(w, e) && d.Doubt() == nil {
				lesser = e
			}
		}
	}
	if lesser == nil {
		return
	}
	if defect := w.Report(w.Entry(), rule.Strict); defect != nil {
		w.Explain(defect, lesser.At, "this check can refuse it")
		defect.Message = fmt.Sprintf("%s checks %s again when only its finalizers change, so one that no longer passes stays terminating; %s",
			defect.Function, rule.TheKind(w.Subject.Kind()), remedy)
	}
}

// severityOf goes by how likely the object is to have a finalizer.
func severityOf(w *rule.Walk, finalized bool) rule.Severity {
	switch {
	case finalized:
		return rule.Error
	case w.Subject.Kind() == "": // as a rule another project's, whose controller is out of view
		return rule.Warning
	}
	return rule.Strict
}

// refuses reports whether the decision always ends in a refusal, where the other outcome need not.
func refuses(d graph.Decision) bool {
	return d.Can(graph.FailedExit) && !d.Can(graph.CleanExit) && d.Other.Can(graph.CleanExit)
}

// missingKind gives the kind of the other object whose absence the decision is, and reports whether it is that.
func missingKind(w *rule.Walk, d graph.Decision) (string, bool) {
	if read := d.Read; read != nil {
		return read.Kind, !d.Holds && read.Verb == graph.Get && read.Object != w.Subject && read.Kind != library.NamespaceKind
	}
	items := d.Test.Left
	if d.Test.Form != graph.IsZero || !d.Holds || items.From != graph.FromItems || !items.Stored || items.Origin.Fetched == nil {
		return "", false
	}
	return items.Origin.Kind(), items.Origin.Kind() != w.Subject.Kind()
}

// isOfUnchanged reports whether the event checks the object's own contents, or what else exists.
func isOfUnchanged(w *rule.Walk, e *graph.Event) bool {
	if e.Read != nil {
		return e.Read.Object != w.Subject
	}
	const checked = graph.FromSpec | graph.FromCheck | graph.FromItems
	return e.Test.Left.From.Has(checked) || e.Test.Right != nil && e.Test.Right.From.Has(checked)
}

// mindsRemoval reports whether a test of the finalizers, or of a copy's deletion that the walk did not tie to the request, is on the way.
func mindsRemoval(w *rule.Walk, d graph.Decision) bool {
	return w.Has(func(e *graph.Event) bool {
		t := e.Test
		return t != nil && (e == d.Event || e.Before(d.Event) && d.And(e.Passed()).Exist()) &&
			(t.Left.From.Has(graph.FromFinalizers) || t.Form == graph.IsDeleting && t.Left.Object() != w.Subject && t.Left.Origin.Fetched == nil)
	})
}

// reportMissing puts the defect at the webhook, where one test mends it, with each read as a related place.
func reportMissing(w *rule.Walk, e *graph.Event, kind string, severity rule.Severity) {
	defect, isNew := w.Gather(w.Entry(), severity)
	w.Explain(defect, e.At, "it is refused if "+rule.TheKind(kind)+" that is read here has gone")
	if isNew {
		defect.Message = fmt.Sprintf("%s refuses even the update that removes a finalizer once %s that it looks up has gone, so %s stays terminating; %s",
			defect.Function, rule.TheKind(kind), rule.TheKind(w.Subject.Kind()), remedy)
	}
}
